"""Keep MkDocs, which follows every symbolic link, to the project's own files."""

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
from twinpage.site.model.site import why_unfit
from twinpage.store.own_files import REPLACE_THE_LINK

log = get_plugin_logger("twinpage")

_MOST_WAYS = 100
"""Each way to a linked folder is a copy of it in the site, and links to links multiply them."""


def verify_folders(project: Project, config: MkDocsConfig) -> None:
    """Refuse the links that would do harm before a plugin is asked which files to publish.

    By then MkDocs has emptied the site's folder, walked every linked folder, and found the templates.
    """
    _verify_site_folder(project, config.site_dir)
    for link in _links_below(project, config.docs_dir):
        if os.path.isdir(link):
            verify_links(project, link)
    for link in _links_below(project, config.theme.custom_dir) if config.theme.custom_dir else ():
        verify_links(project, link)


def verify_if_listed(project: Project, file: Path) -> None:
    """Test a file's links only if git lists them. Package managers make their own, in ignored folders."""
    path = project.path_of(file)
    if path and (path in project.tree.paths or project.tree.closed_folder(path)):
        verify_links(project, file)


def remove_unfit(
    project: Project, files: Files, config: MkDocsConfig, judged: dict[str, Unreadable | None]
) -> dict[str, Unreadable]:
    """Take out the files that may not be published, and return the path of each with the reason.

    `judged` keeps the answers, since MkDocs finds the same files again for each language.
    """
    folders = {
        folder: project.path_of(folder) for folder in (config.docs_dir, config.theme.custom_dir) if folder
    }
    unfit = {}
    for file in list(files):
        folder = folders.get(file.src_dir or "")
        if folder and file.inclusion is not InclusionLevel.EXCLUDED:
            path = f"{folder}/{file.src_uri}"
            if path not in judged:
                judged[path] = why_unfit(project, path)
            if error := judged[path]:
                unfit[path] = error
                files.remove(file)
    return unfit


def confine_snippets(project: Project, preprocessor: Any) -> None:
    """Have `pymdownx.snippets` find only the files that twinpage's own includes would read."""
    find: Callable[[str], str | None] = preprocessor.get_snippet_path

    def find_own(name: str) -> str | None:
        file = find(name)
        if file is None:
            return None
        path = project.path_of(file)
        if path and not why_unfit(project, path) and project.tree.holds(project.tree.follow(path)):
            return file
        log.warning(f"the snippet {name} was left out, as it is ignored or outside the repository")
        return None

    preprocessor.get_snippet_path = find_own


def _verify_site_folder(project: Project, folder: str) -> None:
    site = project.path_of(folder)
    for path in project.tree.paths if site else ():
        is_on_the_way = f"{site}/".startswith(f"{path}/") or path.startswith(f"{site}/")
        if is_on_the_way and project.tree.read_link(path) is not None:
            raise TwinpageError(
                f"{path} is a symbolic link, and building into {site} would replace the files behind it",
                "remove the link, or build into another folder with --site-dir",
            )


def _links_below(project: Project, top: str) -> Iterator[Path]:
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
                subfolders[:] = [each for each in subfolders if each != name]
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
