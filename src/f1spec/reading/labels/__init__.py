"""Turns cells into labels, sets, tags or decisions that can be compared between the sides."""
