"""Two systems on the same rows: `running` compares them, and the rest are its options and views."""
