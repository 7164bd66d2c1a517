"""Paired rows as counts, and the exact figures of those."""
