"""Pair the lines of a listing with those of its translation."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from steadyhand.text.matching import find_longest_increasing, match_equal_values
from twinpage.runtime.regex import lazy_regex

_OPENING = lazy_regex(r"\s*+(</?\w++|`{3}|[!-~]*+)")
_GOES_ON = lazy_regex(r"(?:[,，、]\n|[^.!?:。！？：\n]\n[^\w\n]*+[a-z])")
"""A line break inside a sentence: after a comma, or before a word in lower case."""
_FULL_STOP = lazy_regex(r"[.!?] +\S|[。！？]\s*\S")
_NAME = lazy_regex(r"[A-Za-z0-9_]{2,}")


class LinePairing(NamedTuple):
    """Lines of two texts that stand for each other. Either side may be empty."""

    source: range
    target: range


def pair_lines(source: Sequence[str], target: Sequence[str]) -> list[LinePairing]:
    """Return spans that cover both texts in order.

    Equal lines pair first, and then lines that open alike, as a comment and its translation do. Lines that
    are wrapped another way, or are one sentence, stay together.
    """
    spans: list[LinePairing] = []
    for span, is_equal in diff(source, target, str.strip):
        spans += [span] if is_equal else _by_opening(source, target, span)
    return spans


def diff(
    old: Sequence[str], new: Sequence[str], key: Callable[[str], str]
) -> Iterator[tuple[LinePairing, bool]]:
    """Yield each pair of equal lines and each stretch between them, with whether it is the former."""
    matches = sorted(match_equal_values(list(map(key, old)), list(map(key, new))).items())
    here = there = 0
    for position in find_longest_increasing([match[1] for match in matches]):
        line, other = matches[position]
        if here < line or there < other:
            yield LinePairing(range(here, line), range(there, other)), False
        here, there = line + 1, other + 1
        yield LinePairing(range(line, here), range(other, there)), True
    if here < len(old) or there < len(new):
        yield LinePairing(range(here, len(old)), range(there, len(new))), False


def lines_at(lines: Sequence[str], where: range) -> list[str]:
    return list(lines[where.start : where.stop])


def _by_opening(source: Sequence[str], target: Sequence[str], span: LinePairing) -> Iterator[LinePairing]:
    ours, our_starts = _runs(source, span.source)
    theirs, their_starts = _runs(target, span.target)
    for runs, _ in diff(ours, theirs, str):
        here = range(our_starts[runs.source.start], our_starts[runs.source.stop])
        there = range(their_starts[runs.target.start], their_starts[runs.target.stop])
        yield from _by_sentence(source, target, LinePairing(here, there))


def _runs(lines: Sequence[str], where: range) -> tuple[list[str], list[int]]:
    """Return what each run of lines opens with, and where each starts and the last one ends."""
    openings, starts = [], [where.start]
    for opening, run in groupby(_OPENING.findall(line)[0] for line in lines_at(lines, where)):
        openings.append(opening)
        starts.append(starts[-1] + len(list(run)))
    return openings, starts


def _by_sentence(source: Sequence[str], target: Sequence[str], span: LinePairing) -> Iterator[LinePairing]:
    """Pair sentences in order. Where the target has more, names and numbers tell which are its own."""
    ours, our_starts = _sentences(source, span.source)
    theirs, their_starts = _sentences(target, span.target)
    if len(ours) == len(theirs):
        matches = [LinePairing(range(n, n + 1), range(n, n + 1)) for n in range(len(ours))]
    elif ours and len(theirs) > sum(len(_FULL_STOP.findall(sentence)) + 1 for sentence in ours):
        matches = [each for each, _ in diff(*_landmarks(ours, theirs), str)]
    else:
        matches = [LinePairing(range(len(ours)), range(len(theirs)))]
    for here, there in matches:
        yield LinePairing(
            range(our_starts[here.start], our_starts[here.stop]),
            range(their_starts[there.start], their_starts[there.stop]),
        )


def _sentences(lines: Sequence[str], where: range) -> tuple[list[str], list[int]]:
    """Return these lines, joined where a sentence goes on, and where each starts and the last one ends."""
    starts = [n for n in where if n == where.start or not _GOES_ON.search(f"{lines[n - 1]}\n{lines[n]}")]
    starts.append(where.stop)
    return [" ".join(lines[start:stop]) for start, stop in pairwise(starts)], starts


def _landmarks(ours: Sequence[str], theirs: Sequence[str]) -> tuple[list[str], list[str]]:
    """Name each sentence by the words that both sides have once. One that has none is like no other."""
    counts = [Counter(word for text in side for word in set(_NAME.findall(text))) for side in (ours, theirs)]
    shared = {word for word, count in counts[0].items() if count == counts[1][word] == 1}

    def names(sentences: Sequence[str], otherwise: str) -> list[str]:
        return [min(shared.intersection(_NAME.findall(text)), default=otherwise) for text in sentences]

    return names(ours, "<"), names(theirs, ">")
