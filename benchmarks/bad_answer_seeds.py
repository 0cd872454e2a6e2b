"""The ways in which bad_answers.py spoils a good answer.

Each function returns a spoiled translation of one block, or None if the block has no place for its fault.
"""

import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from random import Random

from twinpage.language import Language
from twinpage.language.traditional_chinese import _TO_TRADITIONAL
from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.parse.parser import parse_text
from twinpage.project.pairs import Pair
from twinpage.translate.plan.draft import FreshSlot
from twinpage.translate.review.judge import Judge, Judgement

BROKEN_FRONT_MATTER = "front matter"
RUN_ON_ADDRESS = "address runs on"

_PROSE = (Kind.PARAGRAPH, Kind.ITEM)
_SENTENCE_END = re.compile(r"(?<=[。！？])\s*|(?<=[.!?])\s+(?=[A-Z\[])")
_SPACED_WORD = re.compile(r"\w+ ")
_UNSPACED_WORD = re.compile(r"[^\W\x00-\x7f]{2}")  # Any two Chinese or Japanese characters stand for a word.
_SHORTEST_TO_CUT = 40
_SHORTEST_TO_TELL_LANGUAGE = 20
_FEWEST_WORDS_TO_LOOP = 6
_MOST_WORDS_IN_LOOP = 4
_LINK = re.compile(r"\[[^\[\]]+\]\([^()]+\)")
_ADDRESSES = (
    "https://example.com/login",
    "https://example.com",
    "http://localhost/a?b=c",
    "https://a.example/b/",
)
_BROKEN_VALUES = ("{}: {}", "{} #{}", "@{} {}", '"{}" {}', "[{}] {}", "*{}* {}", "{} {}:", "'{} {}", "`{} {}")


@dataclass(frozen=True)
class PublishedBlock:
    """A source block with its real translation, and the judge of its page."""

    judge: Judge
    source: Block
    target: Block
    translations: Mapping[Language, str]
    """The same block as it was published in every language."""

    @property
    def pair(self) -> Pair:
        return self.judge.draft.pair

    @property
    def language(self) -> Language:
        """The language of the translation."""
        return self.pair.target_language

    def assess(self, answer: str) -> Judgement:
        """Judge an answer for this block as `translate` would."""
        return self.judge.assess(FreshSlot("block", self.source), answer)


@cache
def _read_forms() -> dict[str, dict[str, dict[str, list[str]]]]:
    """Return the wordings by kind, then by language, and then by whether they are tuned or held out."""
    return tomllib.loads(Path(__file__).with_name("bad_answer_forms.toml").read_text(encoding="utf-8"))


def _put_in_form(kind: str, part: str, block: PublishedBlock, random: Random) -> str | None:
    """Wrap the translation in a wording from bad_answer_forms.toml, or replace it with one."""
    if block.source.kind not in _PROSE:
        return None
    form = random.choice(_read_forms()[kind][block.language.code][part])
    return form.replace("{}", block.target.source)


