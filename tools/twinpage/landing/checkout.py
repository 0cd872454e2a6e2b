"""A pull request in a temporary work tree, where its files are read and written but never run or obeyed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields, replace

from twinpage.check.rules import SETTABLE
from twinpage.git.branch import Branch
from twinpage.git.guarded import GuardedGit
from twinpage.git.repository import Git
from twinpage.git.write import worktree_in
from twinpage.landing.steps import GateStep
from twinpage.messages.wording import listing
from twinpage.project.config import Config
from twinpage.project.config.file import load_config
from twinpage.project.project import Project
from twinpage.project.tree import CommitTree, WorkTree

_SETTINGS_OF_THE_FILES = ("pairs", "encodings", "glossary", "changelog", "file")
"""A pull request's own values hold for these, since they describe its files. The gate lists a change."""
_SETTINGS_OF_THE_BASE = tuple(
    field.name for field in fields(Config) if field.name not in _SETTINGS_OF_THE_FILES
)
"""A pull request cannot change these for its own landing."""


def load_config_at(git: Git, commit: str) -> Config:
    """Load the configuration that a commit holds."""
    return load_config(CommitTree(git, commit), SETTABLE)


def open_base_project(git: Git, base: str) -> Project:
    """Open the base in git's object store, as a project whose settings no pull request can change."""
    guarded = GuardedGit(git.root, git.directory)
    tree = CommitTree(guarded, base)
    config = load_config_at(git, base)
    return Project(git.root, guarded, tree, config, tip=base, fixed_settings=_SETTINGS_OF_THE_BASE)


@contextmanager
def check_out_pull(git: Git, number: int, head: str, base: str) -> Iterator[Project]:
    """Check a pull request out in a temporary work tree, and yield it under the base's settings.

    Its work packet and its kept answers are stored outside that work tree, and so outlast it.
    """
    base_config = load_config_at(git, base)
    base_settings = {name: getattr(base_config, name) for name in _SETTINGS_OF_THE_BASE}
    config = replace(load_config_at(git, head), **base_settings)
    pull_git = GuardedGit(git.directory / "worktrees" / "pull", git.directory / "pulls" / str(number))
    pull_git.directory.mkdir(parents=True, exist_ok=True)
    with worktree_in(git, pull_git.root, head):
        files = WorkTree(pull_git.root, pull_git)
        yield Project(pull_git.root, pull_git, files, config, fixed_settings=_SETTINGS_OF_THE_BASE)


@contextmanager
def engine_home(git: Git, base: str) -> Iterator[Project]:
    """Yield a project in which an engine's command may run, because no stranger wrote its files.

    That is the user's work tree if the base holds its commit, and else a temporary one of the base.
    """
    config = load_config_at(git, base)
    if git.is_ancestor("HEAD", base):
        yield Project(git.root, git, WorkTree(git.root, git), config)
        return
    base_git = GuardedGit(git.directory / "worktrees" / "base", git.directory)
    with worktree_in(git, base_git.root, base):
        yield Project(base_git.root, base_git, WorkTree(base_git.root, base_git), config)


def judge_settings(git: Git, branch: Branch) -> GateStep | None:
    """Warn if the pull request changes settings: they were ignored, but will hold once it is merged."""
    old = load_config_at(git, branch.fork)
    new = load_config_at(git, branch.head)
    changed = []
    for name in _SETTINGS_OF_THE_BASE:
        if getattr(old, name) != getattr(new, name):
            changed.append(f"`{name.replace('_', '-')}`")
    if not changed:
        return None
    detail = f"it changes {listing(changed, len(changed))} in {new.file or old.file}; the base's were used"
    return GateStep("settings", "warning", detail, ("read that change: it will hold once this is merged",))
