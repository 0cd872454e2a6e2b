"""One file for each forge. Its name is the value of the `forge` key, and its `FORGE` is a `Hosted`.

A file whose name starts with `_` is a part of one.
"""
