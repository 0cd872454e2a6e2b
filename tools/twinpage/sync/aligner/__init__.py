"""The steps of `sync/align.py`, in order: `landmarks`, `scoring`, `path`, `reorder` and `confidence`.

A *row* is the position of a block in the source, and a *column* that of a block in the target.
"""
