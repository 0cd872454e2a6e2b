"""Fingerprints: hashes of what a reader sees.

Records store them, so any change to what is hashed here is a new record version.
"""

import re
from collections.abc import Callable
from hashlib import blake2b
from unicodedata import normalize

from twinpage.runtime.regex import lazy_regex

# Inline markup stands in a block's text as one control character each, whatever its spelling.
EMPHASIS, STRONG, STRIKE, LINK, IMAGE, CLOSE, TAG = "\x02\x03\x04\x05\x06\x07\x08"
OPEN_LITERAL, CLOSE_LITERAL, BREAK, CELL = "\x0e\x0f\x10\x11"
MASK, WORDS = "\x7f\x1a"
"""What a tag is made of while the page is parsed. See `masking`."""

WIDE = "\u2e80-\u303f\u3400-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"
"""Chinese characters and full-width punctuation, as the inside of a character class."""
KANA = "\u3040-\u312f\u31a0-\u31ff"
"""With Bopomofo."""
_SYLLABLES = f"{KANA}\u1100-\u11ff\u3130-\u318f\uac00-\ud7af"

_MARK = "[\x02-\x08\x0e\x0f]"
# Among Chinese characters, dashes, ellipses and quotation marks are full-width too.
_SNUG = f'[{WIDE}—…·"]'
_IDLE_SPACE = lazy_regex(f" (?={_MARK}{{0,3}}{_SNUG})")
_IDLE_CODE_SPACE = lazy_regex(f"(?<=[{WIDE}]) +|(?<=\\S) +(?=[{WIDE}])")
_QUOTE = lazy_regex("['‘’“”「」『』＂＇„«»]")
_CURLY_QUOTE = lazy_regex("[‘’”「」『』]")
has_wide = re.compile(f"[{WIDE}]").search


def fingerprint(*parts: str) -> str:
    return blake2b("\0".join(parts).encode()).hexdigest()[:16]


Hash = Callable[..., str]
_SYLLABLE_BYTES = (b"\xe1", b"\xea", b"\xeb", b"\xec", b"\xed")
_SYLLABLE = lazy_regex(f"[{_SYLLABLES}]")
_BEFORE_A_SYLLABLE = f' *+(?={_MARK}*+[{_SYLLABLES}—…·"])'
_SPACES = lazy_regex(f" {_BEFORE_A_SYLLABLE}")
_SPACES_IN_A_LINE = lazy_regex(f" (?<=\\S ){_BEFORE_A_SYLLABLE}")
_KANA_BYTES = lazy_regex(b"\xe3[\x81-\x87]")


def hash_for(page: bytes) -> Hash:
    """The function for a page's fingerprints. Both give the same where there is no kana or Hangul."""
    may_hold = any(byte in page for byte in _SYLLABLE_BYTES) or (b"\xe3" in page and _KANA_BYTES.search(page))
    return _unspaced_fingerprint if may_hold else fingerprint


def _unspaced_fingerprint(*parts: str) -> str:
    """A line may be broken next to kana or Hangul as it may next to Chinese, so spaces there do not count."""
    text = "\0".join(parts)
    if not text.isascii() and _SYLLABLE.search(text):
        # A look behind cannot vary in width, so the spaces after a syllable are found from the other end.
        text = _SPACES_IN_A_LINE.sub("", _SPACES.sub("", text[::-1])[::-1])
    return fingerprint(text)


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
    text = _IDLE_SPACE.sub("", text.replace("**", STRONG))
    # A look behind cannot vary in width, so the spaces after Chinese are found from the other end.
    return _IDLE_SPACE.sub("", text[::-1])[::-1] if " " in text else text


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
