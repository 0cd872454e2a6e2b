"""A project before and after a branch, and the pairs that the branch touches."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from twinpage.git.branch import Branch, ChangedPath, changed_files, touched_paths
from twinpage.project.pairs import Pair, record_path
from twinpage.project.patterns import is_markdown
from twinpage.project.project import Project


@dataclass(frozen=True)
class BranchWork:
    """What a branch has done: the project where it began, the project now, and the files that differ."""

    branch: Branch
    before: Project
    """The base's files, under the configuration of `after`."""
    after: Project
    changes: list[ChangedPath]

    @cached_property
    def touched(self) -> set[str]:
        """The paths that differ or are not tracked yet, and the pages that are symbolic links to them."""
        tree = self.after.tree
        changed = touched_paths(self.changes) | (tree.paths - self.before.tree.paths)
        touched = set(changed)
        for pair in self.after.pairs:
            touched.update(path for path in (pair.source, pair.target) if tree.real_path(path) in changed)
        return touched

    def edits_pages(self, pair: Pair) -> bool:
        """Tell whether one of the pair's two files has changed, or the submodule that holds it."""
        paths = (pair.source, pair.target)
        return any(path in self.touched or path.startswith(self._touched_folders) for path in paths)

    def touches(self, pair: Pair) -> bool:
        """Tell whether a file of the pair has changed, or its record."""
        return record_path(pair.target) in self.touched or self.edits_pages(pair)

    @cached_property
    def _touched_folders(self) -> tuple[str, ...]:
        """The touched paths that may be submodules or linked folders, each with a final `/`."""
        return tuple(f"{path}/" for path in self.touched if not is_markdown(path))


def work_since(project: Project, base: str | None) -> BranchWork:
    """Return what the work tree has done since it left `base`, or else the usual base."""
    branch = project.branch(base)
    after = replace(project, tip=branch.tip, base=branch.base_commit, known_pairs=project.pairs)
    return BranchWork(branch, after.at(branch.fork), after, changed_files(project.repository, branch.fork))


def former_pairs(before: Project, pairs: Iterable[Pair], changes: Iterable[ChangedPath]) -> dict[Pair, Pair]:
    """Map each of the pairs that existed in `before` to what it was there, perhaps under other names."""
    old_paths = {change.after: change.before for change in changes if change.before}
    former = {}
    for pair in pairs:
        if old_pair := _find_former_pair(before, pair, old_paths):
            former[pair] = old_pair
    return former


def _find_former_pair(before: Project, pair: Pair, old_paths: Mapping[str | None, str]) -> Pair | None:
    for path in (pair.target, pair.source):
        for candidate in before.pages.pairs_of(old_paths.get(path, path)):
            if candidate.languages == pair.languages:
                return candidate
    return None
