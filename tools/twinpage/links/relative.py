"""Read and write relative links as text, without looking at any file."""

import posixpath
import re
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote, unquote

from twinpage.runtime.regex import lazy_regex

_NOT_RELATIVE = lazy_regex(r"[A-Za-z][A-Za-z0-9+.-]*:|/")


class LinkTarget(NamedTuple):
    path: str
    """Relative to the root. It starts with `..` when the link leaves the repository."""
    fragment: str


@lru_cache(1024)  # each link rule asks again
def resolve(page: str, url: str) -> LinkTarget | None:
    """The path that a relative link on `page` spells. None for one with a scheme, a host or a leading `/`."""
    if _NOT_RELATIVE.match(url):
        return None
    address, _, fragment = url.partition("#")
    path = unquote(address.partition("?")[0])
    path = posixpath.normpath(posixpath.join(posixpath.dirname(page), path)) if path else page
    return LinkTarget(path, unquote(fragment))


def is_rooted(url: str) -> bool:
    return url.startswith("/") and not url.startswith("//")


def rebase_link(url: str, old_page: str, new_page: str) -> str:
    """The link that leads from `new_page` to where `url` leads from `old_page`."""
    place, now = resolve(old_page, url), resolve(new_page, url)
    return (
        url if place is None or place == now or url.startswith("#") else point_link(url, new_page, place.path)
    )


def relative_path(path: str, page: str) -> str:
    # Anchored at the root, or `relpath` would consult the current folder. The padding keeps a leading `..`.
    root = "/_" * (path.count("../") + 1)
    return posixpath.relpath(f"{root}/{path}", f"{root}/{posixpath.dirname(page)}")


def point_link(url: str, page: str, path: str) -> str:
    """`url`, with its query and fragment, turned to lead from `page` to `path`."""
    written = re.split("[#?]", url)[0]
    relative = relative_path(path, page) + "/" * written.endswith("/") * (not path.endswith(".md"))
    if written.startswith("./") and not relative.startswith("."):
        relative = f"./{relative}"
    escaped = quote(relative) if "%" in written else re.sub("[#?%]", lambda char: quote(char[0]), relative)
    return escaped + url[len(written) :]
