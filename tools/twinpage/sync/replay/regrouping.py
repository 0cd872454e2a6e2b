"""Find counterparts for the blocks that stand alone, so that none is both missing from a target and extra.

A replay follows each group of blocks through history as a `Trail`. A commit that adds a paragraph to both
files leaves two *lone* trails, one with only a source and one with only a target:

    source    A    B         C          A    B    C
    target    a         b    c    ->    a    b    c

The paired trails that are in order, here A and C, serve as *landmarks*. The lone blocks in the *gap* between
two landmarks are aligned with each other, which pairs B with b.

Two things get in the way. A landmark may itself be paired wrongly, as when B has the same text as C, so a
*doubtful* one is aligned again with the gaps beside it. And b may stand in another gap than B, so each *run*
of lone neighbours is also compared with the other file's runs, across the whole page.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain, groupby

from twinpage.markdown.blocks import Block, Kind
from twinpage.sync.align import Group, align
from twinpage.sync.aligner.scoring import runs_look_alike
from twinpage.sync.likeness import Languages, look_alike
from twinpage.sync.past import PairVersion
from twinpage.sync.replay.order import list_paired_body
from twinpage.sync.replay.trail import Trail
from twinpage.sync.replay.trail_builder import TrailBuilder
from twinpage.sync.verdicts import SOURCE, TARGET, fingerprints, sort_blocks

_SORTABLE_KINDS = (Kind.ITEM, Kind.ROW, Kind.META)
_MOST_RUNS = 30  # runs are compared each with each, so only this many are

_RunTest = Callable[[Sequence[Trail], Sequence[Trail], Languages], bool]
"""Says whether a run of lone source blocks and a run of lone target blocks belong together."""


def regroup(trails: list[Trail], version: PairVersion, languages: Languages) -> list[Trail]:
    """Return the trails, with lone blocks paired where they can be. Each step takes what the last left."""
    if not any(map(_seeks_counterpart, trails)):
        return trails
    # 1. Whole sections, wherever they stand. These go first, or a gap might pair them with something else.
    trails = _pair_across_the_page(trails, _are_one_section, languages)
    # 2. Each gap, together with the doubtful landmarks around it.
    copies = Counter(fingerprints(_all_blocks(trails)))
    trails = _realign_gaps(trails, lambda trail: _may_be_mispaired(trail, copies, languages), languages)
    if not any(map(_seeks_counterpart, trails)):
        return trails
    # 3. Each gap alone, since those landmarks may have spoilt one that aligns well by itself.
    trails = _realign_gaps(trails, is_doubtful=lambda trail: False, languages=languages)
    # 4. Any runs that look alike, wherever they stand.
    trails = _pair_across_the_page(trails, _say_the_same, languages)
    # 5. Single blocks, by an alignment of the two whole files.
    return _pair_as_the_page_aligns(trails, version, languages)


def _seeks_counterpart(trail: Trail) -> bool:
    """Say whether a trail is lone, and is not already accepted as something that only one language has."""
    return not trail.is_paired and (trail.state != "synced" or trail.has_changed)


def _may_be_mispaired(trail: Trail, copies: Counter[str], languages: Languages) -> bool:
    """Say whether a landmark is doubtful: its target is rewritten, it is repeated, or its sides are unlike.

    `copies` counts how often the two files have each fingerprint.
    """
    if trail.has_target_changed or (trail.has_changed and _was_target_edited_alone(trail)):
        return True
    source, target = trail.source[0], trail.target[0]
    if copies[source.fingerprint] > 1 or copies[target.fingerprint] > 1:
        return True
    return trail.state == "synced" and not look_alike(source, target, languages)


def _was_target_edited_alone(trail: Trail) -> bool:
    return trail.target_before_polish is not None


def _realign_gaps(
    trails: list[Trail], is_doubtful: Callable[[Trail], bool], languages: Languages
) -> list[Trail]:
    """Align afresh each gap that has a change and a lone block, with the doubtful landmarks around it.

    Gap `n` lies between landmarks `n - 1` and `n`. So if landmark 1 is doubtful, a lone block in gap 1 has
    the stretch of gap 1, landmark 1 and gap 2 aligned as one.
    """
    landmarks = [trail for trail in list_paired_body(trails) if trail.in_order]
    gaps = _sort_into_gaps(trails, landmarks)
    replaced: set[Trail] = set()
    regrouped = []
    first_free = 0  # the gaps before this one have been realigned already
    for position, gap in enumerate(gaps):
        if position < first_free or not any(map(_seeks_counterpart, gap)):
            continue
        first = last = position  # the gaps at the two ends of the stretch
        while first > first_free and is_doubtful(landmarks[first - 1]):
            first -= 1
        while last < len(landmarks) and is_doubtful(landmarks[last]):
            last += 1
        first_free = last + 1
        stretch = [*landmarks[first:last], *chain.from_iterable(gaps[first : last + 1])]
        if any(trail.has_changed for trail in stretch):
            replaced.update(stretch)
            regrouped += _realign(stretch, languages)
    return [trail for trail in trails if trail not in replaced] + regrouped


def _sort_into_gaps(trails: Sequence[Trail], landmarks: Sequence[Trail]) -> list[list[Trail]]:
    """Return the lone trails that stand before each landmark, and then those after the last."""
    source_starts = [trail.source[0].start for trail in landmarks]
    target_starts = [trail.target[0].start for trail in landmarks]
    gaps: list[list[Trail]] = [[] for _ in range(len(landmarks) + 1)]
    for trail in trails:
        if not trail.target:
            gaps[bisect_left(source_starts, trail.source[0].start)].append(trail)
        elif not trail.source:
            gaps[bisect_left(target_starts, trail.target[0].start)].append(trail)
    return gaps


def _pair_across_the_page(
    trails: list[Trail], belong_together: _RunTest, languages: Languages
) -> list[Trail]:
    """Pair the runs of blocks that the two languages have in different places."""
    target_runs = _find_lone_runs(trails, TARGET)
    for source_run in _find_lone_runs(trails, SOURCE):
        for target_run in target_runs:
            both = source_run + target_run
            is_worth_trying = any(map(_seeks_counterpart, both)) and any(trail.has_changed for trail in both)
            if is_worth_trying and belong_together(source_run, target_run, languages):
                trails = [trail for trail in trails if trail not in both] + _realign(both, languages)
                target_runs.remove(target_run)
                break
    return trails


def _find_lone_runs(trails: Sequence[Trail], side: int) -> list[list[Trail]]:
    """Return the runs of neighbouring trails that have only this side."""
    present = [trail for trail in trails if trail.blocks_on(side)]
    present.sort(key=lambda trail: trail.blocks_on(side)[0].start)
    runs = groupby(present, key=lambda trail: trail.is_paired)
    return [list(run) for is_paired, run in runs if not is_paired][:_MOST_RUNS]


def _are_one_section(source_run: Sequence[Trail], target_run: Sequence[Trail], languages: Languages) -> bool:
    """Say whether both runs open with like headings, and have either the same id or like content."""
    source, target = source_run[0].source[0], target_run[0].target[0]
    if source.kind is not Kind.HEADING or not look_alike(source, target, languages):
        return False
    return source.anchor == target.anchor or _say_the_same(source_run, target_run, languages)


def _say_the_same(source_run: Sequence[Trail], target_run: Sequence[Trail], languages: Languages) -> bool:
    """Say whether one run looks like a translation of the other."""
    source = _all_blocks(source_run)
    target = _all_blocks(target_run)
    if runs_look_alike(source, target, languages):
        return True
    # Items and rows are too short for that test, and yet each language may sort a new one in its own way.
    # So those that were just written or edited are compared one by one.
    if len(source) != len(target) or not all(block.kind in _SORTABLE_KINDS for block in source):
        return False
    if not all(trail.has_changed or _was_target_edited_alone(trail) for trail in target_run):
        return False
    return all(look_alike(*blocks, languages) for blocks in zip(source, target, strict=True))


def _pair_as_the_page_aligns(trails: list[Trail], version: PairVersion, languages: Languages) -> list[Trail]:
    """Pair the lone blocks that an alignment of the two files pairs, as the other rules will see them."""
    lone = {id(trail.blocks[0]): trail for trail in trails if len(trail.blocks) == 1}
    source_kinds = {trail.source[0].kind for trail in lone.values() if trail.source}
    target_kinds = {trail.target[0].kind for trail in lone.values() if trail.target}
    if source_kinds.isdisjoint(target_kinds) or not any(trail.has_changed for trail in lone.values()):
        return trails
    replaced: set[Trail] = set()
    paired: list[Trail] = []
    for source, target, is_sure in version.aligned(languages):
        if not (is_sure and len(source) == len(target) == 1):
            continue
        if id(source[0]) in lone and id(target[0]) in lone and look_alike(source[0], target[0], languages):
            both = [lone[id(source[0])], lone[id(target[0])]]
            replaced.update(both)
            paired += TrailBuilder(both, languages).build(Group(source, target))
    return [trail for trail in trails if trail not in replaced] + paired


def _realign(trails: list[Trail], languages: Languages) -> list[Trail]:
    """Return these trails' blocks in new groups, if that leaves fewer of them alone."""
    source = sort_blocks(chain.from_iterable(trail.source for trail in trails))
    target = sort_blocks(chain.from_iterable(trail.target for trail in trails))
    if not (source and target):
        return trails
    unchanged = [trail for trail in trails if trail.is_paired and not trail.has_changed]
    known = {(trail.source[0].fingerprint, trail.target[0].fingerprint) for trail in unchanged}
    builder = TrailBuilder(trails, languages)
    regrouped = []
    for group in align(source, target, languages, known):
        regrouped += builder.build(group)
    return regrouped if _count_lone_blocks(regrouped) < _count_lone_blocks(trails) else trails


def _all_blocks(trails: Sequence[Trail]) -> list[Block]:
    return list(chain.from_iterable(trail.blocks for trail in trails))


def _count_lone_blocks(trails: Sequence[Trail]) -> int:
    return sum(len(trail.blocks) for trail in trails if not trail.is_paired)
