"""The result of merging a branch, worked out without touching the work tree, the index or any ref."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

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


@dataclass(frozen=True)
class TrialMerge(BranchWork):
    """A branch's work, where `after` is the base as it would be."""

    tree: str
    resolved: tuple[str, ...] = ()
    """Changelogs and records in which git finds a conflict. Here both sides' entries are kept."""
    is_checked_out: bool = False
    """Whether the work tree holds exactly the branch's files."""

    @cached_property
    def touched(self) -> set[str]:
        """The paths that differ, and the symbolic links that lead to them."""
        old, new = self.before.tree, self.after.tree
        return touched_paths(self.changes) | {
            link for link in self.links if old.blob_id(link) != new.blob_id(link)
        }

    @cached_property
    def renamed(self) -> dict[str, str]:
        """The new name of each file that is still there."""
        return new_names(self.changes)

    @property
    def links(self) -> Sequence[str]:
        """The symbolic links among the merged files."""
        return self.after.tree.links if isinstance(self.after.tree, CommitTree) else ()

    @cached_property
    def as_configured(self) -> Project | None:
        """The base under its own configuration, or None if that cannot be read."""
        try:
            config = load_config(self.before.tree, SETTABLE)
        except TwinpageError:
            return None
        return (
            self.before
            if config == self.before.config
            else replace(self.before, config=config, known_pairs=None)
        )

    def files_mentioning(self, words: Collection[str]) -> set[str]:
        is_on_disk = self.tree == self.branch.head and self.is_checked_out  # which is three times as quick
        return self.after.repository.files_mentioning(None if is_on_disk else self.tree, words)


def merge_in_memory(project: Project, branch: Branch, *, is_clean: bool = False) -> TrialMerge | list[str]:
    """The merge, or else the paths that conflict."""
    git = project.repository
    tree, conflicts, resolved = (
        resolved_merge(project, branch) if branch.is_behind else (branch.head, None, ())
    )
    if conflicts is not None:
        return conflicts
    after = _project_at(project, branch, tree)
    verify_patterns(after)
    changes = changed_files(git, branch.base_commit, tree)
    before = after.at(branch.base_commit)
    if _keeps_the_pairs(before, after, changes):
        before = replace(before, known_pairs=after.pairs)
    is_checked_out = is_clean and not git.setting("core.sparseCheckout") and git.head() == branch.head
    return TrialMerge(branch, before, after, changes, tree, resolved, is_checked_out)


def resolved_merge(project: Project, branch: Branch) -> MergeOutcome:
    """Merge the branch with its base, and resolve what conflicts only in changelogs and records."""
    git = project.repository
    tree, conflicts, changelogs = merge_keeping_entries(
        git, branch.base_commit, branch.head, project.config.encodings
    )
    if not conflicts:
        return MergeOutcome(tree, conflicts, changelogs)
    if others := [path for path in conflicts if not is_record(path)]:
        return MergeOutcome(tree, others)
    from twinpage.sync.conflicts import resolve_record_conflict

    merged, fork = _project_at(project, branch, tree), CommitTree(git, branch.fork)
    sides = CommitTree(git, branch.base_commit), CommitTree(git, branch.head)
    records = {path: resolve_record_conflict(merged, fork, sides, path) for path in conflicts}
    return MergeOutcome(write_tree(git, tree, records), None, (*changelogs, *records))


def _project_at(project: Project, branch: Branch, tree: str) -> Project:
    merged = project.at(tree, tip=branch.tip)
    fixed = {name: getattr(project.config, name) for name in project.fixed_settings}
    return replace(
        merged, config=replace(load_config(merged.tree, SETTABLE), **fixed), base=branch.base_commit
    )


def _keeps_the_pairs(before: Project, after: Project, changes: Sequence[ChangedPath]) -> bool:
    """Whether looking for pairs in the base would only find the same again."""
    if any(change.before != change.after for change in changes):
        return False
    return bool(after.config.pairs) or all(
        after.pages.page_of(path) and _banners(before, path) == _banners(after, path)
        for path in filter(is_markdown, touched_paths(changes))
    )


def _banners(project: Project, path: str) -> list[Notice] | None:
    page = PageIndex(project.tree, (), project.config.encodings).document(path)
    return [notice for notice, _ in page.notices] if page else None
