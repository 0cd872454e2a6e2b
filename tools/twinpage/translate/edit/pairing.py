"""Pair the lines of a listing with those of its translation.

Equal lines pair first. Between them, runs of lines pair if they open alike, as a comment and its translation
do. Within those, sentences pair in order, so that lines which are wrapped another way stay together.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from steadyhand.text.matching import find_longest_increasing, match_equal_values
from twinpage.runtime.regex import lazy_regex

_OPENING = lazy_regex(
    r"""
    \s*+
    ( </?\w++       # a tag: <div
    | `{3}          # a fence
    | [!-~]*+       # any ASCII up to a space, or nothing: //
    )
    """,
    re.VERBOSE,
)
_BREAK_IN_SENTENCE = lazy_regex(
    r"""
      [,，、]\n                                 # after a comma
    | [^.!?:。！？：\n]\n[^\w\n]*+[a-z]         # before a word in lower case, with no full stop above it
    """,
    re.VERBOSE,
)
_INNER_FULL_STOP = lazy_regex(r"[.!?] +\S|[。！？]\s*\S")
_NAME_OR_NUMBER = lazy_regex(r"[A-Za-z0-9_]{2,}")


class LinePairing(NamedTuple):
    """Lines of two texts that stand for each other. Either side may be empty."""

    source: range
    target: range


class _LineGroups(NamedTuple):
    """Some lines of a text, cut into groups of neighbours. The bounds 0, 2, 3 give lines 0-1, and line 2."""

    labels: list[str]
    """What each group is compared by."""
    bounds: list[int]
    """The line at which each group starts, and last the one at which they end."""

    def lines_of(self, groups: range) -> range:
        return range(self.bounds[groups.start], self.bounds[groups.stop])


def pair_lines(source: Sequence[str], target: Sequence[str]) -> list[LinePairing]:
    """Return pairings that cover both texts, in order."""
    pairings: list[LinePairing] = []
    for pairing, is_equal in diff(source, target, str.strip):
        if is_equal:
            pairings.append(pairing)
        else:
            pairings += _pair_by_opening(source, target, pairing)
    return pairings


def diff(
    old: Sequence[str], new: Sequence[str], key: Callable[[str], str]
) -> Iterator[tuple[LinePairing, bool]]:
    """Yield each pair of lines with an equal key, with True, and each stretch between them, with False."""
    matches = sorted(match_equal_values(list(map(key, old)), list(map(key, new))).items())
    old_start = 0
    new_start = 0
    for index in find_longest_increasing([new_number for _, new_number in matches]):
        old_number, new_number = matches[index]
        if old_start < old_number or new_start < new_number:
            yield LinePairing(range(old_start, old_number), range(new_start, new_number)), False
        old_start = old_number + 1
        new_start = new_number + 1
        yield LinePairing(range(old_number, old_start), range(new_number, new_start)), True
    if old_start < len(old) or new_start < len(new):
        yield LinePairing(range(old_start, len(old)), range(new_start, len(new))), False


def lines_at(lines: Sequence[str], span: range) -> list[str]:
    """Return the lines whose numbers are in `span`."""
    return list(lines[span.start : span.stop])


def _pair_by_opening(
    source: Sequence[str], target: Sequence[str], spans: LinePairing
) -> Iterator[LinePairing]:
    source_runs = _group_by_opening(source, spans.source)
    target_runs = _group_by_opening(target, spans.target)
    for runs, _ in diff(source_runs.labels, target_runs.labels, str):
        lines = LinePairing(source_runs.lines_of(runs.source), target_runs.lines_of(runs.target))
        yield from _pair_by_sentence(source, target, lines)


def _group_by_opening(lines: Sequence[str], span: range) -> _LineGroups:
    """Group lines into runs that open alike. Each is labelled with its opening."""
    runs = _LineGroups(labels=[], bounds=[span.start])
    for opening, run in groupby(_OPENING.findall(line)[0] for line in lines_at(lines, span)):
        runs.labels.append(opening)
        runs.bounds.append(runs.bounds[-1] + len(list(run)))
    return runs


def _pair_by_sentence(
    source: Sequence[str], target: Sequence[str], spans: LinePairing
) -> Iterator[LinePairing]:
    source_sentences = _group_by_sentence(source, spans.source)
    target_sentences = _group_by_sentence(target, spans.target)
    for match in _match_sentences(source_sentences.labels, target_sentences.labels):
        yield LinePairing(source_sentences.lines_of(match.source), target_sentences.lines_of(match.target))


def _group_by_sentence(lines: Sequence[str], span: range) -> _LineGroups:
    """Group lines wherever a sentence goes on in the next. Each group is labelled with its text."""
    bounds = []
    for number in span:
        if number == span.start or not _BREAK_IN_SENTENCE.search(f"{lines[number - 1]}\n{lines[number]}"):
            bounds.append(number)
    bounds.append(span.stop)
    return _LineGroups([" ".join(lines[start:stop]) for start, stop in pairwise(bounds)], bounds)


def _match_sentences(source: Sequence[str], target: Sequence[str]) -> list[LinePairing]:
    """Pair sentences in order. Where the target has more, names and numbers tell which are its own."""
    if len(source) == len(target):
        spans = [range(number, number + 1) for number in range(len(source))]
        return [LinePairing(span, span) for span in spans]
    source_count = sum(len(_INNER_FULL_STOP.findall(text)) + 1 for text in source)
    if not source or len(target) <= source_count:
        return [LinePairing(range(len(source)), range(len(target)))]

    # A sentence is labelled with a name that each side has once. The two defaults differ, so that sentences
    # without such a name never match.
    landmarks = _find_unique_names(source) & _find_unique_names(target)
    source_labels = [_pick_landmark(text, landmarks, default="<") for text in source]
    target_labels = [_pick_landmark(text, landmarks, default=">") for text in target]
    return [pairing for pairing, _ in diff(source_labels, target_labels, str)]


def _find_unique_names(sentences: Sequence[str]) -> set[str]:
    """Return the names and numbers that exactly one of the sentences has."""
    counts: Counter[str] = Counter()
    for sentence in sentences:
        counts.update(set(_NAME_OR_NUMBER.findall(sentence)))
    return {name for name, count in counts.items() if count == 1}


def _pick_landmark(sentence: str, landmarks: set[str], default: str) -> str:
    return min(landmarks.intersection(_NAME_OR_NUMBER.findall(sentence)), default=default)
