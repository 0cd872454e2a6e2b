"""Finds code, formulas, a site generator's syntax or front-matter settings that differ.

Comments, strings, placeholders and captions may be translated, and lines may be wrapped another way. A word
may be in backticks on one side only, and a path may differ by its language folder.

## Why it is bad

Readers paste code. When a fix reaches one language only, the other keeps a command that fails, or one
that does something else.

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

from twinpage.check.case import Case
from twinpage.check.passages import (
    Side,
    count_matched_repeats,
    is_verbatim,
    report_mismatch,
    shorten,
    sides_of,
)
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.code.comments import FREE_TEXT
from twinpage.check.rules.code.kinds import CodeKinds
from twinpage.check.rules.code.liberties import (
    adds_locale,
    liberty,
    may_be_translated,
    only_more_context,
    only_more_imports,
    only_plain_words,
)
from twinpage.check.rules.code.listings import bare_formula, differences, only_locale, only_punctuation
from twinpage.check.rules.code.spans import changed_spans, dropped_spans, lost_spans
from twinpage.check.rules.code.syntax import changed_setting, changed_syntax
from twinpage.check.rules.code.wording import Wording
from twinpage.links.addresses import normalize_code, strip_language
from twinpage.markdown.blocks import Block, Kind
from twinpage.messages.findings import Place
from twinpage.sync.align import Group

_UNEVEN_BLOCKS = 2  # a pair marks code freely if more blocks differ in their span counts
_UNEVEN_SHARE = 1 / 8  # a pair marks code freely if more blocks differ in their span counts
_FINDINGS_A_BLOCK = 3


@Rule("error", kinds=CodeKinds, waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    groups = case.matched
    marked = [(len(group.source[0].code), len(group.target[0].code)) for group in groups]
    uneven = sum(here != there for here, there in marked)
    free = uneven > max(_UNEVEN_BLOCKS, sum(map(any, marked)) * _UNEVEN_SHARE)
    free = free or (not case.is_by_machine and case.is_loose)
    wording = Wording(case)
    yield from changed_syntax(case, wording)
    for group in groups:
        one, other = group.source[0], group.target[0]
        if one.setting or other.setting:
            yield from changed_setting(case, group, wording)
            continue
        if is_verbatim(group):
            if one.text != other.text and not (one.syntax and other.syntax and one.label == "mermaid"):
                yield from _gravest(list(_in_block(case, group, wording)))
            continue
        if one.code != other.code or len(group.source) != len(group.target):
            yield from _inline(case, group, wording, free)
        if "$" in one.source and "$" in other.source:
            yield from _in_math(case, group)


def _gravest(violations: list[Violation]) -> list[Violation]:
    """The first few of one listing. A changed line must not hide behind those that only differ in style."""
    return sorted(violations, key=lambda each: each.kind is not CodeKinds.LINE)[:_FINDINGS_A_BLOCK]


def _in_block(case: Case, group: Group, wording: Wording) -> Iterator[Violation]:
    one, other = group.source[0], group.target[0]
    texts = one.text, other.text
    if one.kind is Kind.MATH:
        texts = bare_formula(one.text), bare_formula(other.text)
        if "".join(texts[0].split()) == "".join(texts[1].split()):
            return
    neutral = partial(normalize_code, pair=case.pair)
    found = differences(*texts, one.label or other.label, wording, neutral)
    source_lines, target_lines = one.text.split("\n"), other.text.split("\n")
    source_counts, target_counts = (Counter(map(str.strip, each)) for each in (source_lines, target_lines))
    foreign = wording.foreign(texts) if found else ""
    # A formatter or a sorter changes several places that explain each other only together.
    together = "\n".join(each.code[0] for each in found), "\n".join(each.code[1] for each in found)
    overall = liberty(case, wording, together, foreign) if len(found) > 1 else None
    for here, there, code in found:
        ours, theirs = source_lines[here.start : here.stop], target_lines[there.start : there.stop]
        if one.kind is not Kind.CODE:
            kind = CodeKinds.LINE
        elif all(source_counts[line] == target_counts[line] for line in map(str.strip, ours + theirs)):
            kind = CodeKinds.MOVED
        elif _names_own_language(case, "\n".join(ours + theirs)) and only_locale(*code):
            kind = CodeKinds.LOCALE
        elif only_punctuation(*code, one.label):
            kind = CodeKinds.PUNCTUATION
        elif one.source == one.text and only_more_imports(*code):  # with no fence, it is MDX's own
            kind = CodeKinds.PARTIAL
        elif adds_locale(case, ("\n".join(ours), "\n".join(theirs))):
            kind = CodeKinds.REGIONAL
        elif overall in (CodeKinds.FORMAT, CodeKinds.ORDER):
            kind = overall
        elif explanation := liberty(case, wording, code, foreign):
            kind = explanation
        elif one.label.lower() in FREE_TEXT and may_be_translated(wording, *code):
            kind = CodeKinds.WORDS
        else:
            kind = _unless_mispaired(case, group, CodeKinds.LINE)
        places = case.in_source(_line(one, here.start)), case.in_target(_line(other, there.start))
        yield report_mismatch(case, group, (_quoted(ours), _quoted(theirs)), places, kind)


def _unless_mispaired(case: Case, group: Group, kind: CodeKinds) -> CodeKinds:
    return CodeKinds.MISPAIRED if case.may_be_mispaired(group) else kind


def _names_own_language(case: Case, code: str) -> bool:
    return strip_language(code, case.pair) != code


def _quoted(lines: list[str]) -> list[str]:
    more = f" (the first of {len(lines)} lines)" if len(lines) > 1 else ""
    return [f"`{shorten(line)}`{more}" for line in lines[:1]]


def _line(block: Block, index: int) -> int:
    """The line of the file for a line of the code, which starts after the fence and any options."""
    first = block.text.partition("\n")[0].strip()
    lines = block.source.split("\n")
    fenced = lines[0].lstrip().startswith(("```", "~~~"))
    start = next((n for n in range(fenced, len(lines)) if first in lines[n]), fenced)
    return min(block.line + start + index, block.end_line)


def _in_math(case: Case, group: Group) -> Iterator[Violation]:
    """Digits are left out, as the `number` rule compares them."""
    source, target = sides_of(case, group)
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
        quotes = [f"${shorten(each)}$" for each in here], [f"${shorten(each)}$" for each in there]
        yield report_mismatch(
            case, group, quotes, (source.find(here[0]), target.find(there[0])), CodeKinds.MATH
        )


def _inline(case: Case, group: Group, wording: Wording, free: bool) -> Iterator[Violation]:
    source, target = sides_of(case, group)
    spans = "\n".join(source.code), "\n".join(target.code)
    foreign = wording.foreign(spans, spans)
    here, there, certain = changed_spans(source, target, case.pair, foreign, free)
    if case.pair.mode.owns_target and not certain and (dropped := dropped_spans(source, target)):
        here, there, certain = dropped, [], True
    elif not (here or free):
        here, there = (lost_spans(*both, foreign) for both in ((source, target), (target, source)))
    if here or there:
        quotes = [f"`{shorten(span)}`" for span in here], [f"`{shorten(span)}`" for span in there]
        places = _place(source, here, target), _place(target, there, source)
        changed = " ".join(here), " ".join(there)
        if _names_own_language(case, " ".join(changed)) and only_locale(*changed):
            kind = CodeKinds.LOCALE
        elif not certain:
            kind = CodeKinds.LOOSE_SPAN
        elif only_plain_words(*changed):
            kind = CodeKinds.WORDS
        elif len(here) == len(there) and all(map(only_more_context, here, there)):
            kind = CodeKinds.PARTIAL
        else:
            kind = liberty(case, wording, changed, foreign) or _unless_mispaired(case, group, CodeKinds.SPAN)
        yield report_mismatch(case, group, quotes, places, kind)


def _place(passage: Side, spans: list[str], other: Side) -> Place:
    if not spans:
        return passage.find()
    span = spans[0]
    return passage.find(
        span, rf"[`>] ?{re.escape(span)} ?[`<]", count_matched_repeats(span, passage.code, other.code)
    )
