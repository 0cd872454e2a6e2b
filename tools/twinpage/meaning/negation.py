"""Count the words that negate. The count decides nothing: it tells the model where to look closer."""

import re

from twinpage.language import Language

_WORDS = {
    "en": r"(?i)\b(?:not|no|never|none|nothing|neither|cannot|without|unless|unable)\b|n['’]t\b",
    # Less the commonest words that hold a negating character and negate nothing: 不同, 不过, 非常, 未来.
    "zh": r"不(?![同过過断斷错錯少管论論久])|[没沒勿]|[无無](?![论論])|未(?![来來])|非(?!常)",
}


def negations(text: str, language: Language) -> int | None:
    """None for a language whose negations are not listed."""
    words = _WORDS.get(language.tag.language)
    return len(re.findall(words, text)) if words else None
