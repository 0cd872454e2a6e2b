"""Finds a block that is far shorter or longer than its source predicts.

## Why it is bad

A sentence was probably lost or invented, and it is often the one with the condition or the warning.

The prediction follows the habits of the pair: it is scaled by how long its other blocks came out. A short
page in a language other than Chinese and English goes by the project's other pairs too. A block that also has
fewer sentences than its source is reported sooner, and sooner still if it has lost code, a link or a formula.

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
from twinpage.check.rules.length.ratio import measure, median, project_ratio, ratios
from twinpage.sync import weights
from twinpage.sync.align import Group
from twinpage.sync.likeness import count_sentences, usual_ratio

_TRIED = 50  # spans, links and formulas of a block that are looked for


class LengthKinds(FindingKind):
    CUT_SHORT = WEAK, "A block has under half of its predicted length."
    UNEVEN = WEAK, "It is otherwise too short or too long.", "warning"


@Rule("warning", waivable=True, judges_answers=True, kinds=LengthKinds)
def check(case: Case) -> Iterator[Violation]:
    languages = case.pair.languages
    measured = measure(case.groups, languages)
    own, usual = ratios(measured), usual_ratio(languages)
    if measured and len(own) < weights.OWN_HABIT_BLOCKS:
        usual = project_ratio(case.pages, case.pair)
    habit = median(own, usual, weights.HABIT_BLOCKS)
    for group, here, actual in measured:
        predicted = here * habit
        if _far_apart(predicted, actual, *weights.LENGTH_FEWER_MARKS):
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
        return weights.LENGTH_FEWER_CLAUSES if runs_on else weights.LENGTH_OTHERWISE
    kept, marks = (
        [*side.code, *side.formulas, *(link.url for link in side.links)] for side in (shorter, longer)
    )
    markdown = shorter.markdown
    if len(kept) < len(marks) and any(mark not in markdown for mark in marks[:_TRIED]):
        return weights.LENGTH_FEWER_MARKS
    return (
        weights.LENGTH_SAME_MARKS
        if len(kept) >= len(marks) >= weights.MANY_MARKS
        else weights.LENGTH_FEWER_SENTENCES
    )


def _far_apart(one: float, other: float, share: float, slack: float) -> bool:
    shorter, longer = (one, other) if one < other else (other, one)
    return longer - shorter > weights.LEAST_DIFFERENCE and shorter + slack < share * (longer + slack)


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
    share = target.language.size(target.text) / predicted if predicted > weights.MEASURABLE else 1
    if share < weights.CUT_SHORT:
        return LengthKinds.CUT_SHORT
    # A page may be wordy throughout, which one answer alone cannot show.
    return None if case.is_answer and 1 < share < weights.WORDY else LengthKinds.UNEVEN
