"""Finds a block that is far shorter or longer than its source predicts.

The prediction follows the length of the pair's other blocks.

## Why it is bad

A sentence was probably lost or invented, and it is often the one with the condition or the warning.

## Example

```markdown
此命令会清空缓存目录。正在运行的任务会因此失败，所以请先停止所有任务，再确认没有其他进程在使用它。
```

```markdown
This command empties the cache folder.
```
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from twinpage.check.case import Case
from twinpage.check.evidence import WEAK, FindingKind
from twinpage.check.passages import Side, sides_of
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.length.ratio import (
    CUT_SHORT,
    MEASURABLE,
    WORDY,
    compute_ratios,
    measure_groups,
    project_ratio,
    weighted_median,
)
from twinpage.sync import weights
from twinpage.sync.likeness import count_sentences, usual_ratio


class _Tolerance(NamedTuple):
    """How far apart two sizes may be. Sizes are in characters of English."""

    share: float
    """The share of the longer size that the shorter must reach."""
    slack: int
    """What is added to both beforehand, because short blocks vary the most."""

    def is_exceeded(self, size: float, other_size: float) -> bool:
        shorter, longer = (size, other_size) if size < other_size else (other_size, size)
        is_noticeable = longer - shorter > _LEAST_DIFFERENCE
        return is_noticeable and shorter + self.slack < self.share * (longer + self.slack)


# These were set by the seeded lost sentences, and by the warnings on the well-kept corpora. A *landmark* is a
# code span, a link or a formula. From the strictest, the tolerances are for a shorter side that has…
_LOST_LANDMARK = _Tolerance(0.88, 20)  # fewer sentences, and lacks a landmark
_FEWER_SENTENCES = _Tolerance(0.8, 20)  # only fewer sentences
_KEPT_LANDMARKS = _Tolerance(0.74, 20)  # fewer sentences, but all of many landmarks
_FEWER_CLAUSES = _Tolerance(0.7, 25)  # as many sentences, but fewer clauses than a source such as Chinese
_SAME_SENTENCES = _Tolerance(0.65, 40)  # as many sentences
_MANY_LANDMARKS = 3
_LEAST_DIFFERENCE = 15  # a difference up to this size is never reported
_ENOUGH_BLOCKS = 16  # a pair with fewer measurable blocks also goes by the project's other pairs

_MOST_LANDMARKS = 50  # of one block, that are looked for


class LengthKinds(FindingKind):
    """The kinds of finding, each with its evidence and its sentence for the reference."""

    CUT_SHORT = WEAK, "A block has under half of its predicted length."
    UNEVEN = WEAK, "A block is otherwise too short or too long.", "warning"


@Rule("warning", waivable=True, judges_answers=True, kinds=LengthKinds)
def check(case: Case) -> Iterator[Violation]:
    """Report each block whose size is too far from its source's, scaled by the page's typical ratio."""
    measurements = measure_groups(case.groups, case.pair.languages)
    if not measurements:
        return
    ratios = compute_ratios(measurements)
    if len(ratios) < _ENOUGH_BLOCKS:
        expected_ratio = project_ratio(case.pages, case.pair)
    else:
        expected_ratio = usual_ratio(case.pair.languages)
    page_ratio = weighted_median(ratios, expected_ratio, weight=weights.HABIT_BLOCKS)

    for group, source_size, actual in measurements:
        predicted = source_size * page_ratio
        if not _LOST_LANDMARK.is_exceeded(predicted, actual):
            continue  # it is within even the strictest tolerance
        source, target = sides_of(case, group)
        if actual < predicted:
            tolerance = _choose_tolerance(shorter=target, longer=source, is_target_shorter=True)
        else:
            tolerance = _choose_tolerance(shorter=source, longer=target, is_target_shorter=False)
        if tolerance.is_exceeded(predicted, actual) and (
            kind := _classify(case, source, target, expected_ratio)
        ):
            yield _report(source, target, actual / (predicted or 1), kind)


def _choose_tolerance(shorter: Side, longer: Side, is_target_shorter: bool) -> _Tolerance:
    """Choose a stricter tolerance the more signs there are that the shorter side has lost something."""
    if _count_sentences(shorter) >= _count_sentences(longer):
        # Chinese joins with a comma what other languages make two sentences of.
        may_join_sentences = is_target_shorter and not longer.language.spaced
        if may_join_sentences and _count_clauses(shorter) < _count_clauses(longer):
            return _FEWER_CLAUSES
        return _SAME_SENTENCES
    kept = len(_list_landmarks(shorter))
    landmarks = _list_landmarks(longer)
    if kept >= len(landmarks):
        return _KEPT_LANDMARKS if len(landmarks) >= _MANY_LANDMARKS else _FEWER_SENTENCES
    markdown = shorter.markdown
    if any(landmark not in markdown for landmark in landmarks[:_MOST_LANDMARKS]):
        return _LOST_LANDMARK
    return _FEWER_SENTENCES


def _list_landmarks(side: Side) -> list[str]:
    return [*side.code, *side.formulas, *(link.url for link in side.links)]


def _count_sentences(side: Side) -> int:
    return sum(count_sentences(block, side.language) for block in side.blocks)


def _count_clauses(side: Side) -> int:
    return _count_sentences(side) + len(re.findall("[，；]|[,;] ", side.text))


def _classify(case: Case, source: Side, target: Side, expected_ratio: float) -> LengthKinds | None:
    """Return the kind of a finding, going by the languages' ratio and not the page's. None drops it."""
    predicted = source.language.size(source.text) * expected_ratio
    if predicted <= MEASURABLE:
        return LengthKinds.UNEVEN
    share = target.language.size(target.text) / predicted
    if share < CUT_SHORT:
        return LengthKinds.CUT_SHORT
    if case.is_answer and 1 < share < WORDY:
        return None  # its page may be wordy throughout, which one answer alone cannot show
    return LengthKinds.UNEVEN


def _report(source: Side, target: Side, share: float, kind: LengthKinds) -> Violation:
    amount = f"{share:.0%} of" if share < 1 else f"{share:.1f} times"
    return Violation(
        f"the {target.language.name} has {amount} the length that the {source.language.name} predicts: "
        "one of them may lack a sentence",
        at=target.find(),
        related=source.find(),
        blocks=(*source.blocks, *target.blocks),
        kind=kind,
    )
