"""The versions that each page has had, from one `git log`."""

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

_RECENT_COMMITS = 50
_BRANCH_STEP = 2**62  # where the numbers of the branch's commits start, after all of the base's
_NAMED_PATHS = 200  # git matches each path against each pathspec, so past this an ending is quicker


class PairSnapshot(NamedTuple):
    """A pair after a commit that touched it. A blob is "" where the file does not exist."""

    source: str
    target: str
    on_branch: bool = False
    """Whether the base lacks the commit."""
    is_recorded: bool = False
    """Whether the pair's record was last written while the two files were like this."""


class _FileVersion(NamedTuple):
    step: int
    """The commit's place in the history. Files that changed together share it."""
    edit: FileEdit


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
        """The file's contents, oldest first."""
        on_base, on_branch = self._versions(path)
        return [self._first(path), *(version.edit.after or "" for version in on_base + on_branch)]

    def former_names(self, path: str) -> list[str]:
        """Return what the file was called before, as far as git can tell, the latest name first."""
        on_base, on_branch = self._versions(path)
        names = [self._last_name(path), *(version.edit.old_path for version in reversed(on_base + on_branch))]
        return [name for name in dict.fromkeys(names) if name != path]

    def steps(self, pair: Pair) -> dict[int, tuple[str | None, str | None]]:
        """For each commit that touched the pair, its two new blobs. None is a side that did not change."""
        here, there = (
            {version.step: version.edit.after or "" for part in self._versions(path) for version in part}
            for path in (pair.source, pair.target)
        )
        return {step: (here.get(step), there.get(step)) for step in sorted(here.keys() | there.keys())}

    def snapshots(self, pair: Pair) -> list[PairSnapshot]:
        """Return the versions in which both files exist, oldest first."""
        source, target = self._first(pair.source), self._first(pair.target)
        snapshots = {-1: PairSnapshot(source, target)}
        for step, (here, there) in self.steps(pair).items():
            source, target = source if here is None else here, target if there is None else there
            snapshots[step] = PairSnapshot(source, target, on_branch=step >= _BRANCH_STEP)
        if records := self._on_base.get(record_path(self.former.get(pair.target, pair.target))):
            step = max(step for step in snapshots if step <= records[-1].step)
            snapshots[step] = snapshots[step]._replace(is_recorded=True)
        return [snapshot for snapshot in snapshots.values() if snapshot.source and snapshot.target]

    def copy_edits(self, pair: Pair) -> list[ExcusedEdit]:
        """Return the edits to the pair that the trailer `Translation: unchanged` speaks for."""
        if not self._excused:
            return []
        edits = [each for each in self._excused if each.edit.before and each.edit.after]
        names: set[str] = set()
        blobs: set[str | None] = set()
        for path in _leading([pair]):
            names.add(self.tree.real_path(path))
            names.update(version.edit.old_path for part in self._versions(path) for version in part)
            blobs.update(self.blobs(path))
        for edit, _ in edits:  # a branch may have given the file a name that the base never saw
            if edit.path not in self.tree.paths and not blobs.isdisjoint((edit.before, edit.after)):
                names.add(edit.path)
        return [each for each in edits if each.edit.path in names]

    def is_complete(self, pair: Pair) -> bool:
        """Whether the history reaches back to where the pair began."""
        if not (self.git and self._has_commits):
            return False
        source, target = (self._versions(path)[0] for path in (pair.source, pair.target))
        if not (source and target):
            return True
        return self._base_commits[max(source[0].step, target[0].step)].id not in self.cut_off

    def stamp(self, pair: Pair) -> str:
        """Differs whenever what this says of the pair does."""
        extent = self.is_complete(pair), bool(self.cut_off), self.base is None
        return f"{extent} {self.snapshots(pair)} {self.copy_edits(pair)}"

    def _first(self, path: str) -> str:
        """The file's blob before the first commit that is held."""
        if on_base := self._versions(path)[0]:
            return on_base[0].edit.before or ""
        if self.git is None or self.only is None:
            return ""
        return self.git.blob_at(self.base or self.tip, self._name_on_base(path)) or ""

    def _versions(self, path: str) -> tuple[list[_FileVersion], list[_FileVersion]]:
        """The file's versions on the base, and on the branch."""
        return self._on_base.get(self._name_on_base(path), []), self._on_branch.get(self._last_name(path), [])

    def _name_on_base(self, path: str) -> str:
        if path in self.former:
            return self.tree.real_path(self.former[path])
        name = self._last_name(path)
        return self._on_branch[name][0].edit.old_path if name in self._on_branch else name

    def _last_name(self, path: str) -> str:
        """The file's name in the last commit, since which it may have been renamed."""
        path = self.tree.real_path(path)
        if self.only is not None or not self._on_base or path in self._on_base or path in self._on_branch:
            return path
        try:
            return self._gone.find(lines_of(self.tree.read(path))) or path
        except Unreadable:
            return path

    @cached_property
    def _has_commits(self) -> bool:
        return bool(self.git and (self.only is not None or self.git.resolve(self.tip)))

    @property
    def is_cut_short(self) -> bool:
        """Whether the base has older commits than those that were read."""
        return bool(self.only) and len(self._base_commits) >= _RECENT_COMMITS * len(self.only or ())

    @cached_property
    def cut_off(self) -> frozenset[str]:
        """The commits whose parents a shallow clone left out."""
        return self.git.shallow_commits if self.git else frozenset()

    @cached_property
    def _paths(self) -> list[str]:
        pairs = self.pairs if self.only is None else self.only
        return [path for pair in pairs for path in (pair.source, pair.target)]

    @cached_property
    def _every_page(self) -> list[str]:
        paths = self._paths if self.only is None else map(self.tree.real_path, self._paths)
        return pathspecs(MARKDOWN_ENDINGS, (path for path in paths if not is_markdown(path)))

    @cached_property
    def _base_commits(self) -> list[FileCommit]:
        if not (self.git and self._has_commits) or self.only == []:
            return []
        files = [*self._every_page, *pathspecs([RECORD_ENDING], ())]
        if self.only is None:
            return file_history(self.git, self.base or self.tip, files)
        if len(self._paths) <= _NAMED_PATHS:
            records = [record_path(self.former.get(pair.target, pair.target)) for pair in self.only]
            files = pathspecs((), [*map(self._name_on_base, self._paths), *records])
        return file_history(self.git, self.base or self.tip, files, _RECENT_COMMITS * len(self.only))

    @cached_property
    def _branch_commits(self) -> list[FileCommit]:
        if not (self.git and self.base) or self.only == []:
            return []
        return branch_history(self.git, self.base, self.tip, self._every_page, set(self._paths))

    @cached_property
    def _on_base(self) -> _Versions:
        return _by_path(self._base_commits)

    @cached_property
    def _on_branch(self) -> _Versions:
        return _by_path(self._branch_commits, first_step=_BRANCH_STEP)

    @cached_property
    def _excused(self) -> list[ExcusedEdit]:
        if not (self.git and self._has_commits):
            return []
        revisions = [self.tip, self.base or self.tip]
        if self.is_cut_short:
            revisions.append(f"^{self._base_commits[0].id}")
        sources = set(map(self.tree.real_path, _leading(self.pairs)))

        def is_source(path: str) -> bool:
            return path in sources or (is_markdown(path) and path not in self.tree.paths)  # or it was one

        return excused_edits(self.git, revisions, self.base or self.tip, is_source)

    @cached_property
    def _gone(self) -> Lookalikes:
        files = {}
        for path, versions in (self._on_base | self._on_branch).items():
            blob = versions[-1].edit.after
            if self.git and blob and path not in self.tree.paths and not is_record(path):
                files[path] = lines_of(self.git.blob(blob))
        return Lookalikes(files)


def _leading(pairs: Iterable[Pair]) -> list[str]:
    """The files whose edits the other language must follow."""
    return [path for pair in pairs for path in (pair.source, pair.target)[: 1 + pair.mode.either_leads]]


def _by_path(commits: Sequence[FileCommit], first_step: int = 0) -> _Versions:
    """Each file's versions, oldest first, following renames."""
    versions: _Versions = {}
    for step, commit in enumerate(commits, first_step):
        for edit in commit.edits:
            if edit.old_path != edit.path:
                versions[edit.path] = versions.pop(edit.old_path, [])
            versions.setdefault(edit.path, []).append(_FileVersion(step, edit))
    return versions
