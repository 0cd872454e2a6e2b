"""Find HTML tags that a translation broke: one that shows as text, or an element that is not closed."""

from collections import Counter
from collections.abc import Sequence

from twinpage.check.rules.markup.reading import BlockMarkup, Flaw, read_markup
from twinpage.check.rules.markup.tags import COMMENT, name_of
from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.elements.html import TAG

_VOID_ELEMENTS = "area base br col embed hr img input link meta source track wbr"
_ELEMENTS_WITH_OPTIONAL_END = "dd dt li option p tbody td th thead tr"
_NEVER_CLOSED = frozenset(f"{_VOID_ELEMENTS} {_ELEMENTS_WITH_OPTIONAL_END}".split())


def find_escaped_tag(source: BlockMarkup, target: BlockMarkup) -> Flaw | None:
    """Find a tag of the source that the target shows as text."""
    lost = _count_tags(source.html) - _count_tags(target.html)
    shown_in_source = _count_tags(source.text)
    for tag in TAG.finditer(target.text):
        if name_of(tag) in lost and name_of(tag) not in shown_in_source:
            return Flaw(
                "shows a tag as text where the {source} has HTML", tag[0], help="write it without escapes"
            )
    return None


def find_unbalanced_tag(
    source: BlockMarkup, target: BlockMarkup, source_page: Sequence[Block], target_page: Sequence[Block]
) -> Flaw | None:
    """Find an element that the target leaves open, or closes too often.

    An element may span blocks, so it must be out of balance in the whole page too.
    """
    open_in_source = _count_open_elements(source.html)
    open_in_target = _count_open_elements(target.html)
    for name in sorted({*open_in_source, *open_in_target}):
        surplus = open_in_target[name] - open_in_source[name]
        if surplus == 0:
            continue
        open_in_source_page = _count_open_in_page(name, source_page)
        open_in_target_page = _count_open_in_page(name, target_page)
        if surplus > 0 and open_in_target_page > max(open_in_source_page, 0):
            help = "close it, or put it in backticks if it is meant as text"
            return Flaw("never closes a tag", f"<{name}>", help=help)
        if surplus < 0 and open_in_target_page < min(open_in_source_page, 0):
            return Flaw("closes a tag that is not open", f"</{name}>")
    return None


def _count_tags(html: str) -> Counter[str]:
    return Counter(map(name_of, TAG.finditer(html)))


def _count_open_elements(html: str) -> Counter[str]:
    """Count, for each name, the opening tags less the closing ones."""
    counts: Counter[str] = Counter()
    for tag in TAG.finditer(COMMENT.sub("", html)):
        if name_of(tag) not in _NEVER_CLOSED and not tag[0].endswith("/>"):
            counts[name_of(tag)] += -1 if tag[0].startswith("</") else 1
    return counts


def _count_open_in_page(name: str, page: Sequence[Block]) -> int:
    blocks = []
    for block in page:
        if block.kind is not Kind.CODE and "<" in block.source and name in block.source.lower():
            blocks.append(block)
    return _count_open_elements(read_markup(blocks).html)[name]
