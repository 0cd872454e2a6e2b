"""Putting people's text into a forge's Markdown so that it stays text: no mention, link, HTML or layout."""

import re
import unicodedata
from collections.abc import Sequence

from twinpage.messages.wording import one_line
from twinpage.runtime.regex import lazy_regex

LONGEST_TEXT = 65_535
"""GitHub refuses a description or a comment of more than 65,536 characters."""

# Forges find mentions, references and addresses after Markdown's escapes are undone; only code is exempt.
_LIVE = lazy_regex(r"@\w|[#!]\d|\bGH-\d|://|\bwww\.|:[a-z_]+:", re.IGNORECASE | re.ASCII)
_WORD = lazy_regex(r"([!-~]+)")
_MARKUP = lazy_regex(r"[\\`*\[\]|~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
_BLOCK_START = lazy_regex(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[-+#=]))")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_DIRECTION_MARKS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def literal(text: str) -> str:
    """A code span: the only place where a forge reads no mention, link or HTML into someone's text."""
    ticks = "`" * (_longest_backticks(text) + 1)
    space = " " if "`" in text else ""
    return f"{ticks}{space}{one_line(text)}{space}{ticks}" if text else ""


def code(text: str) -> str:
    """`text` as one code span."""
    text = _visible(text)
    # Markdown takes a space off each end of a span that has one at both.
    return literal(f" {text} " if text[:1] == text[-1:] == " " and "`" not in text else text)


def prose(text: str, limit: int = 500) -> str:
    """`text` as one line of at most `limit` visible characters. Its own `code spans` stay code."""
    text = " ".join(text.split())
    if len(text) > limit:
        text = text[: limit - 1] + "…"
    runs: list[tuple[bool, str]] = []
    for is_code, piece in _pieces(text):
        if runs and runs[-1][0] == is_code:  # Two spans that touch would read as one with a longer fence.
            piece = runs.pop()[1] + piece
        runs.append((is_code, piece))
    line = "".join(code(piece) if is_code else _escaped(piece) for is_code, piece in runs)
    return _BLOCK_START.sub(r"\g<0>\\", line)


def code_block(text: str, kind: str = "text", limit: int = 2000) -> str:
    """`text` with its lines as a code block that it cannot end, cut to about `limit` characters.

    `kind` chooses the colours: with `diff`, lines that start with `-` and `+` are red and green.
    """
    lines = text.replace("\r\n", "\n").strip("\n").expandtabs(4).split("\n")
    shown = "\n".join(map(_visible, lines))
    if len(shown) > limit:
        shown = shown[: limit - 1] + "…"
    fence = "`" * max(3, _longest_backticks(shown) + 1)
    return f"{fence}{kind}\n{shown}\n{fence}"


def join_within(
    parts: Sequence[str], room: int, separator: str = "\n\n", more: str = "… and {:,} more"
) -> str:
    """Join as many whole `parts` as fit in `room` characters. `more` is added with the number of the rest."""
    kept: list[str] = []
    for part in parts:
        room -= len(part) + len(separator)
        if room < 0:
            kept.append(more.format(len(parts) - len(kept)))
            break
        kept.append(part)
    return separator.join(kept)


def bullet_list(items: Sequence[str], room: int) -> str:
    """A list of as many escaped `items` as fit in `room` characters, and a count of the rest."""
    return join_within([f"- {item}" for item in items], room, "\n", "- … and {:,} more")


def same_text(ours: str, stored: str) -> bool:
    """Whether a forge holds our text. It may have trimmed it, and given it other line endings."""
    return ours.strip() == stored.replace("\r\n", "\n").strip()


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _pieces(text: str) -> list[tuple[bool, str]]:
    pieces = []
    for position, part in enumerate(re.split(r"(?<!`)`([^`]+)`(?!`)", text)):
        words = [part] if position % 2 else _WORD.split(part)
        pieces += [(bool(position % 2 or _LIVE.search(word)), word) for word in words if word]
    return pieces


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _visible(text)).translate(_ENTITIES)


def _visible(text: str) -> str:
    """Spell out control characters, bytes that were not UTF-8, and marks that reverse the text."""
    return "".join(
        ascii(char)[1:-1]
        if char in _DIRECTION_MARKS or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")
        else char
        for char in text
    )
