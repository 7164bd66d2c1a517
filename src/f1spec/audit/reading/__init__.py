"""From files to paired rows: a table of text for each format, then labels, then pairs."""
