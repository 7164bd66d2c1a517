"""A result as a report for people. Pages only show what the result contains."""
