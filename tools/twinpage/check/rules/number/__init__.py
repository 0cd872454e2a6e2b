"""Finds numbers that disagree.

Values are compared, not spellings: 2720 万 is 27.2M, and the English 1,500 is the German 1.500. A number in
words counts only against digits.

## Why it is bad

Readers copy a limit, a port or a version from the page that they can read, and a wrong one looks as
trustworthy as a right one.

## Example

```markdown
连接在 30 秒后超时。
```

```markdown
The connection times out after 60 seconds.
```
"""

import re
from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.evidence import STRONG, WEAK, FindingKind
from twinpage.check.passages import Side, count_matched_repeats, report_mismatch, sides_of
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.number.comparing import find_disagreement
from twinpage.check.rules.number.matching import rule_out_by_units
from twinpage.check.rules.number.reading import NUMBERING, extract_text, read_numerals
from twinpage.language.numbers import Numeral, summarize_numerals
from twinpage.messages.findings import Place
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.align import Group
from twinpage.sync.likeness import VERBATIM

_DIGIT = lazy_regex(r"\d")
_ASCII_DIGIT = lazy_regex("[0-9]")  # twice as quick to search for


class NumberKinds(FindingKind):
    """The kinds of finding, each with its evidence and its sentence for the reference."""

    CHANGED = STRONG, "Each side has a number that the other lacks."
    MISPAIRED = WEAK, "The two blocks stand beside a gap and share little, so they may be no pair."
    ONE_SIDED = WEAK, "Only one side has a number.", "warning"


@Rule("error", waivable=True, judges_answers=True, kinds=NumberKinds)
def check(case: Case) -> Iterator[Violation]:
    """Report each group whose two sides have other numbers."""
    for group in case.matched:
        if _may_differ(case, group) and (violation := _compare(case, group)):
            yield violation


def _may_differ(case: Case, group: Group) -> bool:
    """Say whether the two sides write other digits or units. This quick test settles most groups."""
    first = group.source[0]
    if first.setting or (first.kind in VERBATIM and not first.words):
        return False  # the `code` rule compares these
    source = extract_text(group.source)
    target = extract_text(group.target)
    if not (_has_digit(source) or _has_digit(target)):
        return False
    source_language, target_language = case.pair.languages
    return summarize_numerals(source, source_language) != summarize_numerals(target, target_language)


def _has_digit(text: str) -> bool:
    digit = _ASCII_DIGIT if text.isascii() else _DIGIT
    return bool(digit.search(text))


def _compare(case: Case, group: Group) -> Violation | None:
    source, target = sides_of(case, group)
    source_numerals, target_numerals = rule_out_by_units(read_numerals(source), read_numerals(target))
    lost, added = find_disagreement(source, target, source_numerals, target_numerals)
    if not (lost or added):
        return None
    if not (lost and added):
        kind = NumberKinds.ONE_SIDED
    elif case.is_loose and case.may_be_mispaired(group):
        kind = NumberKinds.MISPAIRED
    else:
        kind = NumberKinds.CHANGED
    source_place = _locate(lost, source, source_numerals, target_numerals)
    target_place = _locate(added, target, target_numerals, source_numerals)
    values = _quote(lost), _quote(added)
    return report_mismatch(case, group, values, (source_place, target_place), kind, verb="says")


def _quote(numerals: list[Numeral]) -> list[str]:
    return [numeral.name.removeprefix(NUMBERING) + numeral.text for numeral in numerals]


def _locate(
    wrong: list[Numeral], side: Side, numerals: list[Numeral], other_numerals: list[Numeral]
) -> Place:
    """Return the place of the first wrong numeral, past any copies of it that the other side has too."""
    if not wrong:
        return side.find()
    first = wrong[0]
    amounts = [numeral.amount for numeral in numerals]
    other_amounts = [numeral.amount for numeral in other_numerals]
    with_any_wrapping = r"\s+".join(map(re.escape, first.text.split()))
    as_whole_number = rf"(?<![\d./]){with_any_wrapping}(?![\d`]|\.\d)"
    return side.find(
        first.text, as_whole_number, skip=count_matched_repeats(first.amount, amounts, other_amounts)
    )
