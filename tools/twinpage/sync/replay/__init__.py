"""Follow each group of blocks through the versions of a pair, and judge each change. Start at `run.py`."""
