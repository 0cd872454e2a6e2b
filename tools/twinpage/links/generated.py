"""Links that only a site generator can resolve, so that no file in the repository tells if they work."""

import posixpath
import re

from twinpage.links.relative import resolve
from twinpage.project.pages import PageIndex
from twinpage.runtime.regex import lazy_regex

_FILLED_IN = lazy_regex(r"^[@~$%:!]|[{}]|<%|^[A-Z]+(?:_[A-Z]+)+$")
"""An alias, a template or a placeholder."""
_DOTTED_NAME = lazy_regex(r"(?a)[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+(?:\(\))?")
_EXTENSION = lazy_regex(
    r"[a-z0-9]{1,4}|[A-Z0-9]{1,4}|markdown|ipynb|drawio|properties|gradle|proto|swift|scala"
)
_PARTIAL = lazy_regex(r"(?:^|/)(?:_?includes|_?partials|_?snippets|_(?!index\b)[^/]+\.mdx?$)(?:/|$)")


def is_left_to_generator(pages: PageIndex, page: str, url: str) -> bool:
    """Whether a link on `page` that leads to no file or anchor may still work on the built site."""
    # A part is read from the pages that include it.
    if _FILLED_IN.search(url) or _PARTIAL.search(page):
        return True
    return (
        _is_api_object(url.removeprefix("#"))
        or pages.generator_of(page).is_reference(url)
        or _is_built_page(pages, page, url)
    )


def _is_api_object(name: str) -> bool:
    """`pkg.Model.fit`, but not `logo.png`."""
    if not _DOTTED_NAME.fullmatch(name):
        return False
    return bool(re.search(r"\.[A-Z][a-z]", name)) or not _EXTENSION.fullmatch(name.rpartition(".")[2])


def _is_built_page(pages: PageIndex, page: str, url: str) -> bool:
    """An HTML page in a folder that the repository lacks, as an API reference is."""
    place = resolve(page, url)
    return bool(
        place and place.path.endswith(".html") and not pages.exists(posixpath.dirname(place.path) or ".")
    )
