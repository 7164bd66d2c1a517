"""Compare two systems on the same rows. `running` is the entry point."""
