"""Doubts about cells: they may hold something other than labels."""
