"""From files to paired rows: `inputs.read_rows`.

`formats` gives a table of cells, `columns` picks its columns, `labels` numbers each distinct label,
and `pairing` gives each gold row its prediction. `rivals` and `doubts` then check what was read.
Nothing is imported here, so that the command line can list the options without Polars.
"""
