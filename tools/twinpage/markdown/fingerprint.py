"""Fingerprints: hashes of what a reader sees.

Records store them, so any change to what is hashed here is a new record version.
"""

import re
from hashlib import blake2b
from unicodedata import normalize

# Inline markup stands in a block's text as one control character each, whatever its spelling.
EMPHASIS, STRONG, STRIKE, LINK, IMAGE, CLOSE, TAG = "\x02\x03\x04\x05\x06\x07\x08"
OPEN_LITERAL, CLOSE_LITERAL, BREAK, CELL = "\x0e\x0f\x10\x11"

WIDE = "\u2e80-\u303f\u3400-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"
"""Chinese characters and full-width punctuation, as the inside of a character class."""

_MARK = "[\x02-\x08\x0e\x0f]"
# Among Chinese characters, dashes, ellipses and quotation marks are full-width too.
_SNUG = f'[{WIDE}—…·"]'
_BEHIND = "|".join(f"(?<={_SNUG}{_MARK * count} )" for count in range(4))
_IDLE_SPACE = re.compile(f" (?:(?={_MARK}{{0,3}}{_SNUG})|{_BEHIND})")
_IDLE_CODE_SPACE = re.compile(f"(?<=[{WIDE}]) +|(?<=\\S) +(?=[{WIDE}])")
_QUOTE = re.compile("['‘’“”「」『』＂＇„«»]")
_CURLY_QUOTE = re.compile("[‘’”「」『』]")
has_wide = re.compile(f"[{WIDE}]").search


def fingerprint(*parts: str) -> str:
    return blake2b("\0".join(parts).encode()).hexdigest()[:16]


def seen_prose(text: str) -> str:
    """Prose without its wrapping, composition, style of quotation marks, and spaces next to Chinese."""
    # Splitting into words is slow, and most blocks are one tidy line.
    untidy = "\n" in text or "  " in text or "\t" in text or "\xa0" in text or "\u3000" in text
    text = " ".join(text.split()) if untidy else text.strip()
    if text.isascii():
        return text.replace("'", '"')
    text = _QUOTE.sub('"', normalize("NFC", text))
    if not has_wide(text):
        return text
    # Whether `**注意：**` is bold depends on a space after it, which must not count.
    return _IDLE_SPACE.sub("", text.replace("**", STRONG))


def seen_code(code: str) -> str:
    """Code keeps its lines, its indentation and its own quotation marks."""
    if " \n" in code or "\t\n" in code:
        code = "\n".join([line.rstrip(" \t") for line in code.split("\n")])
    code = code.rstrip()
    if code.isascii():
        return code
    return _IDLE_CODE_SPACE.sub("", _CURLY_QUOTE.sub("“", normalize("NFC", code)))


def seen_literal(literal: str) -> str:
    """Inline code, a formula or an address: wrapping may add a space anywhere, but quotation marks count."""
    literal = "".join(literal.split())
    return literal if literal.isascii() else seen_code(literal)
