"""The test cases: fixed vectors, generated cases, and trials of the laws."""
