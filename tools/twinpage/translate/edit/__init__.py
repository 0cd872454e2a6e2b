"""The three-way edit of one block: from the old source, the new source and today's translation.

Whatever the source's change does not reach keeps its bytes, and a translator is asked only where the change
reaches words. Start at `block.py`.

To *turn* an address is to change it from the source's language to the target's, as from `/zh/a` to `/en/a`.
"""
