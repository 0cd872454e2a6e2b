"""Finds code and formulas that differ, outside comments and translated text.

## Why it is bad

Readers paste code. When a fix reaches one language only, the other keeps a command that fails, or one
that does something else.

Comments, docstrings, strings and placeholders may be translated, and lines may be wrapped or indented
another way. A word may be in backticks on one side only, and a path may differ by its language folder.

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
from itertools import islice

from twinpage.check.addresses import without_language
from twinpage.check.case import Case
from twinpage.check.listings import bare_formula, differences, same_but_translated
from twinpage.check.passages import (
    Passage,
    difference,
    foreign_letter,
    is_verbatim,
    matched,
    shortened,
    sides,
)
from twinpage.findings import Finding, Severity
from twinpage.markdown.blocks import Block, Kind
from twinpage.sync.align import Group

SEVERITY: Severity = "error"

_FINDINGS_A_BLOCK = 3
_SPANS_TRIED = 20


def check(case: Case) -> Iterator[Finding]:
    for group in matched(case):
        one, other = group.source[0], group.target[0]
        if is_verbatim(group):
            if one.text != other.text:
                yield from islice(_in_block(case, group), _FINDINGS_A_BLOCK)
        elif (one.code != other.code or len(group.source) != len(group.target)) and (
            finding := _inline(case, group)
        ):
            yield finding


def _in_block(case: Case, group: Group) -> Iterator[Finding]:
    one, other = group.source[0], group.target[0]
    if one.kind is Kind.MATH:
        texts = bare_formula(one.text), bare_formula(other.text)
        if "".join(texts[0].split()) == "".join(texts[1].split()):
            return
    else:
        texts = without_language(one.text, case.pair), without_language(other.text, case.pair)
    for here, there in differences(*texts, one.label or other.label, foreign_letter(case)):
        quotes = _quoted(one, here), _quoted(other, there)
        places = case.in_source(_line(one, here.start)), case.in_target(_line(other, there.start))
        yield difference(case, "code", "error", group, quotes, places)


def _quoted(block: Block, lines: range) -> list[str]:
    if not lines:
        return []
    more = " and more" if len(lines) > 1 else ""
    return [f"`{shortened(block.text.split(chr(10))[lines.start])}`{more}"]


def _line(block: Block, index: int) -> int:
    """The line of the file for a line of the code, which starts after the fence and any options."""
    first = block.text.partition("\n")[0].strip()
    lines = block.source.split("\n")
    fenced = lines[0].lstrip().startswith(("```", "~~~"))
    start = next((n for n in range(fenced, len(lines)) if first in lines[n]), fenced)
    return min(block.line + start + index, block.end_line)


def _inline(case: Case, group: Group) -> Finding | None:
    source, target = sides(case, group)
    spare_here, spare_there = _spare(case, source.code, target.code)
    if not (spare_here and spare_there):
        return None
    here = [span for span in spare_here if not _mentions(target, span)]
    there = [span for span in spare_there if not _mentions(source, span)]
    if not (here and there):
        # A span that the other side has elsewhere may still have been replaced in this place.
        if not (here or there) or len(spare_here) != len(spare_there):
            return None
        here, there = here or spare_here, there or spare_there
    quotes = [f"`{shortened(span)}`" for span in here], [f"`{shortened(span)}`" for span in there]
    places = source.find(here[0], _ticked(here[0])), target.find(there[0], _ticked(there[0]))
    return difference(case, "code", "error", group, quotes, places)


def _spare(case: Case, ours: list[str], theirs: list[str]) -> tuple[list[str], list[str]]:
    """The spans of each side that are left once equal and translated ones have paired off."""
    here, there = (
        list((Counter(ours) - Counter(theirs)).elements()),
        list((Counter(theirs) - Counter(ours)).elements()),
    )
    foreign = foreign_letter(case)
    for span in sorted(here[:_SPANS_TRIED], key=lambda span: bool(re.search(foreign, span))):
        for other in there[:_SPANS_TRIED]:
            if same_but_translated(
                without_language(span, case.pair), without_language(other, case.pair), foreign
            ):
                here.remove(span)
                there.remove(other)
                break
    return here, there


def _mentions(passage: Passage, span: str) -> bool:
    """Whether the passage has the span somewhere, in backticks or not."""
    words = "\n".join([passage.text, *passage.code]).lower()
    return bool(re.search(rf"(?<![a-z0-9_]){re.escape(span.lower())}s?(?![a-z0-9_])", words))


def _ticked(span: str) -> str:
    return rf"[`>] ?{re.escape(span)} ?[`<]"
