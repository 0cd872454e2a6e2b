"""Find signs that a translator chatted, as in "Sure! Here is the translation:".

The signs fall under subjects, such as "regret" and "courtesy", which have the same names in every language.
So the caller can ask whether the source has the subject too: "抱歉" is no chat if the source says "Sorry".
"""

import re
from functools import cache

from twinpage.language.chat_words import CHAT_WORDS, FALLBACK_CHAT_WORDS, ChatWords
from twinpage.language.model import Language

_ABSENT = 0
_FAINT = 1
_TELLING = 2
_WORD_START = r"(?<![^\W\u3000-\u9fff])"  # A Latin word may directly follow a Han character or kana.


def find_subjects(text: str, language: Language) -> dict[str, int]:
    """Return the subjects that a translation brings up, each with its strength: 2 if telling, 1 if faint."""
    text = _normalize(text)
    if not _mentions(text, _join_all_words(language), language):  # settles most texts in one search
        return {}
    strengths = {}
    for subject, words in _get_words(language).items():
        if _mentions(text, words.telling, language):
            strengths[subject] = _TELLING
        elif _mentions(text, words.faint, language):
            strengths[subject] = _FAINT
    return strengths


def rate_cause(text: str, language: Language, subject: str) -> int:
    """Rate from 0 to 2, as `find_subjects` does, how well a source explains a subject in its translation."""
    words = _get_words(language).get(subject)
    if words is None:
        return _FAINT  # it may, in words that are not listed
    text = _normalize(text)
    if _mentions(text, words.telling, language):
        return _TELLING
    if _mentions(text, words.faint, language) or _mentions(text, words.cause, language):
        return _FAINT
    return _ABSENT


def _normalize(text: str) -> str:
    return text.lower().replace("’", "'")


def _get_words(language: Language) -> dict[str, ChatWords]:
    return CHAT_WORDS.get(language.tag.language, FALLBACK_CHAT_WORDS)


@cache
def _join_all_words(language: Language) -> str:
    """Return one pattern for the telling and faint words of every subject."""
    patterns = []
    for words in _get_words(language).values():
        patterns += [words.telling, words.faint]
    return "|".join(filter(None, patterns))


def _mentions(text: str, pattern: str, language: Language) -> bool:
    return bool(pattern and _compile(pattern, language.spaced).search(text))


@cache
def _compile(pattern: str, is_spaced: bool) -> re.Pattern[str]:
    return re.compile(f"{_WORD_START}(?:{pattern})" if is_spaced else pattern)
