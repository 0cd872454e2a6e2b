"""A small dictionary into English. It tells similar blocks apart when they are aligned."""

import re
from functools import cached_property
from operator import add


class Vocabulary:
    """Its entries read `参数:parameter,argument`. A word is found anywhere in a text, so a stem will do."""

    def __init__(self, entries: str) -> None:
        self._entries = entries

    def english(self, text: str) -> list[str]:
        """The English for each word of the vocabulary that the text holds."""
        words = self._words
        found = (
            words.keys() & {*text, *map(add, text, text[1:])}
            if self._is_short
            else self._search.findall(text)
        )
        return [english for word in found for english in words[word]]

    @cached_property
    def _words(self) -> dict[str, list[str]]:
        entries = (entry.split(":") for entry in self._entries.split())
        return {word: english.split(",") for word, english in entries}

    @cached_property
    def _is_short(self) -> bool:
        """Words of one or two characters are looked up, which is quicker than a search and finds overlaps."""
        return max(map(len, self._words)) <= 2

    @cached_property
    def _search(self) -> re.Pattern[str]:
        return re.compile("|".join(sorted(self._words, key=len, reverse=True)))
