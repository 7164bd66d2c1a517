"""Each pick that the reader makes among candidates, and the one rule that settles it."""
