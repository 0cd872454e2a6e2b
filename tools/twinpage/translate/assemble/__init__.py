"""Put pages together from the answers and the old translations, and write them.

`page.py` builds one page, `updates.py` turns the pages of a run into changes, and `write.py` makes them.

To *turn* a link is to point it at the pages and headings of the target's language: see `localising.py`.
"""
