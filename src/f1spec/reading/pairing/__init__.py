"""Two sides as paired rows."""
