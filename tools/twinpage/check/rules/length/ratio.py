"""Measure how long translations come out, in one pair and in a whole project.

Sizes are in characters of English, and a *ratio* is a translation's size divided by its source's.
"""

from collections.abc import Iterable
from typing import NamedTuple
from zlib import crc32

from twinpage.check.case import Case
from twinpage.markdown.blocks import KEEP, Block, Kind
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.sync.align import Group, align
from twinpage.sync.likeness import Languages, has_fitted_sizes, prose_size, usual_ratio

# Shares of a block's predicted size. `remark` and `unfinished` use them too.
STUB = 0.3  # under this, it is a stub, however its source ends. Set by benchmarks/bad_answers.py
CUT_SHORT = 0.5  # under this, a machine's translation is an error. Chosen, not fitted
WORDY = 1.8  # up to this, one answer alone is not too long. Chosen, not fitted

MEASURABLE = 60  # a block up to this size predicts nothing
_USUAL_RATIO_WEIGHT = 3  # a project's own ratio counts once it has about this many measurable blocks
_SAMPLED_BLOCKS = 60  # the sample of a project stops at this many blocks,
_SAMPLED_PAIRS = 20  # or at this many pairs
_MEASURED_KINDS = (Kind.PARAGRAPH, Kind.ITEM, Kind.ROW)


class GroupSizes(NamedTuple):
    """A group of translated prose, and the size of each side."""

    group: Group
    source: float
    target: float


class _Sample(NamedTuple):
    ratio: float
    paths: list[str]
    """The files that were read for it."""


def measure_groups(groups: Iterable[Group], languages: Languages) -> list[GroupSizes]:
    """Return the sizes of the prose that was translated."""
    measurements = []
    for group in groups:
        if not (group.sure and group.source and group.target):
            continue
        source, target = group.source[0], group.target[0]
        if (
            source.kind in _MEASURED_KINDS
            and source.fingerprint != target.fingerprint
            and target.mark != KEEP
        ):
            source_size = _total_size(group.source, languages)
            target_size = _total_size(group.target, languages)
            measurements.append(GroupSizes(group, source_size, target_size))
    return measurements


def compute_ratios(measurements: Iterable[GroupSizes]) -> list[float]:
    """Return the ratio of each group that is long enough to tell."""
    return [sizes.target / sizes.source for sizes in measurements if sizes.source > MEASURABLE]


def weighted_median(ratios: list[float], expected: float, weight: int) -> float:
    """Return the median of the ratios and of `weight` copies of the expected one, which steady a few."""
    ordered = sorted(ratios + [expected] * weight)
    return ordered[len(ordered) // 2] or expected


def project_ratio(pages: PageIndex, pair: Pair) -> float:
    """Return the ratio of this pair's languages, from a sample of the project's pairs unless it is known."""
    if has_fitted_sizes(pair.languages):
        return usual_ratio(pair.languages)
    peers = pages.peers(pair)
    sample = pages.remember((_Sample, pair.languages), lambda: _take_sample(pages, peers, pair.languages))
    pages.consulted.update(dict.fromkeys(sample.paths, True))  # a cached result depends on these files too
    return sample.ratio


def predict_size(case: Case, source: Block) -> float:
    """Return the size that a block's translation is expected to have in this project."""
    return prose_size(source, case.pair.languages) * project_ratio(case.pages, case.pair)


def _total_size(blocks: tuple[Block, ...], languages: Languages) -> float:
    if len(blocks) == 1:  # nearly always, and quicker
        return prose_size(blocks[0], languages)
    return sum(prose_size(block, languages) for block in blocks)


def _take_sample(pages: PageIndex, peers: list[Pair], languages: Languages) -> _Sample:
    """Measure some of the pairs. A hash of their paths chooses them, so every run takes the same ones."""
    ratios: list[float] = []
    paths: list[str] = []
    shuffled = sorted(peers, key=lambda peer: crc32(ascii(peer.target).encode()))
    for peer in shuffled[:_SAMPLED_PAIRS]:
        source = pages.document(peer.source)
        target = pages.document(peer.target)
        paths += [peer.source, peer.target]
        if source and target:
            groups = align(source.blocks, target.blocks, languages)
            ratios += compute_ratios(measure_groups(groups, languages))
        if len(ratios) >= _SAMPLED_BLOCKS:
            break
    return _Sample(weighted_median(ratios, usual_ratio(languages), _USUAL_RATIO_WEIGHT), paths)
