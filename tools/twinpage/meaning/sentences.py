"""Cut a source and its translation into matching sentences, and a sentence into clauses."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from twinpage.language import Language
from twinpage.meaning.passages import CODE_SPAN, SHORTEST_STATEMENT, Languages, Passage

_CLAUSE_END = r"[，；：。！？]|[,;:.!?،؛।]\s|\s[-–—]\s"
_MOST_SLIP = 0.35
"""How far two sentence ends may lie apart and still match, as a share of the shortest sentence there."""
_UNLIKE_RATIO = 2.2
"""A ratio of lengths at which two sentences are no longer taken for each other."""
_FAR_SHORTER_RATIO = 6
_EDGE_DIVISOR = 8
"""A long text is not cut in its first or last eighth, so that the cuts go only a few levels deep."""


class _SentenceCut(NamedTuple):
    """A place to cut both sides: after how many sentences of each, and how far apart those places lie."""

    slip: float
    source_count: int
    target_count: int


def pair_sentences(passage: Passage, languages: Languages) -> list[Passage]:
    """Return the sentences that translate each other. Where that is unclear, they stay together."""
    source_language, target_language = languages
    source = _split_sentences(passage.source, source_language)
    target = _split_sentences(passage.target, target_language)
    return list(_pair_up(source, target, languages))


def split_clauses(text: str, language: Language) -> list[str]:
    """Return the clauses of a sentence. A piece too short to state anything stays with its neighbour."""
    clauses: list[str] = []
    for piece in _split_after(text, _CLAUSE_END):
        if clauses and min(language.size(clauses[-1]), language.size(piece)) < SHORTEST_STATEMENT:
            clauses[-1] += piece
        else:
            clauses.append(piece)
    return [clause.strip() for clause in clauses]


def halve_until_it_fits(passage: Passage, fits: Callable[[Passage], bool]) -> Iterator[Passage]:
    """Yield the passage in parts that each fit. A side far shorter than the other goes with both halves."""
    longest = max(map(len, passage))
    if longest < 2 or fits(passage):
        yield passage
        return

    def halve_unless_short(text: str) -> tuple[str, str]:
        is_short = len(text) <= max(1, longest / _FAR_SHORTER_RATIO)
        return (text, text) if is_short else _halve(text)

    for half in map(Passage, halve_unless_short(passage.source), halve_unless_short(passage.target)):
        yield from halve_until_it_fits(half, fits)


def _split_sentences(text: str, language: Language) -> list[str]:
    not_an_abbreviation = "(?!(?<=[.)] )[a-z])"  # A small letter follows in `e.g. this`.
    return _split_after(text, f"(?:{language.sentence_end}){not_an_abbreviation}")


def _split_after(text: str, pattern: str) -> list[str]:
    """Cut after each match of the pattern outside code. Joined, the pieces are the text again."""
    masked = CODE_SPAN.sub(lambda code: "X" * len(code[0]), text)
    cuts = {match.end() for match in re.finditer(pattern, masked)} | {0, len(text)}
    return [text[start:stop] for start, stop in pairwise(sorted(cuts))]


def _halve(text: str) -> tuple[str, str]:
    """Cut near the middle: after a clause if one ends there, else after a word, else anywhere."""
    middle = len(text) // 2
    for pattern in (_CLAUSE_END, r"\s"):
        cuts = accumulate(map(len, _split_after(text, pattern)))
        cut = min(cuts, key=lambda cut: abs(cut - middle))
        if abs(cut - middle) < len(text) / 4:
            return text[:cut], text[cut:]
    return text[:middle], text[middle:]


def _pair_up(source: list[str], target: list[str], languages: Languages) -> Iterator[Passage]:
    """Pair sentences one to one if their lengths agree. Otherwise cut both sides in two, and try again."""
    source_language, target_language = languages
    source_shares = _measure_shares(source, source_language)
    target_shares = _measure_shares(target, target_language)
    if len(source) == len(target) and all(map(_are_alike, source_shares, target_shares)):
        for source_sentence, target_sentence in zip(source, target, strict=True):
            yield Passage(source_sentence.strip(), target_sentence.strip())
    elif cut := _find_common_cut(source_shares, target_shares):
        yield from _pair_up(source[: cut.source_count], target[: cut.target_count], languages)
        yield from _pair_up(source[cut.source_count :], target[cut.target_count :], languages)
    else:
        yield Passage("".join(source).strip(), "".join(target).strip())


def _measure_shares(sentences: list[str], language: Language) -> list[float]:
    """Return each sentence's share of the length of them all."""
    sizes = [1 + language.size(sentence) for sentence in sentences]
    total = sum(sizes)
    return [size / total for size in sizes]


def _are_alike(source_share: float, target_share: float) -> bool:
    return 1 / _UNLIKE_RATIO < source_share / target_share < _UNLIKE_RATIO


def _find_common_cut(source_shares: list[float], target_shares: list[float]) -> _SentenceCut | None:
    """Return the sentence ends at which both sides have said most nearly the same share, if any are near."""
    source_ends = list(accumulate(source_shares[:-1]))
    target_ends = list(accumulate(target_shares[:-1]))
    margin = len(source_ends) // _EDGE_DIVISOR
    cuts = []
    for source_index in range(margin, len(source_ends) - margin):
        # Only the target's two ends on either side of this one can be the nearest.
        following = bisect_left(target_ends, source_ends[source_index])
        for target_index in range(max(following - 1, 0), min(following + 1, len(target_ends))):
            distance = abs(source_ends[source_index] - target_ends[target_index])
            source_neighbours = source_shares[source_index : source_index + 2]
            target_neighbours = target_shares[target_index : target_index + 2]
            slip = distance / min(source_neighbours + target_neighbours)
            cuts.append(_SentenceCut(slip, source_index + 1, target_index + 1))
    best = min(cuts, default=None)
    return best if best and best.slip < _MOST_SLIP else None
