"""Joining the headings that stand twice under Unreleased, as merges leave them."""

from collections.abc import Sequence
from itertools import dropwhile, takewhile

from twinpage.changelog.document import UNRELEASED, ChangelogDocument, EntryGroup, Section, parse


def find_unreleased_sections(document: ChangelogDocument) -> list[Section]:
    """Find the first Unreleased section, and any that repeat it directly below."""
    rest = dropwhile(lambda section: section.name != UNRELEASED, document.sections)
    return list(takewhile(lambda section: section.name == UNRELEASED, rest))


def list_group_names(document: ChangelogDocument) -> list[str]:
    """List the names of the groups under Unreleased, with repeats. Entries under no group have ""."""
    return [group.name.casefold() for group in _list_groups(document)]


def join_repeated_groups(text: str, names: Sequence[str]) -> str:
    """Move what stands under each repeated heading to the end of the first one.

    `names` are the group names of the main changelog. A translation with as many groups is joined in the
    same places, so the two stay alike even where it has two words for one group.
    """
    document = parse(text)
    groups = _list_groups(document)
    if len(names) != len(groups):
        names = list_group_names(document)
    if len(set(names)) == len(names):
        return text
    newline = document.newline
    end = find_unreleased_sections(document)[-1].end
    lines = list(document.lines)
    if not lines[-1].endswith(("\n", "\r")):
        lines[-1] += newline
    stops = [group.heading.top for group in groups[1:]] + [end]

    joined: dict[str, list[str]] = {}  # the lines of each group, with its first heading
    ends_in_list: dict[str, bool] = {}
    for name, group, stop in zip(names, groups, stops, strict=True):
        body = _strip_blank_lines(lines[group.heading.stop : stop])
        if name not in joined:
            joined[name] = _strip_blank_lines(lines[group.heading.top : stop])
        elif not body:
            continue
        elif ends_in_list[name] and group.items and body[0] == lines[group.items[0].start]:
            joined[name] += body  # One list runs on into the other, with no blank line.
        else:
            joined[name] += [newline, *body]
        ends_in_list[name] = bool(group.items) and group.items[-1].end == group.end
    section = newline.join("".join(group_lines) for group_lines in joined.values())
    return "".join((*document.lines[: groups[0].heading.top], section, *document.lines[end:]))


def _list_groups(document: ChangelogDocument) -> list[EntryGroup]:
    groups: list[EntryGroup] = []
    for section in find_unreleased_sections(document):
        groups += section.groups
    return groups


def _strip_blank_lines(lines: list[str]) -> list[str]:
    filled = [number for number, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []
