"""Which inline code differs between two passages, when each side may mark other words as code."""

import re
from collections import Counter
from difflib import SequenceMatcher
from operator import ne
from string import ascii_letters, digits
from typing import NamedTuple

from twinpage.check.passages import Side
from twinpage.check.rules.code.listings import only_punctuation, plain_signs, same_but_translated
from twinpage.links.addresses import normalize_code
from twinpage.project.pairs import Pair

_SPANS_ALIKE = 0.7  # a span this similar replaced the other; in a pair marked freely
_FREE_SPANS_ALIKE = 0.85  # a span this similar replaced the other; in a pair marked freely
_GROWN_LETTERS = 3  # a name that gained up to this many letters was changed, not replaced by another word
_SHORTEST_NAME = 3  # shorter words of prose are never taken for a misspelt span
_TRIED = 12
"""Spans are compared each with each, so only this many of a side's leftovers are."""
_PLACES = 200  # words of prose, or occurrences of one, that are looked at
_COMPARED = 100  # characters of two spans that are compared for likeness
_WORD_LETTERS = frozenset(f"{ascii_letters}{digits}_")
_BLANK = r"\.\.\.|xxx|x\.y\.z|\.x\b"
"""What writers put where readers fill in their own value."""
_PHRASE = r"[A-Za-z]++(?:(?:[ -]| ?-?> ?)[A-Za-z]++)*+"
"""Words, or a path through menus."""
_NAME = r"[A-Za-z_](?:[A-Za-z0-9_.-]*[A-Za-z0-9_])?"


class Changed(NamedTuple):
    """The source's spans, and the target's that replace them. If one list is empty, so is the other."""

    source: list[str]
    target: list[str]
    certain: bool = False


def changed_spans(source: Side, target: Side, pair: Pair, foreign: str, free: bool) -> Changed:
    """`free` says that this pair's two sides often mark different words as code."""
    spare_here, spare_there = _spare(source, target, pair, foreign)
    if len(spare_here) != len(spare_there) and _words(spare_here) == _words(spare_there):
        return Changed([], [])
    spare_here, spare_there = _without_pieces(spare_here, spare_there)
    spare_there, spare_here = _without_pieces(spare_there, spare_here)
    here = [span for span in spare_here if not _mentions(target, span)]
    there = [span for span in spare_there if not _mentions(source, span)]
    if not (here or there):
        return Changed([], [])
    if not (spare_here and spare_there):
        ours, theirs = _misspelled(here, source, target) if here else _misspelled(there, target, source)[::-1]
        return Changed(
            ours, theirs, bool(ours) and (_grown(*ours, *theirs) or _one_word_apart(*ours, *theirs))
        )
    if not free and len(here) == len(there) == 1:  # the others are only marked on one side
        spare_here, spare_there = here, there
    # A span that the other side also has elsewhere may still have been replaced in this place.
    even = len(spare_here) == len(spare_there)
    alone = (
        even
        and len(spare_here) == 1
        and (not free or _in_same_place(spare_here[0], spare_there[0], source, target))
    )
    if alone and not _alike(spare_here[0], spare_there[0]):  # a name may be marked on one side only
        alone = not (_is_named(target, spare_here[0]) or _is_named(source, spare_there[0]))
    swaps = [
        (one, other)
        for one in spare_here
        for other in spare_there
        if (one in here or other in there) and _is_swap(one, other, alone, even, free)
    ]
    if not swaps:
        return Changed(here or spare_here, there or spare_there)
    return Changed([one for one, _ in swaps], [other for _, other in swaps], certain=True)


def lost_spans(own: Side, other: Side, foreign: str) -> list[str]:
    """Spans of which the other side has no word. Plain words and foreign text may have been translated."""
    if len(own.code) <= len(other.code):
        return []
    said = set(re.findall(_NAME, " ".join((other.text, *other.code)).lower()))
    plain = _PHRASE if own.language.latin else "[A-Za-z]+"
    spans = (span for span in own.code if not (re.fullmatch(plain, span) or re.search(foreign, span)))
    return [span for span in spans if (words := re.findall(_NAME, span.lower())) and said.isdisjoint(words)]


def dropped_spans(source: Side, target: Side) -> list[str]:
    """Stricter than `lost_spans`: spans that the target has neither kept, as code or prose, nor replaced."""
    kept = set(target.code)
    if len(target.code) >= len(source.code):
        return []
    said = "".join("".join((target.text, *target.code)).lower().split())
    spans = (span for span in source.code if span.isascii() and span not in kept)
    return [span for span in spans if "".join(span.lower().removesuffix("()").split()) not in said]


def _in_same_place(one: str, other: str, source: Side, target: Side) -> bool:
    """Whether these two name other things, and open their blocks or stand among the same spans."""
    ours, theirs = source.code, target.code
    in_step = len(ours) == len(theirs) > 1 and sum(map(ne, ours, theirs)) == 1
    if not (in_step or (source.markdown.startswith(f"`{one}`") and target.markdown.startswith(f"`{other}`"))):
        return False
    shorter, longer = sorted((re.sub(r"[\W_]", "", span.lower()) for span in (one, other)), key=len)
    return shorter not in longer and not (_in_prose(target, one) or _in_prose(source, other))


def _is_swap(one: str, other: str, alone: bool, even: bool, free: bool) -> bool:
    """Whether one span surely took the place of the other.

    `even` says that both sides have as many spans left over, and `alone` that nothing else can explain these.
    """
    if one.lower() == other.lower():  # a name in code has one spelling, but a product's may have two
        return not one.replace(" ", "").isalnum()
    if _qualifies(one, other) or _qualifies(other, one) or only_punctuation(one, other):
        return False
    if free and re.findall(_BLANK, one) != re.findall(_BLANK, other):
        return False
    if alone or _grown(one, other) or (even and _one_word_apart(one, other)):
        return True
    return _alike(one, other, _FREE_SPANS_ALIKE if free else _SPANS_ALIKE)


def _changed_words(one: str, other: str) -> list[tuple[str, str]]:
    """The words that differ, if the two spans have as many."""
    ours, theirs = (re.findall(r"\w+|\S", span) for span in (one, other))
    return [pair for pair in zip(ours, theirs, strict=True) if ne(*pair)] if len(ours) == len(theirs) else []


def _one_word_apart(one: str, other: str) -> bool:
    return len(_changed_words(one, other)) == 1 and len(re.findall(r"\w+", one)) > 1


def _grown(one: str, other: str) -> bool:
    """Whether the two are the same but for a few letters around one name, other than a plural."""
    if len(changes := _changed_words(one, other)) != 1:
        return False
    shorter, longer = sorted(changes[0], key=len)
    return shorter in longer and len(longer) - len(shorter) <= _GROWN_LETTERS and longer != f"{shorter}s"


def _spare(source: Side, target: Side, pair: Pair, foreign: str) -> tuple[list[str], list[str]]:
    """The spans of each side that are left once those that mean the same have paired off."""

    def leftovers(own: Side, other: Side) -> list[str]:
        # Translated text matches anything, so it goes last.
        spans = (Counter(own.code) - Counter(other.code)).elements()
        return sorted(spans, key=lambda span: bool(re.search(foreign, span)))[:_TRIED]

    def same(one: str, other: str) -> bool:
        ours, theirs = (
            normalize_code(plain_signs(span), pair).strip("'\"").removesuffix("()").removeprefix("./")
            for span in (one, other)
        )
        return (
            same_but_translated(ours, theirs, foreign)
            or _same_union(one, other)
            or (one.istitle() and sorted(one.split()) == sorted(other.split()))  # a label, in another order
            or _spills(one, other, target)
            or _spills(other, one, source)
        )

    here, there = leftovers(source, target), leftovers(target, source)
    for span in here[:]:
        if (twin := next((other for other in there if same(span, other)), None)) is not None:
            here.remove(span)
            there.remove(twin)
    return here, there


