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
_SLOW_MODULES = (
    "__init__",
    "chat",
    "chat_words",
    "cldr",
    "digits",
    "foreign",
    "identify",
    "number_words",
    "numbers",
)
"""The search for language classes skips these files, which define none and are slow to load."""
_LONGEST_PATH_TAG = len("zh-Hant-TW")


def language_for(tag: str) -> Language | None:
    """Return the language of a BCP 47 tag in any spelling, such as `pt_br`. Any other word gives None."""
    parsed = tags.parse(tag)
    if parsed is None:
        return None
    if not _is_common(parsed):
        from twinpage.language import cldr

        if not cldr.is_known(parsed):
            return None
    return _get_language(parsed)


def tagged_language(word: str) -> Language | None:
    """Return the language that a word of a path may name, if it is a common one.

    `it`, `id` and `no` are ordinary words too, so confirm the answer with `is_written_in`.
    """
    if len(word) > _LONGEST_PATH_TAG:
        return None
    parsed = tags.parse(word)
    if parsed is None or parsed.rest or not _is_common(parsed):
        return None
    common_scripts = {facts.script for facts in tags.common_languages().values()}
    if parsed.script and parsed.script not in common_scripts:
        return None
    if parsed.region and parsed.region not in tags.common_regions():
        return None
    return _get_language(parsed)


def language_of(word: str, among: Iterable[Language] = LANGUAGES) -> Language | None:
    """Return the one of these languages that a word of a path or an address names, or None."""
    spelling = tags.normalize_spelling(word)
    candidates = [language for language in among if spelling in language.tags]
    if len(candidates) > 1:  # `pt` also names `pt-BR`, so prefer the exact tag
        candidates.sort(key=lambda language: language.tag != tags.parse(word))
    return candidates[0] if candidates else None


def is_written_in(markdown: str, language: Language) -> bool | None:
    """Tell whether a page's prose is in the language. Return None if it has too little prose to tell."""
    from twinpage.language import identify

    return identify.is_written_in(markdown, language)


def is_rather_in(markdown: str, language: Language, expected: Language) -> bool:
    """Tell whether a page that should be in the `expected` language is plainly in this one instead."""
    return is_written_in(markdown, expected) is False and is_written_in(markdown, language) is True


def likeliest_language(markdown: str) -> Language | None:
    """Guess the language of a page. Return None if it has too little prose to tell."""
    from twinpage.language import identify

    code = identify.guess_language_code(markdown)
    return language_for(code) if code else None


@cache
def load_language_classes() -> dict[str, type[Language]]:
    """Import the subclasses of `Language` in this folder, and return them by the code that each serves."""
    names = sorted(file.removesuffix(".py") for file in os.listdir(__path__[0]) if file.endswith(".py"))
    classes = {}
    for name in names:
        if name in _SLOW_MODULES:
            continue
        for value in vars(import_module(f"{__name__}.{name}")).values():
            if isinstance(value, type) and issubclass(value, Language) and value.code:
                classes[value.code] = value
    return classes


def _is_common(tag: tags.LanguageTag) -> bool:
    return tag.language == "zh" or tag.language in tags.common_languages()


@cache
def _get_language(tag: tags.LanguageTag) -> Language:
    for language in LANGUAGES:  # These two need no search of the folder.
        if language.tag == tag:
            return language
    classes = load_language_classes()
    for code in tags.lineage(tag):
        if code in classes:
            return get_instance(classes[code], tag)
    return get_instance(Language, tag)
