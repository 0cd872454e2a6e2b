"""Weigh the signs that a part of a translation does not come from its source.

A first or last sentence is a remark if the source has one fewer, and enough of these signs meet: it shares no
word with the source, the block is long enough without it, it asks or exclaims, it is a labelled note in
brackets, or it brings up a subject such as translating, regret or the speaker. A whole block is chatter if it
plainly brings up such a subject, or faintly and has nothing to do with its source.
"""

import re
from functools import cached_property
from typing import NamedTuple

from twinpage.check.case import Case
from twinpage.check.rules.length.ratio import CUT_SHORT, STUB, WORDY, predict_size
from twinpage.check.rules.remark.voice import TELLING, count_new_moods, find_new_subjects
from twinpage.language import ENGLISH, Language, scripts
from twinpage.markdown.blocks import Block
from twinpage.runtime.regex import lazy_regex
from twinpage.sync import weights
from twinpage.sync.likeness import prose_size

# These were set by benchmarks/bad_answers.py. Sizes are in characters of English.
_SIGNS_OF_REMARK = 3  # make a remark of an extra sentence
_SIGNS_OF_CHATTER = 3  # make chatter of a whole block
_MOOD_WEIGHT = 2  # a question or an exclamation in an extra sentence counts as this many signs
_SHORTEST_REMARK = 6  # the size of its letters, if a sentence is to be a sign just by being there
_WHOLE_WITHOUT = 0.8  # it is a sign if the rest of the block has this share of the predicted size
_BRIEF_REMARK = 20  # an extra sentence with no other sign is surely a remark up to this size of its letters,
_TOO_LONG_WITH = 1.5  # or if the block has this share of the predicted size with it
_LONGEST_LABEL = 11  # up to this size, the words before a colon are a label such as "For example:"
_MANY_STEMS = 3  # a source with this many names, numbers and known words shares one with its translation

_LONGEST_REMARK = 400  # characters that are read
_SENTENCE_BREAK = lazy_regex(
    r"""
    [。！？：】.!?؟।:]  # first, as a search for one of a set is quick
    (?: (?<=[。！？：】]) [。！？”’」』）]*+ \s*+          # 好的。|保存文件。  【译文】|保存文件。
      | (?<=:) \s++                                    # Output: |Save it.
      | (?<!:) [.!?"'”’»)]*+ (?:\s++|(?=[^\x00-\x7f]))   # Sure! |Save it.
    ) (?=\S)
    """,
    re.VERBOSE,
)
_IN_BRACKETS = r"[(（\[［【][^()（）\[\]［］【】]{2,300}+[)）\]］】]"
_ASIDE = lazy_regex(_IN_BRACKETS)
_LAST_ASIDE = lazy_regex(rf"{_IN_BRACKETS}[.。]?$")
_OPENING_BRACKET = lazy_regex(r"[(（\[［【]")
_LABEL = lazy_regex(r"\W?[^\W\d][\w' ’]{0,20}(?:：\s*|\s?:\s+)")  # "Note: " or "(Note: "
_FULL_STOP = lazy_regex(r"[.。।]\s*$")
_COLONS = (":", "：")
_NAME_OR_NUMBER = lazy_regex(r"[a-z]{3,}|\d+")


class Remark(NamedTuple):
    """A sentence or an aside at the edge of a translation, which its source does not have."""

    text: str
    is_sure: bool
    """If not, it may be half of a sentence that the translator split."""


