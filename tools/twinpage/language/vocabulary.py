"""A small dictionary into English. It tells similar blocks apart when they are aligned."""

import re
from collections.abc import Iterable
from functools import cached_property
from operator import add


class Vocabulary:
    """A dictionary whose entries read `参数:parameter,argument`. They are parsed on first use.

    A word is found anywhere in a text, so a stem will do.
    """

    def __init__(self, entries: str) -> None:
        self._entries = entries

    def find_english(self, text: str) -> list[str]:
        """Return the English for each word of the vocabulary that the text holds."""
        english_by_word = self._english_by_word
        english = []
        for word in self._find_words(text):
            english += english_by_word[word]
        return english

    def _find_words(self, text: str) -> Iterable[str]:
        if not self._has_only_short_words:
            return self._any_word.findall(text)
        # Looking up every character and pair of characters is quicker than a search, and finds overlaps.
        character_pairs = map(add, text, text[1:])
        return self._english_by_word.keys() & {*text, *character_pairs}

    @cached_property
    def _english_by_word(self) -> dict[str, list[str]]:
        entries = (entry.split(":") for entry in self._entries.split())
        return {word: english.split(",") for word, english in entries}

    @cached_property
    def _has_only_short_words(self) -> bool:
        return max(map(len, self._english_by_word)) <= 2

    @cached_property
    def _any_word(self) -> re.Pattern[str]:
        return re.compile("|".join(sorted(self._english_by_word, key=len, reverse=True)))
