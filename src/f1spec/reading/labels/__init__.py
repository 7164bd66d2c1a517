"""Cells as labels, sets, tags or decisions from scores, made comparable between the two sides."""
