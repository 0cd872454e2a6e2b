"""Find the versions that each page has had, from one `git log`.

The history has two parts: the base's commits, and then the branch's on top of them. Each commit gets a
number, its *step*, by which the versions of different files are put in one order. A version is named by its
blob, which is git's id for its content. Renames are followed, even one that is not committed yet.
"""

from collections.abc import Iterable, Mapping, Sequence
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
from twinpage.project.trailers import ExcusedEdit, excused_edits
from twinpage.project.tree import Tree

_RECENT_COMMITS = 50  # for each pair of `only`
_BEFORE_FIRST_STEP = -1
_FIRST_BRANCH_STEP = 2**62  # after all of the base's
_MOST_NAMED_PATHS = 200  # git matches each path against each pathspec, so past this an ending is quicker


class PairSnapshot(NamedTuple):
    """A pair after a commit that touched it. A blob is "" where the file does not exist."""

    source: str
    target: str
    on_branch: bool = False
    """Whether the base lacks the commit."""
    is_recorded: bool = False
    """Whether the pair's record was last written while the two files were like this."""


class PairStep(NamedTuple):
    """The new blobs of a pair in one commit. None is a side that did not change, and "" one that is gone."""

    source: str | None
    target: str | None


class _FileVersion(NamedTuple):
    """A file as one commit left it."""

    step: int
    """The commit's place in the history. Files that changed together share it."""
    edit: FileEdit

    @property
    def blob(self) -> str:
        return self.edit.after or ""


_Versions = dict[str, list[_FileVersion]]


