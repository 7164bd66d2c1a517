"""From files to paired rows: `inputs.read_rows`.

A format gives a table of cells. `loading` picks its columns and numbers each distinct label,
`matching` makes the two sides' labels comparable, and `pairing` gives each gold row its prediction.
Nothing is imported here, so that the command line can list the options without Polars.
"""
