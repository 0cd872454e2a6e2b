"""Run the rules on pairs, and turn what they say into findings.

`run.py` checks many pairs, with `cache.py` and `workers.py`, and `inspection.py` checks one. It gives each
rule in `rules/` a `Case`. `baseline.py` tells a branch's findings from older ones. `acceptance.py` and
`adoption.py` plan the records of `accept` and `init`, and `terminology.py` is `glossary suggest`.
"""
