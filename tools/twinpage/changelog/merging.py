"""Merging two branches that each added entries under Unreleased, which git alone calls a conflict."""

from collections.abc import Iterable
from typing import NamedTuple

from twinpage.changelog.document import ChangelogDocument, Item, parse
from twinpage.changelog.editing import copy_entry, insert_entries
from twinpage.changelog.files import ChangelogFile
from twinpage.git.ancestry import merge_base
from twinpage.git.repository import Git
from twinpage.git.write import write_tree
from twinpage.markdown.encoding import decode
from twinpage.messages.errors import TwinpageError
from twinpage.project.encodings import Encodings, encoding_of
from twinpage.project.patterns import is_markdown


class MergeOutcome(NamedTuple):
    """The tree of a merge, and the files that still conflict in it."""

    tree: str
    conflicts: list[str] | None
    """None when the tree is a finished merge."""
    resolved: tuple[str, ...] = ()
    """The files in which git found a conflict, and both sides' entries were kept."""


def merge_keeping_entries(git: Git, base: str, head: str, encodings: Encodings) -> MergeOutcome:
    """Merge two commits in memory. A forge can do the same only if nothing had to be `resolved`."""
    tree, conflicts = git.merge_trees(base, head)
    if not conflicts:
        return MergeOutcome(tree, conflicts)
    ancestor = merge_base(git, base, head)
    resolved = {}
    for path in filter(is_markdown, conflicts):
        versions = [git.blob(f"{commit}:{path}") for commit in (ancestor, base, head)]
        data = _merge_file(path, encoding_of(path, encodings), *versions)
        if data is not None:
            resolved[path] = data
    if resolved:
        tree = write_tree(git, tree, resolved)
    remaining = [path for path in conflicts if path not in resolved]
    return MergeOutcome(tree, remaining or None, tuple(resolved))


def merge_entries(ancestor: str | None, base: str, branch: str) -> str | None:
    """Add to `base` the entries that `branch` added under Unreleased, with their link definitions.

    Return None if the branch changed anything else. `ancestor` is None when both sides created the file.
    """
    old = parse(ancestor or "")
    new = parse(branch)
    old_keys = {item.entry.key for item in _list_unreleased(old)}
    added_items = [item for item in _list_unreleased(new) if item.entry.key not in old_keys]
    if not added_items:
        return None
    added_lines: set[int] = set()
    for item in added_items:
        added_lines.update(range(item.start, item.end))
    added_definitions = {}
    for label, number in new.definitions.items():
        if label not in old.definitions:
            added_definitions[label] = new.lines[number].rstrip()
            added_lines.add(number)

    base_document = parse(base)
    other_lines = _list_content(new, left_out=added_lines)
    if ancestor is None:
        only_adds = set(other_lines) <= set(_list_content(base_document))
    else:
        only_adds = other_lines == _list_content(old)
    if not only_adds:
        return None
    entries = [copy_entry(new, item, base_document.newline) for item in added_items]
    return _append_definitions(parse(insert_entries(base, entries)), added_definitions)


def _merge_file(
    path: str, encoding: str, ancestor: bytes | None, base: bytes | None, branch: bytes | None
) -> bytes | None:
    """Return the merged bytes of one file, or None if its conflict must stand."""
    if base is None or branch is None:
        return None
    try:
        base_file = ChangelogFile.decode(path, base, encoding)
        ancestor_text = None if ancestor is None else decode(ancestor, encoding)[0]
        branch_text, _ = decode(branch, encoding)
        text = merge_entries(ancestor_text, base_file.text, branch_text)
        return None if text is None else base_file.encode(text)
    except TwinpageError:
        return None


def _list_unreleased(document: ChangelogDocument) -> list[Item]:
    return document.unreleased.items if document.unreleased else []


def _list_content(document: ChangelogDocument, left_out: Iterable[int] = ()) -> list[str]:
    """List the lines that are not blank. Headings under Unreleased come and go with their entries."""
    skipped = set(left_out)
    if document.unreleased:
        for group in document.unreleased.groups:
            skipped.update(range(group.heading.number, group.heading.stop))
    lines = []
    for number, line in enumerate(document.lines):
        if number not in skipped and line.strip():
            lines.append(line.rstrip())
    return lines


def _append_definitions(document: ChangelogDocument, definitions: dict[str, str]) -> str | None:
    """Add the link definitions that are missing. Return None if the document defines one another way."""
    missing = []
    for label, line in definitions.items():
        if label not in document.definitions:
            missing.append(line + document.newline)
        elif document.lines[document.definitions[label]].rstrip() != line:
            return None
    text = "".join(document.lines)
    if not missing:
        return text
    ends_with_definitions = max(document.definitions.values(), default=-1) >= document.end
    separator = document.newline if ends_with_definitions else 2 * document.newline
    return text.rstrip("\r\n") + separator + "".join(missing)
