"""Count the words that negate. The count decides nothing: it tells the model where to look closer."""

import re

from twinpage.language import Language

_NEGATIONS = {
    "en": r"""(?ix)
          \b(?:not|no|never|none|nothing|neither|cannot|without|unless|unable)\b
        | n['’]t\b                              # doesn't
    """,
    "zh": r"""(?x)
          不(?![同过過断斷错錯少管论論久])      # but not 不同 or 不过, which negate nothing
        | [没沒勿]
        | [无無](?![论論])                      # but not 无论
        | 未(?![来來])                          # but not 未来
        | 非(?!常)                              # but not 非常
    """,
}


def count_negations(text: str, language: Language) -> int | None:
    """Return how many negations a text has, or None for a language whose negations are not listed."""
    pattern = _NEGATIONS.get(language.tag.language)
    return len(re.findall(pattern, text)) if pattern else None
