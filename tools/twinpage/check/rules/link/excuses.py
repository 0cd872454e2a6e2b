"""Tell how grave it is that two blocks link to different places. Projects often mean such a difference."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import takewhile
from operator import eq
from urllib.parse import unquote

from twinpage.check.case import Case
from twinpage.check.local import host_of, is_local_address, may_adapt
from twinpage.check.rules.link.destinations import MOST_LINKS, LinkDestination, has_live_fragment
from twinpage.check.rules.link.kinds import LinkKinds
from twinpage.links.addresses import normalize_address, strip_language
from twinpage.markdown.blocks import Document
from twinpage.runtime.regex import lazy_regex

_RANDOM_NAME = lazy_regex(r"[0-9a-f-]{20}|(?:[A-Z][a-z0-9]{0,5}){6}")  # a hash, or an id such as Xk3TbQ9aLmZ
_NAME_LENGTH = 60  # characters at the end of an address in which a random name is looked for


def classify_link_change(case: Case, lost: list[LinkDestination], added: list[LinkDestination]) -> LinkKinds:
    """Return the first kind that explains why the target lacks some links and has others."""

    def is_replaced(
        old: LinkDestination, by: Callable[[Case, LinkDestination, LinkDestination], bool]
    ) -> bool:
        return any(by(case, old, new) for new in added[:MOST_LINKS])

    if _may_be_for_own_readers(case, lost, added):
        return LinkKinds.LOCAL
    if not added:
        return _classify_loss(case, lost)
    if all(is_replaced(old, by=_is_same_page) for old in lost):
        return LinkKinds.ANCHOR
    if all(is_replaced(old, by=_is_other_edition) for old in lost):
        return LinkKinds.EDITION
    return LinkKinds.CHANGED


def _classify_loss(case: Case, lost: list[LinkDestination]) -> LinkKinds:
    if all(destination.url.startswith("#") for destination in lost):
        return LinkKinds.ANCHOR
    lost_in_page = _count_urls(case.source) - _count_urls(case.target)
    if any(destination.url in lost_in_page for destination in lost):
        return LinkKinds.CHANGED
    return LinkKinds.ELSEWHERE


def _count_urls(document: Document) -> Counter[str]:
    counts: Counter[str] = Counter()
    for block in document.blocks:
        for link in block.links:
            counts[link.url] += 1
    return counts


def _may_be_for_own_readers(case: Case, lost: list[LinkDestination], added: list[LinkDestination]) -> bool:
    """Say whether the links that only one side has may be there for that language's readers."""
    if not lost:
        return may_adapt(case)
    if len(lost) == len(added):
        replacements = zip(lost, added, strict=True)
        if all(_may_be_local_version(case, old, new) for old, new in replacements):
            return True
    lost_hosts = {destination.host for destination in lost}
    if not may_adapt(case) or any(destination.host in lost_hosts for destination in added):
        return False
    for destinations, language in zip((lost, added), case.pair.languages, strict=True):
        if destinations and all(is_local_address(destination.url, language) for destination in destinations):
            return True
    return False


def _may_be_local_version(case: Case, source: LinkDestination, target: LinkDestination) -> bool:
    """Say whether one link may be the other's version for its readers, though its address does not tell."""
    if not (source.host and target.host):
        # The site's own pages are static, so a query on one side only is a note for a tool.
        return _strip_query(source.url) == target.url or _strip_query(target.url) == source.url
    if source.link.image and target.link.image:
        return _are_separate_uploads(source.url, target.url)
    return _are_sister_sites(case, source, target)


def _strip_query(url: str) -> str:
    return re.sub(r"\?[^#]*", "", url)


def _are_separate_uploads(source: str, target: str) -> bool:
    """Say whether an image host named a file at random, and one address is not just the other, extended."""
    shorter, longer = sorted((source, target), key=len)
    common_start = sum(takewhile(bool, map(eq, source, target)))  # in characters
    if longer.endswith(shorter[common_start:]):
        return False
    return any(_RANDOM_NAME.search(url[-_NAME_LENGTH:]) for url in (source, target))


def _are_sister_sites(case: Case, source: LinkDestination, target: LinkDestination) -> bool:
    """Say whether a host names a language, and the other host shares a name with it or has the same path."""
    source_host = strip_language(source.host, case.pair).lstrip(".")
    target_host = strip_language(target.host, case.pair).lstrip(".")
    names_language = source_host != source.host or target_host != target.host
    if not names_language or source_host == target_host:
        return False
    if _path_of(case, source) == _path_of(case, target):
        return True
    return not _names_in_host(source_host).isdisjoint(_names_in_host(target_host))


def _path_of(case: Case, destination: LinkDestination) -> str:
    return normalize_address(destination.url, case.pair).lstrip("/").partition("/")[2]


def _names_in_host(host: str) -> set[str]:
    """Return the parts of a host, without `www` and the top-level domain."""
    return set(host.split(".")[:-1]) - {"www"}


def _is_same_page(case: Case, source: LinkDestination, target: LinkDestination) -> bool:
    """Say whether two links lead to other parts of one page, or to files of the same name."""
    have_fragments = source.fragment and target.fragment
    if (
        have_fragments
        and target.page
        and has_live_fragment(case, source)
        and not has_live_fragment(case, target)
    ):
        return False  # a fragment that is dead only in the target is a fault all the same
    if not source.names.isdisjoint(target.names):
        return not (have_fragments and source.host and target.host)
    # One side may name the site's own host, or keep its own copy of a picture.
    has_one_host = bool(source.host) != bool(target.host)
    are_own_images = source.link.image and target.link.image and not (source.host or target.host)
    return (has_one_host or are_own_images) and _file_name_of(case, source) == _file_name_of(case, target)


def _file_name_of(case: Case, destination: LinkDestination) -> str:
    return normalize_address(destination.url_without_fragment, case.pair).rpartition("/")[2]


def _is_other_edition(case: Case, source: LinkDestination, target: LinkDestination) -> bool:
    """Say whether each language has its own screenshot, or its own layout on another site."""
    if source.link.image and target.link.image and source.page and target.page:
        return True
    source_url = unquote(source.url)
    target_url = unquote(target.url)
    plain_source = strip_language(source_url, case.pair)
    plain_target = strip_language(target_url, case.pair)
    host = host_of(plain_source).lstrip(".")
    if not host or host != host_of(plain_target).lstrip("."):
        return False
    source_names_language = plain_source != source_url
    target_names_language = plain_target != target_url
    has_translated_path = not target_url.partition("#")[0].isascii()
    if target_names_language and has_translated_path:
        return True
    has_other_depth = plain_source.strip("/").count("/") != plain_target.strip("/").count("/")
    return source_names_language != target_names_language and has_other_depth
