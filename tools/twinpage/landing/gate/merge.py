"""The result of merging a branch, worked out without touching the work tree, the index or any ref."""

from dataclasses import dataclass, replace
from functools import cached_property

from twinpage.check.rules import NAMES
from twinpage.errors import TwinpageError
from twinpage.project.branch import Branch, FileChange, changed_files, touched_paths
from twinpage.project.config.file import load_config
from twinpage.project.project import Project


@dataclass(frozen=True)
class Merge:
    branch: Branch
    before: Project
    """The base as it is."""
    after: Project
    """The base as it would be."""
    changes: list[FileChange]

    @cached_property
    def touched(self) -> set[str]:
        return touched_paths(self.changes)


@dataclass(frozen=True)
class Conflict:
    paths: list[str]


def merge_in_memory(project: Project, branch: Branch) -> Merge | Conflict:
    git = project.repository
    tree = branch.head
    if branch.is_behind:
        options = "--write-tree", "--name-only", "--no-messages", "-z"
        status, out, err = git.attempt("merge-tree", *options, branch.base_commit, branch.head)
        if not out:
            git.require_recent()
            raise TwinpageError(f"git merge-tree failed: {err}", "mend what git reports, then try again")
        tree, *conflicts = out.rstrip("\0").split("\0")
        if status:
            return Conflict(conflicts)
    after = project.at(tree, tip=branch.tip)
    after = replace(after, config=load_config(after.tree, NAMES))
    after.verify_patterns()
    return Merge(branch, after.at(branch.base_commit), after, changed_files(git, branch.base_commit, tree))
