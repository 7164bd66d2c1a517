"""Confidence intervals and paired tests, computed from the counts of each kind of row."""
