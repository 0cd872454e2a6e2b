"""Which encoding each of a project's files is read in."""

from collections.abc import Mapping
from functools import cache

from twinpage.markdown.encoding import UTF8, decode
from twinpage.project.patterns import Pattern
from twinpage.project.tree import Tree

Encodings = Mapping[str, str]
"""The `[encodings]` table: for each pattern or folder, the name of an encoding."""

_cached_pattern = cache(Pattern)


def encoding_of(path: str, encodings: Encodings) -> str:
    """Return the encoding of the first pattern that fits `path`, or else UTF-8."""
    for text, encoding in encodings.items():
        if _cached_pattern(text).match(path) or _cached_pattern(f"{text}/**").match(path):
            return encoding
    return UTF8


def read_text(tree: Tree, path: str, encodings: Encodings) -> str:
    """Return a file's text, or "" if there is no such file. Raises Unreadable."""
    text, _ = decode(tree.read(path) or b"", encoding_of(path, encodings))
    return text
