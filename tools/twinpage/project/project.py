"""A project: its root, files and configuration, and the pairs, pages and history that follow from them."""

import os
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from twinpage.git.branch import Branch, find_branch, fork_point
from twinpage.git.history import recent_paths
from twinpage.git.repository import Git
from twinpage.git.runner import NoRepository
from twinpage.project.config import CONFIG_FILE, Config, Layout
from twinpage.project.config.file import load_config, misplaced_config_error
from twinpage.project.detection import Detection, detect
from twinpage.project.discovery import find_pairs
from twinpage.project.encodings import encoding_of, read_text
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import RECORDS, Pair, is_record, record_target
from twinpage.project.patterns import is_markdown
from twinpage.project.timeline import Timeline
from twinpage.project.tree import CommitTree, Tree, WorkTree

if TYPE_CHECKING:
    from twinpage.store.journal import Journal


@dataclass(frozen=True)
class Project:
    """A view of the files at one moment. After writing to the work tree, take `reopened()`."""

    root: Path
    git: Git | None
    tree: Tree
    config: Config
    tip: str = "HEAD"
    """The commit whose history leads up to `tree`."""
    fixed_settings: tuple[str, ...] = ()
    """Names of the settings that no other revision's configuration file may change."""
    cached: bool = True
    """Whether detection may use its cache in the git directory."""
    base: str | None = None
    """The base in force, where it is not simply the configured one."""
    known_pairs: list[Pair] | None = None
    """The pairs, where another view has found them already."""

    @classmethod
    def open(cls, start: Path, rules: Collection[str]) -> "Project":
        """Open the project that holds the folder `start`. `rules` are the valid rule names."""
        start = start.resolve()
        try:
            git: Git | None = Git.find(start)
        except NoRepository:
            git = None
        root = git.root if git else _find_root_without_git(start)
        _refuse_config_below_root(start, root)
        tree = WorkTree(root, git)
        return cls(root, git, tree, load_config(tree, rules))

    def at(self, revision: str, tip: str | None = None) -> "Project":
        """Return the project with the files of a commit or tree, under today's configuration.

        A tree has no history of its own, so it needs the `tip` that leads up to it.
        """
        tree = CommitTree(self.repository, revision)
        return replace(self, tree=tree, tip=tip or revision, known_pairs=None)

    def reopened(self) -> "Project":
        """Return the project with the files that are on disk now."""
        return replace(self, tree=WorkTree(self.root, self.git), tip="HEAD", known_pairs=None)

    @property
    def repository(self) -> Git:
        """`git`, for work that cannot do without it."""
        return self.git or Git.find(self.root)  # raises, with the reason

    @property
    def journal(self) -> "Journal":
        """The record of the writes that are under way."""
        from twinpage.store.journal import Journal  # Commands that only read never load it.

        return Journal(self.root, self.git.directory if self.git else None)

    def encoding_of(self, path: str) -> str:
        """Return the encoding that a file is read in, unless it has a byte order mark."""
        return encoding_of(path, self.config.encodings)

    def text(self, path: str) -> str:
        """Return a file's text, or "" if there is no such file. Raises Unreadable."""
        return read_text(self.tree, path, self.config.encodings)

    def branch(self, base: str | None = None) -> Branch:
        """Find where the current branch left `base`, or else the configured or usual base."""
        return find_branch(self.repository, base, self.config.base)

    @cached_property
    def detection(self) -> Detection:
        """What the files themselves show. It counts only where no pairs are configured."""
        base = self.base or self.config.base
        return detect(self.tree, self.git, base, self.config.encodings, cached=self.cached)

    @cached_property
    def layouts(self) -> tuple[Layout, ...]:
        """The configured layouts, or else the detected ones."""
        return self.config.pairs or self.detection.layouts

    @cached_property
    def pairs(self) -> list[Pair]:
        return self.known_pairs or find_pairs(self.layouts, self.tree.paths)

    @cached_property
    def pages(self) -> PageIndex:
        return PageIndex(
            self.tree,
            self.pairs,
            encodings=self.config.encodings,
            generator=self.config.generator,
            find_lost_pages=self._find_lost_pages,
        )

    def _find_lost_pages(self) -> set[str]:
        """Return the pages that were renamed or deleted in the last commits, or since."""
        recent = recent_paths(self.git, self.tip) if self.git else ()
        paths = (*recent, *map(record_target, self.stray_records))
        return {path for path in paths if is_markdown(path) and path not in self.tree.paths}

    @cached_property
    def timeline(self) -> Timeline:
        """The earlier versions of the pairs."""
        if self.git is None:
            return Timeline(None, self.tree, self.pairs, self.tip)
        fork, tip = fork_point(self.git, self.tip, self.base or self.config.base)
        return Timeline(self.git, self.tree, self.pairs, tip, base=fork)

    @cached_property
    def stray_records(self) -> list[str]:
        """Records whose target is gone. A renamed pair finds its own among them."""
        paths = self.tree.paths
        return sorted(path for path in paths if is_record(path) and record_target(path) not in paths)

    def path_of(self, file: str | Path) -> str | None:
        """Return a file's path from the root, with its links left in, or None if it lies elsewhere."""
        absolute = Path(os.path.abspath(file))
        for folder in reversed(absolute.parents):
            real = Path(os.path.realpath(folder))
            if real.is_relative_to(self.root):
                return (real / absolute.relative_to(folder)).relative_to(self.root).as_posix()
        return None


def _find_root_without_git(start: Path) -> Path:
    for folder in (start, *start.parents):
        if any((folder / name).exists() for name in (CONFIG_FILE, RECORDS, ".git")):
            return folder
    return start


def _refuse_config_below_root(start: Path, root: Path) -> None:
    """Raise if a folder from `start` up to the root has a configuration, which would not be read."""
    for folder in (start, *start.parents):
        if folder == root:
            return
        if (folder / CONFIG_FILE).is_file():
            raise misplaced_config_error((folder / CONFIG_FILE).relative_to(root).as_posix())
