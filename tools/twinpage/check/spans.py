"""Which inline code differs between two passages, when each side may mark other words as code."""

import re
from collections import Counter
from difflib import SequenceMatcher
from typing import NamedTuple

from twinpage.check.addresses import neutral_code
from twinpage.check.listings import only_punctuation, same_but_translated
from twinpage.check.passages import Passage
from twinpage.project.pairs import Pair

_TRIED = 12
"""Spans are compared each with each, so only this many of a side's leftovers are."""
_NAME = r"[A-Za-z_](?:[A-Za-z0-9_.-]*[A-Za-z0-9_])?"


class Changed(NamedTuple):
    """Both lists are empty, or neither."""

    source: list[str]
    target: list[str]
    certain: bool = False


def changed_spans(source: Passage, target: Passage, pair: Pair, foreign: str, free: bool) -> Changed:
    """`free` says that this pair's two sides often mark different words as code."""
    spare_here, spare_there = _spare(source, target, pair, foreign)
    if len(spare_here) != len(spare_there) and _words(spare_here) == _words(spare_there):
        return Changed([], [])  # `size=1` on one side, `size` and `1` on the other
    here = [span for span in spare_here if not _mentions(target, span)]
    there = [span for span in spare_there if not _mentions(source, span)]
    if not (here or there):
        return Changed([], [])
    if not spare_there:
        return Changed(*_misspelled(here, source, target))
    if not spare_here:
        return Changed(*_misspelled(there, target, source)[::-1])
    # A span that the other side also has elsewhere may still have been replaced in this place.
    here, there = here or spare_here, there or spare_there
    alone = not free and len(spare_here) == len(spare_there) == 1
    swaps = [
        (one, other)
        for one in here
        for other in there
        if (alone or _alike(one, other, 0.85 if free else 0.7))
        and not (_qualifies(one, other) or _qualifies(other, one) or only_punctuation(one, other))
    ]
    if not swaps:
        return Changed(here, there)
    return Changed([one for one, _ in swaps], [other for _, other in swaps], certain=True)


def _spare(source: Passage, target: Passage, pair: Pair, foreign: str) -> tuple[list[str], list[str]]:
    """The spans of each side that are left once those that mean the same have paired off."""

    def leftovers(own: Passage, other: Passage) -> list[str]:
        # Translated text matches anything, so it goes last.
        spans = (Counter(own.code) - Counter(other.code)).elements()
        return sorted(spans, key=lambda span: bool(re.search(foreign, span)))[:_TRIED]

    def same(one: str, other: str) -> bool:
        ours, theirs = (
            neutral_code(span, pair).strip("'\"").removesuffix("()").removeprefix("./")
            for span in (one, other)
        )
        return (
            same_but_translated(ours, theirs, foreign)
            or _spills(one, other, target)
            or _spills(other, one, source)
        )

    here, there = leftovers(source, target), leftovers(target, source)
    for span in here[:]:
        if (twin := next((other for other in there if same(span, other)), None)) is not None:
            here.remove(span)
            there.remove(twin)
    return here, there


def _misspelled(spans: list[str], own: Passage, other: Passage) -> tuple[list[str], list[str]]:
    """A span, and nearly the same name in the other side's prose."""
    names = re.findall(_NAME, other.text)[:200]
    if other.language.latin:  # most of its words are not names
        names = [name for name in names if re.search(r"_|[a-z][A-Z]", name)]
    for span in spans:
        for name in names if re.fullmatch(_NAME, span) else ():
            if (
                len(name) > 3
                and _alike(span, name)
                and not _qualifies(span, name)
                and not _mentions(own, name)
            ):
                return [span], [name]
    return [], []


def _words(spans: list[str]) -> set[str]:
    return set(re.findall(r"\w+", " ".join(spans)))


def _mentions(passage: Passage, span: str) -> bool:
    """Whether the passage has the span somewhere. Prose may give it a capital or a plural."""
    as_code = rf"(?<!\w){re.escape(span)}(?!\w)"
    as_prose = rf"(?ai)(?<!\w){re.escape(span.removesuffix('s'))}s?(?!\w)"
    return bool(re.search(as_code, "\n".join(passage.code)) or re.search(as_prose, passage.text))


def _alike(one: str, other: str, share: float = 0.7) -> bool:
    return SequenceMatcher(None, one[:100], other[:100]).ratio() > share


def _qualifies(longer: str, shorter: str) -> bool:
    """`Model.fit`, `fit(data)`, `mode="fit"` and `Fit button` may all be ways to name `fit`."""
    name = re.escape(shorter)
    if shorter.isalpha() and re.fullmatch(rf"(?i){name}(?: [a-z]+)?", longer):
        return True
    return bool(re.search(rf"""(?:[./@]|=["']?){name}(?:["'(]|$)|^{name}[(=]""", longer))


def _spills(longer: str, shorter: str, passage: Passage) -> bool:
    """Whether the passage has the rest of the longer span as prose: `git log` against `git` log."""
    rest = longer.replace(shorter, " ", 1).split()
    return f" {shorter} " in f" {longer} " and all(
        re.search(rf"(?ai)\b{re.escape(word)}", passage.text) for word in rest
    )
