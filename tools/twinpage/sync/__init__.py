"""Which translation belongs to which source block, today and when it was accepted.

Start at `comparison.py`, which gathers a pair's files and asks `decision.py` for the verdicts. They come from
the record (`matching.py`), and where that is not enough, from the versions that `history.py` reads and
`replay/` follows. `align.py` pairs blocks of which nothing is known.
"""
