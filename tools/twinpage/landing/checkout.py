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

_DESCRIPTIVE = ("pairs", "encodings", "glossary", "changelog", "file")
"""The settings that must move with the files. The gate lists a change to what is checked."""
_FIXED = tuple(field.name for field in fields(Config) if field.name not in _DESCRIPTIVE)


def load_config_at(git: Git, commit: str) -> Config:
    return load_config(CommitTree(git, commit), SETTABLE)


def open_base_project(git: Git, base: str) -> Project:
    """The base in git's object store, as a project whose settings no pull request can change."""
    guarded = GuardedGit(git.root, git.directory)
    tree = CommitTree(guarded, base)
    return Project(git.root, guarded, tree, load_config_at(git, base), tip=base, fixed_settings=_FIXED)


@contextmanager
def checked_out(git: Git, number: int, head: str, base: str) -> Iterator[Project]:
    """The pull request as a project, under the base's settings. Its work packet and kept answers last."""
    settled = load_config_at(git, base)
    config = replace(load_config_at(git, head), **{name: getattr(settled, name) for name in _FIXED})
    theirs = GuardedGit(git.directory / "worktrees" / "pull", git.directory / "pulls" / str(number))
    theirs.directory.mkdir(parents=True, exist_ok=True)
    with worktree_in(git, theirs.root, head):
        yield Project(theirs.root, theirs, WorkTree(theirs.root, theirs), config, fixed_settings=_FIXED)


@contextmanager
def engine_home(git: Git, base: str) -> Iterator[Project]:
    """Where an engine may run: the user's work tree if the base holds its commit, else the base's own."""
    config = load_config_at(git, base)
    if git.is_ancestor("HEAD", base):
        yield Project(git.root, git, WorkTree(git.root, git), config)
        return
    ours = GuardedGit(git.directory / "worktrees" / "base", git.directory)
    with worktree_in(git, ours.root, base):
        yield Project(ours.root, ours, WorkTree(ours.root, ours), config)


def settings_steps(git: Git, branch: Branch) -> list[GateStep]:
    """A warning if the pull request changes settings: they were ignored, but will hold once it is merged."""
    old, new = load_config_at(git, branch.fork), load_config_at(git, branch.head)
    changed = [f"`{name.replace('_', '-')}`" for name in _FIXED if getattr(old, name) != getattr(new, name)]
    if not changed:
        return []
    detail = f"it changes {listing(changed, len(changed))} in {new.file or old.file}; the base's were used"
    return [GateStep("settings", "warning", detail, ("read that change: it will hold once this is merged",))]
