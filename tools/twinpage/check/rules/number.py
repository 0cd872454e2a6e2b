"""Finds numbers that disagree. A number on one side only is a warning.

## Why it is bad

Readers copy a limit, a port or a version from the page that they can read, and a wrong one looks as
trustworthy as a right one.

Values are compared, not spellings: 2720 万 is 27.2M, 方法二 is "Method 2", and 8 月 is August. A number in
words counts only against digits: "three" against 五次 passes, and 方法二 against "Method 3" does not.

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
from collections.abc import Iterable, Iterator, Sequence

from twinpage.check.case import Case
from twinpage.check.passages import Passage, difference, matched, repeats, sides
from twinpage.findings import Finding, Place, Severity
from twinpage.language.numbers import Numeral, counted, implied, numerals, outline
from twinpage.markdown.blocks import Block, Kind
from twinpage.sync.align import Group
from twinpage.sync.likeness import VERBATIM, formulas

SEVERITY: Severity = "error"

_DIGITS = re.compile("[0-9０-９]")
_ADDRESS = r"https?://[!-~]+"
_ORDINAL = r"[(（]?\d\d?(?:\.\d\d?)*(?:[)）、:：]|\.(?!\d))"
_SECTION = r"\d\d?(?:\.\d\d?)+\s"
_THOUSANDS = re.compile(r"(?<=\d)(?:\{,\}|\\,)(?=\d{3})")
_NUMBERING = "#"
_IN_EVERY_TEXT = {"0", "1"}
"""Most sentences hold a word for these, such as "a", "no" or 一."""


def check(case: Case) -> Iterator[Finding]:
    source, target = case.pair.languages
    for group in matched(case):
        if group.source[0].kind in VERBATIM:
            continue
        here, there = _text(group.source), _text(group.target)
        differ = (_DIGITS.search(here) or _DIGITS.search(there)) and outline(here, source) != outline(
            there, target
        )
        if differ and (finding := _compare(case, group)):
            yield finding


def _compare(case: Case, group: Group) -> Finding | None:
    source, target = sides(case, group)
    ours, theirs = _numerals(source), _numerals(target)
    ours, theirs = _by_measure(ours, theirs), _by_measure(theirs, ours)
    spare_here, spare_there = _spare(ours, theirs), _spare(theirs, ours)
    # A digit in a name (K8s, v2) counts only against the same name with another digit.
    names = {"", *({each.name for each in spare_here} & {each.name for each in spare_there})}
    spare_here, spare_there = (
        [each for each in side if each.name in names] for side in (spare_here, spare_there)
    )
    here, there = _unexcused(spare_here, source, target), _unexcused(spare_there, target, source)
    replaced = len(ours) == len(theirs) and bool(
        here
        or there
        or not (_spelled_out(spare_here, source, target) or _spelled_out(spare_there, target, source))
    )
    if replaced:
        here, there = here or spare_here, there or spare_there
    # A value said once more on one side is style, unless it stands in for another.
    new_here, new_there = _absent(here, theirs), _absent(there, ours)
    if here and there and (replaced or new_here or new_there):
        here, there = new_here or here, new_there or there
    else:
        here, there = ([each for each in side if not each.name] for side in (new_here, new_there))
    if not (here or there):
        return None
    if len(here) + len(there) == 1:
        here, there = here or _in_words(source, target, theirs), there or _in_words(target, source, ours)
    values = list(map(_written, here)), list(map(_written, there))
    places = _place(source, here, ours, theirs), _place(target, there, theirs, ours)
    return difference(case, "number", "error" if here and there else "warning", group, values, places, "says")


def _text(blocks: Sequence[Block]) -> str:
    text = blocks[0].text if len(blocks) == 1 else "\n".join([block.text for block in blocks])
    for block in blocks:
        if "$" in block.source:
            text += "".join([f" ; {_THOUSANDS.sub(',', each.replace(' ', ''))}" for each in formulas(block)])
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
    text = _text(passage.blocks)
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
    code = _code_beyond(other, own)
    excuses = {*implied(other.text, other.language), *_values(numerals(code, other.language))}
    return [each for each in spare if excuses.isdisjoint(each.values)]


def _spelled_out(spare: list[Numeral], own: Passage, other: Passage) -> bool:
    """Whether the other side has a word for one of these to spare: "binary" is used up by 二叉."""
    if not spare:
        return False
    words = Counter(value for value in implied(other.text, other.language) if value not in _IN_EVERY_TEXT)
    words.update(each.amount for each in counted(other.text, other.language) if each.amount in _IN_EVERY_TEXT)
    words -= Counter(implied(own.text, own.language))
    in_code = _values(numerals(_code_beyond(other, own), other.language))
    return not _values(spare).isdisjoint({*words, *in_code})


def _in_words(own: Passage, other: Passage, digits: list[Numeral]) -> list[Numeral]:
    """The one number in words, if any, that the other side has in no form."""
    known = {*implied(other.text, other.language), *_values(digits), *_IN_EVERY_TEXT}
    unmatched = [each for each in counted(own.text, own.language) if each.amount not in known]
    return unmatched if len(_values(unmatched)) == 1 else []


def _code_beyond(passage: Passage, other: Passage) -> str:
    return " ".join(Counter(passage.code) - Counter(other.code))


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
