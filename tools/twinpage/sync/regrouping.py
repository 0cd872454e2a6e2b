"""Find counterparts for the blocks that stand alone, so that none is both missing from a target and extra."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby

from twinpage.markdown.blocks import Block, Kind
from twinpage.sync.align import Group, align
from twinpage.sync.aligner.scoring import runs_look_alike
from twinpage.sync.following import by_source
from twinpage.sync.likeness import Languages, look_alike
from twinpage.sync.past import PairVersion
from twinpage.sync.trail import Trail
from twinpage.sync.trail_builder import TrailBuilder
from twinpage.sync.verdicts import SOURCE, TARGET

_UNORDERED = (Kind.ITEM, Kind.ROW, Kind.META)
_MOST_RUNS = 30  # runs are compared each with each, so only this many are

_Match = Callable[[Sequence[Trail], Sequence[Trail], Languages], bool]


def regroup(trails: list[Trail], version: PairVersion, languages: Languages) -> list[Trail]:
    """Look for the counterparts of new and stale lone blocks: whole sections first, then near and far."""
    if any(map(_seeks_counterpart, trails)):
        trails = _across_the_page(trails, _are_one_section, languages)
        trails = _within_gaps(trails, _may_be_mispaired(trails, languages), languages)
    if any(map(_seeks_counterpart, trails)):
        trails = _within_gaps(trails, lambda trail: False, languages)
        trails = _across_the_page(trails, _say_the_same, languages)
        trails = _as_the_page_shows(trails, version, languages)
    return trails


def _seeks_counterpart(trail: Trail) -> bool:
    return not trail.is_paired and (trail.state != "synced" or trail.has_changed)


def _may_be_mispaired(trails: Sequence[Trail], languages: Languages) -> Callable[[Trail], bool]:
    """Return a test for groups that are no firm landmark: rewritten, repeated, or unlike each other."""
    copies = Counter(block.fingerprint for trail in trails for block in trail.blocks)

    def test(trail: Trail) -> bool:
        source, target = trail.source[0], trail.target[0]
        if trail.sides[TARGET] != trail.judged[TARGET] or (
            trail.has_changed and trail.unpolished is not None
        ):
            return True
        is_repeated = max(copies[source.fingerprint], copies[target.fingerprint]) > 1
        return is_repeated or not (trail.state != "synced" or look_alike(source, target, languages))

    return test


def _within_gaps(trails: list[Trail], is_loose: Callable[[Trail], bool], languages: Languages) -> list[Trail]:
    """Align afresh each gap that has news for a lone block, together with the loose groups around it."""
    landmarks = [
        t for t in by_source(trails) if t.target and t.in_order and t.source[0].kind is not Kind.META
    ]
    source_starts = [trail.source[0].start for trail in landmarks]
    target_starts = [trail.target[0].start for trail in landmarks]
    gaps: list[list[Trail]] = [[] for _ in range(len(landmarks) + 1)]
    for trail in trails:
        if not trail.target:
            gaps[bisect_left(source_starts, trail.source[0].start)].append(trail)
        elif not trail.source:
            gaps[bisect_left(target_starts, trail.target[0].start)].append(trail)
    replaced: set[Trail] = set()
    regrouped = []
    last = -1
    for position, gap in enumerate(gaps):
        if position <= last or not any(map(_seeks_counterpart, gap)):
            continue
        first, earliest, last = position, last + 1, position
        while first > earliest and is_loose(landmarks[first - 1]):
            first -= 1
        while last < len(landmarks) and is_loose(landmarks[last]):
            last += 1
        stretch = [*landmarks[first:last], *(trail for each in gaps[first : last + 1] for trail in each)]
        if any(trail.has_changed for trail in stretch):
            replaced.update(stretch)
            regrouped += _realigned(stretch, languages)
    return [trail for trail in trails if trail not in replaced] + regrouped


def _across_the_page(trails: list[Trail], match: _Match, languages: Languages) -> list[Trail]:
    """Pair the runs of blocks that the two languages have in different places."""
    source_runs, target_runs = _lone_runs(trails, SOURCE), _lone_runs(trails, TARGET)
    for here in source_runs:
        for there in target_runs:
            both = here + there
            has_news = any(map(_seeks_counterpart, both)) and any(trail.has_changed for trail in both)
            if has_news and match(here, there, languages):
                trails = [trail for trail in trails if trail not in both] + _realigned(both, languages)
                target_runs.remove(there)
                break
    return trails


def _as_the_page_shows(trails: list[Trail], version: PairVersion, languages: Languages) -> list[Trail]:
    """Pair the lone blocks that an alignment of the two files pairs, as the other rules will see them."""
    lone = {id(trail.blocks[0]): trail for trail in trails if len(trail.blocks) == 1}
    source_kinds = {trail.source[0].kind for trail in lone.values() if trail.source}
    target_kinds = {trail.target[0].kind for trail in lone.values() if trail.target}
    if source_kinds.isdisjoint(target_kinds) or not any(trail.has_changed for trail in lone.values()):
        return trails
    replaced: set[Trail] = set()
    paired: list[Trail] = []
    for source, target, is_sure in version.aligned(languages):
        both = [lone[id(block)] for block in source + target if id(block) in lone]
        is_pair_of_lone_blocks = len(source) == len(target) == 1 and len(both) == 2
        if is_sure and is_pair_of_lone_blocks and look_alike(source[0], target[0], languages):
            replaced.update(both)
            paired += TrailBuilder(both, languages).trails_of(Group(source, target))
    return [trail for trail in trails if trail not in replaced] + paired


def _blocks_of(trails: Sequence[Trail]) -> tuple[list[Block], list[Block]]:
    source = sorted((block for trail in trails for block in trail.source), key=lambda block: block.start)
    target = sorted((block for trail in trails for block in trail.target), key=lambda block: block.start)
    return source, target


def _lone_runs(trails: Sequence[Trail], side: int) -> list[list[Trail]]:
    present = [trail for trail in trails if (trail.source, trail.target)[side]]
    present.sort(key=lambda trail: (trail.source, trail.target)[side][0].start)
    runs = groupby(present, key=lambda trail: trail.is_paired)
    return [list(run) for is_paired, run in runs if not is_paired][:_MOST_RUNS]


def _are_one_section(here: Sequence[Trail], there: Sequence[Trail], languages: Languages) -> bool:
    heading, other = here[0].source[0], there[0].target[0]
    if heading.kind is not Kind.HEADING or not look_alike(heading, other, languages):
        return False
    return heading.anchor == other.anchor or _say_the_same(here, there, languages)


def _say_the_same(here: Sequence[Trail], there: Sequence[Trail], languages: Languages) -> bool:
    source = [block for trail in here for block in trail.source]
    target = [block for trail in there for block in trail.target]
    if runs_look_alike(source, target, languages):
        return True
    # An item or a row is too short to tell by. But each language may well sort a new one in its own way.
    return (
        len(source) == len(target)
        and all(block.kind in _UNORDERED for block in source)
        and all(trail.has_changed or trail.unpolished is not None for trail in there)
        and all(look_alike(one, other, languages) for one, other in zip(source, target, strict=True))
    )


def _realigned(trails: list[Trail], languages: Languages) -> list[Trail]:
    """Return these trails' blocks in new groups, if that leaves fewer of them alone."""
    source, target = _blocks_of(trails)
    if not (source and target):
        return trails
    known = {
        (trail.source[0].fingerprint, trail.target[0].fingerprint)
        for trail in trails
        if trail.is_paired and not trail.has_changed
    }
    builder = TrailBuilder(trails, languages)
    regrouped = [new for group in align(source, target, languages, known) for new in builder.trails_of(group)]
    return regrouped if _lone_blocks(regrouped) < _lone_blocks(trails) else trails


def _lone_blocks(trails: Sequence[Trail]) -> int:
    return sum(len(trail.blocks) for trail in trails if not trail.is_paired)
