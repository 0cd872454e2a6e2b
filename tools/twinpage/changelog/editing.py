"""Changes to a changelog's text. Each adds or moves whole lines, and leaves the others as they are."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from twinpage.changelog.document import UNRELEASED, ChangelogDocument, Item, Section, parse
from twinpage.changelog.entries import ChangelogEntry, rank, sort_by_group
from twinpage.changelog.versions import Version
from twinpage.markdown.elements.lines import heading_like
from twinpage.runtime.regex import lazy_regex

_COMPARISON = lazy_regex(r"(\S*/compare/)(\S+?)(\.{2,3})([^.\s]\S*)")
_LABEL = lazy_regex(r"\[([^\[\]]+)\]")


class NewRelease(NamedTuple):
    version: Version
    tag: str
    date: str
    branch: str = ""
    """The maintenance branch that it is cut from, if any."""
    previous_tag: str = ""
    """The last tag of that branch. The Unreleased link may be the one of another branch."""


def new_changelog(series: str | None, previous: ChangelogDocument | None) -> str:
    """An empty changelog, with the line endings and the Unreleased link of the series before it."""
    title, scope = (
        (f"Changelog — {series}", f"the {series} series") if series else ("Changelog", "this project")
    )
    lines = [f"# {title}", "", f"What changed for users in {scope}, newest first.", "", f"## [{UNRELEASED}]"]
    if previous and "unreleased" in previous.definitions:
        lines += ["", previous.lines[previous.definitions["unreleased"]].rstrip()]
    return "".join(line + (previous.newline if previous else "\n") for line in lines)


def insert_entries(text: str, entries: Iterable[ChangelogEntry]) -> str:
    """`text` with those of the entries that it lacks, under Unreleased."""
    document, section = _with_unreleased(parse(text))
    present = {item.entry.key for item in section.items}
    wanted = [entry for entry in sort_by_group(entries) if entry.key not in present]
    for name, members in groupby(wanted, key=lambda entry: entry.group):
        text = _with_group(document, section, name, [entry.text for entry in members])
        document, section = _with_unreleased(parse(text))
    return text


def as_written(document: ChangelogDocument, item: Item, newline: str) -> ChangelogEntry:
    """The entry with its own line breaks and nested lists."""
    lines = (line.rstrip("\r\n") for line in document.lines[item.start : item.end])
    return ChangelogEntry(item.entry.group, newline.join(lines).removeprefix(item.marker).lstrip())


def body_of(document: ChangelogDocument, section: Section) -> list[str]:
    """A section's lines without their endings, less its heading and its empty groups."""
    lines = [line.rstrip("\r\n") for line in document.lines[section.start : section.end]]
    for group in reversed(section.groups[1:]):
        top, stop = group.heading.top - section.start, group.heading.stop - section.start
        if group.end == group.heading.stop:
            del lines[top : stop + (lines[stop : stop + 1] == [""])]
    while lines and not lines[-1].strip():
        lines.pop()
    return lines


def definitions_for(document: ChangelogDocument, body: Sequence[str]) -> dict[str, str]:
    """The link definitions that these lines use, by label."""
    labels = (label.lower() for label in _LABEL.findall(" ".join(body)))
    known = document.definitions
    return {label: document.lines[known[label]].rstrip() for label in labels if label in known}


def without_unreleased(text: str) -> str:
    """`text` with nothing left under Unreleased."""
    document, section = _with_unreleased(parse(text))
    start = section.start
    while not document.lines[start - 1].strip():
        start -= 1
    return "".join(document.lines[:start] + document.lines[section.end :])


def with_release(text: str, release: NewRelease, body: Sequence[str], links: dict[str, str]) -> str:
    """`text` with a version's section below Unreleased, and with the link definitions that it needs."""
    document, section = _with_unreleased(parse(text))
    at = _after_remark(document, section)
    document = parse(
        _inserted(
            document,
            at,
            [*_heading(document, f"[{release.version}] - {release.date}"), *[""] * bool(body), *body],
            apart=True,
        )
    )
    if missing := [line for label, line in links.items() if label not in document.definitions]:
        last = max(document.definitions.values(), default=None)
        at = document.end if last is None else last + 1
        document = parse(_inserted(document, at, missing, apart=last is None))
    return _with_comparison(document, release)


