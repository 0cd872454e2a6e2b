"""Get an answer for each segment, from an engine or from a Python function. Start at `asking.py`."""
