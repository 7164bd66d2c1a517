"""From a signature to a call, which is fixed before any case is judged.

`names` and `signatures` read the parameters, and `candidates` lists the calls that they allow.
`search` tries those on `probes`, `score_paths` reads the results, and `refinements` settles the
rest. `scope` runs these in turn, and says what the code is held to.
`presenters` then turn each case into the arguments of the `Call`.
"""
