"""Finds a link or an `#anchor` that leads nowhere.

Where the [site generator](generators.md) is known, a link must work on the site that it builds. Elsewhere it
may work on a forge or under any generator, and one with a leading `/` is reported only for its anchor, or if
its page was lately renamed or deleted. Links with a host are not followed, nor are those that only a
generator can resolve, such as templates.

## Why it is bad

A translated heading gets a new anchor, and a translated page often lives in another folder, so links that
work in one language break in the other.

## Example

```markdown
## Installation

See [above](#安装).
```
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from twinpage.check.case import Case
from twinpage.check.passages import shorten, sides_of
from twinpage.check.rule import Rule, Violation
from twinpage.links.anchors import has_anchor
from twinpage.links.generated import is_left_to_generator
from twinpage.links.relative import LinkTarget, is_rooted, resolve
from twinpage.links.resolver import locate, lost_page
from twinpage.links.routes import dead_address, follow, is_in_html
from twinpage.markdown.blocks import Block, Document, Link
from twinpage.project.pages import PageIndex
from twinpage.sync.align import Group

_MOST_FINDINGS = 50  # in one block
_LONGEST_QUOTE = 200  # characters of an address


class _WrittenAddress(NamedTuple):
    url: str
    is_html: bool
    """Whether it stands in an HTML tag, where most generators leave it to the browser."""


@Rule("warning", waivable=True)
def check(case: Case) -> Iterator[Violation]:
    """Report the broken links of each group: the target's, or else the source's."""
    source_faults = _find_faults(case.pages, case.pair.source, case.source)
    target_faults = _find_faults(case.pages, case.pair.target, case.target)
    if not (source_faults or target_faults):
        return
    for group in case.groups:
        if not group.target:
            continue
        # A link that is broken in both languages is one mistake.
        if broken := _select_broken(group.target, target_faults):
            yield from (_report(case, group, link, fault, is_in_target=True) for link, fault in broken)
        elif broken := _select_broken(group.source, source_faults):
            yield from (_report(case, group, link, fault, is_in_target=False) for link, fault in broken)


def _report(case: Case, group: Group, link: Link, fault: str, is_in_target: bool) -> Violation:
    source, target = sides_of(case, group)
    if is_in_target:
        language = target.language
        at = target.at_link(link)
        related = source.find() if group.source else None
    else:
        language = source.language
        at = target.find()
        related = source.at_link(link)
    return Violation(
        f"the {language.name} links to {shorten(link.url, _LONGEST_QUOTE)}, but {fault}",
        at=at,
        related=related,
        blocks=group.source + group.target,
        subject=link.url,
        help="correct the link, or add what it leads to",
    )


def _index_links(blocks: Sequence[Block]) -> dict[_WrittenAddress, Link]:
    """Return each address in the blocks, with the first link that has it."""
    links: dict[_WrittenAddress, Link] = {}
    for block in blocks:
        for link in block.links:
            links.setdefault(_WrittenAddress(link.url, is_in_html(block, link.url)), link)
    return links


def _select_broken(blocks: Sequence[Block], faults: dict[_WrittenAddress, str]) -> list[tuple[Link, str]]:
    links = _index_links(blocks)
    return [(link, faults[address]) for address, link in links.items() if address in faults][:_MOST_FINDINGS]


def _find_faults(pages: PageIndex, page: str, document: Document) -> dict[_WrittenAddress, str]:
    """Return what is wrong with each broken address of a page.

    What only a generator can resolve is left alone: a template or an alias, a Sphinx label or the name of an
    API object, a built `.html` page in a folder that the repository lacks, and the links of an included part.
    """
    faults = {}
    for address in _index_links(document.blocks):
        fault = _find_fault(pages, page, address)
        if fault and not is_left_to_generator(pages, page, address.url):
            faults[address] = fault
    return faults


def _find_fault(pages: PageIndex, page: str, address: _WrittenAddress) -> str | None:
    """Follow an address as the site does, or else as a forge or any generator might."""
    url = address.url
    if on_site := follow(pages, page, url, address.is_html):
        return _find_anchor_fault(pages, page, on_site)
    in_repository = locate(pages, page, url)
    if not in_repository:
        # What lies above the root cannot be looked up, and a leading `/` may be meant for the host.
        meant = resolve(page, url)
        if meant and not meant.path.startswith(".."):
            return f"{meant.path} does not exist"
        if is_rooted(url) and (lost := lost_page(pages, page, url)):
            return f"{lost} was renamed or deleted"
    if dead := dead_address(pages, page, url):
        return f"{pages.generator_of(page).title} serves nothing at {dead}"
    return _find_anchor_fault(pages, page, in_repository) if in_repository else None


def _find_anchor_fault(pages: PageIndex, page: str, linked: LinkTarget) -> str | None:
    if has_anchor(pages, linked.path, linked.fragment):
        return None
    ids = pages.ids(linked.path)
    if ids and (meant := ids.anchor_for(linked.fragment)) in ids.by_anchor:
        return f"{pages.generator_of(linked.path).title} gives that heading the id #{ids.by_anchor[meant]}"
    name = "this page" if linked.path == page else linked.path
    return f"{name} has no such anchor"
