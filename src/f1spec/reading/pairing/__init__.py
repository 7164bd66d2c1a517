"""Pairs the gold rows with the predictions."""
