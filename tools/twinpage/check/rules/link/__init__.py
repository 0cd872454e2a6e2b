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

from collections.abc import Iterator, Sequence

from twinpage.check.case import Case
from twinpage.check.passages import Side, report_mismatch, shorten, sides_of
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.link.destinations import LinkDestination, drop_equivalent, find_destination
from twinpage.check.rules.link.excuses import classify_link_change
from twinpage.check.rules.link.heading_ids import check_heading_ids
from twinpage.check.rules.link.kinds import LinkKinds
from twinpage.markdown.blocks import Block, Kind, Link
from twinpage.messages.findings import Place
from twinpage.sync.align import Group

_LONGEST_QUOTE = 200  # characters of an address


@Rule("error", waivable=True, judges_answers=True, kinds=LinkKinds)
def check(case: Case) -> Iterator[Violation]:
    """Report the heading ids that were lost, and then each group whose links differ."""
    if not case.is_answer:
        yield from check_heading_ids(case)
    groups = case.matched
    for position, group in enumerate(groups):
        if len(group.source) == len(group.target) == 1 and group.source[0].links == group.target[0].links:
            continue  # the usual case, which is quick to tell
        lost, added = _find_unshared_links(group)
        if not (lost or added):
            continue
        shifted = _find_shifted_urls(group, nearby=groups[max(0, position - 1) : position + 2])
        if any(link.url not in shifted for link in lost + added):
            lost = [link for link in lost if link.url not in shifted]
            added = [link for link in added if link.url not in shifted]
        if violation := _compare(case, group, lost, added):
            yield violation


def _find_unshared_links(group: Group) -> tuple[list[Link], list[Link]]:
    """Return one link for each address that only the source has, and for each that only the target has."""
    source_links = _index_by_url(group.source)
    target_links = _index_by_url(group.target)
    lost = [link for url, link in source_links.items() if url not in target_links]
    added = [link for url, link in target_links.items() if url not in source_links]
    return lost, added


def _index_by_url(blocks: Sequence[Block]) -> dict[str, Link]:
    links = {}
    for block in blocks:
        for link in block.links:
            links[link.url] = link
    return links


def _find_shifted_urls(group: Group, nearby: list[Group]) -> set[str]:
    """Return the addresses that one side has in this group, and the other in a neighbouring list item.

    Where a list gained one item and lost another, those between them pair off one step apart.
    """
    lost, added = map(_urls_of, _find_unshared_links(group))
    shifted: set[str] = set()
    for neighbour in nearby:
        if neighbour is not group and neighbour.source[0].kind is Kind.ITEM:
            neighbour_lost, neighbour_added = map(_urls_of, _find_unshared_links(neighbour))
            shifted |= (lost & neighbour_added) | (added & neighbour_lost)
    return shifted


def _urls_of(links: list[Link]) -> set[str]:
    return {link.url for link in links}


def _compare(case: Case, group: Group, lost_links: list[Link], added_links: list[Link]) -> Violation | None:
    source, target = sides_of(case, group)
    lost = [find_destination(case, source.path, link) for link in lost_links]
    added = [find_destination(case, target.path, link) for link in added_links]
    lost, added = drop_equivalent(case, lost, added)
    if not (lost and added):  # an address may be a link on one side and plain text on the other
        lost = [destination for destination in lost if not _is_written_out(destination.url, target)]
        added = [destination for destination in added if not _is_written_out(destination.url, source)]
    if not (lost or added):
        return None
    kind = classify_link_change(case, lost, added)
    if kind is LinkKinds.CHANGED and case.may_be_mispaired(group):
        kind = LinkKinds.MISPAIRED
    places = _locate(lost, source), _locate(added, target)
    verb = "shows" if all(destination.link.image for destination in lost + added) else "links to"
    return report_mismatch(case, group, (_quote(lost), _quote(added)), places, kind, verb=verb)


def _is_written_out(url: str, side: Side) -> bool:
    without_scheme = url.partition("//")[2].rstrip("/") or url.removeprefix("mailto:")
    return any(without_scheme in text for text in (side.text, *side.code))


def _quote(destinations: list[LinkDestination]) -> list[str]:
    return [shorten(destination.url, _LONGEST_QUOTE) for destination in destinations]


def _locate(destinations: list[LinkDestination], side: Side) -> Place:
    return side.at_link(destinations[0].link) if destinations else side.find()
