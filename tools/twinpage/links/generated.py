"""Links that only a site generator can resolve, so that no file in the repository tells if they work."""

import posixpath
import re

from twinpage.links.relative import resolve
from twinpage.project.pages import PageIndex
from twinpage.runtime.regex import lazy_regex

_PLACEHOLDER = lazy_regex(
    r"""(?x)
      ^ [@~$%:!]                 # @site/logo.png, $BASE/a
    | [{}] | <%                  # {{ site.url }}/a, <%= base %>
    | ^ [A-Z]+ (?:_[A-Z]+)+ $    # DOWNLOAD_URL
    """
)
_DOTTED_NAME = lazy_regex(r"(?a)[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+(?:\(\))?")
_FILE_EXTENSION = lazy_regex(
    r"""(?x)
      [a-z0-9]{1,4} | [A-Z0-9]{1,4}    # png, JPEG
    | markdown | ipynb | drawio | properties | gradle | proto | swift | scala
    """
)
_PARTIAL = lazy_regex(
    r"""(?x)
    (?:^|/)
    (?: _?includes | _?partials | _?snippets    # _includes/note.md
      | _ (?!index\b) [^/]+ \.mdx? $            # _note.md, but not Hugo's _index.md
    )
    (?:/|$)
    """
)


def is_left_to_generator(pages: PageIndex, page: str, url: str) -> bool:
    """Tell whether a link on `page` that leads to no file or anchor may still work on the built site."""
    if _PLACEHOLDER.search(url):
        return True
    if _PARTIAL.search(page):  # Its links are read from the pages that include it.
        return True
    return (
        _is_api_object(url.removeprefix("#"))
        or pages.generator_of(page).is_reference(url)
        or _is_built_page(pages, page, url)
    )


def _is_api_object(name: str) -> bool:
    """Tell whether a name is like `pkg.Model.fit`, and not like `logo.png`."""
    if not _DOTTED_NAME.fullmatch(name):
        return False
    has_class_name = re.search(r"\.[A-Z][a-z]", name) is not None
    return has_class_name or not _FILE_EXTENSION.fullmatch(name.rpartition(".")[2])


def _is_built_page(pages: PageIndex, page: str, url: str) -> bool:
    """Tell whether a link is to an HTML page in a folder that the repository lacks, like an API reference."""
    target = resolve(page, url)
    if target is None or not target.path.endswith(".html"):
        return False
    return not pages.exists(posixpath.dirname(target.path) or ".")
