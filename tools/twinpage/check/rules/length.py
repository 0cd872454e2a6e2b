"""Finds a block that is far shorter or longer than its source predicts.

## Why it is bad

A sentence was probably lost or invented, and it is often the one with the condition or the warning.

The prediction follows the habits of the pair: it is scaled by how long its other blocks came out. A block
that also has fewer sentences than its source is reported sooner, and sooner still if it has lost code, a link
or a formula.

## Example

```markdown
此命令会清空缓存目录。正在运行的任务会因此失败，所以请先停止所有任务，再确认没有其他进程在使用它。
```

```markdown
This command empties the cache folder.
```
"""

from collections.abc import Iterator, Sequence

from twinpage.check.case import Case
from twinpage.check.passages import Passage, matched, sides
from twinpage.findings import Finding, Severity
from twinpage.markdown.blocks import Block, Kind
from twinpage.sync.align import Group
from twinpage.sync.likeness import Languages, prose_size, sentences

SEVERITY: Severity = "warning"


_PROSE = (Kind.PARAGRAPH, Kind.ITEM, Kind.ROW)
_TRIED = 50
_USUAL = 8
"""The pair's own habit counts once it has about this many blocks of some length."""
_FEWER_MARKS, _FEWER_SENTENCES, _SAME_MARKS, _OTHERWISE = (0.88, 20), (0.8, 20), (0.74, 20), (0.65, 40)
"""The share of the longer side that the shorter must reach, and the characters added to both beforehand.
Those keep the rule off short blocks, which vary the most."""


def check(case: Case) -> Iterator[Finding]:
    languages = case.pair.languages
    measured = [
        (group, _size(group.source, languages), _size(group.target, languages))
        for group in matched(case)
        if group.source[0].kind in _PROSE and group.source[0].fingerprint != group.target[0].fingerprint
    ]
    ratios = sorted([1.0] * _USUAL + [there / here for _, here, there in measured if here > 60])
    habit = ratios[len(ratios) // 2] or 1.0
    for group, here, actual in measured:
        predicted = here * habit
        if _far_apart(predicted, actual, *_FEWER_MARKS):
            source, target = sides(case, group)
            shorter, longer = (target, source) if actual < predicted else (source, target)
            if _far_apart(predicted, actual, *_tolerance(shorter, longer)):
                yield _finding(case, group, actual / (predicted or 1))


def _tolerance(shorter: Passage, longer: Passage) -> tuple[float, float]:
    """A lost sentence takes its full stop along, and its code, links and formulas."""
    if _sentences(shorter) >= _sentences(longer):
        return _OTHERWISE
    kept, marks = (
        [*side.code, *side.formulas, *(link.url for link in side.links)] for side in (shorter, longer)
    )
    markdown = shorter.markdown
    if len(kept) < len(marks) and any(mark not in markdown for mark in marks[:_TRIED]):
        return _FEWER_MARKS
    return _SAME_MARKS if len(kept) >= len(marks) > 2 else _FEWER_SENTENCES


def _size(blocks: Sequence[Block], languages: Languages) -> float:
    if len(blocks) == 1:
        return prose_size(blocks[0], languages)
    return sum([prose_size(block, languages) for block in blocks])


def _far_apart(one: float, other: float, share: float, slack: float) -> bool:
    shorter, longer = (one, other) if one < other else (other, one)
    return longer - shorter > 15 and shorter + slack < share * (longer + slack)


def _sentences(passage: Passage) -> int:
    return sum(sentences(block, passage.language) for block in passage.blocks)


def _finding(case: Case, group: Group, ratio: float) -> Finding:
    source, target = sides(case, group)
    amount = f"{ratio:.0%} of" if ratio < 1 else f"{ratio:.1f} times"
    message = (
        f"the {target.language.name} has {amount} the length that the {source.language.name} predicts: "
        "one of them may lack a sentence"
    )
    return case.finding(
        "length", "warning", message, target.find(), source.find(), (*group.source, *group.target)
    )
