"""Work out how to call a function from its signature, before any case is judged.

`names` and `signatures` read the parameters, and `candidates` lists the calls that they allow.
`search` tries those on `probes`, `score_paths` reads the results, and `refinements` resolves the
rest. `scope` runs these in turn, and decides what the code must support.
`presenters` then turn each case into the arguments of the `Call`.
"""
