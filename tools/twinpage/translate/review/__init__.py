"""Decide whether an answer is good enough to write. Start at `judge.py`.

That judges an answer by itself. `revisions.py` wraps it, to allow for the translation that it replaces.
"""
