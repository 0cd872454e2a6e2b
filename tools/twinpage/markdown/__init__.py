"""The one reader and writer of Markdown.

A page goes this way:

1. `encoding.py` turns its bytes into text.
2. `parse/` turns the text into the blocks of `blocks.py`, each with a hash from `fingerprint.py`.
   `frontmatter/` reads the front matter, and `dialects/` the syntax that goes beyond GitHub's.
3. `tree/` arranges the same reading as a tree, for the site.
4. `write/` puts blocks together into a page again, and `encoding.py` gives it the form it was saved in.

`elements/` and `extensions/` hold the pieces that several of these steps share.
"""
