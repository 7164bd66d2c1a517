"""Two systems on the same rows: `running` compares them, and the rest are its request and views."""
