"""How sure a figure is: intervals and paired tests, from the counts of each kind of row."""
