"""From blocks back to text. Start at `layout.py`."""
