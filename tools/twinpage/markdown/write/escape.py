"""Put people's text into a forge's Markdown so that it stays text: no mention, link, HTML or layout."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby

from twinpage.messages.wording import one_line
from twinpage.runtime.regex import lazy_regex

LONGEST_TEXT = 65_535
"""GitHub refuses a description or a comment of more than 65,536 characters."""

# Forges find mentions, references and addresses after Markdown's escapes are undone; only code is exempt.
_MEANS_SOMETHING_TO_A_FORGE = lazy_regex(
    r"""
    @\w                   # a mention
  | [#!]\d | \bGH-\d      # an issue or a pull request
  | :// | \bwww\.         # an address
  | :[a-z_]+:             # an emoji
    """,
    re.IGNORECASE | re.ASCII | re.VERBOSE,
)
_CODE_SPAN = lazy_regex(r"(?<!`)`([^`]+)`(?!`)")
_ASCII_WORD = lazy_regex(r"([!-~]+)")
_MARKUP = lazy_regex(r"[\\`*\[\]|~$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
_BEFORE_A_BLOCK_MARKER = lazy_regex(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[-+#=]))")  # in `1.`, `-` or `#`
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_DIRECTION_MARKS = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")


def literal(text: str) -> str:
    """Return the text as a code span, the only place where a forge reads no mention, link or HTML into it."""
    if not text:
        return ""
    backticks = "`" * (_longest_backticks(text) + 1)
    space = " " if "`" in text else ""
    return f"{backticks}{space}{one_line(text)}{space}{backticks}"


def code(text: str) -> str:
    """Return the text as a code span that shows all of it, even control characters and spaces at its ends."""
    text = _make_visible(text)
    # Markdown takes a space off each end of a span that has one at both.
    if text.startswith(" ") and text.endswith(" ") and "`" not in text:
        text = f" {text} "
    return literal(text)


def prose(text: str, limit: int = 500) -> str:
    """Return the text as one line of at most `limit` visible characters. Its own `code spans` stay code."""
    text = _cut(" ".join(text.split()), limit)
    line = ""
    # Two code spans that touch would read as one with a longer fence, so neighbours are joined first.
    for is_code, pieces in groupby(_split_code_from_prose(text), key=lambda piece: piece[0]):
        run = "".join(piece for _, piece in pieces)
        line += code(run) if is_code else _escape(run)
    return _BEFORE_A_BLOCK_MARKER.sub(r"\g<0>\\", line)


def code_block(text: str, kind: str = "text", limit: int = 2000) -> str:
    """Return the text as a code block that it cannot end, cut to about `limit` characters.

    `kind` chooses the colours: with `diff`, lines that start with `-` and `+` are red and green.
    """
    lines = text.replace("\r\n", "\n").strip("\n").expandtabs(4).split("\n")
    shown = _cut("\n".join(map(_make_visible, lines)), limit)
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
    """Return a list of as many escaped `items` as fit in `room` characters, and a count of the rest."""
    return join_within([f"- {item}" for item in items], room, "\n", "- … and {:,} more")


def same_text(ours: str, stored: str) -> bool:
    """Tell whether a forge holds our text. It may have trimmed it, and given it other line endings."""
    return ours.strip() == stored.replace("\r\n", "\n").strip()


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _cut(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"


def _split_code_from_prose(text: str) -> Iterator[tuple[bool, str]]:
    """Yield each piece of the text, after whether it must be shown as code."""
    for position, part in enumerate(_CODE_SPAN.split(text)):
        is_code_span = position % 2 == 1
        if is_code_span:
            yield True, part
            continue
        for word in _ASCII_WORD.split(part):
            if word:
                yield bool(_MEANS_SOMETHING_TO_A_FORGE.search(word)), word


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _make_visible(text)).translate(_ENTITIES)


def _make_visible(text: str) -> str:
    """Spell out control characters, bytes that were not UTF-8, and marks that reverse the text."""
    shown = []
    for character in text:
        if character in _DIRECTION_MARKS or unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp"):
            shown.append(ascii(character)[1:-1])
        else:
            shown.append(character)
    return "".join(shown)
