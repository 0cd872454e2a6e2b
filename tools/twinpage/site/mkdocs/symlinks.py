"""Keep MkDocs, which follows every symbolic link, to the project's own files.

A link is *listed* if git lists it among the project's files. Such a link may have come with a pull request,
so it is not trusted.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import get_plugin_logger
from mkdocs.structure.files import Files, InclusionLevel

from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.project.guards import verify_links
from twinpage.project.project import Project
from twinpage.site.model.selection import find_publishing_problem
from twinpage.store.own_files import REPLACE_THE_LINK

log = get_plugin_logger("twinpage")

_MOST_WAYS = 100
"""Each way to a linked folder is a copy of it in the site, and links to links multiply them."""


def verify_folders(project: Project, config: MkDocsConfig) -> None:
    """Refuse the links that would do harm before a plugin is asked which files to publish.

    By then MkDocs has emptied the site's folder, walked every linked folder, and found the templates.
    """
    _verify_site_folder(project, config.site_dir)
    for link in _walk_links(project, config.docs_dir):
        if os.path.isdir(link):
            verify_links(project, link)
    if config.theme.custom_dir:
        for link in _walk_links(project, config.theme.custom_dir):
            verify_links(project, link)


def verify_if_listed(project: Project, file: Path) -> None:
    """Test a file's links only if git lists them. Package managers make their own, in ignored folders."""
    path = project.path_of(file)
    if path and (path in project.tree.paths or project.tree.closed_folder(path)):
        verify_links(project, file)


def remove_unpublishable(
    project: Project, files: Files, config: MkDocsConfig, known_problems: dict[str, Unreadable | None]
) -> dict[str, Unreadable]:
    """Take out the files that may not be published, and return the path of each with the reason.

    `known_problems` keeps the answers, since MkDocs finds the same files again for each language.
    """
    own_folders = filter(None, (config.docs_dir, config.theme.custom_dir))
    paths_in_project = {folder: project.path_of(folder) for folder in own_folders}
    removed = {}
    for file in list(files):
        folder = paths_in_project.get(file.src_dir or "")
        if not folder or file.inclusion is InclusionLevel.EXCLUDED:
            continue
        path = f"{folder}/{file.src_uri}"
        if path not in known_problems:
            known_problems[path] = find_publishing_problem(project, path)
        if problem := known_problems[path]:
            removed[path] = problem
            files.remove(file)
    return removed


def confine_snippets(project: Project, preprocessor: Any) -> None:
    """Have `pymdownx.snippets` find only the files that twinpage's own includes would read."""
    find_any_file: Callable[[str], str | None] = preprocessor.get_snippet_path

    def find_own_file(name: str) -> str | None:
        file = find_any_file(name)
        if file is None or _is_own_file(project, file):
            return file
        log.warning(f"the snippet {name} was left out, as it is ignored or outside the repository")
        return None

    preprocessor.get_snippet_path = find_own_file


def _is_own_file(project: Project, file: str) -> bool:
    path = project.path_of(file)
    if not path or find_publishing_problem(project, path):
        return False
    return project.tree.holds(project.tree.follow(path))


def _verify_site_folder(project: Project, folder: str) -> None:
    """Refuse a listed link on the way to the site's folder, or inside it."""
    site_path = project.path_of(folder)
    if not site_path:
        return
    for path in project.tree.paths:
        leads_there = f"{site_path}/".startswith(f"{path}/")
        is_inside = path.startswith(f"{site_path}/")
        if (leads_there or is_inside) and project.tree.read_link(path) is not None:
            raise TwinpageError(
                f"{path} is a symbolic link, and building into {site_path} would replace the files behind it",
                "remove the link, or build into another folder with --site-dir",
            )


def _walk_links(project: Project, top: str) -> Iterator[Path]:
    """Yield the listed links that MkDocs would meet below a folder, each before the walk enters it."""
    verify_links(project, top)
    ways: Counter[str] = Counter()
    for folder, subfolders, names in os.walk(top, followlinks=True):
        for name in (*subfolders, *names):
            link = Path(folder, name)
            if not link.is_symlink():
                continue
            path = project.path_of(link.parent.resolve() / name)
            if path is None or path not in project.tree.paths:  # the user's own, as in `node_modules`
                if name in subfolders:
                    subfolders.remove(name)
                continue
            yield link
            ways[path] += 1
            if name in subfolders and any(map(link.samefile, link.parents)):
                raise TwinpageError(f"{path} is a symbolic link to a folder that holds it", REPLACE_THE_LINK)
            if ways[path] > _MOST_WAYS:
                raise TwinpageError(
                    f"{path} is a symbolic link that other links lead to in over {_MOST_WAYS} ways",
                    REPLACE_THE_LINK,
                )
