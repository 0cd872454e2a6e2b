"""Tell translated text from code, in any pair of languages."""

import re
from functools import cache, cached_property

from twinpage.check.case import Case
from twinpage.check.everyday_words import GENERAL, GRAMMAR, NOUNS
from twinpage.language import ENGLISH
from twinpage.markdown.blocks import Document
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.likeness import VERBATIM

_ACCENTED = r"[^\W\0-\x7f]"
_WORD = lazy_regex(r"(?<![^\W_])[A-Za-z][a-z]++(?![^\W_])")
_PHRASE = lazy_regex(r"(?<![\w.])[^\W\d_]++(?:,? [^\W\d_]++){0,50}+(?!\w)")
_STEM = 5  # letters
_MOST_WORDS = 200  # in one pattern


class Wording:
    """Gives regular expressions for text that code never has, and that therefore was translated.

    Another script settles that. In Latin letters it takes an accent, or a word of the language that is not
    English: one that its page uses in prose, and that the other page has nowhere.
    """

    def __init__(self, case: Case) -> None:
        self._documents = case.source, case.target
        languages = case.pair.languages
        self._latin_sides = [n for n, each in enumerate(languages) if each.latin and each is not ENGLISH]
        scripts = [language.script for language in languages if not language.latin]
        self._letter = "|".join(scripts + [_ACCENTED] * (bool(self._latin_sides) or not scripts))

    @property
    def needs_words(self) -> bool:
        """Whether letters alone cannot tell."""
        return bool(self._latin_sides)

    def foreign(self, code: tuple[str, str], text: tuple[str, str] = ("", "")) -> str:
        """The pattern for a piece of the source's code and its counterpart.

        `text` is the part of each that is meant for people. New words there need not be in the prose.
        """
        words: set[str] = set()
        for side in self._latin_sides:
            known = self._written[1 - side]
            words |= _words(code[side]) & self._spoken[side] - known
            for phrase in _PHRASE.findall(text[side]):
                new = _words(phrase) - known
                # One new word in lower case is likelier another value.
                if len(new) > 1 or (phrase[0].isupper() and re.split("[ ,]", phrase)[0].lower() in new):
                    words |= new
        if self.needs_words and "YOUR_" in "".join(code):
            words.add("your(?=_)")  # a placeholder in capitals is translated too
        if not words:
            return self._letter
        return rf"{self._letter}|(?<![^\W_])(?i:{'|'.join(sorted(words)[:_MOST_WORDS])})(?![^\W_])"

    def are_translations(self, side: int, words: set[str]) -> bool:
        """Whether this side, 0 or 1, is in Latin letters and one of the words seems to be no English."""
        new = words - self._written[1 - side] - _everyday() if side in self._latin_sides else ()
        return any(len(word) > 1 for word in new)

    def echo_prose(self, side: int, words: set[str]) -> bool:
        """Whether one of the words starts like a word that only this side's prose has: scuole and scuola."""
        own = {word[:_STEM] for word in self._spoken[side] - self._written[1 - side]}
        shared = {word[:_STEM] for word in self._written[1 - side]}
        return any(len(word) > _STEM and word[:_STEM] in own - shared for word in words)

    @cached_property
    def _spoken(self) -> list[set[str]]:
        return [_words(_prose(document)) for document in self._documents]

    @cached_property
    def _written(self) -> list[set[str]]:
        pages = (" ".join(block.source for block in document.blocks) for document in self._documents)
        return [set(re.findall("[a-z]+", page.lower())) for page in pages]


@cache
def _everyday() -> set[str]:
    return {*GRAMMAR.split(), *GENERAL.split(), *NOUNS.split(), "my", "true", "false", "null"}


def _prose(document: Document) -> str:
    return " ".join(block.text for block in document.blocks if block.kind not in VERBATIM)


def _words(text: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(text)}
