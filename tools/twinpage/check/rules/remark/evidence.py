"""The signs that a piece of a translation does not come from its source."""

import re
from functools import cached_property
from typing import NamedTuple

from twinpage.check.case import Case
from twinpage.check.rules.length.ratio import CUT_SHORT, STUB, WORDY, project_ratio
from twinpage.language import ENGLISH, Language, chat, scripts
from twinpage.markdown.blocks import Block
from twinpage.runtime.regex import lazy_regex
from twinpage.sync import weights
from twinpage.sync.likeness import prose_size

_REMARK_SIGNS = 3  # the signs that make a remark of an extra sentence, and of a whole block
_REFUSAL_SIGNS = 3  # the signs that make a remark of an extra sentence, and of a whole block
_SHORTEST_REMARK = 6  # the size of its letters, if a sentence is to be a sign by being there
_WHOLE_WITHOUT = 0.8  # it is a sign if the rest of the block has this share of the predicted length
_BRIEF_REMARK = 20  # an extra sentence with no other sign is an error up to this size of its letters,
_TOO_LONG_WITH = 1.5  # or if the block has this share of the predicted length with it
_LONGEST_LABEL = 11  # up to this size, words before a colon are a label such as "For example:"
# A source with this many names, numbers and known words shares one with its translation
_UNRELATED_FROM = 3
_BREAK = lazy_regex(
    r"""
    [。！？：】.!?؟।:]  # first, as a search for one of a set is quick
    (?: (?<=[。！？：】]) [。！？”’」』）]*+ \s*+          # 好的。|保存文件。  【译文】|保存文件。
      | (?<=:) \s++                                    # Output: |Save it.
      | (?<!:) [.!?"'”’»)]*+ (?:\s++|(?=[^\x00-\x7f]))   # Sure! |Save it.
    ) (?=\S)
    """,
    re.VERBOSE,
)
_ASIDE = r"[(（\[［【][^()（）\[\]［］【】]{2,300}+[)）\]］】]"
_FIRST_ASIDE, _LAST_ASIDE = lazy_regex(_ASIDE), lazy_regex(rf"{_ASIDE}[.。]?$")
_BRACKET = lazy_regex(r"[(（\[［【]")
_LABEL = lazy_regex(r"\W?[^\W\d][\w' ’]{0,20}(?:：\s*|\s?:\s+)")
_MOODS = lazy_regex(r"[!！]"), lazy_regex(r"[?？؟]")
_FULL_STOP = lazy_regex(r"[.。।]\s*$")
_COLONS = (":", "：")
_ENGLISH = lazy_regex(r"[a-z](?:[,.!:|]| [a-z])")
_NAME = lazy_regex(r"[a-z]{3,}|\d+")
_LONGEST = 400  # characters of a remark that are read


class Remark(NamedTuple):
    text: str
    is_sure: bool
    """If not, it may be half of a sentence that the translator split."""


