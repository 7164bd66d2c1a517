"""Records of runs, and their verification."""
