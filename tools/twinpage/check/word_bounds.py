"""Tell a word from a fragment of one, by what stands beside it in a project's own text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from operator import add

from twinpage.runtime.regex import lazy_regex

UNSPACED = "\u3400-\u9fff\u0e00-\u0e7f"
"""Scripts that put no spaces between words. Any run of their letters may be a term."""
_RUN = lazy_regex(f"[{UNSPACED}ぁ-ゖ]+")
"""With hiragana, which may end a word that begins in kanji: 見出 is a fragment of 見出し."""
_PARTICLE = lazy_regex("^[的了和或与與将將把该該]|[的了或将將把该該]$|[个個]$")
"""Chinese words of one character that stand beside any term, and so belong to none."""
_JOINS_NOTHING = frozenset("的个個のをはがにでと")
"""A word that always stands beside one of these is whole even so."""

_FIXED = 0.8
"""A phrase that has one neighbour in this share of its places is part of a longer one."""
_CUT = 0.5
"""A phrase that cuts through another word in this share of its places is no word."""


class WordBounds:
    def __init__(self, texts: Iterable[str]) -> None:
        self._letters: Counter[str] = Counter()
        self._pairs: Counter[str] = Counter()
        for text in texts:
            for run in _RUN.findall(text):
                self._letters.update(run)
                self._pairs.update(map(add, run, run[1:]))

    def is_whole(self, phrase: str, texts: Sequence[str]) -> bool:
        """Whether a phrase begins and ends where words do, in these texts that hold it."""
        if not _RUN.fullmatch(phrase):
            return True
        if _PARTICLE.search(phrase):
            return False
        pieces = f" {' '.join(texts)} ".split(phrase)
        before = [piece[-1:] + phrase[0] for piece in pieces[:-1]]
        after = [phrase[-1] + piece[:1] for piece in pieces[1:]]
        return self._is_edge(phrase[:2], before) and self._is_edge(phrase[-2:], after)

    def _is_edge(self, inside: str, across: list[str]) -> bool:
        """Whether words part at one end of a phrase.

        `inside` is its two letters at that end, and `across` the two that span the end in each place.
        In 指定环境, 定 holds more firmly to 指 than to 环, so 定环境 is no word.
        """
        joined = Counter(pair for pair in across if pair in self._pairs and _JOINS_NOTHING.isdisjoint(pair))
        if max(joined.values(), default=0) >= _FIXED * len(across):
            return False
        cuts = sum(times for pair, times in joined.items() if self._bond(pair) > self._bond(inside))
        return cuts < _CUT * len(across)

    def _bond(self, pair: str) -> float:
        """Return the Dice coefficient of two letters in a row."""
        return 2 * self._pairs[pair] / (self._letters[pair[0]] + self._letters[pair[1]])
