"""The result of merging a branch, worked out without touching the work tree, the index or any ref."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from twinpage.changelog.merging import MergeOutcome, merge_keeping_entries
from twinpage.check.rules import SETTABLE
from twinpage.git.branch import Branch, ChangedPath, changed_files, new_names, touched_paths
from twinpage.git.write import write_tree
from twinpage.markdown.blocks import Notice
from twinpage.messages.errors import TwinpageError
from twinpage.project.branch_work import BranchWork
from twinpage.project.config.file import load_config
from twinpage.project.guards import verify_patterns
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import is_record
from twinpage.project.patterns import is_markdown
from twinpage.project.project import Project
from twinpage.project.tree import CommitTree


class FailedMerge(NamedTuple):
    """A merge with conflicts that only a person can resolve."""

    conflicts: list[str]
    """The paths that conflict."""


@dataclass(frozen=True)
class TrialMerge(BranchWork):
    """A merge that exists only in git's object store. `before` is the base, and `after` the merged files."""

    tree: str
    """The id of the merged tree, or of the branch's head if the base has not moved on."""
    resolved: tuple[str, ...] = ()
    """Changelogs and records in which git finds a conflict. Here both sides' entries are kept."""
    is_work_tree_clean: bool = False

    @cached_property
    def touched(self) -> set[str]:
        """The paths that differ, and the symbolic links that lead to them."""
        old, new = self.before.tree, self.after.tree
        changed_links = {link for link in self.links if old.blob_id(link) != new.blob_id(link)}
        return touched_paths(self.changes) | changed_links

    @cached_property
    def _new_names(self) -> dict[str, str]:
        return new_names(self.changes)

    def follow_rename(self, path: str) -> str:
        """Return the path that a file of the base has after the merge."""
        return self._new_names.get(path, path)

    @property
    def links(self) -> Sequence[str]:
        """The symbolic links among the merged files."""
        return self.after.tree.links if isinstance(self.after.tree, CommitTree) else ()

    @cached_property
    def base_as_configured(self) -> Project | None:
        """The base under its own configuration, or None if that cannot be read.

        `before` has the same files, but the configuration of the merge.
        """
        try:
            config = load_config(self.before.tree, SETTABLE)
        except TwinpageError:
            return None
        if config == self.before.config:
            return self.before
        return replace(self.before, config=config, known_pairs=None)

    def find_files_mentioning(self, words: Collection[str]) -> set[str]:
        """Return the merged files that hold any of these words."""
        # Searching the disk is three times as quick as searching a tree.
        tree = None if self._is_on_disk() else self.tree
        return self.after.repository.files_mentioning(tree, words)

    def _is_on_disk(self) -> bool:
        """Return whether the work tree holds exactly the merged files."""
        if not (self.is_work_tree_clean and self.tree == self.branch.head):
            return False
        git = self.after.repository
        return not git.setting("core.sparseCheckout") and git.head() == self.branch.head


def merge_in_memory(project: Project, branch: Branch, *, is_clean: bool = False) -> TrialMerge | FailedMerge:
    """Merge the branch into its base. `is_clean` says that the work tree is known to have no changes."""
    merged = _merge_and_resolve(project, branch) if branch.is_behind else MergeOutcome(branch.head, None)
    if merged.conflicts is not None:
        return FailedMerge(merged.conflicts)
    after = _open_merged_project(project, branch, merged.tree)
    verify_patterns(after)
    changes = changed_files(project.repository, branch.base_commit, merged.tree)
    before = after.at(branch.base_commit)
    if _has_same_pairs(before, after, changes):
        before = replace(before, known_pairs=after.pairs)
    return TrialMerge(
        branch=branch,
        before=before,
        after=after,
        changes=changes,
        tree=merged.tree,
        resolved=merged.resolved,
        is_work_tree_clean=is_clean,
    )


def _merge_and_resolve(project: Project, branch: Branch) -> MergeOutcome:
    """Merge the branch with its base, and resolve the conflicts if they are in changelogs and records."""
    git = project.repository
    merged = merge_keeping_entries(git, branch.base_commit, branch.head, project.config.encodings)
    if not merged.conflicts:
        return merged
    other_conflicts = [path for path in merged.conflicts if not is_record(path)]
    if other_conflicts:
        return MergeOutcome(merged.tree, other_conflicts)

    from twinpage.sync.conflicts import resolve_record_conflict  # Most runs need not load this.

    merged_project = _open_merged_project(project, branch, merged.tree)
    fork = CommitTree(git, branch.fork)
    sides = CommitTree(git, branch.base_commit), CommitTree(git, branch.head)
    records = {}
    for path in merged.conflicts:
        records[path] = resolve_record_conflict(merged_project, fork, sides, path)
    return MergeOutcome(write_tree(git, merged.tree, records), None, (*merged.resolved, *records))


def _open_merged_project(project: Project, branch: Branch, tree: str) -> Project:
    """Return the merged files under their own configuration, but for the settings that `project` fixes."""
    merged = project.at(tree, tip=branch.tip)
    fixed = {name: getattr(project.config, name) for name in project.fixed_settings}
    config = replace(load_config(merged.tree, SETTABLE), **fixed)
    return replace(merged, config=config, base=branch.base_commit)


def _has_same_pairs(before: Project, after: Project, changes: Sequence[ChangedPath]) -> bool:
    """Return whether the base is sure to have the merge's pairs, so that they need not be found again."""
    if any(change.before != change.after for change in changes):  # A file was added, removed or renamed.
        return False
    if after.config.pairs:
        return True
    # Detection also reads the pages, so an edit could change what it finds.
    for path in filter(is_markdown, touched_paths(changes)):
        if not after.pages.page_of(path) or _read_banners(before, path) != _read_banners(after, path):
            return False
    return True


def _read_banners(project: Project, path: str) -> list[Notice] | None:
    page = PageIndex(project.tree, (), project.config.encodings).document(path)
    if page is None:
        return None
    return [notice for notice, _ in page.notices]
