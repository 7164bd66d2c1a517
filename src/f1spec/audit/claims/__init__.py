"""Reported figures, and the verdicts on them."""
