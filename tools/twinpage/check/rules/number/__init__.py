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
from collections.abc import Iterator, Sequence

from twinpage.check.case import Case
from twinpage.check.evidence import STRONG, WEAK, FindingKind
from twinpage.check.passages import Side, count_matched_repeats, report_mismatch, sides_of
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.number.bounds import without_restated
from twinpage.check.rules.number.matching import absent, left_over, with_units_settled
from twinpage.check.rules.number.words import in_words, never_in_words, spelled_out, unexcused
from twinpage.language import ENGLISH
from twinpage.language.numbers import Numeral, find_numerals, summarize_numerals
from twinpage.markdown.blocks import Block, Kind
from twinpage.messages.findings import Place
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.align import Group
from twinpage.sync.likeness import VERBATIM, find_formulas

_DIGITS = lazy_regex(r"\d")
_ADDRESS = r"https?://[!-~]+"
_ORDINAL = r"[(（]?\d\d?(?:\.\d\d?)*(?:[)）、:：]|\.(?!\d))"
_SECTION = r"\d\d?(?:\.\d\d?)+\s"
_THOUSANDS = lazy_regex(r"(?<=\d)(?:\{,\}|\\,)(?=\d{3})")
_NUMBERING = "#"


class NumberKinds(FindingKind):
    CHANGED = STRONG, "Each side has a number that the other lacks."
    MISPAIRED = WEAK, "The two blocks stand beside a gap and share little, so they may be no pair."
    ONE_SIDED = WEAK, "Only one side has a number.", "warning"


@Rule("error", waivable=True, judges_answers=True, kinds=NumberKinds)
def check(case: Case) -> Iterator[Violation]:
    source, target = case.pair.languages
    for group in case.matched:
        first = group.source[0]
        if first.setting or (first.kind in VERBATIM and not first.words):
            continue
        here, there = _text(group.source), _text(group.target)
        differ = (_DIGITS.search(here) or _DIGITS.search(there)) and summarize_numerals(
            here, source
        ) != summarize_numerals(there, target)
        if differ and (finding := _compare(case, group)):
            yield finding


def _compare(case: Case, group: Group) -> Violation | None:
    source, target = sides_of(case, group)
    ours, theirs = with_units_settled(_numerals(source), _numerals(target))
    here, there = _unmatched(ours, theirs, source, target)
    if not (here and there):
        here, there = never_in_words(here, target), never_in_words(there, source)
    if here or there:
        here, there = without_restated(here, there, source, target)
    if not (here and there):
        here, there = _changed_formula(source, target) or (here, there)
    if not (here or there):
        return None
    if len(here) + len(there) == 1:
        here, there = here or in_words(source, target, theirs), there or in_words(target, source, ours)
    values = list(map(_written, here)), list(map(_written, there))
    places = _place(source, here, ours, theirs), _place(target, there, theirs, ours)
    kind = NumberKinds.CHANGED if here and there else NumberKinds.ONE_SIDED
    if here and there and case.is_loose and case.may_be_mispaired(group):
        kind = NumberKinds.MISPAIRED
    return report_mismatch(case, group, values, places, kind, "says")


def _unmatched(
    ours: list[Numeral], theirs: list[Numeral], source: Side, target: Side
) -> tuple[list[Numeral], list[Numeral]]:
    """The numerals of each side that the other has in no form."""
    spare_here, spare_there = left_over(ours, theirs), left_over(theirs, ours)
    # A digit in a name (K8s, v2) counts only against the same name with another digit.
    names = {"", *({each.name for each in spare_here} & {each.name for each in spare_there})}
    spare_here, spare_there = (
        [each for each in side if each.name in names] for side in (spare_here, spare_there)
    )
    here, there = unexcused(spare_here, source, target), unexcused(spare_there, target, source)
    replaced = len(ours) == len(theirs) and bool(
        here
        or there
        or not (spelled_out(spare_here, source, target) or spelled_out(spare_there, target, source))
    )
    if replaced:
        here, there = here or spare_here, there or spare_there
    # A value said once more on one side is style, unless it stands in for another.
    new_here, new_there = absent(here, theirs), absent(there, ours)
    if here and there and (replaced or new_here or new_there):
        here, there = new_here or here, new_there or there
    else:
        here, there = ([each for each in side if not each.name] for side in (new_here, new_there))
    return here, there


def _changed_formula(source: Side, target: Side) -> tuple[list[Numeral], list[Numeral]] | None:
    """The numerals that differ in a formula which is otherwise the same. No word can stand in for these."""
    ours, theirs = ({each.replace(" ", "") for each in side.formulas} for side in (source, target))
    shapes = {re.sub(r"\d+", "0", each): each for each in sorted(theirs - ours) if re.search("[a-z=]", each)}
    for formula in sorted(ours - theirs):
        if other := shapes.get(re.sub(r"\d+", "0", formula)):
            here, there = find_numerals(formula, ENGLISH), find_numerals(other, ENGLISH)
            if (spare := left_over(here, there)) and (other_spare := left_over(there, here)):
                return spare, other_spare
    return None


def _text(blocks: Sequence[Block]) -> str:
    if blocks[0].kind in VERBATIM:
        return " ; ".join(blocks[0].words)  # the labels of a diagram
    text = blocks[0].text if len(blocks) == 1 else "\n".join([block.text for block in blocks])
    for block in blocks:
        if "$" in block.source:
            text += "".join([f" ; {_as_prose(each, block)}" for each in find_formulas(block)])
    return re.sub(_ADDRESS, " ", text) if "://" in text else text


def _as_prose(formula: str, block: Block) -> str:
    """A formula that is a bare number takes the word after it, which may be its unit: $30$ billion."""
    plain = _THOUSANDS.sub(",", formula.replace(" ", ""))
    unit = re.fullmatch(r"[\d.,]+", plain) and re.search(
        rf"\${re.escape(formula)}\$( ?[^\W\d]+)", block.source
    )
    return plain + unit[1] if unit else plain


def _numerals(passage: Side) -> list[Numeral]:
    text = _text(passage.blocks)
    found = find_numerals(text, passage.language)
    # The other side may leave its numbering to Markdown or to the site.
    if found and (
        re.match(_ORDINAL, text) or (passage.blocks[0].kind is Kind.HEADING and re.match(_SECTION, text))
    ):
        found[0] = found[0]._replace(name=_NUMBERING)
    return found


def _written(numeral: Numeral) -> str:
    return numeral.name.removeprefix(_NUMBERING) + numeral.text


def _place(passage: Side, wrong: list[Numeral], own: list[Numeral], other: list[Numeral]) -> Place:
    if not wrong:
        return passage.find()
    text, amount = wrong[0].text, wrong[0].amount
    skip = count_matched_repeats(amount, [each.amount for each in own], [each.amount for each in other])
    wrapped = r"\s+".join(map(re.escape, text.split()))
    return passage.find(text, rf"(?<![\d./]){wrapped}(?![\d`]|\.\d)", skip)
