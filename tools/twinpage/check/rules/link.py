"""Finds a link, an image or an explicit heading id that was lost, added or changed.

The language part of an address may differ, and so may the fragment of a translated heading.

## Why it is bad

Readers of one language are sent to an old page, or to none.

## Example

```markdown
参见[安装指南](https://example.com/zh/v2/install)。
```

```markdown
See the [install guide](https://example.com/en/v1/install).
```
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import unquote

from twinpage.check.case import Case
from twinpage.check.evidence import STRONG, STYLE, WEAK, FindingKind
from twinpage.check.local import host_of, is_local_address, may_adapt
from twinpage.check.passages import Side, report_mismatch, shorten, sides_of
from twinpage.check.rule import Rule, Violation
from twinpage.generators.ids import PageIds
from twinpage.links.addresses import link_names, normalize_address, strip_language, wikipedia_language
from twinpage.links.anchors import has_anchor, translated_anchors
from twinpage.links.resolver import locate
from twinpage.markdown.blocks import Kind, Link
from twinpage.messages.findings import Place
from twinpage.sync.align import Group

_TRIED = 50
_RANDOM = r"[0-9a-f-]{20}|(?:[A-Z][a-z0-9]{0,5}){6}"


class _Aim(NamedTuple):
    """A link, and where it leads."""

    link: Link
    names: set[str]
    fragment: str
    page: str | None


class LinkKinds(FindingKind):
    CHANGED = STRONG, "A link or an image was lost, or leads elsewhere."
    MISPAIRED = WEAK, "The two blocks stand beside a gap and share little, so they may be no pair."
    ANCHOR = WEAK, "It leads to another part of the same page, or to a file of the same name."
    ELSEWHERE = WEAK, "Only one side has it here, but the other page has it as often."
    EDITION = WEAK, "It leads to another site's pages in one language, or to a picture of its own."
    LOCAL = WEAK, "It may be there for one language's own readers.", "warning"
    ID_CHANGED = STRONG, "A heading has another explicit id, so links to the source's miss it.", "warning"
    ID_DROPPED = STYLE, "A heading lacks its source's explicit id, or the page has ids of its own.", "warning"


@Rule("error", waivable=True, judges_answers=True, kinds=LinkKinds)
def check(case: Case) -> Iterator[Violation]:
    groups = case.matched
    yield from () if case.is_answer else _lost_ids(case)
    for position, group in enumerate(groups):
        if len(group.source) == len(group.target) == 1 and not (
            group.source[0].links or group.target[0].links
        ):
            continue
        ours = {link.url: link for block in group.source for link in block.links}
        theirs = {link.url: link for block in group.target for link in block.links}
        if ours.keys() == theirs.keys():
            continue
        # Where a list gained one item and lost another, those between them pair off one step apart.
        shifted = _shifted(groups[max(0, position - 1) : position + 2], group)
        if ours.keys() ^ theirs.keys() > shifted:
            ours, theirs = (
                {url: link for url, link in side.items() if url not in shifted} for side in (ours, theirs)
            )
        if violation := _compare(case, group, ours, theirs):
            yield violation


def _lost_ids(case: Case) -> Iterator[Violation]:
    """An explicit id is there so that one fragment works in every language."""
    named = {heading.anchor for heading in case.source.outline.headings if heading.is_explicit}
    if not named:
        return
    own = {heading.anchor for heading in case.target.outline.headings if heading.is_explicit}
    ids = PageIds(case.pages.generator_of(case.pair.target), case.target.outline)
    lost = {name for name in named - own if not ids.has(name)}
    keeps_most = 2 * len(named & own) >= len(named)
    for group in case.matched if lost else ():
        for ours, theirs in translated_anchors([(group.source, group.target)]).items():
            if ours in lost and theirs not in named:  # or else the two headings are no counterparts
                kind = LinkKinds.ID_CHANGED if theirs in own and keeps_most else LinkKinds.ID_DROPPED
                source, target = sides_of(case, group)
                names = [f"#{ours}"], [f"#{theirs}"] if theirs in own else []
                yield report_mismatch(case, group, names, (source.find(), target.find()), kind, "has the id")


def _shifted(near: list[Group], group: Group) -> set[str]:
    """The addresses that one side has in this list item, and the other in a neighbour instead."""
    here, there = _unshared(group)
    neighbours = [_unshared(each) for each in near if each is not group and each.source[0].kind is Kind.ITEM]
    return {url for ours, theirs in neighbours for url in (here & theirs) | (there & ours)}


def _unshared(group: Group) -> tuple[set[str], set[str]]:
    here, there = (
        {link.url for block in side for link in block.links} for side in (group.source, group.target)
    )
    return here - there, there - here


def _compare(case: Case, group: Group, ours: dict[str, Link], theirs: dict[str, Link]) -> Violation | None:
    source, target = sides_of(case, group)
    here = [_aim(case, source, link) for url, link in ours.items() if url not in theirs]
    there = [_aim(case, target, link) for url, link in theirs.items() if url not in ours]
    for aim in here[:]:
        if twin := next((other for other in there[:_TRIED] if _same(case, aim, other)), None):
            here.remove(aim)
            there.remove(twin)
    if not (here and there):  # an address may be a link on one side and plain text on the other
        here = [aim for aim in here if not _spells_out(target, aim.link)]
        there = [aim for aim in there if not _spells_out(source, aim.link)]
    if not (here or there):
        return None
    urls = [shorten(aim.link.url, 200) for aim in here], [shorten(aim.link.url, 200) for aim in there]
    verb = "shows" if all(aim.link.image for aim in here + there) else "links to"
    places = _place(source, here), _place(target, there)
    kind = _kind(case, here, there)
    if kind is LinkKinds.CHANGED and case.may_be_mispaired(group):
        kind = LinkKinds.MISPAIRED
    return report_mismatch(case, group, urls, places, kind, verb)


def _kind(case: Case, here: list[_Aim], there: list[_Aim]) -> LinkKinds:
    if _may_be_meant(case, here, there):
        return LinkKinds.LOCAL
    if not there:
        if all(aim.link.url.startswith("#") for aim in here):
            return LinkKinds.ANCHOR
        ours, theirs = (
            Counter(link.url for block in page.blocks for link in block.links)
            for page in (case.source, case.target)
        )
        is_elsewhere = all(theirs[aim.link.url] >= ours[aim.link.url] for aim in here)
        return LinkKinds.ELSEWHERE if is_elsewhere else LinkKinds.CHANGED
    for kind, explains in ((LinkKinds.ANCHOR, _is_same_page), (LinkKinds.EDITION, _is_edition)):
        if all(any(explains(case, one, other) for other in there[:_TRIED]) for one in here):
            return kind
    return LinkKinds.CHANGED


def _is_same_page(case: Case, one: _Aim, other: _Aim) -> bool:
    """A fragment that is dead where the source's is not is a fault all the same."""
    if one.page and other.page and one.fragment and other.fragment:
        is_live = [has_anchor(case.pages, aim.page or "", aim.fragment) for aim in (one, other)]
        if is_live == [True, False]:
            return False
    hosts = [host_of(aim.link.url) for aim in (one, other)]
    if not one.names.isdisjoint(other.names):
        return not (all(hosts) and one.fragment and other.fragment)
    # One side may name the site's own host, or keep its own copy of a picture.
    is_copy = one.link.image and other.link.image and not any(hosts)
    return (is_copy or bool(hosts[0]) != bool(hosts[1])) and _file_name(case, one) == _file_name(case, other)


