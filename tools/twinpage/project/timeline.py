"""The versions that each page has had, from one `git log`."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from twinpage.errors import Unreadable
from twinpage.git.history import (
    FileCommit,
    FileEdit,
    branch_history,
    commits_saying,
    file_history,
    pathspecs,
)
from twinpage.git.repository import Git
from twinpage.project.lookalikes import Lookalikes, lines_of
from twinpage.project.pairs import Pair
from twinpage.project.patterns import MARKDOWN_ENDINGS, is_markdown
from twinpage.project.tree import Tree

TRAILER = "Translation: unchanged"
COPY_EDIT = "^[ \t*]*translation[ \t]*(:|：)[ \t]*unchanged[. \t\r]*$"
"""A line that holds the trailer, for git and for `re`. A squash merge may indent it."""

_ONE_SITTING = 3600  # seconds
_RECENT_COMMITS = 50
_RECENT_STEPS = 12
_NAMED_PATHS = 200  # git matches each path against each pathspec, so past this an ending is quicker


class Snapshot(NamedTuple):
    """A pair after a commit that touched it. A blob is "" where the file does not exist."""

    source: str
    target: str
    continues: bool = False
    """Whether this commit and the pair's previous one are one piece of work."""
    on_branch: bool = False
    """Whether the base lacks it."""


class _Version(NamedTuple):
    step: int
    """The commit's place in the history. Files that changed together share it."""
    edit: FileEdit


