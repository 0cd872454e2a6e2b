"""A project: its root, files, configuration and pairs."""

import os
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from twinpage.errors import TwinpageError
from twinpage.project.branch import Branch, find_branch
from twinpage.project.config import CONFIG_FILE, Config, Layout
from twinpage.project.config.file import load_config
from twinpage.project.discovery import find_pairs
from twinpage.project.git import Git, NoRepository
from twinpage.project.history import Timeline
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.project.patterns import Pattern
from twinpage.project.tree import CommitTree, Tree, WorkTree

RECORDS = ".twinpage"

_LISTS_PAIRS = "`twinpage check --format json` lists the pairs"


def record_path(target: str) -> str:
    return f"{RECORDS}/{target}.sync"


def record_target(path: str) -> str:
    """The inverse of `record_path`."""
    return path.removeprefix(f"{RECORDS}/").removesuffix(".sync")


@dataclass(frozen=True)
class Project:
    """A view of the files at one moment. After writing to the work tree, take `reopened()`."""

    root: Path
    git: Git | None
    tree: Tree
    config: Config
    tip: str = "HEAD"
    """The commit whose history leads up to `tree`."""

    @classmethod
    def open(cls, start: Path, rules: Collection[str]) -> "Project":
        """The project that holds the folder `start`. `rules` are the valid rule names."""
        start = start.resolve()
        try:
            git: Git | None = Git.find(start)
        except NoRepository:
            git = None
        root = git.root if git else _root_without_git(start)
        tree = WorkTree(root, git)
        return cls(root, git, tree, load_config(tree, rules))

    def at(self, revision: str, tip: str | None = None) -> "Project":
        """The files of a commit or tree, under today's configuration. A tree needs a `tip`."""
        return replace(self, tree=CommitTree(self.repository, revision), tip=tip or revision)

    def reopened(self) -> "Project":
        return replace(self, tree=WorkTree(self.root, self.git), tip="HEAD")

    @property
    def repository(self) -> Git:
        """`git`, for work that cannot do without it."""
        return self.git or Git.find(self.root)  # raises, with the reason

    def branch(self, base: str | None = None) -> Branch:
        return find_branch(self.repository, base, self.config.base)

    @cached_property
    def layouts(self) -> tuple[Layout, ...]:
        if self.config.pairs:
            return self.config.pairs
        from twinpage.project.guess import guess_layouts

        return tuple(guess_layouts(self.tree))

    @cached_property
    def pairs(self) -> list[Pair]:
        return find_pairs(self.layouts, self.tree.paths)

    @cached_property
    def pages(self) -> PageIndex:
        return PageIndex(self.tree, self.pairs)

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.git, self.tree, self.pairs, self.tip)

    @cached_property
    def stray_records(self) -> list[str]:
        """Records whose target is gone. A renamed pair finds its own among them."""
        paths = self.tree.paths
        records = (path for path in paths if path.startswith(f"{RECORDS}/") and path.endswith(".sync"))
        return sorted(path for path in records if record_target(path) not in paths)

    def select(self, paths: Iterable[str | Path] = ()) -> list[Pair]:
        """The pairs that these files or folders (from the current folder) belong to. With none, all."""
        self.verify_patterns()
        if not self.pairs:
            raise TwinpageError(
                f"found no Chinese and English Markdown pairs in {self.root}",
                f"keep them as docs/zh-CN/x.md and docs/en/x.md, or as x.zh-CN.md and x.md; "
                f"or describe them with [[pairs]] in {CONFIG_FILE}",
            )
        chosen = {pair for path in paths for pair in self._pairs_at(path)}
        return [pair for pair in self.pairs if pair in chosen] if chosen else self.pairs

    def verify_patterns(self) -> None:
        """Refuse a source pattern that matches nothing: a slip in it would turn every check off."""
        paths = self.tree.paths
        for layout in self.config.pairs:
            if any(Pattern(layout.source).find(paths)):
                continue
            if any(record_path(target) in paths for target, _ in Pattern(layout.target).find(paths)):
                continue  # it matched once, and `orphan` says the rest
            raise TwinpageError(
                f"{self.config.file}: the source pattern {layout.source} matches no file",
                "correct the pattern (it starts at the root, and skips ignored files), or remove its table",
            )

    def _pairs_at(self, given: str | Path) -> list[Pair]:
        here = Path(os.path.abspath(given))
        # Findings name paths from the root, and their commands must run from any folder.
        for absolute in (here, self.root / given):
            real = absolute.parent.resolve() / absolute.name  # a linked page is known by its own name
            path = Path(os.path.relpath(real, self.root)).as_posix()
            if pair := self.pages.pair_of(path):
                return [pair]
            folder = "" if path == "." else f"{path}/"
            if inside := [
                p for p in self.pairs if p.source.startswith(folder) or p.target.startswith(folder)
            ]:
                return inside
            if absolute.exists():
                raise TwinpageError(f"{given} is not part of any pair", _LISTS_PAIRS)
        raise TwinpageError(f"{given} does not exist", _LISTS_PAIRS)


def _root_without_git(start: Path) -> Path:
    marks = (CONFIG_FILE, RECORDS, ".git")
    folders = (start, *start.parents)
    return next((folder for folder in folders if any((folder / mark).exists() for mark in marks)), start)
