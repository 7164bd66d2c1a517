"""Finds the columns that contain the gold labels, the predictions, the ids and the weights."""
