"""Finds code and formulas that differ, outside comments and translated text.

## Why it is bad

Readers paste code. When a fix reaches one language only, the other keeps a command that fails, or one
that does something else.

Comments, docstrings, strings and placeholders may be translated, and lines may be wrapped or indented
another way. A word may be in backticks on one side only, and a path may differ by its language folder.
Inline math that differs is a warning, and so are several spans that look nothing alike.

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
from difflib import SequenceMatcher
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
            continue
        if one.code != other.code or len(group.source) != len(group.target):
            yield from _inline(case, group)
        if "$" in one.source and "$" in other.source:
            yield from _in_math(case, group)


def _neutral(case: Case, code: str) -> str:
    """A language folder also changes how far a path has to climb."""
    return re.sub(r"(?:\.\./)+", "../", without_language(code, case.pair))


def _in_block(case: Case, group: Group) -> Iterator[Finding]:
    one, other = group.source[0], group.target[0]
    if one.kind is Kind.MATH:
        texts = bare_formula(one.text), bare_formula(other.text)
        if "".join(texts[0].split()) == "".join(texts[1].split()):
            return
    else:
        texts = _neutral(case, one.text), _neutral(case, other.text)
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


def _in_math(case: Case, group: Group) -> Iterator[Finding]:
    """`number` speaks for the digits."""
    source, target = sides(case, group)
    ours, theirs = (
        {re.sub(r"[\s\d]", "", bare_formula(formula)): formula for formula in side.formulas}
        for side in (source, target)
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


def _inline(case: Case, group: Group) -> Iterator[Finding]:
    source, target = sides(case, group)
    spare_here, spare_there = _spare(case, source, target)
    if not (spare_here and spare_there):
        return
    here = [span for span in spare_here[:_SPANS_TRIED] if not _mentions(target, span)]
    there = [span for span in spare_there[:_SPANS_TRIED] if not _mentions(source, span)]
    if not (here or there):
        return
    # A span that the other side also has elsewhere may still have been replaced in this place.
    one_for_one = len(spare_here) == len(spare_there) == 1
    here, there = here or spare_here[:_SPANS_TRIED], there or spare_there[:_SPANS_TRIED]
    # Otherwise, spans that look nothing alike may only show that each side marks other words as code.
    alike = [(one, other) for one in here for other in there if _alike(one, other)]
    if alike:
        here, there = map(list, zip(*alike, strict=True))
    severity: Severity = "error" if alike or one_for_one else "warning"
    quotes = [f"`{shortened(span)}`" for span in here], [f"`{shortened(span)}`" for span in there]
    places = source.find(here[0], _ticked(here[0])), target.find(there[0], _ticked(there[0]))
    yield difference(case, "code", severity, group, quotes, places)


def _alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, one[:100], other[:100]).ratio() > 0.7


def _spare(case: Case, source: Passage, target: Passage) -> tuple[list[str], list[str]]:
    """The spans of each side that are left once those that mean the same have paired off."""
    ours, theirs = Counter(source.code), Counter(target.code)
    here, there = list((ours - theirs).elements()), list((theirs - ours).elements())
    foreign = foreign_letter(case)
    # Translated text matches anything, so it goes last.
    for span in sorted(here[:_SPANS_TRIED], key=lambda span: bool(re.search(foreign, span))):
        for other in sorted(there[:_SPANS_TRIED], key=lambda span: bool(re.search(foreign, span))):
            plain = (_neutral(case, each).removesuffix("()").removeprefix("./") for each in (span, other))
            if (
                same_but_translated(next(plain), next(plain), foreign)
                or _spills(span, other, target)
                or _spills(other, span, source)
            ):
                here.remove(span)
                there.remove(other)
                break
    return here, there


def _spills(longer: str, shorter: str, passage: Passage) -> bool:
    """Whether the passage has the rest of the longer span as prose: `git log` against `git` log."""
    rest = longer.replace(shorter, " ", 1)
    return f" {shorter} " in f" {longer} " and all(
        re.search(rf"(?ai)\b{re.escape(word)}", passage.text) for word in rest.split()
    )


def _mentions(passage: Passage, span: str) -> bool:
    """Whether the passage has the span somewhere, in backticks or not."""
    words = "\n".join([passage.text, *passage.code]).lower()
    return bool(re.search(rf"(?<![a-z0-9_]){re.escape(span.lower())}s?(?![a-z0-9_])", words))


def _ticked(span: str) -> str:
    return rf"[`>] ?{re.escape(span)} ?[`<]"
