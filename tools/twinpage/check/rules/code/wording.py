"""Tell translated text from code, in any pair of languages.

Text in another script, such as Chinese, was surely translated. In Latin letters it takes an accent, or a word
that the page uses in its prose and that the other page has nowhere: "archivo" in `print("archivo")`.
"""

import re
from functools import cache, cached_property

from twinpage.check.case import Case
from twinpage.check.everyday_words import GENERAL, GRAMMAR, NOUNS
from twinpage.language import ENGLISH
from twinpage.markdown.blocks import Document
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.likeness import VERBATIM

_ACCENTED_LETTER = r"[^\W\0-\x7f]"
_WORD = lazy_regex(r"(?<![^\W_])[A-Za-z][a-z]++(?![^\W_])")
_PHRASE = lazy_regex(r"(?<![\w.])[^\W\d_]++(?:,? [^\W\d_]++){0,50}+(?!\w)")
_STEM_LETTERS = 5  # words that start with this many same letters count as forms of one word
_MOST_WORDS = 200  # in one pattern


class Wording:
    """Recognises translated text in the code of one pair. A `side` is `SOURCE` or `TARGET`."""

    def __init__(self, case: Case) -> None:
        self._documents = case.source, case.target
        self._languages = case.pair.languages

    @property
    def needs_words(self) -> bool:
        """Whether one language is written like English, so that letters alone cannot show a translation."""
        return bool(self._latin_sides)

    def build_pattern(self, code: tuple[str, str], text: tuple[str, str] = ("", "")) -> str:
        """Return a pattern that finds translated text in a piece of the source's code and its counterpart.

        `text` is the part of each piece that is meant for people, such as its strings. New words there count
        even if the page's prose does not use them.
        """
        if not self.needs_words:
            return self._letter_pattern
        words: set[str] = set()
        for side in self._latin_sides:
            words |= _find_words(code[side]) & self._own_prose_words[side]
            words |= self._find_new_words(side, text[side])
        if "YOUR_" in "".join(code):
            words.add("your(?=_)")  # a placeholder in capitals is translated too
        if not words:
            return self._letter_pattern
        any_word = "|".join(sorted(words)[:_MOST_WORDS])
        return rf"{self._letter_pattern}|(?<![^\W_])(?i:{any_word})(?![^\W_])"

    def has_translated_text(self, source: str, target: str) -> bool:
        """Say whether either of two values holds translated text. All of each may be meant for people."""
        values = source, target
        return bool(re.search(self.build_pattern(values, text=values), f"{source} {target}"))

    def has_translated_word(self, side: int, words: set[str]) -> bool:
        """Say whether this side is in Latin letters, and one of the words seems not to be English."""
        if side not in self._latin_sides:
            return False
        new_words = words - self._other_page_words(side) - _everyday_words()
        return any(len(word) > 1 for word in new_words)

    def resembles_own_prose(self, side: int, words: set[str]) -> bool:
        """Say whether a word starts like one that only this side's prose has, as "scuole" and "scuola" do."""
        stems = {word[:_STEM_LETTERS] for word in self._own_prose_words[side]}
        stems -= {word[:_STEM_LETTERS] for word in self._other_page_words(side)}
        return any(len(word) > _STEM_LETTERS and word[:_STEM_LETTERS] in stems for word in words)

    def _find_new_words(self, side: int, text: str) -> set[str]:
        """Return the words that the other page lacks. One alone in lower case is likelier another value."""
        words: set[str] = set()
        for phrase in _PHRASE.findall(text):
            new_words = _find_words(phrase) - self._other_page_words(side)
            opens_with_one = phrase[0].isupper() and re.split("[ ,]", phrase)[0].lower() in new_words
            if len(new_words) > 1 or opens_with_one:
                words |= new_words
        return words

    def _other_page_words(self, side: int) -> set[str]:
        return self._page_words[1 - side]

    @cached_property
    def _latin_sides(self) -> list[int]:
        """The sides that are in Latin letters, but not in English."""
        sides = []
        for side, language in enumerate(self._languages):
            if language.latin and language is not ENGLISH:
                sides.append(side)
        return sides

    @cached_property
    def _letter_pattern(self) -> str:
        """A pattern for one letter that code does not use."""
        letters = [language.letter_pattern for language in self._languages if not language.latin]
        if self._latin_sides or not letters:
            letters.append(_ACCENTED_LETTER)
        return "|".join(letters)

    @cached_property
    def _page_words(self) -> list[set[str]]:
        """For each side, every word of its page, code included."""
        return [_find_all_words(document) for document in self._documents]

    @cached_property
    def _own_prose_words(self) -> list[set[str]]:
        """For each side, the words of its prose that the other page has nowhere."""
        words = []
        for side, document in enumerate(self._documents):
            prose = " ".join(block.text for block in document.blocks if block.kind not in VERBATIM)
            words.append(_find_words(prose) - self._other_page_words(side))
        return words


@cache
def _everyday_words() -> set[str]:
    return {*GRAMMAR.split(), *GENERAL.split(), *NOUNS.split(), "my", "true", "false", "null"}


def _find_all_words(document: Document) -> set[str]:
    markdown = " ".join(block.source for block in document.blocks)
    return set(re.findall("[a-z]+", markdown.lower()))


def _find_words(text: str) -> set[str]:
    """Return the plain words in lower case. Names such as `getItem` and `HTTP` are left out."""
    return {word.lower() for word in _WORD.findall(text)}
