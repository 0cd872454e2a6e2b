"""Find the signs that a translator speaks in their own voice, where the source gives no cause for it."""

from twinpage.language import ENGLISH, Language, chat
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.likeness import Languages

TELLING = 2
"""The strength of a subject that a text plainly brings up. A faint hint of one has the strength 1."""

_EXCLAMATION = lazy_regex(r"[!！]")
_QUESTION = lazy_regex(r"[?？؟]")
_ENGLISH_PROSE = lazy_regex(r"[a-z](?:[,.!:|]| [a-z])")


def find_new_subjects(text: str, source_text: str, languages: Languages) -> dict[str, int]:
    """Return each subject of chat in the text, such as regret, with its strength less the source's."""
    source_language, target_language = languages
    strengths = dict(chat.find_subjects(text, target_language))
    # A model chats in English, whatever language it was asked for.
    if target_language is not ENGLISH and _ENGLISH_PROSE.search(text):
        for subject, strength in chat.find_subjects(text, ENGLISH).items():
            strengths[subject] = max(strength, strengths.get(subject, 0))
    for subject, strength in strengths.items():
        strengths[subject] = max(strength - _rate_cause(source_text, source_language, subject), 0)
    return strengths


def count_new_moods(text: str, source_text: str) -> int:
    """Count one if only the text exclaims, and one if only the text asks."""
    return sum(not mark.search(source_text) for mark in (_EXCLAMATION, _QUESTION) if mark.search(text))


def _rate_cause(source_text: str, language: Language, subject: str) -> int:
    return max(
        chat.rate_cause(source_text, language, subject), chat.rate_cause(source_text, ENGLISH, subject)
    )
