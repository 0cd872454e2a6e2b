"""What the readers of front matter give."""

from typing import NamedTuple


class Entry(NamedTuple):
    key: str
    """With the keys above it, joined by dots."""
    value: str
    """Without quotes. A list or table that is written in brackets is one value, as it is written."""
    start: int
    end: int
    """In bytes of UTF-8."""


class Invalid(Exception):
    def __init__(self, reason: str, line: int) -> None:
        self.reason, self.line = reason, line
