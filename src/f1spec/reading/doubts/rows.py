"""Doubts about rows: they may be paired with the wrong ones."""
