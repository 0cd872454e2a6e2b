"""Finds a block that is far shorter or longer than its source predicts.

## Why it is bad

A sentence was probably lost or invented, and it is often the one with the condition or the warning.

The prediction follows the habits of the pair: it is scaled by how long its other blocks came out. A block
that also has fewer sentences than its source is reported sooner.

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
from statistics import median

from twinpage.check.case import Case
from twinpage.check.passages import Passage, matched, sides
from twinpage.findings import Finding, Severity
from twinpage.markdown.blocks import Kind
from twinpage.sync.align import Group
from twinpage.sync.likeness import size

SEVERITY: Severity = "warning"


_PROSE = (Kind.PARAGRAPH, Kind.ITEM, Kind.ROW)
_SLACK = 12
_USUAL = 8
"""The pair's own habit counts once it has about this many blocks of some length."""


def check(case: Case) -> Iterator[Finding]:
    languages = case.pair.source_language, case.pair.target_language
    measured = [
        (
            group,
            sum(size(block, languages) for block in group.source),
            sum(size(block, languages) for block in group.target),
        )
        for group in matched(case)
        if group.source[0].kind in _PROSE and group.source[0].fingerprint != group.target[0].fingerprint
    ]
    habit = median([1.0] * _USUAL + [there / here for _, here, there in measured if here > 60])
    for group, here, there in measured:
        ratio = (there + _SLACK) / (here * habit + _SLACK)
        if not 0.75 < ratio < 1 / 0.75 and abs(there - here * habit) > 20:
            source, target = sides(case, group)
            lost = (_sentences(source) - _sentences(target)) * (1 if ratio < 1 else -1)
            if min(ratio, 1 / ratio) < (0.7 if lost > 0 else 0.5):
                yield _finding(case, group, there / (here * habit or 1))


def _sentences(passage: Passage) -> int:
    return sum(1 + len(re.findall(passage.language.sentence_end, block.text)) for block in passage.blocks)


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
