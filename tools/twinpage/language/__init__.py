"""Languages. Any BCP 47 tag gives a generic one, and a file here with a subclass of `Language` knows more."""

import os
from collections.abc import Iterable
from functools import cache
from importlib import import_module

from twinpage.language import tags
from twinpage.language.chinese import Chinese
from twinpage.language.english import English
from twinpage.language.model import Language, get_instance

__all__ = [
    "CHINESE",
    "ENGLISH",
    "LANGUAGES",
    "Language",
    "is_rather_in",
    "is_written_in",
    "language_for",
    "language_of",
    "likeliest_language",
    "load_language_classes",
    "tagged_language",
]

CHINESE: Language = get_instance(Chinese, tags.LanguageTag("zh", region="CN"))
ENGLISH: Language = get_instance(English, tags.LanguageTag("en"))
LANGUAGES = CHINESE, ENGLISH
"""The languages of a project that names no others."""
_MACHINERY = ("__init__", "chat", "cldr", "foreign", "identify", "numbers")
"""The files that define no language, and that are slow to load."""


def language_for(tag: str) -> Language | None:
    """The language of any BCP 47 tag, in any spelling: `pt_br`, `zh-Hant`. None for any other word."""
    parsed = tags.parse(tag)
    if parsed is None:
        return None
    if not _is_common(parsed):
        from twinpage.language import cldr

        if not cldr.is_known(parsed):
            return None
    return _language(parsed)


def tagged_language(word: str) -> Language | None:
    """The language that a word of a path may name, if it is a common one.

    `it`, `id` and `no` are ordinary words too, so confirm the answer with `is_written_in`.
    """
    parsed = tags.parse(word) if len(word) <= len("zh-Hant-TW") else None
    if parsed is None or parsed.rest or not _is_common(parsed):
        return None
    scripts = {"", *(facts.script for facts in tags.common_languages().values())}
    return _language(parsed) if parsed.script in scripts and parsed.region in tags.common_regions() else None


def language_of(word: str, among: Iterable[Language] = LANGUAGES) -> Language | None:
    """Which of these languages a word of a path or an address names."""
    spelling = tags.normalize_spelling(word)
    named = [language for language in among if spelling in language.tags]
    if len(named) > 1:  # `pt` beside `pt-BR`
        named.sort(key=lambda language: language.tag != tags.parse(word))
    return named[0] if named else None


def is_written_in(markdown: str, language: Language) -> bool | None:
    """Whether a page's prose is in the language. None if it has too little prose to tell."""
    from twinpage.language import identify

    return identify.is_written_in(markdown, language)


def is_rather_in(markdown: str, language: Language, expected: Language) -> bool:
    """Whether a page that should be in the `expected` language is plainly in this one instead."""
    return is_written_in(markdown, expected) is False and is_written_in(markdown, language) is True


def likeliest_language(markdown: str) -> Language | None:
    """The language that a page is most likely in. None if it has too little prose to tell."""
    from twinpage.language import identify

    code = identify.likeliest_code(markdown)
    return language_for(code) if code else None


@cache
def load_language_classes() -> dict[str, type[Language]]:
    """The subclass of `Language` that each file of this folder defines, by the code that it serves."""
    names = sorted(file.removesuffix(".py") for file in os.listdir(__path__[0]) if file.endswith(".py"))
    modules = (import_module(f"{__name__}.{name}") for name in names if name not in _MACHINERY)
    return {
        value.code: value
        for module in modules
        for value in vars(module).values()
        if isinstance(value, type) and issubclass(value, Language) and value.code
    }


def _is_common(tag: tags.LanguageTag) -> bool:
    return tag.language == "zh" or tag.language in tags.common_languages()


@cache
def _language(tag: tags.LanguageTag) -> Language:
    for language in LANGUAGES:
        if language.tag == tag:
            return language
    known = load_language_classes()
    return get_instance(next((known[code] for code in tags.lineage(tag) if code in known), Language), tag)
