"""Finds a relative link or an `#anchor` that leads nowhere.

## Why it is bad

A translated heading gets a new anchor, and a translated page often lives in another folder, so links that
work in one language break in the other.

A link counts as working if it does on a forge or on a generated site: `install`, `install/` and
`install.html` all lead to `install.md`. Links with a host or a leading `/` are not followed.

## Example

```markdown
## Installation

See [above](#安装).
```
"""

from collections.abc import Iterator

from twinpage.check.addresses import destination, has_anchor
from twinpage.check.case import Case
from twinpage.check.passages import Passage, shortened, sides
from twinpage.findings import Finding, Severity
from twinpage.markdown.blocks import Document, Link
from twinpage.project.pages import resolve

SEVERITY: Severity = "warning"

_FINDINGS_A_BLOCK = 50


def check(case: Case) -> Iterator[Finding]:
    here, there = _faults(case, case.pair.source, case.source), _faults(case, case.pair.target, case.target)
    for group in case.groups if here or there else ():
        source, target = sides(case, group)
        # A link that is broken in both languages is one mistake.
        passage, broken = target, _broken(target, there)
        if not broken and group.target:
            passage, broken = source, _broken(source, here)
        for link, reason in broken:
            place = passage.at_link(link)
            at, related = (
                (place, source.find() if group.source else None)
                if passage is target
                else (target.find(), place)
            )
            message = f"the {passage.language.name} links to {shortened(link.url, 200)}, but {reason}"
            blocks = (*group.source, *group.target)
            help = "correct the link, or add what it leads to"
            yield case.finding("broken-link", "warning", message, at, related, blocks, link.url, help)


def _faults(case: Case, page: str, document: Document) -> dict[str, str]:
    """What is wrong with each broken address of a page."""
    urls = {link.url for block in document.blocks for link in block.links}
    return {url: reason for url in urls if (reason := _fault(case, page, url))}


def _broken(passage: Passage, faults: dict[str, str]) -> list[tuple[Link, str]]:
    firsts: dict[str, Link] = {}
    for link in passage.links:
        firsts.setdefault(link.url, link)
    return [(link, faults[url]) for url, link in firsts.items() if url in faults][:_FINDINGS_A_BLOCK]


def _fault(case: Case, page: str, url: str) -> str | None:
    place = resolve(page, url)
    # What lies above the root, or is filled in by a template or an alias, cannot be looked up.
    if place is None or place.path.startswith("..") or url.startswith(("@", "~", "$")) or "{" in url:
        return None
    found = destination(case.pages, page, url)
    if found is None:
        return f"{place.path} does not exist"
    if not has_anchor(case.pages, found, place.fragment):
        return f"{'this page' if found == page else found} has no such anchor"
    return None
