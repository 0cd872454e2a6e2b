"""A changelog's text as sections, groups and entries, each with its lines.

Line numbers in this module index `ChangelogDocument.lines`, and a range excludes its end.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from twinpage.changelog.entries import ChangelogEntry, group_named
from twinpage.changelog.versions import Version
from twinpage.markdown.elements.lines import MarkdownLine, read_lines, split_lines
from twinpage.runtime.regex import lazy_regex

UNRELEASED = "Unreleased"

_NUMBERED = lazy_regex(r"(?i)\[?(?:version |release )?v?(\d+\.\d+(\.\d)?[\w.+-]*)")
_UNRELEASED = lazy_regex(
    r"(?i)\W*(?:v?\d[\w.]*[^\w.]+)?(?:unreleased\b|尚?[未待][发發][布佈]|未リリース|미출시|미배포"
    r"|sin publicar|no publicado|não (?:publicado|lançado)|non publié|unveröffentlicht|не ?выпущен)"
)


class Item(NamedTuple):
    entry: ChangelogEntry
    start: int
    end: int
    marker: str
    """The bullet, with its indentation."""


class EntryGroup(NamedTuple):
    name: str
    heading: MarkdownLine
    end: int
    items: tuple[Item, ...]


class Section(NamedTuple):
    name: str
    """UNRELEASED, a version, or whatever else the heading says."""
    heading: MarkdownLine
    start: int
    end: int
    """`start` to `end` is the body, less the blank lines, comments and link definitions around it."""
    groups: tuple[EntryGroup, ...]
    """The first has no name and shares the section's heading: it holds what precedes any group heading."""

    @property
    def version(self) -> Version | None:
        return Version.parse(self.name)

    @property
    def items(self) -> list[Item]:
        return [item for group in self.groups for item in group.items]


class ChangelogDocument(NamedTuple):
    lines: tuple[str, ...]
    """With their endings."""
    sections: tuple[Section, ...]
    definitions: dict[str, int]
    """The line of each link definition, by its label in lower case."""
    end: int
    """Where the closing comments and link definitions begin."""

    def section(self, name: str) -> Section | None:
        return next((section for section in self.sections if section.name == name), None)

    def release(self, version: Version) -> Section | None:
        """The version's section, however its heading spells it."""
        return next((section for section in self.sections if section.version == version), None)

    @property
    def newline(self) -> str:
        first = self.lines[0] if self.lines else ""
        return first[len(first.rstrip("\r\n")) :] or "\n"


def parse(text: str) -> ChangelogDocument:
    lines = split_lines(text)
    found = [_classified(line) for line in read_lines(lines)]
    definitions = {line.text: line.number for line in reversed(found) if line.kind == "definition"}
    content = [line for line in found if line.kind != "definition"]
    sections = tuple(map(_section, _runs(content, "section")))
    return ChangelogDocument(lines, sections, definitions, content[-1].stop if content else 0)


def _classified(line: MarkdownLine) -> MarkdownLine:
    """A heading becomes a "section" or a "group", with its name for text."""
    if line.kind != "heading" or line.level > 3:
        return line
    if _UNRELEASED.match(line.text):
        return line._replace(kind="section", text=UNRELEASED)
    if (numbered := _NUMBERED.match(line.text)) and (numbered[2] or line.level < 3):
        return line._replace(kind="section", text=numbered[1])
    if (group := group_named(re.sub("[^A-Za-z]", "", line.text))) or line.level == 3:
        return line._replace(kind="group", text=group or line.text)
    return line._replace(kind="section") if line.level == 2 else line


def _runs(lines: Sequence[MarkdownLine], kind: str) -> list[Sequence[MarkdownLine]]:
    """`lines` cut before each line of this kind, less what precedes the first."""
    starts = [index for index, line in enumerate(lines) if line.kind == kind]
    return [lines[start:end] for start, end in zip(starts, [*starts[1:], len(lines)], strict=False)]


def _section(lines: Sequence[MarkdownLine]) -> Section:
    heading, *body = lines
    end = lines[-1].stop
    groups = tuple(map(_group, _runs([heading._replace(kind="group", text=""), *body], "group")))
    return Section(heading.text, heading, body[0].top if body else end, end, groups)


def _group(lines: Sequence[MarkdownLine]) -> EntryGroup:
    items = []
    for bullet, *rest in _runs(lines, "bullet"):
        more = [line for line in rest if line.kind == "more"]
        words = " ".join(line.text for line in (bullet, *more)).split()[1:]
        marker = bullet.text[: len(bullet.text) - len(bullet.text.lstrip()) + 1]
        if words:
            entry = ChangelogEntry(lines[0].text, " ".join(words))
            items.append(Item(entry, bullet.number, (more or [bullet])[-1].number + 1, marker))
    return EntryGroup(lines[0].text, lines[0], lines[-1].stop, tuple(items))
