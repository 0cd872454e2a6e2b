"""Turn the paths that a user names into pairs and pages."""

import os
from collections.abc import Iterable
from pathlib import Path

from twinpage.messages.errors import TwinpageError
from twinpage.project.config import CONFIG_FILE
from twinpage.project.guards import verify_patterns
from twinpage.project.pairs import Pair
from twinpage.project.project import Project

_HOW_TO_LIST_PAIRS = "`twinpage check --format json` lists the pairs"


def select_pairs(project: Project, paths: Iterable[str | Path] = ()) -> list[Pair]:
    """Return the pairs that these files or folders belong to, or all pairs if none is named."""
    verify_patterns(project)
    if not project.pairs:
        sentences = [f"found no pairs of Markdown pages in {project.root}", *project.detection.unchecked]
        raise TwinpageError(
            ". ".join(sentences),
            f"keep them as docs/zh-CN/x.md and docs/en/x.md, or as x.zh-CN.md and x.md; "
            f"or describe them with [[pairs]] in {CONFIG_FILE}",
        )
    selected: set[Pair] = set()
    for path in paths:
        selected.update(_find_pairs_at(project, path))
    if not selected:
        return project.pairs
    return [pair for pair in project.pairs if pair in selected]


def select_page(project: Project, given: str) -> str:
    """Return the path from the root of the source or target that the user named."""
    for pair in select_pairs(project, [given]):
        for location in _possible_locations(project, given):
            path = _relative_to_root(project, location)
            if path in (pair.source, pair.target):
                return path
    raise TwinpageError(f"{given} is a folder, and has no lines", "name one page, or leave the line out")


def _find_pairs_at(project: Project, given: str | Path) -> list[Pair]:
    for location in _possible_locations(project, given):
        path = _relative_to_root(project, location)
        if pairs := project.pages.pairs_of(path) or _find_pairs_below(project, path):
            return pairs
        if location.exists():
            raise TwinpageError(f"{given} is not part of any pair", _HOW_TO_LIST_PAIRS)
    raise TwinpageError(f"{given} does not exist", _HOW_TO_LIST_PAIRS)


def _find_pairs_below(project: Project, folder: str) -> list[Pair]:
    start = "" if folder == "." else f"{folder}/"
    pairs = []
    for pair in project.pairs:
        if pair.source.startswith(start) or pair.target.startswith(start):
            pairs.append(pair)
    return pairs


def _possible_locations(project: Project, given: str | Path) -> tuple[Path, Path]:
    """Read a path from the current folder, and then from the root.

    Findings name paths from the root, and the commands that they suggest must run from any folder.
    """
    return Path(os.path.abspath(given)), project.root / given


def _relative_to_root(project: Project, location: Path) -> str:
    """Resolve the links among the folders only: a page that is a symbolic link goes by its own name."""
    real = Path(os.path.realpath(location.parent), location.name)
    return Path(os.path.relpath(real, project.root)).as_posix()
