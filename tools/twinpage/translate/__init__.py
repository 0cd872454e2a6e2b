"""Bring a target up to date with its source, translating only what changed.

A run passes through the folders in this order, and `run.py` leads it:

1. `plan/` decides what becomes of each block. It calls `edit/` for a changed block that has a translation.
2. `work.py` tracks the blocks that wait for an answer, and `reuse.py` finds answers that cost nothing.
3. `send/` gets the other answers from an engine, or `packet/` gets them from a file.
4. `review/` judges each answer.
5. `assemble/` builds the pages and writes them.

These words are used throughout:

- A *job* is what is to be done for one pair, and a *draft* the plan for one page of it.
- A draft is a row of *slots*. A *kept* slot stays as it is, and a *fresh* one is translated or copied.
- A *segment* is a fresh slot as a translator gets it, and an *answer* is what comes back.
- A page's *twin* is the same page in the other language. Its *tag* is a short digest of its path.
- *Afresh* means as `--all` does, without regard to the old translation.
"""
