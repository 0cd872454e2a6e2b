"""Pair the lines of a listing with those of its translation, so that an edit to one finds its place.

    source                      target
    0  # Start the server,      0  # 启动服务器并等待。
    1  # and wait.
    2  # Then log in.           1  # 然后登录。
    3  serve()                  2  serve()

There are three passes, and each divides what the one before left unpaired:

1. Equal lines pair: line 3 with line 2.
2. Runs of lines pair if they open alike. Here all the rest open with `#`, so lines 0-2 go with lines 0-1.
3. Within those, sentences pair in order, however they are wrapped: lines 0-1 with 0, and line 2 with 1.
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
    """Lines of two texts that stand for each other. Either side may be empty.

    Where groups of lines are compared, it holds the numbers of groups, until `lines_of` converts them.
    """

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
    """Cut two texts into pairings, in order, and yield each with whether its two sides have an equal key.

    For `a b c` and `a x y c`, that is `a` with `a` (True), `b` with `x y` (False), and `c` with `c` (True).
    """
    matches = sorted(match_equal_values(list(map(key, old)), list(map(key, new))).items())
    old_start = 0
    new_start = 0
    # Of matches that cross each other, keep as many as are in the same order on both sides.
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
    """Divide a stretch of unequal lines into runs that open alike, and those into sentences."""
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
    """Divide a stretch of lines into the sentences that translate each other."""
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
    # One line may hold several sentences, which the target may have put on a line each.
    source_sentence_count = sum(len(_INNER_FULL_STOP.findall(text)) + 1 for text in source)
    if not source or len(target) <= source_sentence_count:
        return [LinePairing(range(len(source)), range(len(target)))]  # All of one side goes with the other.
    return _match_by_names(source, target)


def _match_by_names(source: Sequence[str], target: Sequence[str]) -> list[LinePairing]:
    """Pair the sentences that share a name or a number, such as `8080`, which each side has only once."""
    landmarks = _find_unique_names(source) & _find_unique_names(target)
    # The two defaults differ, so that sentences without such a name never match.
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
