"""A changelog's text as sections, groups and entries, each with its lines.

Line numbers in this module index `ChangelogDocument.lines`, and a range excludes its end.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from twinpage.changelog.entries import ChangelogEntry, parse_group
from twinpage.changelog.versions import Version
from twinpage.markdown.elements.lines import MarkdownLine, read_lines, split_lines
from twinpage.runtime.regex import lazy_regex

UNRELEASED = "Unreleased"

_SECTION_LEVEL = 2
_GROUP_LEVEL = 3
_VERSION_HEADING = lazy_regex(
    r"""
    \[? (?:version\ |release\ )? v?
    (?P<version> \d+\.\d+ (?P<patch>\.\d)? [\w.+-]* )  # [1.2.0] - 2026-01-01, or Version 1.2
    """,
    re.IGNORECASE | re.VERBOSE,
)
_UNRELEASED_HEADING = lazy_regex(
    r"""
    \W* (?:v?\d[\w.]*[^\w.]+)?  # A version may come first: 1.3.0 (unreleased)
    (?: unreleased\b | 尚?[未待][发發][布佈] | 未リリース | 미출시 | 미배포
      | sin\ publicar | no\ publicado | não\ (?:publicado|lançado) | non\ publié | unveröffentlicht
      | не\ ?выпущен
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Item(NamedTuple):
    """An entry, and the lines that it stands on."""

    entry: ChangelogEntry
    start: int
    end: int
    marker: str
    """The bullet, with its indentation."""


class EntryGroup(NamedTuple):
    """A heading such as "Added", and the items under it."""

    name: str
    heading: MarkdownLine
    end: int
    items: tuple[Item, ...]

    @property
    def is_empty(self) -> bool:
        """Whether nothing stands under its heading, not even a paragraph."""
        return self.end == self.heading.stop


class Section(NamedTuple):
    """The part of a changelog for one release, or for what is unreleased."""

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
        items: list[Item] = []
        for group in self.groups:
            items += group.items
        return items


class ChangelogDocument(NamedTuple):
    """One parsed changelog file."""

    lines: tuple[str, ...]
    """With their endings."""
    sections: tuple[Section, ...]
    definitions: dict[str, int]
    """The line of each link definition, by its label in lower case."""
    end: int
    """Where the closing comments and link definitions begin."""

    @property
    def unreleased(self) -> Section | None:
        """The first Unreleased section."""
        return next((section for section in self.sections if section.name == UNRELEASED), None)

    def find_release(self, version: Version) -> Section | None:
        """Find the version's section, however its heading spells it."""
        return next((section for section in self.sections if section.version == version), None)

    @property
    def newline(self) -> str:
        """The ending of the first line, which new lines get too."""
        first = self.lines[0] if self.lines else ""
        ending = first.removeprefix(first.rstrip("\r\n"))
        return ending or "\n"


def parse(text: str) -> ChangelogDocument:
    """Parse a changelog. Any text will do: one with no headings has no sections."""
    lines = split_lines(text)
    definitions: dict[str, int] = {}
    content = []
    for line in read_lines(lines):
        if line.kind == "definition":
            definitions.setdefault(line.text, line.number)  # In Markdown, the first one wins.
        else:
            content.append(_classify_heading(line))
    sections = tuple(map(_build_section, _split_before(content, "section")))
    return ChangelogDocument(lines, sections, definitions, end=content[-1].stop if content else 0)


def _classify_heading(line: MarkdownLine) -> MarkdownLine:
    """Give a heading the kind "section" or "group", with its name for text. Other lines stay as they are."""
    if line.kind != "heading" or line.level > _GROUP_LEVEL:
        return line
    if _UNRELEASED_HEADING.match(line.text):
        return line._replace(kind="section", text=UNRELEASED)
    match = _VERSION_HEADING.match(line.text)
    if match and (match["patch"] or line.level < _GROUP_LEVEL):  # `### 1.2 Setup` is no release
        return line._replace(kind="section", text=match["version"])
    if group := parse_group(re.sub("[^A-Za-z]", "", line.text)):
        return line._replace(kind="group", text=group)
    if line.level == _GROUP_LEVEL:
        return line._replace(kind="group")
    if line.level == _SECTION_LEVEL:
        return line._replace(kind="section")
    return line


def _split_before(lines: Sequence[MarkdownLine], kind: str) -> list[list[MarkdownLine]]:
    """Cut `lines` before each line of this kind, and drop what precedes the first."""
    parts = []
    for line in lines:
        if line.kind == kind:
            parts.append([line])
        elif parts:
            parts[-1].append(line)
    return parts


def _build_section(lines: Sequence[MarkdownLine]) -> Section:
    heading, *body = lines
    end = lines[-1].stop
    unnamed_group = heading._replace(kind="group", text="")
    groups = tuple(map(_build_group, _split_before([unnamed_group, *body], "group")))
    return Section(heading.text, heading, start=body[0].top if body else end, end=end, groups=groups)


def _build_group(lines: Sequence[MarkdownLine]) -> EntryGroup:
    heading = lines[0]
    items = []
    for bullet, *rest in _split_before(lines, "bullet"):
        item_lines = [bullet, *(line for line in rest if line.kind == "more")]
        words = " ".join(line.text for line in item_lines).split()[1:]  # The first is the bullet.
        if words:
            indent = len(bullet.text) - len(bullet.text.lstrip())
            entry = ChangelogEntry(heading.text, " ".join(words))
            end = item_lines[-1].number + 1
            items.append(Item(entry, start=bullet.number, end=end, marker=bullet.text[: indent + 1]))
    return EntryGroup(heading.text, heading, end=lines[-1].stop, items=tuple(items))
