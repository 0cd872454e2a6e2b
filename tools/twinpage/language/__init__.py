"""What is particular to each language. A third language is one more file here."""

import os
from importlib import import_module

from twinpage.language.chinese import CHINESE
from twinpage.language.english import ENGLISH
from twinpage.language.model import Language

__all__ = ["CHINESE", "ENGLISH", "LANGUAGES", "Language", "language_of"]

LANGUAGES: tuple[Language, ...] = tuple(
    dict.fromkeys(
        value
        for file in sorted(os.listdir(__path__[0]))
        if file.endswith(".py") and file[0].isalpha() and file != "numbers.py"  # only `number` needs that
        for value in vars(import_module(f"{__name__}.{file.removesuffix('.py')}")).values()
        if isinstance(value, Language)
    )
)
"""Every language that a file of this folder defines."""


def language_of(tag: str) -> Language | None:
    """The language that a tag from a path or the configuration names: `zh-CN`, `zh_cn`, `en`."""
    spelling = tag.lower().replace("_", "-")
    return next((language for language in LANGUAGES if spelling in language.tags), None)