def _same_union(one: str, other: str) -> bool:
    """Whether two types list the same alternatives. The order of a pipeline matters, and it has arguments."""
    ours, theirs = (
        sorted(part.strip() for part in span.replace('"', "'").split("|")) for span in (one, other)
    )
    return ours == theirs and not any(re.match(r"[\w./-]+ [\w'-]", part) for part in ours)


def _without_pieces(wholes: list[str], pieces: list[str]) -> tuple[list[str], list[str]]:
    """Pair off a span with the several that it was cut into: `size=1` with `size` and `1`."""
    for whole in wholes:
        inside = [piece for piece in pieces if _has_word(whole, piece)]
        if len(inside) > 1 and _words(inside) == _words([whole]):
            wholes, pieces = (
                [each for each in wholes if each != whole],
                [each for each in pieces if each not in inside],
            )
    return wholes, pieces


def _misspelled(spans: list[str], own: Side, other: Side) -> tuple[list[str], list[str]]:
    """A span, and nearly the same name in the other side's prose."""
    names = re.findall(_NAME, other.text)[:_PLACES]
    if other.language.latin:  # most of its words are not names
        # A capitalised word is one if a span adds a digit or an underscore to it, which no translation does.
        parts = {
            part for span in spans for part in re.split(r"[\d_]+", span) if part.istitle() and part != span
        }
        names = [name for name in names if name in parts or re.search(r"_|[a-z][A-Z]|\w\w\.\w", name)]
    for span in spans:
        for name in names if re.fullmatch(_NAME, span) else ():
            if (
                len(name) >= _SHORTEST_NAME
                and (_alike(span, name) or ("." in name and _one_word_apart(span, name)))
                and not _qualifies(span, name)
                and not _mentions(own, name)
            ):
                return [span], [name]
    return [], []


def _words(spans: list[str]) -> set[str]:
    return set(re.findall(r"\w+", " ".join(spans)))


def _mentions(passage: Side, span: str) -> bool:
    return _has_word("\n".join(passage.code), span) or _in_prose(passage, span)


def _is_named(passage: Side, span: str) -> bool:
    """Whether the prose has the span, which is no plain word that it might have by chance."""
    return not span.isalpha() and _in_prose(passage, span)


def _in_prose(passage: Side, span: str) -> bool:
    """Prose may give a name a capital or a plural."""
    text, stem = passage.text.lower(), span.lower().removesuffix("s")
    return _has_word(text, stem) or _has_word(text, f"{stem}s")


def _has_word(text: str, word: str) -> bool:
    """A regular expression for each word would cost more to compile than all the rest of the rule."""
    start = -1
    for _ in range(_PLACES):
        if (start := text.find(word, start + 1)) < 0:
            break
        if _WORD_LETTERS.isdisjoint(
            text[start - 1 : start] + text[start + len(word) : start + len(word) + 1]
        ):
            return True
    return False


def _alike(one: str, other: str, share: float = _SPANS_ALIKE) -> bool:
    return SequenceMatcher(None, one[:_COMPARED], other[:_COMPARED]).ratio() > share


def _qualifies(longer: str, shorter: str) -> bool:
    """`Model.fit`, `fit(data)`, `mode="fit"` and `Fit button` may all be ways to name `fit`."""
    if shorter.lower() not in longer.lower():
        return False
    name = re.escape(shorter)
    if shorter.isalpha() and re.fullmatch(rf"(?i){name}(?: [a-z]+)?", longer):
        return True
    return bool(re.search(rf"""(?:[./@]|=["']?){name}(?:["'(]|$)|^{name}[(=]""", longer))


def _spills(longer: str, shorter: str, passage: Side) -> bool:
    """Whether the passage has the rest of the longer span as prose: `git log` against `git` log."""
    rest = longer.replace(shorter, " ", 1).split()
    return f" {shorter} " in f" {longer} " and all(
        re.search(rf"(?ai)\b{re.escape(word)}", passage.text) for word in rest
    )
