"""Find the file or folder that a link leads to, as a forge or a site generator would.

The page's own generator is asked first, in `routes`. If that finds nothing, each usual way to read a link is
tried, so that `../guide` may mean `guide.md`, `guide/index.md` or the folder itself.
"""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from twinpage.links.relative import LinkTarget, is_rooted, resolve, strip_query_and_fragment
from twinpage.links.routes import follow
from twinpage.project.pages import PageIndex

_PAGE_ENDINGS = (".md", ".mdx", ".rst", ".ipynb")
_INDEX_PAGES = ("/index.md", "/index.mdx", "/README.md", "/_index.md", "/index.rst")
_IMAGE_ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


class _LinkGuess(NamedTuple):
    """One way to read a link."""

    target: LinkTarget
    may_be_folder: bool
    """Whether a folder with no index page would do."""


def locate(pages: PageIndex, page: str, url: str) -> LinkTarget | None:
    """Return the file or folder that a link on `page` means. None if there is none, or it has a host."""
    if reached := follow(pages, page, url):
        return reached
    for target, may_be_folder in _guess_targets(pages, page, url):
        for path in _guess_files(target.path, url):
            if pages.is_file(path):
                return LinkTarget(path, target.fragment)
        if may_be_folder and pages.exists(target.path):
            return target
    return None


def possible_paths(pages: PageIndex, page: str, url: str) -> list[str]:
    """Return every path that a link may mean, for one that `locate` cannot settle."""
    return [guess.target.path for guess in _guess_targets(pages, page, url)]


def lost_page(pages: PageIndex, page: str, url: str) -> str | None:
    """Return the page that a dead link led to before that page was renamed or deleted."""
    _, ending = posixpath.splitext(url.partition("#")[0])
    if ending in _IMAGE_ENDINGS:
        return None
    lost_pages = pages.lost_pages()
    if not lost_pages:
        return None
    for guess in _guess_targets(pages, page, url):
        for path in _guess_files(guess.target.path, url):
            if path in lost_pages:
                return path
    return None


def _guess_files(path: str, url: str) -> list[str]:
    """Return the files that a path may stand for, the likeliest first."""
    is_folder = strip_query_and_fragment(url).endswith("/")
    endings = _INDEX_PAGES + _PAGE_ENDINGS if is_folder else _PAGE_ENDINGS + _INDEX_PAGES
    stem = path.removesuffix(".html")
    return [path, *(stem + ending for ending in endings)]


def _guess_targets(pages: PageIndex, page: str, url: str) -> Iterator[_LinkGuess]:
    """Yield the ways to read a link, the likeliest first."""
    if target := resolve(page, url):
        yield _LinkGuess(target, may_be_folder=True)
        # A site serves guide/x.md at guide/x/, which puts its links one folder deeper.
        if not (target.path.endswith(".md") or page.endswith(_INDEX_PAGES)):
            stem, _ = posixpath.splitext(page)
            yield _LinkGuess(resolve(f"{stem}/_", url) or target, may_be_folder=True)
        return
    target = resolve("", f".{url}") if is_rooted(url) else None
    if target and target.path != ".":
        for root in _guess_site_roots(pages, page):
            below_root = LinkTarget(posixpath.join(root, target.path), target.fragment)
            yield _LinkGuess(below_root, may_be_folder=False)
        yield _LinkGuess(target, may_be_folder=True)


def _guess_site_roots(pages: PageIndex, page: str) -> list[str]:
    """Return the folders that `/` may mean.

    A forge starts at the repository's root, and a generator at a folder above some version of the page.
    """
    versions = [page]
    if paired_page := pages.page_of(page):
        versions += paired_page.languages.keys()
    roots = []
    for path in versions:
        names = path.split("/")
        roots += ["/".join(names[:depth]) for depth in range(len(names))]
    return list(dict.fromkeys(roots))