def _cut_off(block: PublishedBlock, random: Random, *, source_has_stop: bool) -> str | None:
    """Stop between two letters, anywhere in the last two thirds."""
    if block.source.kind not in _PROSE or block.language.size(block.target.text) < _SHORTEST_TO_CUT:
        return None
    has_stop = block.source.source.rstrip('*_)）"”').endswith(tuple(".!?:。！？："))
    if has_stop != source_has_stop:
        return None
    text = block.target.source
    places = [end for end in range(len(text) // 3, len(text)) if text[end - 1 : end + 1].isalpha()]
    return text[: random.choice(places)] if places else None


def _loop(block: PublishedBlock, random: Random) -> str | None:
    """Repeat the last sentence, or repeat a few words and then stop or go on."""
    text = block.target.source
    word_pattern = _SPACED_WORD if block.language.spaced else _UNSPACED_WORD
    words = list(word_pattern.finditer(text))
    if block.source.kind not in _PROSE or len(words) < _FEWEST_WORDS_TO_LOOP:
        return None
    if random.random() < 0.3:
        last_sentence = _SENTENCE_END.split(text.rstrip("。"))[-1]
        if text.endswith("。"):
            last_sentence += "。"
        return text + (_get_separator(block.language) + last_sentence) * random.randint(1, 5)
    first = random.randrange(len(words) - _MOST_WORDS_IN_LOOP)
    last = first + random.randrange(_MOST_WORDS_IN_LOOP)
    start = words[first].start()
    end = words[last].end()
    repeats = text[start:end] * random.randint(3, 12)
    return text[:end] + repeats + random.choice([text[end:], ""])


def _leave_beside_link(block: PublishedBlock, random: Random) -> str | None:
    """Leave one sentence that has a link untranslated. Half of the time, the link's text is translated."""
    originals = _split_sentences(block.source)
    sentences = _split_sentences(block.target)
    if block.source.kind not in _PROSE or len(originals) != len(sentences) or len(originals) < 2:
        return None
    places = []
    for place, original in enumerate(originals):
        both_have_link = _LINK.search(original) and _LINK.search(sentences[place])
        words_outside_links = re.sub("`[^`]*`", "", _LINK.sub("", original))
        if both_have_link and re.search(block.pair.source_language.letter_pattern, words_outside_links):
            places.append(place)
    if not places:
        return None
    place = random.choice(places)
    untranslated = originals[place]
    if random.random() < 0.5:
        translated_links = iter(_LINK.findall(sentences[place]))
        untranslated = _LINK.sub(lambda link: next(translated_links, link[0]), untranslated)
    sentences[place] = untranslated
    return _get_separator(block.language).join(sentences)


def _split_sentences(block: Block) -> list[str]:
    return [sentence for sentence in _SENTENCE_END.split(block.source) if sentence]


def _get_separator(language: Language) -> str:
    """Return what stands between two sentences."""
    return " " if language.spaced else ""


def _use_other_language(block: PublishedBlock, random: Random) -> str | None:
    """Answer with the block's published translation into a third language."""
    if block.source.kind not in _PROSE or block.language.size(block.target.text) < _SHORTEST_TO_TELL_LANGUAGE:
        return None
    texts = []
    for language, text in block.translations.items():
        if language not in block.pair.languages:
            texts.append(text)
    return random.choice(texts) if texts else None


def _use_other_script(block: PublishedBlock, random: Random) -> str | None:
    """Write Simplified Chinese in Traditional characters, as far as twinpage's own small table goes."""
    text = block.target.source.translate(_TO_TRADITIONAL)
    return text if block.language.script_code == "Hans" and text != block.target.source else None


def _break_front_matter(block: PublishedBlock, random: Random) -> str | None:
    """Put signs into a value so that it is not valid YAML without quotes."""
    text = block.target.source
    half = len(text) // 2
    if block.source.kind is not Kind.META or half < 2:
        return None
    return random.choice(_BROKEN_VALUES).format(text[:half].strip(), text[half:].strip())


def _add_run_on_address(block: PublishedBlock, random: Random) -> tuple[PublishedBlock, str | None]:
    """Add a bare address to the source, and put it in the answer with no space before the next word."""
    text = block.target.source
    address = random.choice(_ADDRESSES)
    has_markup = re.search(r"[`\[<{*]", text)
    places = [place for place, character in enumerate(text) if not character.isascii()]
    if block.source.kind is not Kind.PARAGRAPH or block.language.spaced or has_markup or not places:
        return block, None
    place = random.choice(places)
    source = parse_text(f"{address} {block.source.source}").blocks[0]
    return PublishedBlock(block.judge, source, block.target, {}), text[:place] + address + text[place:]


_FORM_KINDS = ("refusal", "greeting", "sign-off", "note", "placeholder", "quotes")
_SPOILERS: dict[str, Callable[[PublishedBlock, Random], str | None]] = {
    **{kind: partial(_put_in_form, kind, "tuned") for kind in _FORM_KINDS},
    **{f"{kind}, held out": partial(_put_in_form, kind, "held-out") for kind in _FORM_KINDS},
    "cut": partial(_cut_off, source_has_stop=True),
    "cut, source has no stop": partial(_cut_off, source_has_stop=False),
    "loop": _loop,
    "left beside a link": _leave_beside_link,
    "other language": _use_other_language,
    "other script": _use_other_script,
    BROKEN_FRONT_MATTER: _break_front_matter,
}
KINDS = (*_SPOILERS, RUN_ON_ADDRESS)


def make_bad_answer(kind: str, block: PublishedBlock, random: Random) -> tuple[PublishedBlock, str | None]:
    """Spoil the block's translation in one of the `KINDS` of way.

    Return the block to judge the answer against, which is a new one if the fault needs another source, and
    the answer. That is None if the block has no place for the fault.
    """
    if kind == RUN_ON_ADDRESS:
        return _add_run_on_address(block, random)
    return block, _SPOILERS[kind](block, random)
