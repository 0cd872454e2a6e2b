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
from twinpage.check.passages import Passage, difference, is_verbatim, matched, sides
from twinpage.findings import Finding, Place, Severity
from twinpage.language.numbers import Numeral, implied, numerals
from twinpage.sync.align import Group

SEVERITY: Severity = "error"

_DIGITS = re.compile(r"\d+(?:\.\d+)*")


def check(case: Case) -> Iterator[Finding]:
    for group in matched(case):
        if not is_verbatim(group) and _has_digits(group) and (finding := _compare(case, group)):
            yield finding


def _has_digits(group: Group) -> bool:
    return any(_DIGITS.search(block.source) for block in (*group.source, *group.target))


def _compare(case: Case, group: Group) -> Finding | None:
    source, target = sides(case, group)
    ours, theirs = _numerals(source), _numerals(target)
    spare_here, spare_there = _spare(ours, theirs), _spare(theirs, ours)
    if not (spare_here or spare_there):
        return None
    here, there = _unexcused(spare_here, source, target), _unexcused(spare_there, target, source)
    # A digit in a name (K8s, v2) counts only against the same name with another digit.
    names = {each.name for each in here} & {each.name for each in there}
    here, there = ([each for each in side if not each.name or each.name in names] for side in (here, there))
    # A value said once more on one side is style, unless it stands in for one that the other side lacks.
    new_here, new_there = _absent(here, theirs), _absent(there, ours)
    if not (here and there and (new_here or new_there or len(ours) == len(theirs))):
        here, there = new_here, new_there
        if not (here or there):
            return None
    here, there = new_here or here, new_there or there
    values = [each.name + each.text for each in here], [each.name + each.text for each in there]
    places = _place(source, here), _place(target, there)
    return difference(case, "number", "error" if here and there else "warning", group, values, places, "says")


def _numerals(passage: Passage) -> list[Numeral]:
    return numerals(" ; ".join([passage.text, *passage.formulas]), passage.language)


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


def _place(passage: Passage, own: list[Numeral]) -> Place:
    if not own:
        return passage.find()
    return passage.find(own[0].text, rf"(?<![\d./]){re.escape(own[0].text)}(?![\d`]|\.\d)")
