"""Finds numbers that disagree. A number on one side only is a warning.

## Why it is bad

Readers copy a limit, a port or a version from the page that they can read, and a wrong one looks as
trustworthy as a right one.

Values are compared, not spellings: 2720 万 is 27.2M, 方法二 is "Method 2", and 8 月 is August. A number in
words can excuse a difference, but never raises one.

## Example

```markdown
连接在 30 秒后超时。
```

```markdown
The connection times out after 60 seconds.
```
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from twinpage.check.case import Case
from twinpage.check.passages import Passage, difference, is_verbatim, matched, repeats, sides
from twinpage.findings import Finding, Place, Severity
from twinpage.language.numbers import Numeral, implied, numerals, outline
from twinpage.markdown.blocks import Kind
from twinpage.sync.align import Group

SEVERITY: Severity = "error"

_DIGITS = re.compile("[0-9０-９]")
_ADDRESS = r"https?://[!-~]+"
_ORDINAL = r"[(（]?\d\d?(?:\.\d\d?)*(?:[)）、:：]|\.(?!\d))"
_SECTION = r"\d\d?(?:\.\d\d?)+\s"
_NUMBERING = "#"
_IN_EVERY_TEXT = {"0", "1"}
"""Most sentences hold a word for these, such as "a", "no" or 一."""


def check(case: Case) -> Iterator[Finding]:
    for group in matched(case):
        if not is_verbatim(group) and _has_digits(group) and (finding := _compare(case, group)):
            yield finding


def _has_digits(group: Group) -> bool:
    return any(_DIGITS.search(block.text) or "$" in block.source for block in group.source + group.target)


def _compare(case: Case, group: Group) -> Finding | None:
    source, target = sides(case, group)
    if outline(_text(source), source.language) == outline(_text(target), target.language):
        return None
    ours, theirs = _numerals(source), _numerals(target)
    ours, theirs = _by_measure(ours, theirs), _by_measure(theirs, ours)
    spare_here, spare_there = _spare(ours, theirs), _spare(theirs, ours)
    # A digit in a name (K8s, v2) counts only against the same name with another digit.
    names = {"", *({each.name for each in spare_here} & {each.name for each in spare_there})}
    spare_here, spare_there = (
        [each for each in side if each.name in names] for side in (spare_here, spare_there)
    )
    here, there = _unexcused(spare_here, source, target), _unexcused(spare_there, target, source)
    replaced = len(ours) == len(theirs) and bool(here or there)
    if replaced:
        here = here or [each for each in spare_here if each.values & _IN_EVERY_TEXT]
        there = there or [each for each in spare_there if each.values & _IN_EVERY_TEXT]
    # A value said once more on one side is style, unless it stands in for another.
    new_here, new_there = _absent(here, theirs), _absent(there, ours)
    if here and there and (replaced or new_here or new_there):
        here, there = new_here or here, new_there or there
    else:
        here, there = ([each for each in side if not each.name] for side in (new_here, new_there))
    if not (here or there):
        return None
    values = list(map(_written, here)), list(map(_written, there))
    places = _place(source, here, ours, theirs), _place(target, there, theirs, ours)
    return difference(case, "number", "error" if here and there else "warning", group, values, places, "says")


def _text(passage: Passage) -> str:
    text = " ; ".join([passage.text, *(formula.replace(" ", "") for formula in passage.formulas)])
    return re.sub(_ADDRESS, " ", text) if "://" in text else text


def _by_measure(ours: list[Numeral], theirs: list[Numeral]) -> list[Numeral]:
    """5 minutes may be a bare 5 on the other side, but not 5 seconds."""
    measures = {(each.amount, *each.measure) for each in theirs if each.measure}
    measured = {(amount, quantity) for amount, quantity, _ in measures}
    return [
        each._replace(values=frozenset({each.text}))
        if each.measure
        and (each.amount, each.measure[0]) in measured
        and (each.amount, *each.measure) not in measures
        else each
        for each in ours
    ]


def _numerals(passage: Passage) -> list[Numeral]:
    text = _text(passage)
    found = numerals(text, passage.language)
    # The other side may leave its numbering to Markdown or to the site.
    if found and (
        re.match(_ORDINAL, text) or (passage.blocks[0].kind is Kind.HEADING and re.match(_SECTION, text))
    ):
        found[0] = found[0]._replace(name=_NUMBERING)
    return found


def _written(numeral: Numeral) -> str:
    return numeral.name.removeprefix(_NUMBERING) + numeral.text


def _spare(ours: list[Numeral], theirs: list[Numeral]) -> list[Numeral]:
    """Those of `ours` that are left once each of `theirs` has answered for one."""
    holders: dict[str, list[int]] = {}
    for position, each in enumerate(theirs):
        for value in each.values:
            holders.setdefault(value, []).append(position)
    used: set[int] = set()

    def claim(each: Numeral) -> bool:
        for value in each.values:
            while positions := holders.get(value):
                if (position := positions.pop()) not in used:
                    used.add(position)
                    return True
        return False

    return [each for each in sorted(ours, key=lambda each: len(each.values)) if not claim(each)]


def _unexcused(spare: list[Numeral], own: Passage, other: Passage) -> list[Numeral]:
    """Those that the other side has not written in words or as code either."""
    if not spare:
        return []
    code = " ".join((Counter(other.code) - Counter(own.code)).keys())
    excuses = {*implied(other.text, other.language), *_values(numerals(code, other.language))}
    return [each for each in spare if excuses.isdisjoint(each.values)]


def _absent(ours: list[Numeral], theirs: list[Numeral]) -> list[Numeral]:
    values = _values(theirs)
    return [each for each in ours if values.isdisjoint(each.values)]


def _values(found: Iterable[Numeral]) -> set[str]:
    return {value for each in found for value in each.values}


def _place(passage: Passage, wrong: list[Numeral], own: list[Numeral], other: list[Numeral]) -> Place:
    if not wrong:
        return passage.find()
    text, amount = wrong[0].text, wrong[0].amount
    skip = repeats(amount, [each.amount for each in own], [each.amount for each in other])
    return passage.find(text, rf"(?<![\d./]){re.escape(text)}(?![\d`]|\.\d)", skip)
