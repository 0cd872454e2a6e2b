"""Joining the headings that stand twice under Unreleased, as merges leave them."""

from collections.abc import Sequence
from itertools import dropwhile, takewhile

from twinpage.changelog.document import UNRELEASED, ChangelogDocument, EntryGroup, Section, parse


def unreleased_sections(document: ChangelogDocument) -> list[Section]:
    """Find the first Unreleased section, and any that repeat it directly below."""
    rest = dropwhile(lambda section: section.name != UNRELEASED, document.sections)
    return list(takewhile(lambda section: section.name == UNRELEASED, rest))


def group_names(document: ChangelogDocument) -> list[str]:
    """List the names of the groups under Unreleased, with repeats. Entries under no group have ""."""
    return [group.name.casefold() for group in _groups(document)]


def without_repeats(text: str, names: Sequence[str]) -> str:
    """Move what stands under each repeated heading to the end of the first one.

    `names` are the `group_names` of the main changelog. A translation with as many groups is joined in the
    same places, so the two stay alike even where it has two words for one group.
    """
    document = parse(text)
    groups = _groups(document)
    if len(names) != len(groups):
        names = group_names(document)
    if len(set(names)) == len(names):
        return text
    newline, end = document.newline, unreleased_sections(document)[-1].end
    lines = [line if line.endswith(("\n", "\r")) else line + newline for line in document.lines]
    stops = [*(group.heading.top for group in groups[1:]), end]
    joined: dict[str, list[str]] = {}
    ends_in_list: dict[str, bool] = {}
    for name, group, stop in zip(names, groups, stops, strict=True):
        body = _trimmed(lines[group.heading.stop : stop])
        if name not in joined:
            joined[name] = _trimmed(lines[group.heading.top : stop])
        elif body:
            continues_list = ends_in_list[name] and group.items and body[0] == lines[group.items[0].start]
            joined[name] += body if continues_list else [newline, *body]
        if body or name not in ends_in_list:
            ends_in_list[name] = bool(group.items) and group.items[-1].end == group.end
    section = newline.join("".join(part) for part in joined.values())
    return "".join((*document.lines[: groups[0].heading.top], section, *document.lines[end:]))


def _groups(document: ChangelogDocument) -> list[EntryGroup]:
    return [group for section in unreleased_sections(document) for group in section.groups]


def _trimmed(lines: list[str]) -> list[str]:
    filled = [number for number, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []
