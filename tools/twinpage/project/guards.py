"""Refuse, before any work is done, what would otherwise fail silently."""

import posixpath
import shlex
from collections.abc import Sequence
from pathlib import Path

from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.project.config import CONFIG_FILE, Layout
from twinpage.project.config.file import misplaced_config_error
from twinpage.project.pairs import RECORDS, record_path
from twinpage.project.patterns import Pattern
from twinpage.project.project import Project


def verify_patterns(project: Project) -> None:
    """Refuse a source pattern that matches nothing: a slip in it would turn every check off."""
    if not project.config.file:
        _verify_no_config_below_root(project)
    for layout in project.config.pairs:
        if _has_matched(project, layout):
            continue
        if folder := project.tree.closed_folder(layout.source):
            raise TwinpageError(
                f"{project.config.file}: the source pattern {layout.source} leads into {folder}, "
                "a submodule or linked folder, whose files git does not list",
                "run twinpage inside the submodule, or name the real folder",
            )
        raise TwinpageError(
            f"{project.config.file}: the source pattern {layout.source} matches no file",
            "correct the pattern (it starts at the root, and skips ignored files), or remove its table",
        )


def verify_committable(project: Project, paths: Sequence[str]) -> None:
    """Refuse to write files that `git add` would pass over: no one else would ever see them."""
    if not (project.git and paths):
        return
    if absent := sorted(project.git.left_out.keys() & paths):
        raise TwinpageError(
            f"{absent[0]} is outside this sparse checkout; nothing was written",
            f"git sparse-checkout add {shlex.quote(posixpath.dirname(absent[0]))}",
        )
    new_paths = [path for path in paths if path not in project.tree.paths]
    if ignored := project.git.first_ignored(new_paths):
        path, rule = ignored
        help = "stop ignoring it"
        if path.startswith(RECORDS):  # The rule may match the folder, or a name inside it.
            help = f"add the lines `!{RECORDS}/` and `!{RECORDS}/**` after that one"
        raise TwinpageError(
            f"git ignores {path} ({rule}), so it would never be committed; nothing was written", help
        )


def verify_links(project: Project, file: str | Path) -> None:
    """Refuse a file that the user names, if the way to it has a link that may not be followed."""
    path = project.path_of(file)
    if path is None or path.startswith(".git/"):  # The work packet is there, and no one can commit a link.
        return
    try:
        project.tree.follow(path)
    except Unreadable as error:
        raise TwinpageError(f"{path} {error.message}", error.help) from None


def _verify_no_config_below_root(project: Project) -> None:
    """Refuse a configuration that stands in a folder of pages, where it is not read."""
    for path in project.tree.paths:
        if path.endswith(f"/{CONFIG_FILE}"):
            folder = path.removesuffix(CONFIG_FILE)
            if any(pair.source.startswith(folder) for pair in project.pairs):
                raise misplaced_config_error(path)


def _has_matched(project: Project, layout: Layout) -> bool:
    """Tell whether a layout has a source, or a record shows that it had one, which `orphan` reports."""
    paths = project.tree.paths
    if any(Pattern(layout.source).find(paths)):
        return True
    return any(record_path(target) in paths for target, _ in Pattern(layout.target).find(paths))
