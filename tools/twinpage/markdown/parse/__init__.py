"""From text to blocks.

A CommonMark parser (pyromark) does the reading. It knows no site generator's syntax, so that is found first
and hidden from it, always by as many bytes as it takes, so that every offset holds for the page as written:

1. `tags.py` finds shortcodes, template tags and JSX, and `pairing.py` decides which of them are blocks.
2. `masking.py` turns each tag into one plain word, and `hiding.py` hides whole lines.
3. `walk.py` follows the parser's events, `inline.py` reads a block's content, and `builder.py` makes it.
4. `nesting.py`, `marks.py` and `notices.py` finish the list of blocks, and `faults.py` finds what is broken.

`reading.py` runs the first three steps, which the site shares, and `parser.py` all four.

`extensions/constructs.py` defines *tag*, *construct* and *box*. Every `version` here is that of a record. To
migrate an old record, a page must give the fingerprints that it gave then, so a branch such as `version <= 2`
keeps an earlier reading on purpose, mistakes included.
"""
