"""Tell a word from a fragment of one, by what stands beside it in a project's own text."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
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

_FIXED_SHARE = 0.8
"""A phrase that has one neighbour in this share of its places is part of a longer one."""
_CUTTING_SHARE = 0.5
"""A phrase that cuts through another word in this share of its places is no word."""


@dataclass(frozen=True)
class WordBounds:
    """How often each letter of a script without spaces occurs, and each two in a row."""

    letters: Counter[str]
    bigrams: Counter[str]

    @classmethod
    def learn(cls, texts: Iterable[str]) -> "WordBounds":
        """Count the letters of a project's texts."""
        letters: Counter[str] = Counter()
        bigrams: Counter[str] = Counter()
        for text in texts:
            for run in _RUN.findall(text):
                letters.update(run)
                bigrams.update(map(add, run, run[1:]))
        return cls(letters, bigrams)

    def is_whole(self, phrase: str, texts: Sequence[str]) -> bool:
        """Say whether a phrase begins and ends where words do, in these texts that hold it."""
        if not _RUN.fullmatch(phrase):
            return True
        if _PARTICLE.search(phrase):
            return False
        pieces = f" {' '.join(texts)} ".split(phrase)
        across_start = [piece[-1:] + phrase[0] for piece in pieces[:-1]]
        across_end = [phrase[-1] + piece[:1] for piece in pieces[1:]]
        return self._is_edge(phrase[:2], across_start) and self._is_edge(phrase[-2:], across_end)

    def _is_edge(self, inside: str, across: list[str]) -> bool:
        """Say whether words part at one end of a phrase.

        `inside` is its two letters at that end, and `across` the two that span the end in each place.
        In 指定环境, 定 holds more firmly to 指 than to 环, so 定环境 is no word.
        """
        joins: Counter[str] = Counter()
        for bigram in across:
            if bigram in self.bigrams and _JOINS_NOTHING.isdisjoint(bigram):
                joins[bigram] += 1
        if max(joins.values(), default=0) >= _FIXED_SHARE * len(across):
            return False
        cuts = sum(times for bigram, times in joins.items() if self._bond(bigram) > self._bond(inside))
        return cuts < _CUTTING_SHARE * len(across)

    def _bond(self, bigram: str) -> float:
        """Return the Dice coefficient of two letters in a row."""
        return 2 * self.bigrams[bigram] / (self.letters[bigram[0]] + self.letters[bigram[1]])
