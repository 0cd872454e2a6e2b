"""Finds a relative link or an `#anchor` that leads nowhere.

## Why it is bad

A translated heading gets a new anchor, and a translated page often lives in another folder, so links that
work in one language break in the other.

A link counts as working if it does on a forge or on a generated site: `install`, `install/` and
`install.html` all lead to `install.md`. Links with a host are not followed. One with a leading `/` may be
meant for the host, so only its anchor is checked, where it leads to a page of the repository.

What only a generator can resolve is left alone: a template or an alias, a Sphinx label or the name of an API
object, a built `.html` page in a folder that the repository lacks, and the links of a part that other pages
include.

## Example

```markdown
## Installation

See [above](#安装).
```
"""

from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.passages import Side, shortened, sides
from twinpage.check.rule import Rule, Violation
from twinpage.links.anchors import has_anchor
from twinpage.links.generated import is_left_to_generator
from twinpage.links.relative import resolve
from twinpage.links.resolver import locate
from twinpage.markdown.blocks import Document, Link

_FINDINGS_A_BLOCK = 50


@Rule("warning", waivable=True)
def check(case: Case) -> Iterator[Violation]:
    here, there = _faults(case, case.pair.source, case.source), _faults(case, case.pair.target, case.target)
    for group in case.groups if here or there else ():
        source, target = sides(case, group)
        # A link that is broken in both languages is one mistake.
        side, broken = target, _broken(target, there)
        if not broken and group.target:
            side, broken = source, _broken(source, here)
        for link, reason in broken:
            place = side.at_link(link)
            at, related = (
                (place, source.find() if group.source else None) if side is target else (target.find(), place)
            )
            message = f"the {side.language.name} links to {shortened(link.url, 200)}, but {reason}"
            blocks = (*group.source, *group.target)
            help = "correct the link, or add what it leads to"
            yield Violation(message, at, related, blocks, link.url, help)


def _faults(case: Case, page: str, document: Document) -> dict[str, str]:
    """What is wrong with each broken address of a page."""
    urls = {link.url for block in document.blocks for link in block.links}
    return {url: reason for url in urls if (reason := _fault(case, page, url))}


def _broken(side: Side, faults: dict[str, str]) -> list[tuple[Link, str]]:
    firsts: dict[str, Link] = {}
    for link in side.links:
        firsts.setdefault(link.url, link)
    return [(link, faults[url]) for url, link in firsts.items() if url in faults][:_FINDINGS_A_BLOCK]


def _fault(case: Case, page: str, url: str) -> str | None:
    reason = _missing(case, page, url)
    return None if reason and is_left_to_generator(case.pages, page, url) else reason


def _missing(case: Case, page: str, url: str) -> str | None:
    if found := locate(case.pages, page, url):
        name = "this page" if found.path == page else found.path
        return None if has_anchor(case.pages, *found) else f"{name} has no such anchor"
    # What lies above the root cannot be looked up, and a leading `/` may be meant for the host.
    place = resolve(page, url)
    return f"{place.path} does not exist" if place and not place.path.startswith("..") else None
