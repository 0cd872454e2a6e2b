"""Read numbers that are written in words, from a language's table of them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

_LONGEST_LINKING_WORD = 2  # letters, as in "treinta y dos" and "vingt et un"
_LARGEST_MULTIPLIER = 10**10


class NumberWords(NamedTuple):
    """One language's words for numbers."""

    values_by_word: dict[str, list[float]]
    stems: list[tuple[str, float]]
    """Each stem, with the value of any word that begins with it."""

    @classmethod
    def parse(cls, table: str, months: Mapping[str, int]) -> "NumberWords":
        """Read a table such as `1 uno una; 2 dos segund*`, and add the names of the months."""
        values_by_word: dict[str, list[float]] = {}
        stems = []
        for row in filter(str.strip, table.split(";")):
            value, *words = row.split()
            for word in words:
                values_by_word.setdefault(word, []).append(float(value))
                if word.endswith("*"):
                    stems.append((word.removesuffix("*"), float(value)))
        for name, number in months.items():
            values_by_word.setdefault(name, []).append(number)
        return cls(values_by_word, stems)

    def read_values(self, words: Iterable[str]) -> Iterator[float]:
        """Yield the value of each number word, and the running total of those that follow one another."""
        total = 0.0
        for word in words:
            values = self.values_by_word.get(word)
            if not values:
                values = [value for stem, value in self.stems if word.startswith(stem)]
            if values:
                yield from values
                if 0 < total < values[0] < _LARGEST_MULTIPLIER:
                    total *= values[0]  # "dos mil"
                else:
                    total += values[0]  # "vingt-deux"
                yield total
            elif len(word) > _LONGEST_LINKING_WORD:
                total = 0
