"""Finds a name from code that the two sides spell differently in their prose, outside backticks.

A name counts if it has an underscore, is in camel case, or is a `--flag`.

## Why it is bad

Readers type or search for the name. When an option is renamed in one language only, or a translator
retypes it, the other spelling finds nothing.

## Example

```markdown
启用 Hostmetrics 接收器。
```

```markdown
Enable the host_metrics receiver.
```
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice

from twinpage.check.case import Case
from twinpage.check.evidence import STRONG, WEAK, FindingKind
from twinpage.check.passages import Side, report_mismatch, sides_of
from twinpage.check.rule import Rule, Violation
from twinpage.markdown.blocks import Block
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.likeness import VERBATIM

_FREE_SPANS_ALIKE = 0.85  # a span this similar replaced the other; in a pair marked freely
_SIGN = lazy_regex(r"[A-Z_-](?<=[a-z0-9][A-Z]|._|--)")
"""What every such name has. Most blocks have none, and this is quick to look for."""
_NAME = lazy_regex(r"(?a)(?<![\w-])--[a-z][\w-]*+|\b[A-Za-z]\w*+")
_FROM_CODE = lazy_regex(
    r"(?a)(?<!\w)(?:--[a-z][\w-]++|[A-Za-z][^\W_]*+_\w++|[a-z]{2,}+\d*+[A-Z]\w++|(?:[A-Z][a-z0-9]++){3,}+(?!\w))"
)
"""Two capitalised words, as in GitHub, are more often a product."""
_TRIED = 30  # names are compared each with each, so only this many of a side's are
_WORDS, _LONGEST = 500, 80  # words of a side that are looked at, and the letters of one


class IdentifierKinds(FindingKind):
    SPELLING = STRONG, "A name has other letters or signs."
    CAPITALS = WEAK, "A name in camel case has other capitals.", "warning"


@Rule("error", waivable=True, judges_answers=True, kinds=IdentifierKinds)
def check(case: Case) -> Iterator[Violation]:
    for group in case.matched:
        if len(group.source) == len(group.target) == 1 and not _may_differ(group.source[0], group.target[0]):
            continue
        source, target = sides_of(case, group)
        ours, theirs = _unshared(source, target), _unshared(target, source)
        changed = {(name, other) for name, other in _respelled(ours, theirs, target)}
        changed |= {(other, name) for name, other in _respelled(theirs, ours, source)}
        for one, other in sorted(changed):
            places = source.find(one), target.find(other)
            kind = IdentifierKinds.CAPITALS if _only_capitals(one, other) else IdentifierKinds.SPELLING
            yield report_mismatch(case, group, ([one], [other]), places, kind)


def _may_differ(one: Block, other: Block) -> bool:
    """Whether either block has a name from code in its prose that the other lacks."""
    if one.kind in VERBATIM or one.setting or not (_SIGN.search(one.text) or _SIGN.search(other.text)):
        return False
    return set(_FROM_CODE.findall(one.text)) != set(_FROM_CODE.findall(other.text))


def _unshared(own: Side, other: Side) -> list[str]:
    """The words of one side's prose that the other has neither in its prose nor in its code."""
    said = set(_NAME.findall(" ".join((other.text, *other.code))))
    names = (name for name in dict.fromkeys(_NAME.findall(own.text)) if name not in said)
    # Tags may join two words of the prose into one that nobody wrote.
    written = own.markdown.replace("\\_", "_")
    return [name for name in islice(names, _WORDS) if len(name) <= _LONGEST and name in written]


def _respelled(names: list[str], others: list[str], other_side: Side) -> Iterator[tuple[str, str]]:
    """Each name from code, with the word of the other side that stands for it."""
    from_code = [name for name in names if _FROM_CODE.fullmatch(name)][:_TRIED]
    if not from_code:
        return
    # In Latin letters a word that is merely similar is the name's translation.
    similar = [name for name in others if not other_side.language.latin or _FROM_CODE.fullmatch(name)][
        :_TRIED
    ]
    same_letters = {_letters(name): name for name in others}
    for name in from_code:
        other = same_letters.get(_letters(name)) if not name.startswith("--") else None
        other = other or next((each for each in similar if _is_slip(name, each)), None)
        if other and not _is_restyled(name, other):
            yield name, other


def _is_restyled(name: str, other: str) -> bool:
    """A sentence gives a name a capital, and a class may lend its name to a plain noun."""
    return other == name[0].swapcase() + name[1:] or (
        name[0].isupper() and name.isalnum() and other == name.lower()
    )


def _is_slip(name: str, other: str) -> bool:
    one, two = _letters(name), _letters(other)
    if name.startswith("--") != other.startswith("--") or one.rstrip("s") == two.rstrip("s"):
        return False
    if other.lower() in name.lower().split("_"):  # the rest of it was translated
        return False
    return SequenceMatcher(None, one, two).ratio() >= _FREE_SPANS_ALIKE


def _only_capitals(one: str, other: str) -> bool:
    return one.lower() == other.lower() and "_" not in one


def _letters(name: str) -> str:
    return re.sub("[_-]", "", name.lower())
