"""Bring a target up to date with its source, translating only what changed.

A run passes through the folders in this order, and `run.py` leads it:

1. `plan/` decides what becomes of each block. It calls `edit/` for a changed block that has a translation.
2. `work.py` tracks the blocks that wait for an answer, and `reuse.py` finds answers that cost nothing.
3. `send/` gets the other answers from an engine, or `packet/` gets them from a file.
4. `review/` judges each answer.
5. `assemble/` builds the pages and writes them.
"""
