"""Merging two branches that each added entries under Unreleased, which git alone calls a conflict."""

from typing import NamedTuple

from twinpage.changelog.document import UNRELEASED, ChangelogDocument, Item, parse
from twinpage.changelog.editing import as_written, insert_entries
from twinpage.changelog.files import ChangelogFile
from twinpage.git.ancestry import merge_base
from twinpage.git.repository import Git
from twinpage.git.write import write_tree
from twinpage.markdown.encoding import decode
from twinpage.messages.errors import TwinpageError
from twinpage.project.encodings import Encodings, encoding_of
from twinpage.project.patterns import is_markdown


class MergeOutcome(NamedTuple):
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
    commits = merge_base(git, base, head), base, head
    files = {
        path: _merged_file(
            path, encoding_of(path, encodings), *(git.blob(f"{commit}:{path}") for commit in commits)
        )
        for path in conflicts
        if is_markdown(path)
    }
    merged = {path: data for path, data in files.items() if data is not None}
    left = [path for path in conflicts if path not in merged]
    return MergeOutcome(write_tree(git, tree, merged) if merged else tree, left or None, tuple(merged))


def merge_entries(ancestor: str | None, base: str, branch: str) -> str | None:
    """`base` with the entries that `branch` added under Unreleased, or None if it changed anything else.

    `ancestor` is None when both sides created the file.
    """
    old, new = parse(ancestor or ""), parse(branch)
    known = {item.entry.key for item in _unreleased(old)}
    added = [item for item in _unreleased(new) if item.entry.key not in known]
    links = {label: line for label, line in new.definitions.items() if label not in old.definitions}
    rest = _other_lines(new, {*links.values(), *(n for item in added for n in range(item.start, item.end))})
    if ancestor is None:
        is_additive = set(rest) <= set(_other_lines(parse(base), set()))
    else:
        is_additive = rest == _other_lines(old, set())
    if not (added and is_additive):
        return None
    newline = parse(base).newline
    merged = parse(insert_entries(base, [as_written(new, item, newline) for item in added]))
    return _with_links(merged, {label: new.lines[line].rstrip() for label, line in links.items()})


def _merged_file(
    path: str, encoding: str, ancestor: bytes | None, base: bytes | None, branch: bytes | None
) -> bytes | None:
    if base is None or branch is None:
        return None
    try:
        file = ChangelogFile.of(path, base, encoding)
        old = None if ancestor is None else decode(ancestor, encoding)[0]
        text = merge_entries(old, file.text, decode(branch, encoding)[0])
        return None if text is None else file.encoded(text)
    except TwinpageError:
        return None


def _unreleased(document: ChangelogDocument) -> list[Item]:
    section = document.section(UNRELEASED)
    return section.items if section else []


def _other_lines(document: ChangelogDocument, left_out: set[int]) -> list[str]:
    """The lines that say something. Headings under Unreleased come and go with their entries."""
    section = document.section(UNRELEASED)
    skipped = left_out | {
        n
        for group in (section.groups if section else ())
        for n in range(group.heading.number, group.heading.stop)
    }
    return [line.rstrip() for n, line in enumerate(document.lines) if n not in skipped and line.strip()]


def _with_links(document: ChangelogDocument, links: dict[str, str]) -> str | None:
    """None if the two sides define one label in different ways."""
    known = {label: document.lines[line].rstrip() for label, line in document.definitions.items()}
    if any(known.get(label, line) != line for label, line in links.items()):
        return None
    text, newline = "".join(document.lines), document.newline
    if missing := [line + newline for label, line in links.items() if label not in known]:
        ends_with_links = max(document.definitions.values(), default=-1) >= document.end
        return text.rstrip("\r\n") + newline * (1 if ends_with_links else 2) + "".join(missing)
    return text