@dataclass(frozen=True)
class Timeline:
    """The first-parent history that leads up to a tree: the base's, and then the branch's on top of it."""

    git: Git | None
    tree: Tree
    pairs: Sequence[Pair]
    tip: str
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

    def steps(self, pair: Pair) -> dict[int, PairStep]:
        """Return what each commit that touched the pair did to it, oldest first, by the commit's step."""
        sources = {version.step: version.blob for version in self._versions(pair.source)}
        targets = {version.step: version.blob for version in self._versions(pair.target)}
        steps = sorted(sources.keys() | targets.keys())
        return {step: PairStep(sources.get(step), targets.get(step)) for step in steps}

    def snapshots(self, pair: Pair) -> list[PairSnapshot]:
        """Return the versions in which both files exist, oldest first."""
        source = self._initial_blob(pair.source)
        target = self._initial_blob(pair.target)
        snapshots = {_BEFORE_FIRST_STEP: PairSnapshot(source, target)}
        for step, change in self.steps(pair).items():
            if change.source is not None:
                source = change.source
            if change.target is not None:
                target = change.target
            snapshots[step] = PairSnapshot(source, target, on_branch=step >= _FIRST_BRANCH_STEP)
        if record_versions := self._on_base.get(self._record_on_base(pair)):
            recorded_step = max(step for step in snapshots if step <= record_versions[-1].step)
            snapshots[recorded_step] = snapshots[recorded_step]._replace(is_recorded=True)
        return [snapshot for snapshot in snapshots.values() if snapshot.source and snapshot.target]

    def copy_edits(self, pair: Pair) -> list[ExcusedEdit]:
        """Return the edits to the pair that the trailer `Translation: unchanged` excuses."""
        if not self._excused:
            return []
        edits = [excused for excused in self._excused if excused.edit.before and excused.edit.after]
        names: set[str] = set()
        blobs: set[str | None] = set()
        for path in _leading_paths([pair]):
            names.add(self.tree.real_path(path))
            names.update(version.edit.old_path for version in self._versions(path))
            blobs.update(self.blobs(path))
        for edit, _ in edits:  # A branch may have given the file a name that the base never saw.
            if edit.path not in self.tree.paths and (edit.before in blobs or edit.after in blobs):
                names.add(edit.path)
        return [excused for excused in edits if excused.edit.path in names]

    def is_complete(self, pair: Pair) -> bool:
        """Tell whether the history reaches back to where the pair began."""
        if not self._has_commits:
            return False
        source_versions = self._base_versions(pair.source)
        target_versions = self._base_versions(pair.target)
        if not (source_versions and target_versions):
            return True
        first_step_with_both = max(source_versions[0].step, target_versions[0].step)
        return self._base_commits[first_step_with_both].id not in self.cut_off

    def stamp(self, pair: Pair) -> str:
        """Return a text that changes whenever the pair's history does, for the key of a cache."""
        extent = self.is_complete(pair), bool(self.cut_off), self.base is None
        return f"{extent} {self.snapshots(pair)} {self.copy_edits(pair)}"

    @property
    def is_cut_short(self) -> bool:
        """Whether the base has older commits than those that were read."""
        if not self.only:
            return False
        return len(self._base_commits) >= _RECENT_COMMITS * len(self.only)

    @cached_property
    def cut_off(self) -> frozenset[str]:
        """The commits whose parents a shallow clone left out."""
        return self.git.shallow_commits if self.git else frozenset()

    def _initial_blob(self, path: str) -> str:
        """Return the file's blob before the first commit that was read."""
        if versions := self._base_versions(path):
            return versions[0].edit.before or ""
        if self.git is None or self.only is None:
            return ""
        return self.git.blob_at(self.base or self.tip, self._name_on_base(path)) or ""

    def _versions(self, path: str) -> list[_FileVersion]:
        """Return the file's versions on the base, and then those on the branch."""
        return self._base_versions(path) + self._on_branch.get(self._committed_name(path), [])

    def _base_versions(self, path: str) -> list[_FileVersion]:
        return self._on_base.get(self._name_on_base(path), [])

    def _record_on_base(self, pair: Pair) -> str:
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
        try:
            return self._deleted_files.find(lines_of(self.tree.read(path))) or path
        except Unreadable:
            return path

    @cached_property
    def _has_commits(self) -> bool:
        return bool(self.git and (self.only is not None or self.git.resolve(self.tip)))

    @cached_property
    def _paths(self) -> list[str]:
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
        if not (self.git and self._has_commits) or self.only == []:
            return []
        files = [*self._page_pathspecs, *pathspecs([RECORD_ENDING], ())]
        if self.only is None:
            return file_history(self.git, self.base or self.tip, files)
        if len(self._paths) <= _MOST_NAMED_PATHS:
            records = [self._record_on_base(pair) for pair in self.only]
            files = pathspecs((), [*map(self._name_on_base, self._paths), *records])
        return file_history(self.git, self.base or self.tip, files, _RECENT_COMMITS * len(self.only))

    @cached_property
    def _branch_commits(self) -> list[FileCommit]:
        if not (self.git and self.base) or self.only == []:
            return []
        return branch_history(self.git, self.base, self.tip, self._page_pathspecs, set(self._paths))

    @cached_property
    def _on_base(self) -> _Versions:
        return _group_by_path(self._base_commits)

    @cached_property
    def _on_branch(self) -> _Versions:
        return _group_by_path(self._branch_commits, first_step=_FIRST_BRANCH_STEP)

    @cached_property
    def _excused(self) -> list[ExcusedEdit]:
        if not (self.git and self._has_commits):
            return []
        revisions = [self.tip, self.base or self.tip]
        if self.is_cut_short:
            revisions.append(f"^{self._base_commits[0].id}")
        sources = set(map(self.tree.real_path, _leading_paths(self.pairs)))

        def is_source(path: str) -> bool:
            may_have_been_one = is_markdown(path) and path not in self.tree.paths
            return path in sources or may_have_been_one

        return excused_edits(self.git, revisions, self.base or self.tip, is_source)

    @cached_property
    def _deleted_files(self) -> Lookalikes:
        """The pages that the last commit has and the tree lacks, of which a new file may be one renamed."""
        files = {}
        for path, versions in (self._on_base | self._on_branch).items():
            blob = versions[-1].edit.after
            if self.git and blob and path not in self.tree.paths and not is_record(path):
                files[path] = lines_of(self.git.blob(blob))
        return Lookalikes(files)


def _leading_paths(pairs: Iterable[Pair]) -> list[str]:
    """Return the files whose edits the other language must follow."""
    paths = []
    for pair in pairs:
        paths.append(pair.source)
        if pair.mode.either_leads:
            paths.append(pair.target)
    return paths


def _group_by_path(commits: Sequence[FileCommit], first_step: int = 0) -> _Versions:
    """Return each file's versions under its last name, oldest first."""
    versions: _Versions = {}
    for step, commit in enumerate(commits, first_step):
        for edit in commit.edits:
            if edit.old_path != edit.path:
                versions[edit.path] = versions.pop(edit.old_path, [])
            versions.setdefault(edit.path, []).append(_FileVersion(step, edit))
    return versions
