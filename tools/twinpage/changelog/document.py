"""A changelog's text as sections, groups and entries, each with its lines.

The Markdown parser is of no use here: edits need whole lines, and drafting must not pay for loading it.
Line numbers in this module index `Document.lines`, and a range excludes its end.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from twinpage.changelog.entries import Entry, group_named
from twinpage.changelog.versions import Version

UNRELEASED = "Unreleased"

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_BULLET = re.compile(r"( {0,3}[-*+])(?:[ \t]|$)")
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
_DEFINITION = re.compile(r" {0,3}\[([^\]]+)\]:[ \t]*\S")
_RULE = re.compile(r" {0,3}([-*_])(?: *\1){2,}")
_NUMBERED = re.compile(r"(?i)\[?(?:version |release )?v?(\d+\.\d+\.\d+[\w.+-]*)")
_UNRELEASED = re.compile(r"(?i)\W*(?:v?\d[\w.]*[^\w.]+)?unreleased\b")


class Item(NamedTuple):
    entry: Entry
    start: int
    end: int
    marker: str
    """The bullet, with its indentation."""


class Group(NamedTuple):
    name: str
    heading: int
    end: int
    items: tuple[Item, ...]


class Section(NamedTuple):
    name: str
    """UNRELEASED, a version, or whatever else the heading says."""
    heading: int
    start: int
    end: int
    """`start` to `end` is the body, less the blank lines, comments and link definitions around it."""
    groups: tuple[Group, ...]
    """The first has no name and shares the section's heading: it holds what precedes any group heading."""

    @property
    def version(self) -> Version | None:
        return Version.parse(self.name)

    @property
    def items(self) -> list[Item]:
        return [item for group in self.groups for item in group.items]


class Document(NamedTuple):
    lines: tuple[str, ...]
    """With their endings."""
    sections: tuple[Section, ...]
    definitions: dict[str, int]
    """The line of each link definition, by its label in lower case."""
    end: int
    """Where the closing comments and link definitions begin."""

    def section(self, name: str) -> Section | None:
        return next((section for section in self.sections if section.name == name), None)

    @property
    def newline(self) -> str:
        first = self.lines[0] if self.lines else ""
        return first[len(first.rstrip("\r\n")) :] or "\n"


class _Line(NamedTuple):
    number: int
    kind: Literal["section", "group", "bullet", "more", "prose", "definition"]
    text: str


def parse(text: str) -> Document:
    lines = tuple(_LINE.findall(text))
    found = list(_classified(lines))
    definitions = {line.text: line.number for line in reversed(found) if line.kind == "definition"}
    content = [line for line in found if line.kind != "definition"]
    sections = tuple(map(_section, _runs(content, "section")))
    return Document(lines, sections, definitions, content[-1].number + 1 if content else 0)


def _classified(lines: Sequence[str]) -> Iterator[_Line]:
    """The lines that a reader sees, and the link definitions. `more` continues a list item."""
    fence = ""
    in_comment = after_gap = False
    item_indent = 0  # where the open list item's text begins
    for number, raw in enumerate(lines):
        line = raw.rstrip()
        text = line.lstrip()
        in_item = 0 < item_indent <= len(line.expandtabs(4)) - len(text.expandtabs(4))
        if in_comment or (not fence and text.startswith("<!--")):
            in_comment, after_gap = "-->" not in text, True
            continue
        if not text or (not fence and _RULE.fullmatch(line)):
            after_gap = True
            continue
        if in_item:
            yield _Line(number, "more", text)
        elif fence or _FENCE.match(text):
            fence, item_indent = _fence_after(fence, text), 0
            yield _Line(number, "prose", text)
        elif heading := _HEADING.match(line):
            item_indent = 0
            yield _heading(number, len(heading[1]), heading[2].rstrip("# \t"))
        elif bullet := _BULLET.match(line):
            item_indent = len(bullet[1]) + 1
            yield _Line(number, "bullet", line)
        elif definition := _DEFINITION.match(line):
            item_indent = 0
            yield _Line(number, "definition", definition[1].lower())
        else:
            item_indent = 0 if after_gap else item_indent
            yield _Line(number, "more" if item_indent else "prose", text)
        after_gap = False


def _fence_after(fence: str, text: str) -> str:
    if not fence:
        return text[: len(text) - len(text.lstrip(text[0]))]
    return "" if text.startswith(fence) and not text.strip(fence[0]) else fence


def _heading(number: int, level: int, title: str) -> _Line:
    if level <= 3 and _UNRELEASED.match(title):
        return _Line(number, "section", UNRELEASED)
    if level <= 3 and (numbered := _NUMBERED.match(title)):
        return _Line(number, "section", numbered[1])
    if level == 2:
        return _Line(number, "section", title)
    if level == 3:
        return _Line(number, "group", group_named(re.sub("[^A-Za-z]", "", title)) or title)
    return _Line(number, "prose", title)


def _runs(lines: Sequence[_Line], kind: str) -> list[Sequence[_Line]]:
    """`lines` cut before each line of this kind, less what precedes the first."""
    starts = [index for index, line in enumerate(lines) if line.kind == kind]
    return [lines[start:end] for start, end in zip(starts, [*starts[1:], len(lines)], strict=False)]


def _section(lines: Sequence[_Line]) -> Section:
    heading, *body = lines
    end = lines[-1].number + 1
    groups = tuple(map(_group, _runs([_Line(heading.number, "group", ""), *body], "group")))
    return Section(heading.text, heading.number, body[0].number if body else end, end, groups)


def _group(lines: Sequence[_Line]) -> Group:
    items = []
    for bullet, *rest in _runs(lines, "bullet"):
        more = [line for line in rest if line.kind == "more"]
        words = " ".join(line.text for line in (bullet, *more)).split()[1:]
        marker = bullet.text[: len(bullet.text) - len(bullet.text.lstrip()) + 1]
        if words:
            entry = Entry(lines[0].text, " ".join(words))
            items.append(Item(entry, bullet.number, (more or [bullet])[-1].number + 1, marker))
    return Group(lines[0].text, lines[0].number, lines[-1].number + 1, tuple(items))
