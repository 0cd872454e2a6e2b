"""The faults that accuracy.py seeds into a translated page.

Each function here takes one block of the target and yields every way to spoil it with its kind of fault, or
nothing if the block has no place for one. seeding.py picks among them. Some functions draw random numbers, so
a change in how many they draw moves the seeded figures, and the guard's limits with them.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import NamedTuple

from twinpage.markdown.blocks import Block, Kind

_PROSE = (Kind.PARAGRAPH, Kind.ITEM, Kind.ROW)
_WORD = re.compile(r"\w+", re.ASCII)
_NUMBER_IN_PROSE = re.compile(
    r"""
      ^[\s>]*\d+[.)][ ]     # 1. (a list's marker)
    | `[^`]*`               # `range(3)`
    | \]\([^)]*\)           # ](v2.md)
    | \[\^\w+\]             # [^1]
    | <[^>]*>               # <img width="80">
    | https?:\S+            # https://example.com/2
    | &\#?\w+;              # &#160;
    | \{[^}]*\}             # { #step-2 }
    | (?<![\w\#])(\d+)\b    # 42: the only branch with a group; the others step over what must stay
    """,
    re.VERBOSE | re.ASCII,
)
_LINK_ADDRESS = re.compile(r'(?:\]\(|=")(?=(.+))')  # The group is the rest of the line after `](` or `="`.
_CODE_LINE = re.compile(r"\s*[\w<$].*\w.*", re.ASCII)
_COMMENT_SIGNS = ("#", "//", "/*", "<!--")
_TABLE_DIVIDER = re.compile(r"[\s>|:-]+")
_SENTENCE_BREAK = re.compile(
    r"""
      (?<=[^\W\dA-Z][.!?] | [)`][.!?]) [ ] (?=[^\Wa-z\d_])   # "it ends. Then", or "`x`. Then"
    | (?<=[。！？]) (?=\w)                                   # 结束。然后
    """,
    re.VERBOSE,
)
_TEXT_FOR_PEOPLE = re.compile(
    r"""
      (?i:title|caption|alt|label|text|header|description) = (?:"[^"]*"|\S+)   # title="Next steps"
    | "[A-Z][^"]*"                                                             # "Next steps"
    | (?<=tab[ ]) [A-Z]\w+                                                     # {% tab Linux %}
    """,
    re.VERBOSE,
)
_SHORTCODE = r"\{\{.*?\}\}|\{%.*?%\}"
_JSX_TAG = r"</?[A-Z][^<>]*>"
_KEY_WITH_OWN_VALUE = re.compile("date|author|alias|redirect|slug|spell", re.IGNORECASE)
_ONE_WORD_SETTING = re.compile(r"(?P<key>.*: )(?P<value>[a-z\d/.][\w/.-]*\w|\d)", re.ASCII)


@dataclass(frozen=True)
class Spot:
    """A block of the target, with all that is needed to spoil it."""

    block: Block
    page_lines: list[str]
    source: Block | None
    """The block that it translates. That is known only where the two pages match kind for kind."""
    source_page: str
    random: Random

    @property
    def numbered_lines(self) -> list[tuple[int, str]]:
        """The block's lines, each after its number in the page."""
        numbers = range(self.block.line, self.block.end_line + 1)
        return [(number, self.page_lines[number - 1]) for number in numbers]

    @property
    def margin(self) -> str | None:
        """What stands before the block on its first line, such as `> `. None if that cannot be told."""
        opening = self.block.source.partition("\n")[0]
        before, found, _ = self.page_lines[self.block.line - 1].partition(opening)
        return before if found else None


@dataclass(frozen=True)
class Fault:
    """An edit that spoils a page: its lines `first` to `last` become `lines`."""

    first: int
    last: int
    lines: tuple[str, ...]
    slack: int = 0
    """How many lines from `first` a finding may be."""


def change_number(spot: Spot) -> Iterator[Fault]:
    """Add a little to a number in prose."""
    is_include = spot.block.source.startswith("{*")
    if spot.block.kind not in _PROSE or is_include:
        return
    step = spot.random.choice((1, 2, 7, 10))
    for number, line in spot.numbered_lines:
        for match in _NUMBER_IN_PROSE.finditer(line):
            if match[1]:
                yield _replace_in_line(number, line, match.span(1), str(int(match[1]) + step))


def change_inline_code(spot: Spot) -> Iterator[Fault]:
    """Misspell a word in a code span that has only ASCII."""
    for code in spot.block.code:
        if not (code.isascii() and _WORD.search(code)):
            continue
        for number, line in spot.numbered_lines:
            for match in re.finditer(f"`({re.escape(code)})`", line):
                yield _replace_in_line(number, line, match.span(1), _misspell(code, spot.random))


def change_code_line(spot: Spot) -> Iterator[Fault]:
    """Misspell a word in a line of a listing. Both sides must have the line, and it must hold no comment."""
    if spot.block.kind is not Kind.CODE or not spot.source:
        return
    source_lines = {line.strip() for line in spot.source.text.split("\n")}
    for number, line in spot.numbered_lines:
        has_comment = any(sign in line for sign in _COMMENT_SIGNS)
        if line.strip() in source_lines and _CODE_LINE.fullmatch(line) and not has_comment:
            yield Fault(number, number, (_misspell(line, spot.random),))


def change_link(spot: Spot) -> Iterator[Fault]:
    """Put `old-` before the last part of a link's address."""
    for link in spot.block.links:
        address = link.url.partition("#")[0]
        if not address:
            continue
        folder, slash, name = address.rstrip("/").rpartition("/")
        wrong_address = f"{folder}{slash}old-{name}"
        for number, line in spot.numbered_lines:
            for match in _LINK_ADDRESS.finditer(line):
                if match[1].startswith(address):
                    start = match.start(1)
                    yield _replace_in_line(number, line, (start, start + len(address)), wrong_address)


def drop_block(kind: Kind, spot: Spot) -> Iterator[Fault]:
    """Delete a block of this kind. A paragraph goes with the blank line after it; a table's header stays."""
    block = spot.block
    if block.kind is not kind:
        return
    is_last = block.end_line >= len(spot.page_lines)
    next_line = "" if is_last else spot.page_lines[block.end_line]
    if kind is Kind.ROW and _TABLE_DIVIDER.fullmatch(next_line):
        return
    if kind is not Kind.PARAGRAPH:
        yield Fault(block.line, block.end_line, (), slack=1)
    elif not next_line.strip():
        yield Fault(block.line, block.end_line + 1, (), slack=1)


def leave_untranslated(spot: Spot) -> Iterator[Fault]:
    """Put the source's paragraph in the place of its translation."""
    block, source = spot.block, spot.source
    if block.kind is Kind.PARAGRAPH and source and source.text != block.text and spot.margin is not None:
        yield Fault(block.line, block.end_line, (spot.margin + source.source.replace("\n", " "),))


def drop_sentence(spot: Spot) -> Iterator[Fault]:
    """Delete the longest sentence of a paragraph that has two or three."""
    block = spot.block
    if block.kind is not Kind.PARAGRAPH or spot.margin is None:
        return
    sentences = _SENTENCE_BREAK.split(" ".join(block.source.split()))
    if len(sentences) in (2, 3):
        sentences.remove(max(sentences, key=len))
        yield Fault(block.line, block.end_line, (spot.margin + " ".join(sentences),))


def change_tag(pattern: str, spot: Spot) -> Iterator[Fault]:
    """Misspell a word in a tag that both pages have, outside the text that is meant for people.

    The pattern finds the tags, and not the parser that is being measured. So types such as `Map<Key, Value>`
    are seeded too, though no rule takes them for tags.
    """
    if spot.block.kind is Kind.CODE or spot.block.label == "comment":
        return
    for number, line in spot.numbered_lines:
        for match in re.finditer(rf"`[^`]*`|({pattern})", line):  # The first branch steps over code spans.
            tag = match[1]
            if not tag or tag not in spot.source_page:
                continue
            syntax = _TEXT_FOR_PEOPLE.sub(lambda text: " " * len(text[0]), tag)
            words = list(_WORD.finditer(syntax))
            if words:
                word = spot.random.choice(words)
                span = (match.start() + word.start(), match.start() + word.end())
                yield _replace_in_line(number, line, span, _misspell(word[0], spot.random))


def change_setting(spot: Spot) -> Iterator[Fault]:
    """Misspell a one-word value that both front matters have.

    Dates, authors and addresses are left alone, because a translation may have its own.
    """
    if spot.block.kind is not Kind.META or _KEY_WITH_OWN_VALUE.search(spot.block.label):
        return
    for number, line in spot.numbered_lines:
        match = _ONE_WORD_SETTING.fullmatch(line)
        if match and f"\n{line}\n" in spot.source_page:
            yield Fault(number, number, (match["key"] + _misspell(match["value"], spot.random),))


def drop_title_or_description(spot: Spot) -> Iterator[Fault]:
    """Delete a translated title or description. The finding may be on any line above it."""
    if _find_source_field(spot):
        yield Fault(spot.block.line, spot.block.end_line, (), slack=spot.block.line)


def leave_description_untranslated(spot: Spot) -> Iterator[Fault]:
    """Put the source's description in the place of its translation."""
    field = _find_source_field(spot)
    if field and spot.block.label == "description":
        yield Fault(spot.block.line, spot.block.end_line, tuple(field.split("\n")), slack=1)


def _find_source_field(spot: Spot) -> str | None:
    """If the block is a translated title or description, return that field's lines in the source."""
    block = spot.block
    if block.kind is not Kind.META or block.label not in ("title", "description"):
        return None
    if not spot.page_lines[block.line - 1].startswith(block.label):
        return None
    front_matter = spot.source_page.partition("\n---")[0]
    field = re.search(rf"^{block.label}:.*(?:\n .*)*", front_matter, re.MULTILINE)
    if not field or block.source in field[0]:
        return None
    return field[0]


def _replace_in_line(number: int, line: str, span: tuple[int, int], new: str) -> Fault:
    start, end = span
    return Fault(number, number, (line[:start] + new + line[end:],))


def _misspell(code: str, random: Random) -> str:
    """Change one word or number of the code."""
    word = random.choice(list(_WORD.finditer(code)))
    old = word[0]
    new = str(int(old) + 1) if old.isdigit() else random.choice((f"{old}2", f"my_{old}", "other"))
    return code[: word.start()] + new + code[word.end() :]


class FaultKind(NamedTuple):
    """A way to spoil a block, and the rules of which one must find it."""

    spoil: Callable[[Spot], Iterator[Fault]]
    rules: list[str]


LOST_SENTENCE = "lost sentence"
FAULTS = {
    "changed number": FaultKind(change_number, ["number"]),
    "changed inline code": FaultKind(change_inline_code, ["code"]),
    "changed code line": FaultKind(change_code_line, ["code"]),
    "changed link": FaultKind(change_link, ["link"]),
    "dropped paragraph": FaultKind(partial(drop_block, Kind.PARAGRAPH), ["structure"]),
    "dropped list item": FaultKind(partial(drop_block, Kind.ITEM), ["structure"]),
    "dropped table row": FaultKind(partial(drop_block, Kind.ROW), ["structure"]),
    "untranslated paragraph": FaultKind(leave_untranslated, ["untranslated"]),
    LOST_SENTENCE: FaultKind(drop_sentence, ["length"]),
}
"""The faults in plain Markdown."""

_TAG_RULES = ["code", "link", "markup", "structure"]
SYNTAX_FAULTS = {
    "changed shortcode": FaultKind(partial(change_tag, _SHORTCODE), _TAG_RULES),
    "changed JSX": FaultKind(partial(change_tag, _JSX_TAG), _TAG_RULES),
    "changed setting": FaultKind(change_setting, ["code"]),
    "dropped title or description": FaultKind(drop_title_or_description, ["structure"]),
    "untranslated description": FaultKind(leave_description_untranslated, ["untranslated"]),
}
"""The faults in the syntax that site generators add to Markdown."""
