"""The result of merging a branch, worked out without touching the work tree, the index or any ref."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from twinpage.changelog.merging import merge_keeping_entries
from twinpage.check.rules import NAMES
from twinpage.errors import TwinpageError
from twinpage.git.branch import Branch, FileChange, changed_files, touched_paths
from twinpage.markdown.blocks import Notice
from twinpage.project.config.file import load_config
from twinpage.project.pages import PageIndex
from twinpage.project.patterns import is_markdown
from twinpage.project.project import Project
from twinpage.project.tree import CommitTree


@dataclass(frozen=True)
class TrialMerge:
    branch: Branch
    before: Project
    """The base's files, under the configuration of the merge."""
    after: Project
    """The base as it would be."""
    changes: list[FileChange]
    tree: str
    resolved: tuple[str, ...] = ()
    """Changelogs to which both sides added entries. Git calls that a conflict; here both are kept."""
    is_checked_out: bool = False
    """Whether the work tree holds exactly the branch's files."""

    @cached_property
    def touched(self) -> set[str]:
        """The paths that differ, and the symbolic links that lead to them."""
        old, new = self.before.tree, self.after.tree
        return touched_paths(self.changes) | {
            link for link in self.links if old.blob_id(link) != new.blob_id(link)
        }

    @property
    def links(self) -> Sequence[str]:
        """The symbolic links among the merged files."""
        return self.after.tree.links if isinstance(self.after.tree, CommitTree) else ()

    @cached_property
    def as_configured(self) -> Project | None:
        """The base under its own configuration, or None if that cannot be read."""
        try:
            config = load_config(self.before.tree, NAMES)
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
        merge_keeping_entries(git, branch.base_commit, branch.head, project.config.encodings)
        if branch.is_behind
        else (branch.head, None, ())
    )
    if conflicts is not None:
        return conflicts
    after = project.at(tree, tip=branch.tip)
    fixed = {name: getattr(project.config, name) for name in project.fixed_settings}
    after = replace(after, config=replace(load_config(after.tree, NAMES), **fixed), base=branch.base_commit)
    after.verify_patterns()
    changes = changed_files(git, branch.base_commit, tree)
    before = after.at(branch.base_commit)
    if _keeps_the_pairs(before, after, changes):
        before = replace(before, known_pairs=after.pairs)
    is_checked_out = is_clean and not git.setting("core.sparseCheckout") and git.head() == branch.head
    return TrialMerge(branch, before, after, changes, tree, resolved, is_checked_out)


def _keeps_the_pairs(before: Project, after: Project, changes: Sequence[FileChange]) -> bool:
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
