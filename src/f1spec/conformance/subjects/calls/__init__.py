"""From a signature to a call, which is fixed before any case is judged.

`names` and `signatures` read the parameters, and `candidates` lists the calls that they allow.
`search` tries those on `probes`, `places` reads the results, and `details` settles the rest.
`finding` runs these in turn. `presenters` then turn each case into the arguments of the `Call`.
"""
