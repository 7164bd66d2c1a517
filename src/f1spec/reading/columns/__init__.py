"""A table's columns: which holds the gold labels, the predictions, the ids and the weights."""
