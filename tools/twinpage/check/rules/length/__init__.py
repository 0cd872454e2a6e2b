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

from twinpage.check.case import Case
from twinpage.check.evidence import WEAK, FindingKind
from twinpage.check.passages import Side, sides_of
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.length.ratio import (
    CUT_SHORT,
    MEASURABLE,
    WORDY,
    measure,
    median,
    project_ratio,
    ratios,
)
from twinpage.sync import weights
from twinpage.sync.align import Group
from twinpage.sync.likeness import count_sentences, usual_ratio

_LENGTH_FEWER_MARKS = 0.88, 20  # the shorter side has fewer sentences, and lacks code, a link or a formula
_LENGTH_FEWER_SENTENCES = 0.8, 20  # it only has fewer sentences
# It has fewer sentences, but keeps at least MANY_MARKS spans, links or formulas
_LENGTH_SAME_MARKS = 0.74, 20
# It has as many sentences, but fewer clauses than a source such as Chinese
_LENGTH_FEWER_CLAUSES = 0.7, 25
_LENGTH_OTHERWISE = 0.65, 40  # it has as many sentences
_LEAST_DIFFERENCE = 15  # a difference up to this size is never reported
_OWN_HABIT_BLOCKS = 16  # with fewer, it also asks how long the other pairs of its languages are
_MANY_MARKS = 3
_TRIED = 50  # spans, links and formulas of a block that are looked for


class LengthKinds(FindingKind):
    CUT_SHORT = WEAK, "A block has under half of its predicted length."
    UNEVEN = WEAK, "It is otherwise too short or too long.", "warning"


@Rule("warning", waivable=True, judges_answers=True, kinds=LengthKinds)
def check(case: Case) -> Iterator[Violation]:
    languages = case.pair.languages
    measured = measure(case.groups, languages)
    own, usual = ratios(measured), usual_ratio(languages)
    if measured and len(own) < _OWN_HABIT_BLOCKS:
        usual = project_ratio(case.pages, case.pair)
    habit = median(own, usual, weights.HABIT_BLOCKS)
    for group, here, actual in measured:
        predicted = here * habit
        if _far_apart(predicted, actual, *_LENGTH_FEWER_MARKS):
            source, target = sides_of(case, group)
            shorter, longer = (target, source) if actual < predicted else (source, target)
            is_far = _far_apart(predicted, actual, *_tolerance(shorter, longer, longer is source))
            if is_far and (kind := _kind(case, source, target, usual)):
                yield _finding(case, group, actual / (predicted or 1), kind)


def _tolerance(shorter: Side, longer: Side, is_lost: bool) -> tuple[float, float]:
    """Tighter where the shorter side also lacks a sentence, or code, a link or a formula."""
    if _sentences(shorter) >= _sentences(longer):
        # Chinese joins with a comma what other languages make two sentences of.
        runs_on = is_lost and not longer.language.spaced and _clauses(shorter) < _clauses(longer)
        return _LENGTH_FEWER_CLAUSES if runs_on else _LENGTH_OTHERWISE
    kept, marks = (
        [*side.code, *side.formulas, *(link.url for link in side.links)] for side in (shorter, longer)
    )
    markdown = shorter.markdown
    if len(kept) < len(marks) and any(mark not in markdown for mark in marks[:_TRIED]):
        return _LENGTH_FEWER_MARKS
    return _LENGTH_SAME_MARKS if len(kept) >= len(marks) >= _MANY_MARKS else _LENGTH_FEWER_SENTENCES


def _far_apart(one: float, other: float, share: float, slack: float) -> bool:
    shorter, longer = (one, other) if one < other else (other, one)
    return longer - shorter > _LEAST_DIFFERENCE and shorter + slack < share * (longer + slack)


def _sentences(passage: Side) -> int:
    return sum(count_sentences(block, passage.language) for block in passage.blocks)


def _clauses(passage: Side) -> int:
    return _sentences(passage) + len(re.findall("[，；]|[,;] ", passage.text))


def _finding(case: Case, group: Group, ratio: float, kind: LengthKinds) -> Violation:
    source, target = sides_of(case, group)
    amount = f"{ratio:.0%} of" if ratio < 1 else f"{ratio:.1f} times"
    message = (
        f"the {target.language.name} has {amount} the length that the {source.language.name} predicts: "
        "one of them may lack a sentence"
    )
    blocks = (*group.source, *group.target)
    return Violation(message, target.find(), source.find(), blocks, kind=kind)


def _kind(case: Case, source: Side, target: Side, usual: float) -> LengthKinds | None:
    predicted = source.language.size(source.text) * usual
    share = target.language.size(target.text) / predicted if predicted > MEASURABLE else 1
    if share < CUT_SHORT:
        return LengthKinds.CUT_SHORT
    # A page may be wordy throughout, which one answer alone cannot show.
    return None if case.is_answer and 1 < share < WORDY else LengthKinds.UNEVEN
