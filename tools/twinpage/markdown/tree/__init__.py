"""From text to the tree that the site shows. Start at `content.py`."""
