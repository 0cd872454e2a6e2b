"""From text to blocks. Start at `parser.py`."""
