"""Find the versions that each pair has had, by putting those of its two files in one order.

`file_timeline.py` reads the history, and explains *step* and *blob*. If a source is added in step 0,
translated in step 1 and edited in step 2, the pair has three steps. It has two *snapshots*, since a snapshot
needs both files.
"""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from twinpage.project.file_timeline import FIRST_BRANCH_STEP, FileTimeline
from twinpage.project.pairs import Pair
from twinpage.project.patterns import is_markdown
from twinpage.project.trailers import ExcusedEdit, excused_edits

_BEFORE_FIRST_STEP = -1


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


class Timeline(FileTimeline):
    """The history that leads up to a tree, pair by pair."""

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
            snapshots[step] = PairSnapshot(source, target, on_branch=step >= FIRST_BRANCH_STEP)
        if record_versions := self._record_versions(pair):
            recorded_step = max(step for step in snapshots if step <= record_versions[-1].step)
            snapshots[recorded_step] = snapshots[recorded_step]._replace(is_recorded=True)
        return [snapshot for snapshot in snapshots.values() if snapshot.source and snapshot.target]

    def copy_edits(self, pair: Pair) -> list[ExcusedEdit]:
        """Return the edits to the pair that the trailer `Translation: unchanged` excuses."""
        if not self._excused:
            return []
        edits = [excused for excused in self._excused if excused.edit.before and excused.edit.after]
        names = self._find_all_names(pair, edits)
        return [excused for excused in edits if excused.edit.path in names]

    def is_complete(self, pair: Pair) -> bool:
        """Tell whether the history reaches back to where the pair began, which a shallow clone may hide."""
        if not self._has_commits:
            return False
        source_versions = self._base_versions(pair.source)
        target_versions = self._base_versions(pair.target)
        if not (source_versions and target_versions):
            return True
        first_step_with_both = max(source_versions[0].step, target_versions[0].step)
        return self._base_commits[first_step_with_both].id not in self.shallow_commits

    def stamp(self, pair: Pair) -> str:
        """Return a text that changes whenever the pair's history does, for the key of a cache."""
        extent = self.is_complete(pair), bool(self.shallow_commits), self.base is None
        return f"{extent} {self.snapshots(pair)} {self.copy_edits(pair)}"

    def _find_all_names(self, pair: Pair, edits: Iterable[ExcusedEdit]) -> set[str]:
        """Return every name that the pair's leading files have had, in the history or in these edits."""
        names: set[str] = set()
        blobs: set[str | None] = set()
        for path in _leading_paths([pair]):
            names.add(self.tree.real_path(path))
            names.update(version.edit.old_path for version in self._versions(path))
            blobs.update(self.blobs(path))
        for edit, _ in edits:  # A branch may have given the file a name that the base never saw.
            if edit.path not in self.tree.paths and (edit.before in blobs or edit.after in blobs):
                names.add(edit.path)
        return names

    @cached_property
    def _excused(self) -> list[ExcusedEdit]:
        """The excused edits of all the pairs."""
        if not (self.git and self._has_commits):
            return []
        revisions = [self.tip, self.base or self.tip]
        if self.omits_old_commits:
            revisions.append(f"^{self._base_commits[0].id}")
        sources = set(map(self.tree.real_path, _leading_paths(self.pairs)))

        def is_source(path: str) -> bool:
            may_have_been_one = is_markdown(path) and path not in self.tree.paths
            return path in sources or may_have_been_one

        return excused_edits(self.git, revisions, self.base or self.tip, is_source)


def _leading_paths(pairs: Iterable[Pair]) -> list[str]:
    """Return the files whose edits the other language must follow."""
    paths = []
    for pair in pairs:
        paths.append(pair.source)
        if pair.mode.either_leads:
            paths.append(pair.target)
    return paths
