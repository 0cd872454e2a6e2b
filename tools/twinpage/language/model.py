"""The shape of a language."""

from collections.abc import Callable
from dataclasses import dataclass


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
