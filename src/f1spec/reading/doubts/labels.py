"""Doubts about labels: merged, split, or no class at all."""
