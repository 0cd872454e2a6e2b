"""Changes to a changelog's text. Each adds or moves whole lines, and leaves the others as they are."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from twinpage.changelog.document import UNRELEASED, ChangelogDocument, EntryGroup, Item, Section, parse
from twinpage.changelog.entries import ChangelogEntry, rank_group, sort_by_group
from twinpage.changelog.versions import Version
from twinpage.markdown.elements.lines import heading_like
from twinpage.runtime.regex import lazy_regex

_COMPARISON_URL = lazy_regex(
    r"""
    (?P<site>\S*/compare/)  # https://example.com/owner/name/compare/
    (?P<start>\S+?) (?P<dots>\.{2,3}) (?P<end>[^.\s]\S*)  # v0.7.2...HEAD
    """,
    re.VERBOSE,
)
_LINK_LABEL = lazy_regex(r"\[([^\[\]]+)\]")


class NewRelease(NamedTuple):
    """What the heading and the links of a new section are made from."""

    version: Version
    tag: str
    date: str
    branch: str = ""
    """The maintenance branch that it is cut from, if any."""
    previous_tag: str = ""
    """The last tag of that branch. The Unreleased link may be the one of another branch."""


def start_changelog(series: str | None, previous: ChangelogDocument | None) -> str:
    """Write an empty changelog, with the line endings and the Unreleased link of the series before it."""
    title = f"Changelog — {series}" if series else "Changelog"
    scope = f"the {series} series" if series else "this project"
    lines = [f"# {title}", "", f"What changed for users in {scope}, newest first.", "", f"## [{UNRELEASED}]"]
    if previous and "unreleased" in previous.definitions:
        lines += ["", previous.lines[previous.definitions["unreleased"]].rstrip()]
    newline = previous.newline if previous else "\n"
    return "".join(line + newline for line in lines)


def insert_entries(text: str, entries: Iterable[ChangelogEntry]) -> str:
    """Put the entries under Unreleased, each in its group, apart from those that are there already."""
    document, section = _ensure_unreleased(parse(text))
    present = {item.entry.key for item in section.items}
    missing = [entry for entry in sort_by_group(entries) if entry.key not in present]
    for name, group_entries in groupby(missing, key=lambda entry: entry.group):
        text = _insert_into_group(document, section, name, [entry.text for entry in group_entries])
        document, section = _ensure_unreleased(parse(text))
    return text


def copy_entry(document: ChangelogDocument, item: Item, newline: str) -> ChangelogEntry:
    """Return an item's entry with its own line breaks and nested lists, to be inserted elsewhere."""
    lines = [line.rstrip("\r\n") for line in document.lines[item.start : item.end]]
    return ChangelogEntry(item.entry.group, newline.join(lines).removeprefix(item.marker).lstrip())


def copy_body(document: ChangelogDocument, section: Section) -> list[str]:
    """Return a section's lines without their endings, and without its heading and its empty groups."""
    lines = [line.rstrip("\r\n") for line in document.lines[section.start : section.end]]
    for group in reversed(section.groups[1:]):
        if group.is_empty:
            start = group.heading.top - section.start
            end = group.heading.stop - section.start
            if end < len(lines) and lines[end] == "":
                end += 1
            del lines[start:end]
    while lines and not lines[-1].strip():
        lines.pop()
    return lines


def find_used_definitions(document: ChangelogDocument, body: Sequence[str]) -> dict[str, str]:
    """Return the line of each link definition that `body` uses, by its label."""
    definitions = {}
    for label in map(str.lower, _LINK_LABEL.findall(" ".join(body))):
        if label in document.definitions:
            definitions[label] = document.lines[document.definitions[label]].rstrip()
    return definitions


def clear_unreleased(text: str) -> str:
    """Remove all that stands under Unreleased. The heading stays."""
    document, section = _ensure_unreleased(parse(text))
    start = section.start
    while not document.lines[start - 1].strip():
        start -= 1
    return "".join(document.lines[:start] + document.lines[section.end :])


def insert_release(text: str, release: NewRelease, body: Sequence[str], definitions: dict[str, str]) -> str:
    """Add a version's section below Unreleased, with the link definitions that its body needs."""
    document, unreleased = _ensure_unreleased(parse(text))
    lines = _format_section_heading(document, f"[{release.version}] - {release.date}")
    if body:
        lines = [*lines, "", *body]
    document = parse(_insert_lines(document, _find_end(document, unreleased), lines, set_apart=True))

    missing = [line for label, line in definitions.items() if label not in document.definitions]
    if missing and document.definitions:
        document = parse(_insert_lines(document, max(document.definitions.values()) + 1, missing))
    elif missing:
        document = parse(_insert_lines(document, document.end, missing, set_apart=True))
    return _update_comparison_links(document, release)