class TranslatedBlock:
    """One translated block beside its source."""

    def __init__(self, case: Case, source: Block, target: Block) -> None:
        self._case, self._source, self._target = case, source, target
        self._languages = case.pair.languages
        self._text = target.text.strip(" |")
        self._pieces = _pieces(self._text)

    def opening_remark(self) -> Remark | None:
        aside = _FIRST_ASIDE.match(self._text)
        return self._remark(aside[0] if aside else self._pieces[0], bool(aside))

    def closing_remark(self) -> Remark | None:
        if self._leads_on:
            return None
        if _BRACKET.search(self._text) and (aside := _LAST_ASIDE.search(self._text[-_LONGEST:])):
            return self._remark(aside[0], is_aside=True)
        has_label = len(self._pieces) > 2 and _LABEL.fullmatch(self._pieces[-2])
        count = 2 if has_label else 1
        before = "".join(self._pieces[:-count]).rstrip()
        if before.endswith(_COLONS) and not self._source.text.endswith(_COLONS):
            return None  # it is what the colon leads to
        return self._remark("".join(self._pieces[-count:]), is_aside=False)

    def is_chatter(self) -> bool:
        """Whether the whole block, or a part that is no sentence of its own, is the translator's."""
        text, target = self._text[:_LONGEST], self._target
        subjects = self._subjects(text)
        if "note" in subjects and "note" not in self._subjects(text[2:]):
            del subjects["note"]  # "Note:" at the very start only labels the author's own words
        if 2 in subjects.values():
            return True
        if target.code or target.links or self._leads_on:
            return False
        voice = sum(subjects.values()) + self._moods(text)
        if not voice or self._shares_something(text):
            return False
        signs = [
            subjects.get("speaker", 0) > 0,
            len(self._anchors) >= _UNRELATED_FROM,
            bool(self._source.code or self._source.links),
            not CUT_SHORT < self._share(text) < WORDY,
        ]
        return voice + sum(signs) >= _REFUSAL_SIGNS

    def _remark(self, piece: str, is_aside: bool) -> Remark | None:
        """The piece as a remark, if the source has a piece fewer and it shows enough signs."""
        if len(piece) >= len(self._text) or len(piece) > _LONGEST:
            return None
        if not (self._has_more_brackets if is_aside else self._has_more_pieces):
            return None
        piece, rest = piece.strip(), self._text.replace(piece, "", 1)
        words, is_plain = piece.lstrip("(（[［【 "), self._is_plain(piece)
        voice = sum(self._subjects(words).values()) + 2 * self._moods(words)
        voice += bool(is_plain and is_aside and _LABEL.match(piece))
        signs = voice + (is_plain and self._stands_alone(piece, rest))
        share = self._share(rest) if signs else 0
        if share < STUB:
            return None
        signs += (not self._shares_something(piece)) + (share >= _WHOLE_WITHOUT)
        if signs < _REMARK_SIGNS:
            return None
        # With no other sign than being there, it must be too short to be half a sentence, or far too much.
        is_brief = _letters_size(piece) <= _BRIEF_REMARK and not piece.endswith(_COLONS)
        is_too_much = self._share(self._text) >= _TOO_LONG_WITH
        return Remark(piece, is_sure=bool(voice) or is_aside or is_brief or is_too_much)

    def _is_plain(self, piece: str) -> bool:
        """Whether it is words alone, with no code or link, at the very start or end of the block."""
        markdown = self._target.source.strip("*_ ")
        # A full stop before a link may be that of "cf."
        is_edge = markdown.endswith(piece) or (markdown.startswith(piece) and f"{piece} [" not in markdown)
        return is_edge and _letters_size(piece) >= _SHORTEST_REMARK

    def _stands_alone(self, piece: str, rest: str) -> bool:
        """Whether it is a sentence or a lead-in of its own, or a bracket after the last sentence."""
        if _BRACKET.match(piece):
            follows_sentence = self._text.endswith(piece) and _FULL_STOP.search(rest[-4:])
            return bool(follows_sentence or _FULL_STOP.search(piece[:-1]))
        is_lead_in = piece.endswith(_COLONS) and _letters_size(piece) > _LONGEST_LABEL
        return is_lead_in or bool(_FULL_STOP.search(piece))

    def _subjects(self, text: str) -> dict[str, int]:
        """For each subject of the text, how much more plainly it comes up than the source gives cause for."""
        found: dict[str, int] = {}
        for language in self._chat_languages(text):
            for subject, strength in chat.find_subjects(text, language).items():
                found[subject] = max(strength, found.get(subject, 0))
        for subject, strength in found.items():
            causes = [
                chat.rate_cause(self._source.text, each, subject) for each in (self._languages[0], ENGLISH)
            ]
            found[subject] = max(strength - max(causes), 0)
        return found

    def _chat_languages(self, text: str) -> tuple[Language, ...]:
        """A model chats in English, whatever language it was asked for."""
        language = self._languages[1]
        return (language, ENGLISH) if language is not ENGLISH and _ENGLISH.search(text) else (language,)

    def _moods(self, text: str) -> int:
        """Whether the text asks, and whether it exclaims, where the source does not."""
        return sum(not mood.search(self._source.text) for mood in _MOODS if mood.search(text))

    def _share(self, text: str) -> float:
        """The text's share of the length that the source predicts."""
        ratio = project_ratio(self._case.pages, self._case.pair)
        predicted = prose_size(self._source, self._languages) * ratio
        return prose_size(self._target._replace(text=text), self._languages) / max(predicted, 1)

    def _shares_something(self, text: str) -> bool:
        return not self._anchors.isdisjoint(_anchors(text, self._languages[1]))

    @property
    def _leads_on(self) -> bool:
        """Whether both sides end in a colon, which leads to the next block."""
        return self._text.endswith(_COLONS) and self._source.text.endswith(_COLONS)

    @cached_property
    def _has_more_pieces(self) -> bool:
        return len(self._pieces) > len(_pieces(self._source.text))

    @cached_property
    def _has_more_brackets(self) -> bool:
        return len(_BRACKET.findall(self._text)) > len(_BRACKET.findall(self._source.text))

    @cached_property
    def _anchors(self) -> set[str]:
        return _anchors(self._source.text, self._languages[0])


def _pieces(text: str) -> list[str]:
    """The sentences, with a label before a colon as one of them. Joined, they are the text again."""
    pieces, start = [], 0
    for match in _BREAK.finditer(text):
        pieces.append(text[start : match.end()])
        start = match.end()
    return [*pieces, text[start:]]


def _letters_size(text: str) -> float:
    return scripts.size("".join(filter(str.isalpha, text)))


def _anchors(text: str, language: Language) -> set[str]:
    """What a translation may share with its source: the stems of names, numbers and known words."""
    words = [*_NAME.findall(text.lower()), *(() if language.latin else language.find_keywords(text))]
    return {word[: weights.STEM_LETTERS] for word in words} - ENGLISH.common_words
