"""Read and write relative links as text, without looking at any file."""

import posixpath
import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from twinpage.runtime.regex import lazy_regex

_SCHEME_OR_ROOT = lazy_regex(r"[A-Za-z][A-Za-z0-9+.-]*:|/")


class LinkTarget(NamedTuple):
    """Where a link leads: a path, and the fragment after its `#`."""

    path: str
    """Relative to the root. It starts with `..` when the link leaves the repository."""
    fragment: str


@lru_cache(1024)  # each link rule asks again
def resolve(page: str, url: str) -> LinkTarget | None:
    """Return where a relative link on `page` leads. None for a link with a scheme, host or leading `/`."""
    if _SCHEME_OR_ROOT.match(url):
        return None
    address, _, fragment = url.partition("#")
    path = unquote(address.partition("?")[0])
    path = posixpath.normpath(posixpath.join(posixpath.dirname(page), path)) if path else page
    return LinkTarget(path, unquote(fragment))


def is_rooted(url: str) -> bool:
    """Tell whether a link starts at the site's root, as `/guide/a` does and `//example.org` does not."""
    return url.startswith("/") and not url.startswith("//")


def strip_query_and_fragment(url: str) -> str:
    """Return what stands before a link's first `?` or `#`."""
    return url.partition("#")[0].partition("?")[0]


def rebase_link(url: str, old_page: str, new_page: str) -> str:
    """Return the link that leads from `new_page` to where `url` leads from `old_page`."""
    destination = resolve(old_page, url)
    if destination is None or url.startswith("#") or destination == resolve(new_page, url):
        return url
    return point_link(url, new_page, destination.path)


def relative_path(path: str, page: str) -> str:
    """Return the way from the folder of `page` to `path`. Both are given from the root."""
    # Anchored at the root, or `relpath` would consult the current folder. The padding keeps a leading `..`.
    root = "/_" * (path.count("../") + 1)
    return posixpath.relpath(f"{root}/{path}", f"{root}/{posixpath.dirname(page)}")


def point_link(url: str, page: str, path: str) -> str:
    """Return `url` changed to lead from `page` to `path`. It keeps its query, its fragment and its style."""
    old_path = strip_query_and_fragment(url)
    new_path = relative_path(path, page)
    if old_path.endswith("/") and not path.endswith(".md"):
        new_path += "/"
    if old_path.startswith("./") and not new_path.startswith("."):
        new_path = f"./{new_path}"
    if "%" in old_path:
        new_path = quote(new_path)
    else:
        new_path = re.sub("[#?%]", lambda match: quote(match[0]), new_path)
    return new_path + url.removeprefix(old_path)
