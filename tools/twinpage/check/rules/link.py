"""Finds a link or an image that was lost, added or changed.

## Why it is bad

Readers of one language are sent to an old page, or to none.

The language part of a path, host or query may differ, and so may the fragment of a translated heading.
An article of one Wikipedia may stand for an article of another. An upload with a random name, or
another site's local edition, is a warning, as it may be the translation.

## Example

```markdown
参见[安装指南](https://example.com/zh/v2/install)。
```

```markdown
See the [install guide](https://example.com/en/v1/install).
```
"""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import unquote

from twinpage.check.addresses import destination, edition, has_anchor, neutral, without_language
from twinpage.check.case import Case
from twinpage.check.passages import Passage, difference, matched, shortened, sides
from twinpage.findings import Finding, Place, Severity
from twinpage.markdown.blocks import Link
from twinpage.project.pages import resolve
from twinpage.sync.align import Group

SEVERITY: Severity = "error"

_TRIED = 50
_RANDOM = r"[0-9a-f-]{20}|(?:[A-Z][a-z0-9]{0,5}){6}"


class _Aim(NamedTuple):
    link: Link
    names: set[str]
    """The address without its language, as written and from the root."""
    fragment: str
    page: str | None


def check(case: Case) -> Iterator[Finding]:
    for group in matched(case):
        if len(group.source) == len(group.target) == 1 and not (
            group.source[0].links or group.target[0].links
        ):
            continue
        ours = {link.url: link for block in group.source for link in block.links}
        theirs = {link.url: link for block in group.target for link in block.links}
        if ours.keys() != theirs.keys() and (finding := _compare(case, group, ours, theirs)):
            yield finding


def _compare(case: Case, group: Group, ours: dict[str, Link], theirs: dict[str, Link]) -> Finding | None:
    source, target = sides(case, group)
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
    urls = [shortened(aim.link.url, 200) for aim in here], [shortened(aim.link.url, 200) for aim in there]
    verb = "shows" if all(aim.link.image for aim in here + there) else "links to"
    local = len(here) == len(there) and all(
        _may_be_local(case, *aims) for aims in zip(here, there, strict=True)
    )
    severity: Severity = "warning" if local else "error"
    return difference(
        case, "link", severity, group, urls, (_place(source, here), _place(target, there)), verb
    )


def _aim(case: Case, passage: Passage, link: Link) -> _Aim:
    address, _, fragment = link.url.partition("#")
    names = {neutral(address, case.pair)}
    page = destination(case.pages, passage.path, link.url)
    if place := resolve(passage.path, link.url):
        pair = case.pages.pair_of(page or place.path)
        names.add(neutral(f"/{pair.source if pair else place.path}", case.pair))
    return _Aim(link, names, unquote(fragment), page)


def _same(case: Case, one: _Aim, other: _Aim) -> bool:
    editions = edition(one.link.url), edition(other.link.url)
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
    """Generators keep a Chinese heading's characters in its id, or else number it."""
    return not aim.fragment.isascii() or bool(re.fullmatch(r"(?:_|id)\d+", aim.fragment))


def _may_be_local(case: Case, one: _Aim, other: _Aim) -> bool:
    """Whether one may be the other's own version for its readers, under an address that does not tell."""
    urls = one.link.url, other.link.url
    hosts = [url.partition("//")[2].partition("/")[0] for url in urls]
    if not all(hosts):
        return False
    if one.link.image and other.link.image:  # an image host names files at random
        shorter, longer = sorted(urls, key=len)
        shared = len(list(takewhile(bool, map(str.__eq__, *urls))))
        lengthened = longer.endswith(shorter[shared:])
        return not lengthened and any(re.search(_RANDOM, url[-60:]) for url in urls)
    plain = [without_language(host, case.pair).lstrip(".") for host in hosts]
    paths = [neutral(url, case.pair).lstrip("/").partition("/")[2] for url in urls]
    sites = [set(host.split(".")[:-1]) - {"www"} for host in plain]
    return plain[0] != plain[1] and plain != hosts and (paths[0] == paths[1] or bool(sites[0] & sites[1]))


def _spells_out(passage: Passage, link: Link) -> bool:
    address = link.url.partition("//")[2].rstrip("/") or link.url.removeprefix("mailto:")
    return any(address in text for text in (passage.text, *passage.code))


def _place(passage: Passage, aims: list[_Aim]) -> Place:
    return passage.at_link(aims[0].link) if aims else passage.find()
