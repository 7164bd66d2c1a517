"""A report for people: what it says stands once, as blocks, and each format lays those out."""
