"""The cases that are put to a subject: fixed vectors, generated cases, and trials of the laws."""
