"""What every public function starts with: the project at `root`, and the pairs that `paths` name."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from twinpage.check.rules import SETTABLE, waivable_rules
from twinpage.language import language_for, language_of
from twinpage.messages.errors import TwinpageError, from_os_error
from twinpage.project.config.schema import suggest
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.project.selection import select_pairs

PathLike = str | os.PathLike[str]
Paths = PathLike | Iterable[PathLike]


def open_project(start: Path) -> Project:
    """The project that holds the folder `start`, with its configuration checked against the rules."""
    return Project.open(start, SETTABLE)


@contextmanager
def opened(root: PathLike) -> Iterator[Project]:
    """The project that holds the folder `root`. Trouble with the disk meanwhile is a TwinpageError."""
    try:
        if not os.path.isdir(root):
            raise TwinpageError(f"{os.fspath(root)} is not a folder", "give the folder of the project")
        yield open_project(Path(root))
    except OSError as error:
        raise from_os_error(error) from error


def selected(project: Project, paths: Paths) -> list[Pair]:
    return select_pairs(project, from_root(project, paths))


def from_root(project: Project, paths: Paths) -> list[Path]:
    """A relative path starts at the project's root, and never at the current folder."""
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [project.root / path for path in listed]


def waivable(names: Iterable[str]) -> tuple[str, ...]:
    """The names, once each is known to be a rule that can be waived."""
    listed = (names,) if isinstance(names, str) else tuple(names)
    for name in listed:
        if name not in waivable_rules():
            raise TwinpageError(f"{name!r} is not a rule that can be waived", suggest(name, waivable_rules()))
    return listed


def in_languages(pairs: Sequence[Pair], tags: Iterable[str]) -> Sequence[Pair]:
    """The pairs that have one of these languages. With no tag, all."""
    present = {language for pair in pairs for language in pair.languages}
    wanted = set()
    for tag in tags:
        if (language := language_of(tag, tuple(present)) or language_for(tag)) not in present:
            help = suggest(tag, [each.code for each in present])
            raise TwinpageError(f"none of these pairs is in the language {tag!r}", help)
        wanted.add(language)
    return [pair for pair in pairs if not wanted.isdisjoint(pair.languages)] if wanted else pairs
