"""Figures as people log and publish them: their names, and their digits."""
