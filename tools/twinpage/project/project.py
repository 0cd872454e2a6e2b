"""A project: its root, files, configuration and pairs."""

import os
import posixpath
import shlex
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from twinpage.git.branch import Branch, find_branch, fork_point
from twinpage.git.history import recent_paths
from twinpage.git.repository import Git, NoRepository
from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.project.config import CONFIG_FILE, Config, Layout
from twinpage.project.config.file import load_config
from twinpage.project.detection import Detection, detect
from twinpage.project.discovery import find_pairs
from twinpage.project.encodings import encoding_of, read_text
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import RECORDS, Pair, is_record, record_path, record_target
from twinpage.project.patterns import Pattern, is_markdown
from twinpage.project.timeline import Timeline
from twinpage.project.tree import CommitTree, Tree, WorkTree

if TYPE_CHECKING:
    from twinpage.store.journal import Journal

_LISTS_PAIRS = "`twinpage check --format json` lists the pairs"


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
        """The project that holds the folder `start`. `rules` are the valid rule names."""
        start = start.resolve()
        try:
            git: Git | None = Git.find(start)
        except NoRepository:
            git = None
        root = git.root if git else _root_without_git(start)
        for folder in takewhile(lambda folder: folder != root, (start, *start.parents)):
            if (folder / CONFIG_FILE).is_file():
                raise _not_at_root((folder / CONFIG_FILE).relative_to(root).as_posix())
        tree = WorkTree(root, git)
        return cls(root, git, tree, load_config(tree, rules))

    def at(self, revision: str, tip: str | None = None) -> "Project":
        """The files of a commit or tree, under today's configuration. A tree needs a `tip`."""
        return replace(
            self, tree=CommitTree(self.repository, revision), tip=tip or revision, known_pairs=None
        )

    def reopened(self) -> "Project":
        return replace(self, tree=WorkTree(self.root, self.git), tip="HEAD", known_pairs=None)

    @property
    def repository(self) -> Git:
        """`git`, for work that cannot do without it."""
        return self.git or Git.find(self.root)  # raises, with the reason

    @property
    def journal(self) -> "Journal":
        from twinpage.store.journal import Journal  # Commands that only read never load it.

        return Journal(self.root, self.git.directory if self.git else None)

    def encoding_of(self, path: str) -> str:
        """Return the encoding that a file is read in, unless it has a byte order mark."""
        return encoding_of(path, self.config.encodings)

    def text(self, path: str) -> str:
        """Return a file's text, or "" if there is no such file. Raises Unreadable."""
        return read_text(self.tree, path, self.config.encodings)

    def branch(self, base: str | None = None) -> Branch:
        return find_branch(self.repository, base, self.config.base)

    @cached_property
    def detection(self) -> Detection:
        """What the files themselves show. It counts only where no pairs are configured."""
        base = self.base or self.config.base
        return detect(self.tree, self.git, base, self.config.encodings, cached=self.cached)

    @cached_property
    def layouts(self) -> tuple[Layout, ...]:
        return self.config.pairs or self.detection.layouts

    @cached_property
    def pairs(self) -> list[Pair]:
        return self.known_pairs or find_pairs(self.layouts, self.tree.paths)

    @cached_property
    def pages(self) -> PageIndex:
        return PageIndex(
            self.tree, self.pairs, self.config.encodings, self.config.generator, self._lost_pages
        )

    def _lost_pages(self) -> set[str]:
        """The pages that were renamed or deleted of late, in the last commits or since."""
        recent = recent_paths(self.git, self.tip) if self.git else ()
        paths = (*recent, *map(record_target, self.stray_records))
        return {path for path in paths if is_markdown(path) and path not in self.tree.paths}

    @cached_property
    def timeline(self) -> Timeline:
        fork, tip = (
            fork_point(self.git, self.tip, self.base or self.config.base) if self.git else (None, self.tip)
        )
        return Timeline(self.git, self.tree, self.pairs, tip, fork)

    @cached_property
    def stray_records(self) -> list[str]:
        """Records whose target is gone. A renamed pair finds its own among them."""
        paths = self.tree.paths
        return sorted(path for path in paths if is_record(path) and record_target(path) not in paths)

    def select(self, paths: Iterable[str | Path] = ()) -> list[Pair]:
        """The pairs that these files or folders (from the current folder) belong to. With none, all."""
        self.verify_patterns()
        if not self.pairs:
            raise TwinpageError(
                ". ".join((f"found no pairs of Markdown pages in {self.root}", *self.detection.unchecked)),
                f"keep them as docs/zh-CN/x.md and docs/en/x.md, or as x.zh-CN.md and x.md; "
                f"or describe them with [[pairs]] in {CONFIG_FILE}",
            )
        chosen = {pair for path in paths for pair in self._pairs_at(path)}
        return [pair for pair in self.pairs if pair in chosen] if chosen else self.pairs

    def verify_patterns(self) -> None:
        """Refuse a source pattern that matches nothing: a slip in it would turn every check off."""
        paths = self.tree.paths
        for file in () if self.config.file else (path for path in paths if path.endswith(f"/{CONFIG_FILE}")):
            if any(pair.source.startswith(file.removesuffix(CONFIG_FILE)) for pair in self.pairs):
                raise _not_at_root(file)
        for layout in self.config.pairs:
            if any(Pattern(layout.source).find(paths)):
                continue
            if any(record_path(target) in paths for target, _ in Pattern(layout.target).find(paths)):
                continue  # it matched once, and `orphan` says the rest
            if folder := self.tree.closed_folder(layout.source):
                raise TwinpageError(
                    f"{self.config.file}: the source pattern {layout.source} leads into {folder}, "
                    "a submodule or linked folder, whose files git does not list",
                    "run twinpage inside the submodule, or name the real folder",
                )
            raise TwinpageError(
                f"{self.config.file}: the source pattern {layout.source} matches no file",
                "correct the pattern (it starts at the root, and skips ignored files), or remove its table",
            )

    def verify_committable(self, paths: Sequence[str]) -> None:
        """Refuse to write files that `git add` would pass over: no one else would ever see them."""
        if not (self.git and paths):
            return
        if absent := sorted(self.git.left_out.keys() & paths):
            raise TwinpageError(
                f"{absent[0]} is outside this sparse checkout; nothing was written",
                f"git sparse-checkout add {shlex.quote(posixpath.dirname(absent[0]))}",
            )
        if ignored := self.git.first_ignored([path for path in paths if path not in self.tree.paths]):
            path, rule = ignored
            help = "stop ignoring it"
            if path.startswith(RECORDS):  # The rule may match the folder, or a name inside it.
                help = f"add the lines `!{RECORDS}/` and `!{RECORDS}/**` after that one"
            raise TwinpageError(
                f"git ignores {path} ({rule}), so it would never be committed; nothing was written", help
            )

    def verify_links(self, file: str | Path) -> None:
        """Refuse a file that the user names, if the way to it has a link that may not be followed."""
        path = self.path_of(file)
        if path is None or path.startswith(".git/"):  # where the work packet is, and no one can commit a link
            return
        try:
            self.tree.follow(path)
        except Unreadable as error:
            raise TwinpageError(f"{path} {error.message}", error.help) from None

    def path_of(self, file: str | Path) -> str | None:
        """Return a file's path from the root, with its links left in, or None if it lies elsewhere."""
        absolute = Path(os.path.abspath(file))
        for folder in reversed(absolute.parents):
            real = Path(os.path.realpath(folder))
            if real.is_relative_to(self.root):
                return (real / absolute.relative_to(folder)).relative_to(self.root).as_posix()
        return None

    def page_at(self, given: str) -> str:
        """The path from the root of one file of a pair."""
        for pair in self.select([given]):
            for path in map(self._from_root, self._candidates(given)):
                if path in (pair.source, pair.target):
                    return path
        raise TwinpageError(f"{given} is a folder, and has no lines", "name one page, or leave the line out")

    def _pairs_at(self, given: str | Path) -> list[Pair]:
        for absolute in self._candidates(given):
            path = self._from_root(absolute)
            if pairs := self.pages.pairs_of(path):
                return pairs
            folder = "" if path == "." else f"{path}/"
            if inside := [
                p for p in self.pairs if p.source.startswith(folder) or p.target.startswith(folder)
            ]:
                return inside
            if absolute.exists():
                raise TwinpageError(f"{given} is not part of any pair", _LISTS_PAIRS)
        raise TwinpageError(f"{given} does not exist", _LISTS_PAIRS)

    def _candidates(self, given: str | Path) -> tuple[Path, Path]:
        """Findings name paths from the root, and their commands must run from any folder."""
        return Path(os.path.abspath(given)), self.root / given

    def _from_root(self, absolute: Path) -> str:
        """A page that is a symbolic link is known by its own name."""
        real = Path(os.path.realpath(absolute.parent), absolute.name)
        return Path(os.path.relpath(real, self.root)).as_posix()


def _not_at_root(file: str) -> TwinpageError:
    return TwinpageError(
        f"{file} would be ignored: the configuration is read only at the root of the repository",
        f"move it there, and start each of its paths with {posixpath.dirname(file)}/",
    )


def _root_without_git(start: Path) -> Path:
    marks = (CONFIG_FILE, RECORDS, ".git")
    folders = (start, *start.parents)
    return next((folder for folder in folders if any((folder / mark).exists() for mark in marks)), start)
