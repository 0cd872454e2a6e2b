"""Find the file or folder that a link leads to, as a forge or a site generator would."""

import posixpath
import re
from collections.abc import Iterator

from twinpage.links.relative import LinkTarget, is_rooted, resolve
from twinpage.links.routes import follow
from twinpage.project.pages import PageIndex

_AS_FILE = (".md", ".mdx", ".rst", ".ipynb")
_AS_FOLDER = ("/index.md", "/index.mdx", "/README.md", "/_index.md", "/index.rst")
_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


def locate(pages: PageIndex, page: str, url: str) -> LinkTarget | None:
    """What a link on `page` means in the repository. None if nothing is there, or the link has a host.

    That is where the page's generator leads it, or failing that, where a forge or any generator would.
    """
    if reached := follow(pages, page, url):
        return reached
    for place, may_be_folder in _readings(pages, page, url):
        if found := next(filter(pages.is_file, _names(place.path, url)), None):
            return LinkTarget(found, place.fragment)
        if may_be_folder and pages.exists(place.path):
            return place
    return None


def possible_paths(pages: PageIndex, page: str, url: str) -> list[str]:
    """Every path that a link may mean, for one that `locate` cannot settle."""
    return [place.path for place, _ in _readings(pages, page, url)]


def lost_page(pages: PageIndex, page: str, url: str) -> str | None:
    """For a link that leads nowhere, the page that it led to before that was renamed or deleted."""
    lost = pages.lost_pages() if posixpath.splitext(url.partition("#")[0])[1] not in _IMAGES else ()
    names = (name for place, _ in _readings(pages, page, url) for name in _names(place.path, url))
    return next(filter(lost.__contains__, names), None) if lost else None


def _names(path: str, url: str) -> tuple[str, ...]:
    is_folder = re.split("[#?]", url)[0].endswith("/")
    endings = _AS_FOLDER + _AS_FILE if is_folder else _AS_FILE + _AS_FOLDER
    return (path, *(path.removesuffix(".html") + ending for ending in endings))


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
