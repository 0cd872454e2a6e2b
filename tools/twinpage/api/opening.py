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
    """Open the project that holds the folder `start`, and check its configuration against the rules."""
    return Project.open(start, SETTABLE)


@contextmanager
def use_project(root: PathLike) -> Iterator[Project]:
    """Open the project that holds the folder `root`. Any `OSError` while in use becomes a TwinpageError."""
    try:
        if not os.path.isdir(root):
            raise TwinpageError(f"{os.fspath(root)} is not a folder", "give the folder of the project")
        yield open_project(Path(root))
    except OSError as error:
        raise from_os_error(error) from error


def select_from_root(project: Project, paths: Paths) -> list[Pair]:
    """Return the pairs that the paths name, or every pair if there is no path."""
    return select_pairs(project, resolve_from_root(project, paths))


def resolve_from_root(project: Project, paths: Paths) -> list[Path]:
    """Make one path or several absolute, starting from the project's root and not the current folder."""
    if isinstance(paths, str | os.PathLike):
        return [project.root / paths]
    return [project.root / path for path in paths]


def to_tuple(names: Iterable[str]) -> tuple[str, ...]:
    """Return the names as a tuple. A single string is one name, and not a sequence of letters."""
    return (names,) if isinstance(names, str) else tuple(names)


def validate_waivers(names: Iterable[str]) -> tuple[str, ...]:
    """Return the names as a tuple, and refuse any that is not a rule that can be waived."""
    rules = to_tuple(names)
    for rule in rules:
        if rule not in waivable_rules():
            raise TwinpageError(f"{rule!r} is not a rule that can be waived", suggest(rule, waivable_rules()))
    return rules


def filter_by_language(pairs: Sequence[Pair], tags: Iterable[str]) -> Sequence[Pair]:
    """Return the pairs that have one of these languages on either side, or all of them if there is no tag."""
    present = {pair.source_language for pair in pairs} | {pair.target_language for pair in pairs}
    wanted = set()
    for tag in tags:
        language = language_of(tag, tuple(present)) or language_for(tag)
        if language not in present:
            help = suggest(tag, [known.code for known in present])
            raise TwinpageError(f"none of these pairs is in the language {tag!r}", help)
        wanted.add(language)
    if not wanted:
        return pairs
    return [pair for pair in pairs if wanted.intersection(pair.languages)]