def _file_name(case: Case, aim: _Aim) -> str:
    return normalize_address(aim.link.url.partition("#")[0], case.pair).rpartition("/")[2]


def _is_edition(case: Case, one: _Aim, other: _Aim) -> bool:
    """Whether each language has its own screenshot, or its own layout of another site."""
    if one.link.image and other.link.image and one.page and other.page:
        return True
    urls = [unquote(aim.link.url) for aim in (one, other)]
    plain = [strip_language(url, case.pair) for url in urls]
    hosts = [host_of(url).lstrip(".") for url in plain]
    names_language = [url != bare for url, bare in zip(urls, plain, strict=True)]
    has_other_depth = plain[0].strip("/").count("/") != plain[1].strip("/").count("/")
    is_apart = sum(names_language) == 1 and has_other_depth
    is_translated = names_language[1] and not urls[1].partition("#")[0].isascii()
    return bool(hosts[0]) and hosts[0] == hosts[1] and (is_apart or is_translated)


def _may_be_meant(case: Case, here: list[_Aim], there: list[_Aim]) -> bool:
    """Whether the links that only one side has may be there for its own readers."""
    if not here:
        return may_adapt(case)
    if len(here) == len(there) and all(_may_be_local(case, *aims) for aims in zip(here, there, strict=True)):
        return True
    if not may_adapt(case) or not {host_of(aim.link.url) for aim in here}.isdisjoint(
        host_of(aim.link.url) for aim in there
    ):
        return False
    return any(
        aims and all(is_local_address(aim.link.url, language) for aim in aims)
        for aims, language in zip((here, there), case.pair.languages, strict=True)
    )


