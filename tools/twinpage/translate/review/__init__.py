"""Decide whether an answer is good enough to write. Start at `judge.py`."""
