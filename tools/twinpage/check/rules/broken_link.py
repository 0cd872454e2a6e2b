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

_FINDINGS_A_BLOCK = 50
_Written = tuple[str, bool]
"""An address, and whether it stands in an HTML tag."""


@Rule("warning", waivable=True)
def check(case: Case) -> Iterator[Violation]:
    here, there = _faults(case, case.pair.source, case.source), _faults(case, case.pair.target, case.target)
    for group in case.groups if here or there else ():
        source, target = sides_of(case, group)
        # A link that is broken in both languages is one mistake.
        side, broken = target, _broken(group.target, there)
        if not broken and group.target:
            side, broken = source, _broken(group.source, here)
        for link, reason in broken:
            place = side.at_link(link)
            at, related = (
                (place, source.find() if group.source else None) if side is target else (target.find(), place)
            )
            message = f"the {side.language.name} links to {shorten(link.url, 200)}, but {reason}"
            blocks = (*group.source, *group.target)
            help = "correct the link, or add what it leads to"
            yield Violation(message, at, related, blocks, link.url, help)


def _faults(case: Case, page: str, document: Document) -> dict[_Written, str]:
    """What is wrong with each broken address of a page."""
    faults = {}
    for url, is_html in {each for each, _ in _links(document.blocks)}:
        fault = _fault(case.pages, page, url, is_html)
        if fault and not is_left_to_generator(case.pages, page, url):
            faults[url, is_html] = fault
    return faults


def _links(blocks: Sequence[Block]) -> Iterator[tuple[_Written, Link]]:
    return (((link.url, is_in_html(block, link.url)), link) for block in blocks for link in block.links)


def _broken(blocks: Sequence[Block], faults: dict[_Written, str]) -> list[tuple[Link, str]]:
    firsts: dict[_Written, Link] = {}
    for written, link in _links(blocks):
        firsts.setdefault(written, link)
    return [(link, faults[each]) for each, link in firsts.items() if each in faults][:_FINDINGS_A_BLOCK]


def _fault(pages: PageIndex, page: str, url: str, is_html: bool) -> str | None:
    reached = follow(pages, page, url, is_html)
    found = reached or locate(pages, page, url)
    # What lies above the root cannot be looked up, and a leading `/` may be meant for the host.
    if not found and (place := resolve(page, url)) and not place.path.startswith(".."):
        return f"{place.path} does not exist"
    if not found and is_rooted(url) and (lost := lost_page(pages, page, url)):
        return f"{lost} was renamed or deleted"
    if not reached and (address := dead_address(pages, page, url)):
        return f"{pages.generator_of(page).title} serves nothing at {address}"
    return _anchor_fault(pages, page, found) if found else None


def _anchor_fault(pages: PageIndex, page: str, place: LinkTarget) -> str | None:
    if has_anchor(pages, *place):
        return None
    name, ids = "this page" if place.path == page else place.path, pages.ids(place.path)
    if ids and (meant := ids.anchor_for(place.fragment)) in ids.by_anchor:
        return f"{pages.generator_of(place.path).title} gives that heading the id #{ids.by_anchor[meant]}"
    return f"{name} has no such anchor"
