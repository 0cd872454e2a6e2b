"""Tell whether two links lead to the same place, each in its own language."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from twinpage.check.case import Case
from twinpage.check.local import host_of
from twinpage.links.addresses import link_names, wikipedia_language
from twinpage.links.anchors import has_anchor
from twinpage.links.resolver import locate
from twinpage.markdown.blocks import Link

MOST_LINKS = 50  # of the target's side; links are compared each with each


class LinkDestination(NamedTuple):
    """A link, and where it leads."""

    link: Link
    names: set[str]
    """Names for the linked page that are the same in every language."""
    fragment: str
    page: str | None
    """The project's file that it leads to, if any."""

    @property
    def url(self) -> str:
        return self.link.url

    @property
    def url_without_fragment(self) -> str:
        return self.link.url.partition("#")[0]

    @property
    def host(self) -> str:
        return host_of(self.link.url)


def find_destination(case: Case, path: str, link: Link) -> LinkDestination:
    """Find where a link of the page at `path` leads."""
    names = link_names(case.pages, case.pair, path, link.url)
    linked = locate(case.pages, path, link.url)
    fragment = unquote(link.url.partition("#")[2])
    return LinkDestination(link, names, fragment, page=linked.path if linked else None)


def drop_equivalent(
    case: Case, source: list[LinkDestination], target: list[LinkDestination]
) -> tuple[list[LinkDestination], list[LinkDestination]]:
    """Pair off the links that lead to the same place, and return what is left of each side's."""
    lost = []
    added = list(target)
    for old in source:
        for new in added[:MOST_LINKS]:
            if _are_equivalent(case, old, new):
                added.remove(new)
                break
        else:
            lost.append(old)
    return lost, added


def has_live_fragment(case: Case, destination: LinkDestination) -> bool:
    """Say whether the link leads to an anchor that exists in one of the project's pages."""
    if not (destination.page and destination.fragment):
        return False
    return has_anchor(case.pages, destination.page, destination.fragment)


def _are_equivalent(case: Case, source: LinkDestination, target: LinkDestination) -> bool:
    source_wikipedia = wikipedia_language(source.url)
    target_wikipedia = wikipedia_language(target.url)
    if source_wikipedia and target_wikipedia and source_wikipedia != target_wikipedia:
        return True  # an article has another title in each language
    if source.names.isdisjoint(target.names):
        return False
    if source.fragment.lower() == target.fragment.lower():
        return True
    if _is_translated_fragment(source.fragment) or _is_translated_fragment(target.fragment):
        return True
    if source.page and target.page:
        return has_live_fragment(case, source) and has_live_fragment(case, target)
    # The headings of another site cannot be seen, but those of its other language will differ.
    return source.url_without_fragment != target.url_without_fragment


def _is_translated_fragment(fragment: str) -> bool:
    """Generators keep a translated heading's letters in its id, or else number it, as in `_1` or `id2`."""
    return not fragment.isascii() or bool(re.fullmatch(r"(?:_|id)\d+", fragment))
