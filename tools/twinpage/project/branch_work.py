"""A project before and after a branch, and the pairs that the branch touches."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from twinpage.git.branch import Branch, ChangedPath, changed_files, touched_paths
from twinpage.project.pairs import Pair, record_path
from twinpage.project.patterns import is_markdown
from twinpage.project.project import Project


@dataclass(frozen=True)
class BranchWork:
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
        pages = (path for pair in self.after.pairs for path in (pair.source, pair.target))
        return changed | {path for path in pages if tree.real_path(path) in changed}

    def edits_pages(self, pair: Pair) -> bool:
        """Whether one of the pair's two files has changed, or the submodule that holds it."""
        return any(
            path in self.touched or path.startswith(self._folders) for path in (pair.source, pair.target)
        )

    def touches(self, pair: Pair) -> bool:
        """Whether a file of the pair has changed, or its record."""
        return record_path(pair.target) in self.touched or self.edits_pages(pair)

    @cached_property
    def _folders(self) -> tuple[str, ...]:
        return tuple(f"{path}/" for path in self.touched if not is_markdown(path))


def work_since(project: Project, base: str | None) -> BranchWork:
    """Return what the work tree has done since it left `base`, or else the usual base."""
    branch = project.branch(base)
    after = replace(project, tip=branch.tip, base=branch.base_commit, known_pairs=project.pairs)
    return BranchWork(branch, after.at(branch.fork), after, changed_files(project.repository, branch.fork))


def former_pairs(before: Project, pairs: Iterable[Pair], changes: Iterable[ChangedPath]) -> dict[Pair, Pair]:
    """What each pair was called in `before`, where it existed."""
    was = {change.after: change.before for change in changes if change.before}
    found = {}
    for pair in pairs:
        names = (was.get(path, path) for path in (pair.target, pair.source))
        candidates = (each for name in names for each in before.pages.pairs_of(name))
        if former := next((each for each in candidates if each.languages == pair.languages), None):
            found[pair] = former
    return found
