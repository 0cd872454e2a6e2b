"""Find the versions that each file has had, from one `git log`.

The history has two parts: the base's commits, and then the branch's on top of them. Each commit gets a
number, its *step*, by which the versions of different files are put in one order. A version is named by its
blob, which is git's id for its content.

Renames are followed, so one file can have three names: the `path` in the tree that callers ask about, its
*committed name* in the last commit, and its *name on the base*.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from twinpage.git.history import FileCommit, FileEdit, file_history, pathspecs
from twinpage.git.rebasing import branch_history
from twinpage.git.repository import Git
from twinpage.messages.errors import Unreadable
from twinpage.project.lookalikes import Lookalikes, lines_of
from twinpage.project.pairs import RECORD_ENDING, Pair, is_record, record_path
from twinpage.project.patterns import MARKDOWN_ENDINGS, is_markdown
from twinpage.project.tree import Tree

FIRST_BRANCH_STEP = 2**62
"""The step of the branch's first commit. The base's count from 0, and so all come before it."""

_RECENT_COMMITS = 50  # for each pair of `only`
_MOST_NAMED_PATHS = 200  # git matches each path against each pathspec, so past this an ending is quicker


class _FileVersion(NamedTuple):
    """A file as one commit left it."""

    step: int
    """The commit's place in the history. Files that changed together share it."""
    edit: FileEdit

    @property
    def blob(self) -> str:
        return self.edit.after or ""


_VersionsByPath = dict[str, list[_FileVersion]]


@dataclass(frozen=True)
class FileTimeline:
    """The first-parent history of the pages and records that leads up to a tree. It is read on first use."""

    git: Git | None
    tree: Tree
    pairs: Sequence[Pair]
    tip: str
    """The last commit."""
    base: str | None = None
    """The base's commit, if `tree` is a branch's work."""
    only: Sequence[Pair] | None = None
    """If given, only these pairs' last few commits are read, so the cost does not grow with age."""
    former: Mapping[str, str] = field(default_factory=dict)
    """What files were called on the base, where the commits may not show that."""

    def blobs(self, path: str) -> list[str]:
        """Return the file's blobs, oldest first. A blob is "" for a time when it did not exist."""
        return [self._initial_blob(path), *(version.blob for version in self._versions(path))]

    def former_names(self, path: str) -> list[str]:
        """Return what the file was called before, as far as git can tell, the latest name first."""
        names = [self._committed_name(path)]
        names += [version.edit.old_path for version in reversed(self._versions(path))]
        return [name for name in dict.fromkeys(names) if name != path]

    @property
    def omits_old_commits(self) -> bool:
        """Whether the base has older commits than those that were read."""
        if not self.only:
            return False
        return len(self._base_commits) >= _RECENT_COMMITS * len(self.only)

    @cached_property
    def shallow_commits(self) -> frozenset[str]:
        """The commits whose parents a shallow clone left out."""
        return self.git.shallow_commits if self.git else frozenset()

    def _initial_blob(self, path: str) -> str:
        """Return the file's blob before the first commit that was read."""
        if versions := self._base_versions(path):
            return versions[0].edit.before or ""
        if self.git is None or self.only is None:
            return ""
        # The file is older than the few commits that were read.
        return self.git.blob_at(self.base or self.tip, self._name_on_base(path)) or ""

    def _versions(self, path: str) -> list[_FileVersion]:
        """Return the file's versions on the base, and then those on the branch."""
        return self._base_versions(path) + self._on_branch.get(self._committed_name(path), [])

    def _base_versions(self, path: str) -> list[_FileVersion]:
        return self._on_base.get(self._name_on_base(path), [])

    def _record_versions(self, pair: Pair) -> list[_FileVersion]:
        """Return the versions that the pair's record has had on the base."""
        return self._on_base.get(self._record_name_on_base(pair), [])

    def _record_name_on_base(self, pair: Pair) -> str:
        return record_path(self.former.get(pair.target, pair.target))

    def _name_on_base(self, path: str) -> str:
        if path in self.former:
            return self.tree.real_path(self.former[path])
        name = self._committed_name(path)
        return self._on_branch[name][0].edit.old_path if name in self._on_branch else name

    def _committed_name(self, path: str) -> str:
        """Return the file's name in the last commit, since which it may have been renamed."""
        path = self.tree.real_path(path)
        if self.only is not None or not self._on_base:  # There is no full history to look in.
            return path
        if path in self._on_base or path in self._on_branch:
            return path
        try:  # No commit has this name, so look for a deleted page with much the same lines.
            return self._deleted_files.find(lines_of(self.tree.read(path))) or path
        except Unreadable:
            return path

    @cached_property
    def _has_commits(self) -> bool:
        return bool(self.git and (self.only is not None or self.git.resolve(self.tip)))

    @cached_property
    def _paths(self) -> list[str]:
        """The files of the pairs whose history is wanted."""
        pairs = self.pairs if self.only is None else self.only
        paths: list[str] = []
        for pair in pairs:
            paths += [pair.source, pair.target]
        return paths

    @cached_property
    def _page_pathspecs(self) -> list[str]:
        """What git is asked about: every Markdown file, and the pages that have another ending."""
        paths = self._paths if self.only is None else map(self.tree.real_path, self._paths)
        return pathspecs(MARKDOWN_ENDINGS, (path for path in paths if not is_markdown(path)))

    @cached_property
    def _base_commits(self) -> list[FileCommit]:
        """The base's commits that touch a page or a record, oldest first, so that a step is an index."""
        if not (self.git and self._has_commits) or self.only == []:
            return []
        files = [*self._page_pathspecs, *pathspecs([RECORD_ENDING], ())]
        if self.only is None:
            return file_history(self.git, self.base or self.tip, files)
        if len(self._paths) <= _MOST_NAMED_PATHS:
            records = [self._record_name_on_base(pair) for pair in self.only]
            files = pathspecs((), [*map(self._name_on_base, self._paths), *records])
        return file_history(self.git, self.base or self.tip, files, _RECENT_COMMITS * len(self.only))

    @cached_property
    def _branch_commits(self) -> list[FileCommit]:
        if not (self.git and self.base) or self.only == []:
            return []
        return branch_history(self.git, self.base, self.tip, self._page_pathspecs, set(self._paths))

    @cached_property
    def _on_base(self) -> _VersionsByPath:
        return _group_by_path(self._base_commits)

    @cached_property
    def _on_branch(self) -> _VersionsByPath:
        return _group_by_path(self._branch_commits, first_step=FIRST_BRANCH_STEP)

    @cached_property
    def _deleted_files(self) -> Lookalikes:
        """The pages that the last commit has and the tree lacks, of which a new file may be one renamed."""
        files = {}
        for path, versions in (self._on_base | self._on_branch).items():
            blob = versions[-1].edit.after
            if self.git and blob and path not in self.tree.paths and not is_record(path):
                files[path] = lines_of(self.git.blob(blob))
        return Lookalikes(files)


def _group_by_path(commits: Sequence[FileCommit], first_step: int = 0) -> _VersionsByPath:
    """Return each file's versions under its last name, oldest first."""
    versions: _VersionsByPath = {}
    for step, commit in enumerate(commits, first_step):
        for edit in commit.edits:
            if edit.old_path != edit.path:
                versions[edit.path] = versions.pop(edit.old_path, [])
            versions.setdefault(edit.path, []).append(_FileVersion(step, edit))
    return versions
