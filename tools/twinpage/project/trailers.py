"""Find the edits that the trailer `Translation: unchanged` excuses from being translated.

It excuses the edits of its own commit. A commit that has the trailer and changes no source is a *follow-up*,
and excuses the commits before it on its branch. A squash or a rebase may hide which commits were meant, and
the answer is then marked as not sure.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from twinpage.git.history import FileEdit, LogEntry, find_commits_by_message, read_edits, read_parents
from twinpage.git.repository import Git
from twinpage.runtime.regex import lazy_regex

TRAILER = "Translation: unchanged"

_TRAILER_LINE = "^[ \t*]*translation[ \t]*(:|：)[ \t]*unchanged[. \t\r]*$"
"""A line that holds the trailer, for git and for `re`. A squash merge may indent it."""
_SQUASHED_MESSAGE = lazy_regex(r"(?m)^commit [0-9a-f]{40,64}\b|(?<=\n\n)(?=\* )")
"""Where a squash merge starts the message of one of its commits: as git does, or as the forges do."""
_LONGEST_BRANCH = 30  # commits that a follow-up may speak for, once a rebase has hidden where they began

_Parents = Mapping[str, Sequence[str]]


class ExcusedEdit(NamedTuple):
    """An edit to a source that a trailer says needs no translation."""

    edit: FileEdit
    is_sure: bool
    """False if the trailer may have been meant for another edit only."""


def has_trailer(*texts: str) -> bool:
    """Tell whether any of these texts has the trailer on a line of its own."""
    return any(re.search(_TRAILER_LINE, text, re.IGNORECASE | re.MULTILINE) for text in texts)


def excused_edits(
    git: Git, revisions: Sequence[str], base: str, is_source: Callable[[str], bool]
) -> list[ExcusedEdit]:
    """Return the edits to sources that the trailers in a range excuse. `base` ends the main line."""
    excused = []
    follow_ups = []
    for commit in find_commits_by_message(git, revisions, _TRAILER_LINE):
        source_edits = [edit for edit in commit.edits if is_source(edit.path)]
        if all(_changes_only_spacing(git, edit) for edit in source_edits):
            follow_ups.append(commit)
            continue
        # In a squash merge, the trailer of one commit says nothing of the others.
        introduction, *squashed_messages = _SQUASHED_MESSAGE.split(commit.body)
        is_sure = has_trailer(introduction) or all(map(has_trailer, squashed_messages))
        excused += [ExcusedEdit(edit, is_sure) for edit in source_edits]
    if follow_ups:
        excused += _excuse_by_follow_ups(git, follow_ups, read_parents(git, revisions), base, is_source)
    return excused


def _excuse_by_follow_ups(
    git: Git, follow_ups: Sequence[LogEntry], parents: _Parents, base: str, is_source: Callable[[str], bool]
) -> Iterator[ExcusedEdit]:
    main_line = set(_walk_first_parents(git.resolve(base) or base, parents))
    earlier_commits = {}
    for follow_up in follow_ups:
        earlier_commits[follow_up.id] = list(_walk_branch_before(follow_up.id, parents, main_line))
    edits = read_edits(git, set(chain.from_iterable(earlier_commits.values())))
    for follow_up in follow_ups:
        # On the main line, only a commit that does nothing else is surely meant for the last edit before it.
        is_on_branch = follow_up.id not in main_line
        is_sure = is_on_branch or all(_changes_only_spacing(git, edit) for edit in follow_up.edits)
        for commit in earlier_commits[follow_up.id]:
            source_edits = [edit for edit in edits.get(commit, ()) if is_source(edit.path)]
            if source_edits:
                yield from (ExcusedEdit(edit, is_sure) for edit in source_edits)
                is_sure = is_on_branch


def _walk_branch_before(follow_up: str, parents: _Parents, main_line: set[str]) -> Iterator[str]:
    """Yield the commits that came before a follow-up on its branch, or may have, newest first."""
    for distance, commit in enumerate(_walk_first_parents(follow_up, parents)):
        is_merge = len(parents[commit]) > 1
        if follow_up in main_line:  # It was rebased, so nothing marks where its branch began.
            if is_merge or distance > _LONGEST_BRANCH:
                return
        elif commit in main_line:
            return
        if distance > 0 and not is_merge:
            yield commit


def _walk_first_parents(commit: str, parents: _Parents) -> Iterator[str]:
    while commit in parents:
        yield commit
        commit = next(iter(parents[commit]), "")


def _changes_only_spacing(git: Git, edit: FileEdit) -> bool:
    """Tell whether an edit counts as none. A web editor cannot make an empty commit, but can add a line."""
    if not (edit.before and edit.after):
        return False
    return _read_without_spacing(git, edit.before) == _read_without_spacing(git, edit.after)


def _read_without_spacing(git: Git, blob: str) -> bytes:
    content = git.blob(blob) or blob.encode()  # An empty or absent blob is equal only to itself.
    return b"".join(content.split())
