"""Recognise a gap that loses no text, because the other side has the same words in a neighbouring block.

A translator who makes one paragraph of two leaves a gap. The sign of it is a neighbour whose translation is
longer than its source predicts, or that has the code and links of the gap.
"""

import re
from collections.abc import Sequence

from twinpage.check.passages import syntax_of
from twinpage.check.rules.structure.gaps import Gap, Neighbour, is_sibling
from twinpage.language import Language
from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.extensions.syntax import find_differences
from twinpage.sync import weights
from twinpage.sync.likeness import PROSE, Languages, count_sentences, prose_size, usual_ratio

# By what share of a lost block a neighbour must be longer than its counterpart. Set by the seeded dropped
# blocks, and by samples of errors on the loosely kept corpora.
_POSSIBLE_ROOM = 1 / 3  # it may hold the block
SURE_ROOM = 0.7  # it does hold the block, if it also has the sentences of both

_LABEL = r"[^:：.。]{1,30}[:：]"  # such as "Note:"


def only_wraps(gap: Gap) -> bool:
    """Say whether the gap only boxes or indents a block, or is tags that the other side has next to it."""
    if all(block.kind is Kind.TITLE and (not block.source or block.syntax) for block in gap.blocks):
        return True
    if [block.source.split() for block in gap.source] == [block.source.split() for block in gap.target]:
        return True
    if any(block.label != "tags" for block in gap.blocks):
        return False
    own_pieces = syntax_of(gap.blocks)
    other_pieces = []
    for neighbour in gap.neighbours:
        own_pieces += syntax_of(neighbour.own)
        other_pieces += syntax_of(neighbour.other)
    lost, _ = find_differences(own_pieces, other_pieces)
    return not lost


def is_split(gap: Gap, languages: Languages) -> bool:
    """Say whether the gap only opens a second box, or is text that the other side surely has next to it."""
    if len(gap.blocks) > 1:
        return False
    [block] = gap.blocks
    if block.kind is Kind.TITLE:
        other_sides = [neighbour.other[0] for neighbour in gap.neighbours]
        return len(other_sides) == 2 and all(other.boxes > block.boxes for other in other_sides)
    has_evidence = block.kind is Kind.ITEM or block.code or block.links
    return bool(has_evidence) and fits_neighbour(gap, languages)


def may_be_joined(gap: Gap, languages: Languages, joins_elsewhere: bool = True) -> bool:
    """Say whether the gap is one block of prose, for which the other side of a neighbour has room.

    Unless the translator joins blocks elsewhere in the page, that neighbour must also show the seam.
    """
    block = gap.blocks[0]
    size = prose_size(block, languages)
    if len(gap.blocks) > 1 or block.kind not in PROSE or not size:
        return False
    if _is_label_of_next(block, gap):
        return True
    if block.kind is Kind.ITEM and (is_sibling(block, gap.before) or is_sibling(block, gap.after)):
        return False
    host_kinds = (
        PROSE if block.kind is Kind.PARAGRAPH else {Kind.PARAGRAPH}
    )  # items seldom swallow each other
    for group in filter(None, (gap.before, gap.after)):
        neighbour = gap.as_neighbour(group)
        if neighbour.other[0].kind not in host_kinds:
            continue
        predicted = _total_size(group.source, languages) * usual_ratio(languages)
        actual = _total_size(group.target, languages)
        room = actual - predicted if gap.source else predicted - actual
        if room > size * _POSSIBLE_ROOM and (joins_elsewhere or _lacks_only_blank_line(block, neighbour)):
            return True
    return False


def fits_neighbour(gap: Gap, languages: Languages) -> bool:
    """Say whether the other side of a neighbour has the gap's code and links too, or else its sentences."""
    block = gap.blocks[0]
    if len(gap.blocks) > 1 or block.kind not in PROSE:
        return False
    own_language, other_language = languages if gap.source else languages[::-1]
    needed = prose_size(block, languages) / own_language.wordiness
    code_and_links = _collect_code_and_links([block])
    for own, other in gap.neighbours:
        if other[0].kind not in PROSE:
            continue
        other_size = _total_size(other, languages) / other_language.wordiness
        if code_and_links:
            extra_code_and_links = _collect_code_and_links(other) - _collect_code_and_links(own)
            if code_and_links <= extra_code_and_links and other_size > needed:
                return True
        elif needed > weights.SIZE_SLACK:  # a shorter block would fit anywhere
            room = other_size - _total_size(own, languages) / own_language.wordiness
            has_sentences = _total_sentences(other, other_language) >= _total_sentences(
                [block, *own], own_language
            )
            if room > needed * SURE_ROOM and has_sentences:
                return True
    return False


def _is_label_of_next(block: Block, gap: Gap) -> bool:
    """Say whether the block is a label with a colon, and only the other side opens its next with one."""
    if not (gap.after and re.fullmatch(rf"{_LABEL}\s*", block.text)):
        return False
    own, other = gap.as_neighbour(gap.after)
    return bool(re.match(_LABEL, other[0].text)) and not re.match(_LABEL, own[0].text)


def _lacks_only_blank_line(block: Block, neighbour: Neighbour) -> bool:
    """Say whether the block and its neighbour are one line each, and the other side has them as two lines."""
    return _total_lines([block]) == _total_lines(neighbour.own) == 1 and _total_lines(neighbour.other) == 2


def _collect_code_and_links(blocks: Sequence[Block]) -> set[str]:
    collected: set[str] = set()
    for block in blocks:
        collected.update(block.code)
        collected.update(link.url for link in block.links)
    return collected


def _total_size(blocks: Sequence[Block], languages: Languages) -> float:
    return sum(prose_size(block, languages) for block in blocks)


def _total_sentences(blocks: Sequence[Block], language: Language) -> int:
    return sum(count_sentences(block, language) for block in blocks)


def _total_lines(blocks: Sequence[Block]) -> int:
    return sum(block.source.count("\n") + 1 for block in blocks)
