"""How long translations come out, in one pair and in a whole project."""

from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary
from zlib import crc32

from twinpage.markdown.blocks import KEEP, Block, Kind
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.sync.align import Group, align
from twinpage.sync.likeness import Languages, has_fitted_sizes, prose_size, usual_ratio

MEASURABLE = 60  # a block up to this size predicts nothing
_PROJECT_BLOCKS = 3  # and their ratio counts once they have about this many
CUT_SHORT = 0.5  # under this share, a machine's translation is an error. Chosen, with no fit on record
WORDY = 1.8  # up to this share, one answer alone is not too long. Chosen, with no fit on record
STUB = 0.3  # and under this share it is a stub, however its source ends
_PROSE = (Kind.PARAGRAPH, Kind.ITEM, Kind.ROW)
_ENOUGH_BLOCKS, _MOST_PAIRS = 60, 20  # where the sample of a project's pairs stops
_learned: WeakKeyDictionary[PageIndex, dict[Languages, tuple[float, list[str]]]] = WeakKeyDictionary()
"""For each view of a project and each two languages: the ratio, and the files that it came from."""


class Measured(NamedTuple):
    group: Group
    source: float
    target: float


def measure(groups: Iterable[Group], languages: Languages) -> list[Measured]:
    """The sizes of the prose that was translated."""
    return [
        Measured(group, _size(group.source, languages), _size(group.target, languages))
        for group in groups
        if group.sure
        and group.source
        and group.target
        and group.source[0].kind in _PROSE
        and group.source[0].fingerprint != group.target[0].fingerprint
        and group.target[0].mark != KEEP
    ]


def _size(blocks: tuple[Block, ...], languages: Languages) -> float:
    if len(blocks) == 1:
        return prose_size(blocks[0], languages)
    return sum(prose_size(block, languages) for block in blocks)


def ratios(measured: Iterable[Measured]) -> list[float]:
    return [each.target / each.source for each in measured if each.source > MEASURABLE]


def median(found: list[float], expected: float, weight: int) -> float:
    """The middle of the ratios, with `weight` more of the expected one among them."""
    ordered = sorted(found + [expected] * weight)
    return ordered[len(ordered) // 2] or expected


def project_ratio(pages: PageIndex, pair: Pair) -> float:
    """The ratio in a sample of the project's pairs of these languages. Their paths alone choose it."""
    if has_fitted_sizes(pair.languages):
        return usual_ratio(pair.languages)
    peers, learned = pages.peers(pair), _learned.setdefault(pages, {})
    if pair.languages not in learned:
        learned[pair.languages] = _learn(pages, peers, pair.languages)
    ratio, read = learned[pair.languages]
    pages.consulted.update(dict.fromkeys(read, True))
    return ratio


def _learn(pages: PageIndex, peers: list[Pair], languages: Languages) -> tuple[float, list[str]]:
    found: list[float] = []
    read: list[str] = []
    for peer in sorted(peers, key=lambda peer: crc32(ascii(peer.target).encode()))[:_MOST_PAIRS]:
        source, target = pages.document(peer.source), pages.document(peer.target)
        read += peer.source, peer.target
        if source and target:
            found += ratios(measure(align(source.blocks, target.blocks, languages), languages))
        if len(found) >= _ENOUGH_BLOCKS:
            break
    return median(found, usual_ratio(languages), _PROJECT_BLOCKS), read
