"""An index of the phrases in one language's blocks, for `glossary suggest`.

A phrase is one or two words without their endings, a word in katakana, or a short run of letters in a script
that has no spaces. Blocks go by their position in the list of texts.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field

from twinpage.check import everyday_words
from twinpage.check.word_bounds import UNSPACED, WordBounds
from twinpage.runtime.regex import lazy_regex

FEWEST_BLOCKS = 4
"""A phrase in fewer blocks than this is neither a term nor a translation of one."""

_PIECES = lazy_regex(
    rf"""
    (?P<run> [{UNSPACED}]+ )                                # 数据集
    | (?P<loan> [ァ-ヺー]{{2,}} )                           # データ
    | (?P<words> (?: [^\W\d_{UNSPACED}ぁ-ヿ]+ [ -]? )+ )    # third-party data source
    """,
    re.VERBOSE,
)
_LONGEST_RUN = 6  # letters
_MOST_WORDS = 2
_SHORTEST_WORD = 4  # bytes
_GRAMMAR = frozenset(everyday_words.GRAMMAR.split())
_SLIP_SHARE = 0.05
"""A spelling with less than this share of a phrase's uses may be a slip."""
_LARGEST_SAMPLE = 400
"""At most this many of a phrase's blocks are read again, which bounds the cost."""


@dataclass(frozen=True)
class PhraseIndex:
    """The phrases of each block of one side, and the blocks of each phrase."""

    texts: Sequence[str]
    phrases: Sequence[set[str]]
    blocks: dict[str, set[int]]
    in_headings: set[str]
    spellings: dict[str, Counter[str]]
    """How often each phrase of words is written in each way."""
    bounds: WordBounds
    _is_whole: dict[str, bool] = field(default_factory=dict)

    @classmethod
    def build(cls, texts: Sequence[str], headings: Sequence[int]) -> "PhraseIndex":
        """Index these texts, of which those at the positions `headings` are headings."""
        spellings: dict[str, Counter[str]] = defaultdict(Counter)
        phrases = [set(_read_phrases(text, spellings)) for text in texts]
        in_headings: set[str] = set()
        for position in headings:
            in_headings |= phrases[position]
        all_blocks = defaultdict(set)
        for position, block_phrases in enumerate(phrases):
            for phrase in block_phrases:
                all_blocks[phrase].add(position)
        return cls(
            texts=texts,
            phrases=phrases,
            blocks={phrase: blocks for phrase, blocks in all_blocks.items() if len(blocks) >= FEWEST_BLOCKS},
            in_headings=in_headings,
            spellings=spellings,
            bounds=WordBounds.learn(texts),
        )

    def spell(self, phrase: str) -> str:
        """Return the shortest way that the project writes it. The glossary matches its other forms too."""
        spellings = self.spellings.get(phrase, Counter([phrase]))
        usual = [text for text, uses in spellings.items() if uses >= _SLIP_SHARE * spellings.total()]
        return min(usual or spellings, key=lambda text: (len(text), not text.islower(), -spellings[text]))

    def is_whole(self, phrase: str) -> bool:
        """Say whether a phrase is made of whole words. "party" is not, if it is mostly in "third-party"."""
        if phrase not in self._is_whole:
            blocks = self.blocks[phrase]
            if re.match(f"[{UNSPACED}ァ-ー]", phrase):
                texts = [self.texts[position] for position in sample_blocks(blocks)]
                self._is_whole[phrase] = self.bounds.is_whole(phrase, texts)
            else:
                self._is_whole[phrase] = self.spellings[phrase].total() > len(blocks) / 2
        return self._is_whole[phrase]


def sample_blocks(blocks: Set[int]) -> list[int]:
    """Return these blocks in order, or an evenly spread sample if they are many."""
    return sorted(blocks)[:: 1 + len(blocks) // _LARGEST_SAMPLE]


def stem(word: str) -> str:
    """Return a word in lower case, without the endings that the glossary forgives."""
    return re.sub(r"(?<=\w{3})(?:ie[sd]|y|ings?|ed|es?|(?<!s)s)$", "", word.lower())


def _read_phrases(text: str, spellings: dict[str, Counter[str]]) -> Iterator[str]:
    """Yield the phrases of a text, and count in `spellings` how they are written."""
    for piece in _PIECES.finditer(text):
        if run := piece["run"]:
            for size in range(2, min(len(run), _LONGEST_RUN) + 1):
                yield from (run[start : start + size] for start in range(len(run) - size + 1))
        elif piece["loan"]:
            yield piece["loan"]
        else:
            words = piece["words"].rstrip("-")
            for written in _find_word_runs(words.split()):
                phrase = _stem_all(written)
                spellings[phrase][written] += 1
                yield phrase
            if "-" in words:  # a part of "plug-in" is found there, but only the whole counts as a spelling
                yield from map(_stem_all, _find_word_runs(re.split("[ -]", words)))


def _find_word_runs(words: list[str]) -> Iterator[str]:
    """Yield each content word, and each run of a few of them."""
    is_content = list(map(_is_content_word, words))
    for size in range(1, _MOST_WORDS + 1):
        for start in range(len(words) - size + 1):
            if all(is_content[start : start + size]):
                yield " ".join(words[start : start + size])


def _is_content_word(word: str) -> bool:
    # Short words of an alphabet are mostly articles and prepositions.
    is_long = len(word.encode()) >= _SHORTEST_WORD
    is_acronym = len(word) > 1 and word.isupper()
    return (is_long or is_acronym) and word.lower() not in _GRAMMAR


def _stem_all(written: str) -> str:
    return " ".join(map(stem, re.split("[ -]", written)))
