"""How much a block looks like the translation of another, without understanding either."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import chain
from math import log

from twinpage.language import Language, language_of
from twinpage.markdown.blocks import Block, Kind

Languages = tuple[Language, Language]
Known = Set[tuple[str, str]]

PROSE = frozenset({Kind.PARAGRAPH, Kind.ITEM})
VERBATIM = frozenset({Kind.CODE, Kind.MATH})
_RESTYLED = PROSE | {Kind.HEADING, Kind.HTML, Kind.TITLE}
"""Kinds that a translator may write as one another."""
_WORD = re.compile(r"[a-z]{2,}|\d+(?:\.\d+)*|[\u2600-\u27bf\U0001f300-\U0001faff]")
_NAME = re.compile(r"[a-z]{2,}|\d{1,9}")
_SLACK = 16
"""Added to both lengths before they are compared, as short blocks vary the most."""
_SAMPLE = 8
_WORST = 5.5
"""No pairing scores below minus this, so two blocks that face each other alone always pair up."""


@dataclass(frozen=True, slots=True)
class Sketch:
    """What survives the translation of a block, or of a few neighbours taken as one."""

    block: Block
    size: float
    sentences: int
    clues: frozenset[str]
    expected: frozenset[str]
    """The clues that a faithful counterpart has too."""
    gist: frozenset[str]
    """The stems of English words for what it is about: weaker clues."""

    def __add__(self, other: "Sketch") -> "Sketch":
        return Sketch(
            self.block,
            self.size + other.size,
            self.sentences + other.sentences,
            self.clues | other.clues,
            self.expected | other.expected,
            self.gist | other.gist,
        )


def prose_size(block: Block, languages: Languages) -> float:
    """In characters of English. Either side may hold text of either language."""
    text = block.text
    return len(text) if text.isascii() else max(languages[0].size(text), languages[1].size(text))


def formulas(block: Block) -> list[str]:
    """Inline math: what stands between dollar signs and is neither prose nor code."""
    if "$" not in block.source or block.kind in VERBATIM:
        return []
    prose = set(re.findall(r"\$([^$]+)(?=\$)", block.text))
    found = re.findall(r"`[^`]*`|\\\$|\$\$?([^$`]+)\$\$?", block.source)
    return [formula for formula in found if formula and formula not in prose]


def sentences(block: Block, language: Language) -> int:
    return 1 if block.kind in VERBATIM else 1 + len(re.findall(language.sentence_end, block.text))


def sketch(block: Block, language: Language, languages: Languages) -> Sketch:
    words = set(_WORD.findall(block.text.lower()))
    kept = set(_WORD.findall(" ".join(block.code).lower()))
    kept.update(f"`{span}" for span in block.code if len(span) == 1)
    kept.update(_page_name(link.url) for link in block.links)
    math = formulas(block)
    kept.update("$" + formula.replace(" ", "") for formula in math)
    if block.kind in VERBATIM or not language.latin:
        kept |= words
    else:
        kept.update(word for word in words if not word.isalpha())
    gist = frozenset(() if block.kind in VERBATIM else (word[:4] for word in language.gist(block.text)))
    size = prose_size(block, languages) + sum(map(len, (*block.code, *math)))
    return Sketch(block, size, sentences(block, language), frozenset(words | kept), frozenset(kept), gist)


def _page_name(url: str) -> str:
    name = url.partition("#")[0].rstrip("/").rpartition("/")[2]
    return "/" + " ".join(part for part in re.split(r"[-_.]", name) if not language_of(part))


def plausible(source: Block, target: Block, languages: Languages) -> bool:
    """A quick look, for the common case: nothing suggests that these two are not counterparts."""
    if source.fingerprint == target.fingerprint:
        return True
    if source.kind in VERBATIM:
        return source.text[:12] == target.text[:12] or source.text[-12:] == target.text[-12:]
    ratio = (languages[0].size(source.text) + _SLACK) / (languages[1].size(target.text) + _SLACK)
    if not 0.6 < ratio < 1.6 or len(source.links) != len(target.links):
        return False
    if abs(source.source.count("$") - target.source.count("$")) > 1:
        return False
    if source.code != target.code:
        here, there = set(source.code), set(target.code)
        if len(here ^ there) > len(here & there) / 2:
            return False
    if len(source.code) > 1 and source.kind is Kind.PARAGRAPH:
        return True
    names, other = (target.text, source.text) if languages[0].latin else (source.text, target.text)
    return all(
        map(
            other[:400].lower().replace(",", "").__contains__,
            _NAME.findall(names[:60].lower().replace(",", "")),
        )
    )


class Scale:
    """Scores pairings within one stretch of a pair, roughly as log odds. A rare clue weighs more."""

    def __init__(self, source: Sequence[Sketch], target: Sequence[Sketch], known: Known) -> None:
        self._clues = _rarity([each.clues for each in source], [each.clues for each in target])
        self._stems = _rarity([each.gist for each in source], [each.gist for each in target])
        self._known = known

    def evidence(self, source: Sketch, target: Sketch) -> float:
        """What the words alone say."""
        stems = source.gist & target.gist
        unechoed = min(len(source.gist), len(target.gist)) - len(stems)
        return self.proof(source, target) + 0.04 * sum(map(self._stems.__getitem__, stems)) - 0.3 * unechoed

    def proof(self, source: Sketch, target: Sketch) -> float:
        """What code, numbers, links and names say. Unlike the gist, no choice of words changes it."""
        shared = sum(map(self._clues.__getitem__, source.clues & target.clues))
        lacking = (source.expected - target.clues) | (target.expected - source.clues)
        # A clue that another block of the other side has points there.
        return 0.06 * shared - 0.7 * (len(lacking) + len(self._clues.keys() & lacking))

    def score(self, source: Sketch, target: Sketch) -> float | None:
        """None for blocks whose kinds rule the pairing out."""
        one, other = source.block, target.block
        if one.kind is other.kind:
            odds = 1.7 - 1.5 * (one.level != other.level)
        elif one.kind in _RESTYLED and other.kind in _RESTYLED:
            odds = -1.5 if one.kind in PROSE and other.kind in PROSE else -3.0
        else:
            return None
        if one.fingerprint == other.fingerprint or (one.fingerprint, other.fingerprint) in self._known:
            odds += 4
        odds -= 0.5 * min(abs(source.sentences - target.sentences), 2)
        odds -= 2 * ((source.size == 0) != (target.size == 0))
        spread = abs(log((source.size + _SLACK) / (target.size + _SLACK))) / 0.2
        odds += self.evidence(source, target) - (spread**2 / 2 if spread < 1.5 else 1.5 * spread - 1.125)
        if one.kind is not other.kind and odds < -3 and not (one.kind in PROSE and other.kind in PROSE):
            return None
        return odds if odds >= 0 else odds / (1 - odds / _WORST)


def alike(source: Sequence[Block], target: Sequence[Block], languages: Languages) -> bool:
    """Whether two runs say much the same, going by their content alone and in any order."""
    if not 0.7 < len(source) / len(target) < 1 / 0.7:
        return False
    here = [sketch(block, languages[0], languages) for block in source[:_SAMPLE]]
    there = [sketch(block, languages[1], languages) for block in target[:_SAMPLE]]
    scale = Scale(here, there, frozenset())
    best = [max(scale.score(one, other) or 0 for other in there) for one in here]
    return sum(min(score, 6) for score in best) > 2 + 2 * len(best)


def _rarity(source: Sequence[frozenset[str]], target: Sequence[frozenset[str]]) -> dict[str, int]:
    """A weight for each clue that both sides have. Whole numbers add up the same in any order."""
    here, there = Counter(chain.from_iterable(source)), Counter(chain.from_iterable(target))
    blocks = max(len(source), len(target), 8)
    return {
        clue: round(10 * log(1 + blocks / max(here[clue], there[clue])))
        for clue in here.keys() & there.keys()
    }
