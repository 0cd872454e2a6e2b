"""Find the file or folder that a link leads to, as a forge or a site generator would."""

import posixpath
import re
from collections.abc import Iterator

from twinpage.links.relative import LinkTarget, resolve
from twinpage.project.pages import PageIndex

_AS_FILE = (".md", ".mdx", ".rst", ".ipynb")
_AS_FOLDER = ("/index.md", "/index.mdx", "/README.md", "/_index.md", "/index.rst")


def locate(pages: PageIndex, page: str, url: str) -> LinkTarget | None:
    """Where a link on `page` leads in the repository. None if nothing is there, or the link has a host."""
    is_folder = re.split("[#?]", url)[0].endswith("/")
    endings = _AS_FOLDER + _AS_FILE if is_folder else _AS_FILE + _AS_FOLDER
    for place, may_be_folder in _readings(pages, page, url):
        names = (place.path, *(place.path.removesuffix(".html") + ending for ending in endings))
        if found := next(filter(pages.is_file, names), None):
            return LinkTarget(found, place.fragment)
        if may_be_folder and pages.exists(place.path):
            return place
    return None


def possible_paths(pages: PageIndex, page: str, url: str) -> list[str]:
    """Every path that a link may mean, for one that `locate` cannot settle."""
    return [place.path for place, _ in _readings(pages, page, url)]


def is_rooted(url: str) -> bool:
    return url.startswith("/") and not url.startswith("//")


def _readings(pages: PageIndex, page: str, url: str) -> Iterator[tuple[LinkTarget, bool]]:
    """The paths that a link may mean, likeliest first, each with whether a bare folder would do."""
    if place := resolve(page, url):
        yield place, True
        # A site serves guide/x.md at guide/x/, which puts its links one folder deeper.
        if not (place.path.endswith(".md") or page.endswith(_AS_FOLDER)):
            yield resolve(f"{posixpath.splitext(page)[0]}/_", url) or place, True
    elif is_rooted(url) and (place := resolve("", f".{url}")) and place.path != ".":
        # A forge starts at the repository's root, and a generator at a folder above some version of the page.
        known = pages.page_of(page)
        versions = [path.split("/") for path in (page, *(known.languages if known else ()))]
        for root in dict.fromkeys("/".join(parts[:n]) for parts in versions for n in range(len(parts))):
            yield LinkTarget(posixpath.join(root, place.path), place.fragment), False
        yield place, True
