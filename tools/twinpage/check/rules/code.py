"""Finds code and formulas that differ, outside comments and translated text.

## Why it is bad

Readers paste code. When a fix reaches one language only, the other keeps a command that fails, or one
that does something else.

Comments, docstrings, strings and placeholders may be translated, and lines may be wrapped or indented
another way. A word may be in backticks on one side only, and a path may differ by its language folder.
These are warnings: other punctuation, a moved line, other inline math, spans that may name one thing, and a
span that the other side leaves out.

## Example

```markdown
运行 `deploy --dry-run` 查看计划。
```

```markdown
Run `deploy --force` to see the plan.
```
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

from twinpage.check.addresses import neutral_code
from twinpage.check.case import Case
from twinpage.check.listings import bare_formula, differences, only_punctuation
from twinpage.check.passages import (
    Passage,
    difference,
    foreign_letter,
    is_verbatim,
    matched,
    repeats,
    shortened,
    sides,
)
from twinpage.check.spans import changed_spans, lost_spans
from twinpage.findings import Finding, Place, Severity
from twinpage.markdown.blocks import Block, Kind
from twinpage.sync.align import Group

SEVERITY: Severity = "error"

_FINDINGS_A_BLOCK = 3


def check(case: Case) -> Iterator[Finding]:
    groups = matched(case)
    marked = [(len(group.source[0].code), len(group.target[0].code)) for group in groups]
    uneven = sum(here != there for here, there in marked)
    free = uneven > max(2, sum(map(any, marked)) / 8)
    foreign = foreign_letter(case)
    for group in groups:
        one, other = group.source[0], group.target[0]
        if is_verbatim(group):
            if one.text != other.text:
                yield from islice(_in_block(case, group, foreign), _FINDINGS_A_BLOCK)
            continue
        if one.code != other.code or len(group.source) != len(group.target):
            yield from _inline(case, group, free)
        if "$" in one.source and "$" in other.source:
            yield from _in_math(case, group)


def _in_block(case: Case, group: Group, foreign: str) -> Iterator[Finding]:
    one, other = group.source[0], group.target[0]
    texts = one.text, other.text
    if one.kind is Kind.MATH:
        texts = bare_formula(one.text), bare_formula(other.text)
        if "".join(texts[0].split()) == "".join(texts[1].split()):
            return
    neutral = partial(neutral_code, pair=case.pair)
    for here, there in differences(*texts, one.label or other.label, foreign, neutral):
        source_lines, target_lines = one.text.split("\n"), other.text.split("\n")
        source_counts, target_counts = Counter(source_lines), Counter(target_lines)
        ours, theirs = source_lines[here.start : here.stop], target_lines[there.start : there.stop]
        moved = all(source_counts[line] == target_counts[line] for line in ours + theirs)
        slight = one.kind is Kind.CODE and (moved or only_punctuation("\n".join(ours), "\n".join(theirs)))
        places = case.in_source(_line(one, here.start)), case.in_target(_line(other, there.start))
        yield difference(
            case, "code", "warning" if slight else "error", group, (_quoted(ours), _quoted(theirs)), places
        )


def _quoted(lines: list[str]) -> list[str]:
    more = f" (the first of {len(lines)} lines)" if len(lines) > 1 else ""
    return [f"`{shortened(line)}`{more}" for line in lines[:1]]


def _line(block: Block, index: int) -> int:
    """The line of the file for a line of the code, which starts after the fence and any options."""
    first = block.text.partition("\n")[0].strip()
    lines = block.source.split("\n")
    fenced = lines[0].lstrip().startswith(("```", "~~~"))
    start = next((n for n in range(fenced, len(lines)) if first in lines[n]), fenced)
    return min(block.line + start + index, block.end_line)


def _in_math(case: Case, group: Group) -> Iterator[Finding]:
    """`number` speaks for the digits."""
    source, target = sides(case, group)
    written = source.formulas, target.formulas
    if written[0] == written[1]:
        return
    ours, theirs = (
        {re.sub(r"[\s\d()^_]", "", bare_formula(formula)): formula for formula in side} for side in written
    )
    here, there = (
        [ours[key] for key in ours if key not in theirs],
        [theirs[key] for key in theirs if key not in ours],
    )
    if here and len(here) == len(there):
        quotes = [f"${shortened(each)}$" for each in here], [f"${shortened(each)}$" for each in there]
        yield difference(
            case, "code", "warning", group, quotes, (source.find(here[0]), target.find(there[0]))
        )


def _inline(case: Case, group: Group, free: bool) -> Iterator[Finding]:
    source, target = sides(case, group)
    here, there, certain = changed_spans(source, target, case.pair, foreign_letter(case), free)
    if not (here or free):
        here, there = (
            lost_spans(*both, foreign_letter(case)) for both in ((source, target), (target, source))
        )
    if here or there:
        quotes = [f"`{shortened(span)}`" for span in here], [f"`{shortened(span)}`" for span in there]
        places = _place(source, here, target), _place(target, there, source)
        yield difference(case, "code", "error" if certain else "warning", group, quotes, places)


def _place(passage: Passage, spans: list[str], other: Passage) -> Place:
    if not spans:
        return passage.find()
    span = spans[0]
    return passage.find(span, rf"[`>] ?{re.escape(span)} ?[`<]", repeats(span, passage.code, other.code))
