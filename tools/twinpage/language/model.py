"""The shape of a language."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

Reading = Callable[[float], tuple[float, ...]]
"""Every value that a numeral may stand for, given the word after it."""


def times(factor: float) -> Reading:
    """A word that multiplies: "3 million" is never 3."""
    return lambda value: (value * factor,)


def or_times(*factors: float) -> Reading:
    """A unit that a translation may keep or convert: "2 minutes" is 2, or 120."""
    return lambda value: (value, *(value * factor for factor in factors))


@dataclass(frozen=True, slots=True, eq=False)
class Language:
    code: str
    name: str
    """Its name in English, for messages."""
    tags: tuple[str, ...]
    """How paths and URLs name it, in lower case and with `-` for `_`."""
    labels: tuple[str, ...]
    """How the link to it reads in a language-switch line, in lower case."""
    names: dict[str, str]
    """What it calls each language, by code."""
    banner: str
    """The banner of a generated page in this language, with `{language}` and `{link}` to fill in."""
    generated_banner: str
    """A regular expression for a remark that the page is generated from another."""
    source_banner: str
    """A regular expression for a remark that the page is the source of another."""
    latin: bool
    """Whether it is written in Latin letters. If not, its Latin words are names that a translation keeps."""
    size: Callable[[str], float]
    """How many characters of English say as much as this text."""
    script: str
    """A regular expression for one of its letters."""
    sentence_end: str
    """A regular expression for the end of a sentence that another follows."""
    prose: Callable[[str], Iterable[str]]
    """The stretches of a text that read as this language's clauses, and not as names or terms."""
    example: str
    """A regular expression for the words that bring in an example, which may be in any language."""
    gist: Callable[[str], Iterable[str]]
    """English words for what a text is about. Even a few help to align; none will do."""
    units: dict[str, Reading]
    """The words after a numeral that bear on its value, in lower case."""
    durations: dict[str, str]
    """Its words for `ms`, `s`, `min`, `h` and `d`. A numeral means something else with each."""
    minus: tuple[str, ...]
    """Words that may make the numeral after them negative, in lower case."""
    counts: str
    """A regular expression for a number in words that is plainly meant as one: "three", but not "a"."""
    spelled: Callable[[str], Iterable[float]]
    """Every value that the words of a text may stand for. These excuse a numeral."""