def _aim(case: Case, side: Side, link: Link) -> _Aim:
    names = link_names(case.pages, case.pair, side.path, link.url)
    found = locate(case.pages, side.path, link.url)
    return _Aim(link, names, unquote(link.url.partition("#")[2]), found.path if found else None)


def _same(case: Case, one: _Aim, other: _Aim) -> bool:
    editions = wikipedia_language(one.link.url), wikipedia_language(other.link.url)
    if all(editions) and editions[0] != editions[1]:
        return True
    if one.names.isdisjoint(other.names):
        return False
    if one.fragment.lower() == other.fragment.lower() or _is_translated(one) or _is_translated(other):
        return True
    if one.page and other.page:
        return all(
            aim.fragment and has_anchor(case.pages, aim.page or "", aim.fragment) for aim in (one, other)
        )
    # The headings of another site cannot be seen, but those of its other language will differ.
    return one.link.url.partition("#")[0] != other.link.url.partition("#")[0]


def _is_translated(aim: _Aim) -> bool:
    """Generators keep a translated heading's letters in its id, or else number it."""
    return not aim.fragment.isascii() or bool(re.fullmatch(r"(?:_|id)\d+", aim.fragment))


def _may_be_local(case: Case, one: _Aim, other: _Aim) -> bool:
    """Whether one may be the other's own version for its readers, under an address that does not tell."""
    urls = one.link.url, other.link.url
    hosts = [host_of(url) for url in urls]
    if not all(hosts):  # the site's own pages are static, so a query on one side only is a note for a tool
        bare = [re.sub(r"\?[^#]*", "", url) for url in urls]
        return bare[0] == bare[1] and bare[0] in urls
    if one.link.image and other.link.image:  # an image host names files at random
        shorter, longer = sorted(urls, key=len)
        shared = len(list(takewhile(bool, map(str.__eq__, *urls))))
        lengthened = longer.endswith(shorter[shared:])
        return not lengthened and any(re.search(_RANDOM, url[-60:]) for url in urls)
    plain = [strip_language(host, case.pair).lstrip(".") for host in hosts]
    paths = [normalize_address(url, case.pair).lstrip("/").partition("/")[2] for url in urls]
    sites = [set(host.split(".")[:-1]) - {"www"} for host in plain]
    return plain[0] != plain[1] and plain != hosts and (paths[0] == paths[1] or bool(sites[0] & sites[1]))


def _spells_out(side: Side, link: Link) -> bool:
    address = link.url.partition("//")[2].rstrip("/") or link.url.removeprefix("mailto:")
    return any(address in text for text in (side.text, *side.code))


def _place(side: Side, aims: list[_Aim]) -> Place:
    return side.at_link(aims[0].link) if aims else side.find()