def _ensure_unreleased(document: ChangelogDocument) -> tuple[ChangelogDocument, Section]:
    """Return the document and its Unreleased section, which is added above the releases if it is missing."""
    if document.unreleased is None:
        releases = [section for section in document.sections if re.search(r"\d", section.name)]
        position = releases[0].heading.top if releases else document.end
        heading = _format_section_heading(document, f"[{UNRELEASED}]")
        document = parse(_insert_lines(document, position, heading, set_apart=True))
    return document, next(section for section in document.sections if section.name == UNRELEASED)


def _format_section_heading(document: ChangelogDocument, text: str) -> list[str]:
    """Write a section's heading in the style of the newest release's."""
    releases = [section for section in document.sections if section.version]
    model = releases[0] if releases else document.unreleased
    return heading_like(document.lines, model.heading.number, text) if model else [f"## {text}"]


def _find_end(document: ChangelogDocument, section: Section) -> int:
    """Return where a section ends. An empty one keeps a one-line comment such as "add entries below"."""
    if section.items:
        return section.end
    for number in range(section.end, len(document.lines)):
        if line := document.lines[number].strip():
            return number + 1 if re.fullmatch("<!--.*-->", line) else section.end
    return section.end


def _insert_into_group(document: ChangelogDocument, section: Section, name: str, texts: list[str]) -> str:
    """Add entries to a group of the section, and add its heading too if that is missing.

    New lines follow the file's habits: its bullet, and whether a blank line follows a heading.
    """
    group = next((group for group in section.groups if group.name == name), None)
    model = group if group and group.items else _find_first_filled_group(document)
    marker = model.items[-1].marker if model else "-"
    bullets = [f"{marker} {text}" for text in texts]
    if group and group.items:
        return _insert_lines(document, group.items[-1].end, bullets)

    has_gap = model is None or not document.lines[model.heading.stop].strip()
    lines = ["", *bullets] if has_gap else bullets
    if group:
        return _insert_lines(document, group.end, lines)

    heading = heading_like(document.lines, model.heading.number, name) if model else [f"### {name}"]
    later_groups = [group for group in section.groups[1:] if rank_group(group.name) > rank_group(name)]
    position = later_groups[0].heading.top if later_groups else _find_end(document, section)
    return _insert_lines(document, position, [*heading, *lines], set_apart=True)


def _find_first_filled_group(document: ChangelogDocument) -> EntryGroup | None:
    for section in document.sections:
        for group in section.groups[1:]:
            if group.items:
                return group
    return None


def _update_comparison_links(document: ChangelogDocument, release: NewRelease) -> str:
    """Move the start of the Unreleased link up to the new tag, and give the version a link of its own."""
    unchanged = "".join(document.lines)
    number = _find_unreleased_definition(document)
    if number is None or str(release.version) in document.definitions:
        return unchanged
    label, _, address = document.lines[number].partition("]:")
    url = _COMPARISON_URL.match(address.strip())
    if url is None:
        return unchanged
    unreleased_url = url["site"] + release.tag + url["dots"] + (release.branch or url["end"])
    release_url = url["site"] + (release.previous_tag or url["start"]) + url["dots"] + release.tag
    lines = list(document.lines)
    lines[number] = f"{label}]:{address.replace(url[0], unreleased_url)}"
    return _insert_lines(parse("".join(lines)), number + 1, [f"[{release.version}]: {release_url}"])


def _find_unreleased_definition(document: ChangelogDocument) -> int | None:
    """Return the line that defines the link of the Unreleased heading, whose label may be translated."""
    section = document.unreleased
    labels = _LINK_LABEL.findall(document.lines[section.heading.number]) if section else []
    return document.definitions.get(labels[0].lower() if labels else "unreleased")


def _insert_lines(
    document: ChangelogDocument, position: int, new_lines: Sequence[str], set_apart: bool = False
) -> str:
    """Return the text with new lines before line `position`. `set_apart` adds blank lines around them."""
    before = document.lines[:position]
    after = document.lines[position:]
    lines = list(new_lines)
    if set_apart and before and before[-1].strip():
        lines.insert(0, "")
    if set_apart and after and after[0].strip():
        lines.append("")
    if before and not before[-1].endswith(("\n", "\r")):  # The file has no last newline, and gets none.
        return "".join(before) + "".join(document.newline + line for line in lines)
    return "".join(before) + "".join(line + document.newline for line in lines) + "".join(after)