def _with_unreleased(document: ChangelogDocument) -> tuple[ChangelogDocument, Section]:
    if section := document.section(UNRELEASED):
        return document, section
    releases = (section.heading.top for section in document.sections if re.search(r"\d", section.name))
    at = next(releases, document.end)
    document = parse(_inserted(document, at, _heading(document, f"[{UNRELEASED}]"), apart=True))
    return document, next(section for section in document.sections if section.name == UNRELEASED)


def _heading(document: ChangelogDocument, text: str) -> list[str]:
    """A section's heading, in the style of the newest release's."""
    named = [section for section in document.sections if section.version]
    model = named[0] if named else document.section(UNRELEASED)
    return heading_like(document.lines, model.heading.number, text) if model else [f"## {text}"]


def _after_remark(document: ChangelogDocument, section: Section) -> int:
    """The end of a section, past a one-line comment under an empty heading ("add entries below")."""
    following = (n for n in range(section.end, len(document.lines)) if document.lines[n].strip())
    at = next(following, None)
    if at is not None and not section.items and re.fullmatch("<!--.*-->", document.lines[at].strip()):
        return at + 1
    return section.end


def _with_group(document: ChangelogDocument, section: Section, name: str, texts: list[str]) -> str:
    """New lines follow the file's habits: its bullet, and whether a blank line follows a heading."""
    filled = (group for each in document.sections for group in each.groups[1:] if group.items)
    group = next((group for group in section.groups if group.name == name), None)
    model = group if group and group.items else next(filled, None)
    bullets = [f"{model.items[-1].marker if model else '-'} {text}" for text in texts]
    gap = [""] if model is None or not document.lines[model.heading.stop].strip() else []
    if group is None:
        later = (other.heading.top for other in section.groups[1:] if rank(other.name) > rank(name))
        at = next(later, _after_remark(document, section))
        heading = heading_like(document.lines, model.heading.number, name) if model else [f"### {name}"]
        return _inserted(document, at, [*heading, *gap, *bullets], apart=True)
    if group.items:
        return _inserted(document, group.items[-1].end, bullets)
    return _inserted(document, group.end, gap + bullets)


def _with_comparison(document: ChangelogDocument, release: NewRelease) -> str:
    """Move the start of the Unreleased link up to the new tag, and give the version what it covered."""
    version, tag = release.version, release.tag
    section = document.section(UNRELEASED)
    labels = _LABEL.findall(document.lines[section.heading.number]) if section else []
    at = document.definitions.get(labels[0].lower() if labels else "unreleased")
    label, _, address = ("" if at is None else document.lines[at]).partition("]:")
    found = _COMPARISON.match(address.strip())
    if at is None or found is None or str(version) in document.definitions:
        return "".join(document.lines)
    site, since, dots, head = found.groups()
    since, head = release.previous_tag or since, release.branch or head
    moved = f"{label}]:{address.replace(found[0], site + tag + dots + head)}"
    document = parse("".join((*document.lines[:at], moved, *document.lines[at + 1 :])))
    return _inserted(document, at + 1, [f"[{version}]: {site}{since}{dots}{tag}"])


def _inserted(document: ChangelogDocument, at: int, new: Sequence[str], apart: bool = False) -> str:
    """The text with `new` before line `at`, and if they stand `apart`, with a blank line on each side."""
    before, after = document.lines[:at], document.lines[at:]
    above = [""] if apart and before and before[-1].strip() else []
    below = [""] if apart and after and after[0].strip() else []
    lines = [*above, *new, *below]
    if before and not before[-1].endswith(("\n", "\r")):
        return "".join(before) + "".join(document.newline + line for line in lines)
    return "".join((*before, *(line + document.newline for line in lines), *after))
