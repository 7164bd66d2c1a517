"""Count paired rows, and compute exact scores from the counts."""
