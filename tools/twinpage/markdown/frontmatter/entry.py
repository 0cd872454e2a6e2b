"""What the readers of front matter give."""

from typing import NamedTuple


class Entry(NamedTuple):
    """One value of front matter, and where it stands."""

    key: str
    """With the keys above it, joined by dots."""
    value: str
    """Without quotes. A list or table that is written in brackets is one value, as it is written."""
    start: int
    end: int
    """In bytes of UTF-8."""


class InvalidFrontMatter(Exception):
    """Front matter that is not valid YAML or TOML. `line` counts from the first line inside it."""

    def __init__(self, reason: str, line: int) -> None:
        self.reason = reason
        self.line = line
