"""Reads files into paired rows. The entry point is `inputs.read_rows`.

`formats` parses a file into a table, `columns` picks its columns, `labels` encodes the labels, and
`pairing` matches each gold row with its prediction. `rivals` and `doubts` then check the result.
A "side" is either the gold labels (0) or the predictions (1).
Nothing is imported here, so that the command line can list the options without Polars.
"""