class Timeline:
    """The first-parent history that leads up to a tree: the base's up to `fork`, and then the branch's.

    A `recent` timeline holds only the last few steps of its pairs, so its cost does not grow with their age.
    With `branch_only`, it starts at the fork.
    """

    def __init__(
        self,
        git: Git | None,
        tree: Tree,
        pairs: Sequence[Pair],
        tip: str,
        fork: str | None = None,
        *,
        recent: bool = False,
        branch_only: bool = False,
    ) -> None:
        self._git, self._tree, self._pairs = git, tree, pairs
        self._tip, self._fork, self._is_recent, self._is_branch_only = tip, fork or tip, recent, branch_only

    def blobs(self, path: str) -> list[str]:
        """The file's contents, oldest first."""
        return [version.edit.after or "" for version in self._versions(path)]

    def steps(self, pair: Pair) -> list[tuple[str | None, str | None]]:
        """For each commit that touched the pair, its two new blobs. None is a side that did not change."""
        return list(self._steps(pair).values())

    def snapshots(self, pair: Pair) -> list[Snapshot]:
        """Oldest first."""
        source, target = self._first(pair.source), self._first(pair.target)
        snapshots = [Snapshot(source, target)] if source and target else []
        previous = None
        for step, (here, there) in self._steps(pair).items():
            source, target = source if here is None else here, target if there is None else there
            commit = self._commits[step]
            snapshots.append(Snapshot(source, target, self._continues(previous, commit), commit.on_branch))
            previous = commit
        return _thinned(snapshots) if self._is_recent else snapshots

    def copy_edits(self, path: str) -> list[tuple[str, str]]:
        """The file's blobs before and after each commit with the trailer `Translation: unchanged`."""
        if not self._copy_edits:
            return []
        names = {self._tree.real_path(path), *(version.edit.old_path for version in self._versions(path))}
        edits = (edit for edit in self._copy_edits if edit.path in names)
        return [(edit.before, edit.after) for edit in edits if edit.before and edit.after]

    def is_complete(self, pair: Pair) -> bool:
        """Whether the history reaches back to where the pair began."""
        firsts = [versions[0] for path in (pair.source, pair.target) if (versions := self._versions(path))]
        if not (self._git and self._has_commits):
            return False
        return len(firsts) < 2 or self._commits[max(firsts[0].step, firsts[1].step)].id not in self._cut_off

    def stamp(self, pair: Pair) -> str:
        """Differs whenever what this says of the pair does."""
        return f"{self.is_complete(pair)} {self.snapshots(pair)} {self.copy_edits(pair.source)}"

    def _steps(self, pair: Pair) -> dict[int, tuple[str | None, str | None]]:
        here, there = (
            {v.step: v.edit.after or "" for v in self._versions(path)} for path in (pair.source, pair.target)
        )
        return {step: (here.get(step), there.get(step)) for step in sorted(here.keys() | there.keys())}

    def _first(self, path: str) -> str:
        """The file's blob before the first commit that is held."""
        if versions := self._versions(path):
            return versions[0].edit.before or ""
        return self._tree.blob_id(path) if self._is_recent else ""

    def _continues(self, previous: FileCommit | None, commit: FileCommit) -> bool:
        """A rebase leaves no trace of a branch but this: one author's commits, close together."""
        if previous is None or previous.on_branch != commit.on_branch:
            return False
        if commit.on_branch and self._is_branch_only:
            return True
        is_near = commit.on_branch or abs(commit.time - previous.time) <= _ONE_SITTING
        return is_near and previous.author == commit.author and not previous.is_merge

    def _versions(self, path: str) -> list[_Version]:
        try:
            path = self._tree.real_path(path)
            if path in self._by_path or not self._by_path or self._is_recent:
                return self._by_path.get(path, [])
            former = self._gone.find(lines_of(self._tree.read(path)))  # renamed since the last commit
        except Unreadable:
            return []
        return self._by_path[former] if former else []

    @cached_property
    def _has_commits(self) -> bool:
        return bool(self._git and (self._is_recent or self._git.resolve(self._tip)))

    @cached_property
    def _cut_off(self) -> frozenset[str]:
        return self._git.shallow_commits if self._git else frozenset()

    @cached_property
    def _commits(self) -> list[FileCommit]:
        if not (self._git and self._has_commits) or (self._is_recent and not self._pairs):
            return []
        paths = [path for pair in self._pairs for path in (pair.source, pair.target)]
        if self._is_recent and not self._is_branch_only and len(paths) <= _NAMED_PATHS:
            files = pathspecs((), map(self._tree.real_path, paths))
        else:
            files = pathspecs(MARKDOWN_ENDINGS, (path for path in paths if not is_markdown(path)))
        most = _RECENT_COMMITS * len(self._pairs) if self._is_recent else None
        base = [] if self._is_branch_only else file_history(self._git, self._fork, files, most)
        return base + (
            branch_history(self._git, self._fork, self._tip, files) if self._fork != self._tip else []
        )

    @cached_property
    def _by_path(self) -> dict[str, list[_Version]]:
        """Each file's versions, oldest first, following renames."""
        versions: dict[str, list[_Version]] = {}
        for step, commit in enumerate(self._commits):
            for edit in commit.edits:
                if edit.old_path != edit.path:
                    versions[edit.path] = versions.pop(edit.old_path, [])
                versions.setdefault(edit.path, []).append(_Version(step, edit))
        return versions

    @cached_property
    def _copy_edits(self) -> list[FileEdit]:
        revisions = self._tip
        if self._is_branch_only:
            revisions = f"{self._fork}..{self._tip}"
        elif self._is_recent and len(self._commits) >= _RECENT_COMMITS * len(self._pairs) > 0:
            revisions = f"{self._commits[0].id}..{self._tip}"
        commits = commits_saying(self._git, revisions, COPY_EDIT) if self._git and self._has_commits else ()
        return [edit for commit in commits for edit in commit.edits]

    @cached_property
    def _gone(self) -> Lookalikes:
        git, paths = self._git, self._tree.paths
        last = {path: all[-1].edit.after for path, all in self._by_path.items() if path not in paths}
        return Lookalikes({path: lines_of(git.blob(blob)) for path, blob in last.items() if blob and git})


def _thinned(steps: Sequence[Snapshot]) -> list[Snapshot]:
    """The last few steps. Of a run of commits that each changed both files, the last stands for all."""

    def changes_both(position: int) -> bool:
        return position > 0 and all(steps[position][side] != steps[position - 1][side] for side in (0, 1))

    runs: Iterable[tuple[bool, Iterable[int]]] = groupby(range(len(steps)), changes_both)
    kept = [steps[position] for is_both, run in runs for position in list(run)[-1 if is_both else 0 :]]
    return kept[-_RECENT_STEPS:]
