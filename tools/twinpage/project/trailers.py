"""Which edits the trailer `Translation: unchanged` speaks for.

It speaks for its own commit. In a commit that changes no source, it is a follow-up, and speaks for the
commits before it on its branch. A squash or a rebase may hide which commits those were; the answer is then
not sure.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from twinpage.git.history import FileEdit, LogEntry, find_commits_by_message, read_edits, read_parents
from twinpage.git.repository import Git
from twinpage.runtime.regex import lazy_regex

TRAILER = "Translation: unchanged"

_LINE = "^[ \t*]*translation[ \t]*(:|：)[ \t]*unchanged[. \t\r]*$"
"""A line that holds the trailer, for git and for `re`. A squash merge may indent it."""
_SQUASHED_MESSAGE = lazy_regex(r"(?m)^commit [0-9a-f]{40,64}\b|(?<=\n\n)(?=\* )")
"""Where a squash merge starts the message of one of its commits: as git does, or as the forges do."""
_LONGEST_BRANCH = 30  # commits that a follow-up may speak for, once a rebase has hidden where they began

_Parents = Mapping[str, Sequence[str]]


class ExcusedEdit(NamedTuple):
    edit: FileEdit
    is_sure: bool


def has_trailer(*texts: str) -> bool:
    return any(re.search(_LINE, text, re.IGNORECASE | re.MULTILINE) for text in texts)


def excused_edits(
    git: Git, revisions: Sequence[str], base: str, is_source: Callable[[str], bool]
) -> list[ExcusedEdit]:
    """Return the edits to sources that the trailers in a range speak for. `base` ends the main line."""
    excused, follow_ups = [], []
    for commit in find_commits_by_message(git, revisions, _LINE):
        own = [edit for edit in commit.edits if is_source(edit.path)]
        introduction, *squashed = _SQUASHED_MESSAGE.split(commit.body)
        if all(_changes_only_spacing(git, edit) for edit in own):
            follow_ups.append(commit)
        else:
            is_sure = has_trailer(introduction) or all(map(has_trailer, squashed))
            excused += [ExcusedEdit(edit, is_sure) for edit in own]
    if follow_ups:
        excused += _followed_up(git, follow_ups, read_parents(git, revisions), base, is_source)
    return excused


def _followed_up(
    git: Git, follow_ups: Sequence[LogEntry], parents: _Parents, base: str, is_source: Callable[[str], bool]
) -> Iterator[ExcusedEdit]:
    main_line = set(_first_parents(git.resolve(base) or base, parents))
    before = {commit.id: list(_branch_before(commit.id, parents, main_line)) for commit in follow_ups}
    edits = read_edits(git, {commit for commits in before.values() for commit in commits})
    for follow_up in follow_ups:
        # On the main line, only a commit that does nothing else is surely meant for the last edit before it.
        is_on_branch = follow_up.id not in main_line
        is_sure = is_on_branch or all(_changes_only_spacing(git, edit) for edit in follow_up.edits)
        for commit in before[follow_up.id]:
            if sources := [edit for edit in edits.get(commit, ()) if is_source(edit.path)]:
                yield from (ExcusedEdit(edit, is_sure) for edit in sources)
                is_sure = is_on_branch


def _branch_before(follow_up: str, parents: _Parents, main_line: set[str]) -> Iterator[str]:
    """Yield the commits that came before a follow-up on its branch, or may have, newest first."""
    for distance, commit in enumerate(_first_parents(follow_up, parents)):
        is_merge = len(parents[commit]) > 1
        if follow_up in main_line:
            if is_merge or distance > _LONGEST_BRANCH:
                return
        elif commit in main_line:
            return
        if distance and not is_merge:
            yield commit


def _first_parents(commit: str, parents: _Parents) -> Iterator[str]:
    while commit in parents:
        yield commit
        commit = next(iter(parents[commit]), "")


def _changes_only_spacing(git: Git, edit: FileEdit) -> bool:
    """A web editor cannot make an empty commit, but it can add an empty line."""
    if not (edit.before and edit.after):
        return False
    before, after = (
        b"".join((git.blob(blob) or blob.encode()).split()) for blob in (edit.before, edit.after)
    )
    return before == after