class TranslatedBlock:
    """One translated block beside its source."""

    def __init__(self, case: Case, source: Block, target: Block) -> None:
        self._case = case
        self._source = source
        self._target = target
        self._text = target.text.strip(" |")

    def find_opening_remark(self) -> Remark | None:
        """Return the first sentence or aside, if it is a remark."""
        if aside := _ASIDE.match(self._text):
            return self._judge(aside[0], is_aside=True)
        return self._judge(self._sentences[0], is_aside=False)

    def find_closing_remark(self) -> Remark | None:
        """Return the last sentence or aside, if it is a remark. A label such as "Note:" goes with it."""
        if self._leads_to_next_block:
            return None
        if _OPENING_BRACKET.search(self._text) and (
            aside := _LAST_ASIDE.search(self._text[-_LONGEST_REMARK:])
        ):
            return self._judge(aside[0], is_aside=True)
        has_label = len(self._sentences) > 2 and _LABEL.fullmatch(self._sentences[-2])
        start = -2 if has_label else -1
        before = "".join(self._sentences[:start]).rstrip()
        if before.endswith(_COLONS) and not self._source.text.endswith(_COLONS):
            return None  # it is what the colon leads to
        return self._judge("".join(self._sentences[start:]), is_aside=False)

    def is_chatter(self) -> bool:
        """Say whether the whole block, or a part that is no sentence of its own, is the translator's."""
        text = self._text[:_LONGEST_REMARK]
        subjects = self._find_subjects(text)
        if "note" in subjects and "note" not in self._find_subjects(text[2:]):
            del subjects["note"]  # "Note:" at the very start only labels the author's own words
        if TELLING in subjects.values():
            return True
        if self._target.code or self._target.links or self._leads_to_next_block:
            return False
        voice = sum(subjects.values()) + count_new_moods(text, self._source.text)
        if not voice or self._shares_stem(text):
            return False
        other_signs = [
            subjects.get("speaker", 0) > 0,
            len(self._source_stems) >= _MANY_STEMS,
            bool(self._source.code or self._source.links),
            not CUT_SHORT < self._share_of_predicted(text) < WORDY,
        ]
        return voice + sum(other_signs) >= _SIGNS_OF_CHATTER

    def _judge(self, candidate: str, is_aside: bool) -> Remark | None:
        """Return a sentence or an aside as a remark, if the source has one fewer and enough signs meet."""
        if len(candidate) >= len(self._text) or len(candidate) > _LONGEST_REMARK:
            return None
        is_extra = self._has_more_brackets if is_aside else self._has_more_sentences
        if not is_extra:
            return None
        rest = self._text.replace(candidate, "", 1)
        candidate = candidate.strip()
        is_plain = self._is_plain(candidate)
        voice = self._rate_voice(candidate)
        if is_plain and is_aside and _LABEL.match(candidate):
            voice += 1
        stands_alone = is_plain and self._stands_alone(candidate, rest)
        if not (voice or stands_alone):
            return None
        share_without = self._share_of_predicted(rest)
        if share_without < STUB:
            return None  # the candidate is the translation itself
        other_signs = [stands_alone, not self._shares_stem(candidate), share_without >= _WHOLE_WITHOUT]
        if voice + sum(other_signs) < _SIGNS_OF_REMARK:
            return None
        # With no other sign than being there, it must be too short to be half a sentence, or far too much.
        is_brief = _size_of_letters(candidate) <= _BRIEF_REMARK and not candidate.endswith(_COLONS)
        is_too_much = self._share_of_predicted(self._text) >= _TOO_LONG_WITH
        return Remark(candidate, is_sure=voice > 0 or is_aside or is_brief or is_too_much)

    def _rate_voice(self, candidate: str) -> int:
        words = candidate.lstrip("(（[［【 ")
        moods = count_new_moods(words, self._source.text)
        return sum(self._find_subjects(words).values()) + _MOOD_WEIGHT * moods

    def _is_plain(self, candidate: str) -> bool:
        """Say whether it is words alone, with no code or link, at the very start or end of the block."""
        markdown = self._target.source.strip("*_ ")
        is_at_edge = markdown.startswith(candidate) or markdown.endswith(candidate)
        return is_at_edge and _size_of_letters(candidate) >= _SHORTEST_REMARK

    def _stands_alone(self, candidate: str, rest: str) -> bool:
        """Say whether it is a sentence or a lead-in of its own, or an aside after the last sentence."""
        if _OPENING_BRACKET.match(candidate):
            follows_sentence = self._text.endswith(candidate) and _FULL_STOP.search(rest[-4:])
            return bool(follows_sentence or _FULL_STOP.search(candidate[:-1]))
        is_lead_in = candidate.endswith(_COLONS) and _size_of_letters(candidate) > _LONGEST_LABEL
        return is_lead_in or bool(_FULL_STOP.search(candidate))

    def _find_subjects(self, text: str) -> dict[str, int]:
        return find_new_subjects(text, self._source.text, self._case.pair.languages)

    def _share_of_predicted(self, text: str) -> float:
        """Return the text's share of the size that the source predicts."""
        size = prose_size(self._target._replace(text=text), self._case.pair.languages)
        return size / max(predict_size(self._case, self._source), 1)

    def _shares_stem(self, text: str) -> bool:
        return not self._source_stems.isdisjoint(_find_stems(text, self._case.pair.target_language))

    @property
    def _leads_to_next_block(self) -> bool:
        return self._text.endswith(_COLONS) and self._source.text.endswith(_COLONS)

    @cached_property
    def _sentences(self) -> list[str]:
        return _split_sentences(self._text)

    @cached_property
    def _has_more_sentences(self) -> bool:
        return len(self._sentences) > len(_split_sentences(self._source.text))

    @cached_property
    def _has_more_brackets(self) -> bool:
        return len(_OPENING_BRACKET.findall(self._text)) > len(_OPENING_BRACKET.findall(self._source.text))

    @cached_property
    def _source_stems(self) -> set[str]:
        return _find_stems(self._source.text, self._case.pair.source_language)


def _split_sentences(text: str) -> list[str]:
    """Split a text after each sentence, and after each label with a colon. No character is lost."""
    sentences = []
    start = 0
    for match in _SENTENCE_BREAK.finditer(text):
        sentences.append(text[start : match.end()])
        start = match.end()
    return [*sentences, text[start:]]


def _size_of_letters(text: str) -> float:
    return scripts.size("".join(filter(str.isalpha, text)))


def _find_stems(text: str, language: Language) -> set[str]:
    """Return what a translation may share with its source: the stems of names, numbers and known words."""
    words = _NAME_OR_NUMBER.findall(text.lower())
    if not language.latin:
        words += language.find_keywords(text)
    return {word[: weights.STEM_LETTERS] for word in words} - ENGLISH.common_words
