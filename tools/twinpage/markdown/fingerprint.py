"""Fingerprints: hashes of what a reader sees.

A text is normalised before it is hashed, so that wrapping it anew, or running a formatter over it, leaves its
fingerprint as it was. Records store fingerprints, so any change to what is hashed is a new record version.
"""

import re
from collections.abc import Callable
from hashlib import blake2b
from unicodedata import normalize

from twinpage.runtime.regex import lazy_regex

# Inline markup stands in a block's text as one control character each, whatever its spelling.
EMPHASIS = "\x02"
STRONG = "\x03"
STRIKE = "\x04"
LINK = "\x05"
IMAGE = "\x06"
CLOSE = "\x07"  # the end of a link or an image
TAG = "\x08"
OPEN_LITERAL = "\x0e"  # around inline code or a formula
CLOSE_LITERAL = "\x0f"
BREAK = "\x10"
CELL = "\x11"  # the end of a table cell

MASK = "\x7f"
"""What a tag is made of while the page is parsed. See `parse/masking.py`."""
WORDS = "\x1a"
"""The first character of the mask of a tag that holds human text."""

WIDE = "\u2e80-\u303f\u3400-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uffef\U00020000-\U0003ffff"
"""Chinese characters and full-width punctuation, as the inside of a character class."""
KANA = "\u3040-\u312f\u31a0-\u31ff"
"""Japanese kana, and Bopomofo."""
has_wide = re.compile(f"[{WIDE}]").search

Hash = Callable[..., str]
"""Takes the parts of a block, and returns its fingerprint."""

_MARKUP = "[\x02-\x08\x0e\x0f]"
_WIDE_PUNCTUATION = '—…·"'  # among Chinese characters, these are full-width too
_SPACE_BEFORE_CHINESE = lazy_regex(f" (?={_MARKUP}{{0,3}}[{WIDE}{_WIDE_PUNCTUATION}])")
_SPACES_BESIDE_CHINESE_IN_CODE = lazy_regex(f" (?:(?<=[{WIDE}] ) *|(?<=\\S ) *(?=[{WIDE}]))")
_QUOTE = lazy_regex("['‘’“”「」『』＂＇„«»]")
_CURLY_QUOTE = lazy_regex("[‘’”「」『』]")

_SYLLABLES = f"{KANA}\u1100-\u11ff\u3130-\u318f\uac00-\ud7af"  # kana and Hangul
_SYLLABLE = lazy_regex(f"[{_SYLLABLES}]")
_BEFORE_A_SYLLABLE = f" *+(?={_MARKUP}*+[{_SYLLABLES}{_WIDE_PUNCTUATION}])"
_SPACES_BEFORE_A_SYLLABLE = lazy_regex(f" {_BEFORE_A_SYLLABLE}")
_INNER_SPACES_BEFORE_A_SYLLABLE = lazy_regex(f" (?<=\\S ){_BEFORE_A_SYLLABLE}")  # indentation stays
_HANGUL_FIRST_BYTES = (b"\xe1", b"\xea", b"\xeb", b"\xec", b"\xed")
_KANA_FIRST_BYTES = lazy_regex(b"\xe3[\x81-\x87]")


def fingerprint(*parts: str) -> str:
    """Hash the parts, which the caller has normalised, to 16 hexadecimal digits."""
    return blake2b("\0".join(parts).encode()).hexdigest()[:16]


def hash_for(page: bytes) -> Hash:
    """Choose the function that makes a page's fingerprints.

    Both choices give the same result for a text without kana or Hangul. The plain one is only quicker.
    """
    may_hold_hangul = any(byte in page for byte in _HANGUL_FIRST_BYTES)
    if may_hold_hangul or (b"\xe3" in page and _KANA_FIRST_BYTES.search(page)):
        return _fingerprint_without_spaces_at_syllables
    return fingerprint


def _fingerprint_without_spaces_at_syllables(*parts: str) -> str:
    """A line may be broken next to kana or Hangul as it may next to Chinese, so spaces there do not count."""
    text = "\0".join(parts)
    if not text.isascii() and _SYLLABLE.search(text):
        text = _remove_backwards(_SPACES_BEFORE_A_SYLLABLE, text)
        text = _INNER_SPACES_BEFORE_A_SYLLABLE.sub("", text)
    return fingerprint(text)


def normalise_prose(text: str) -> str:
    """Return prose without its wrapping, composition, style of quotation marks and spaces next to Chinese."""
    # Splitting into words is slow, and most blocks are one tidy line.
    is_untidy = "\n" in text or "  " in text or "\t" in text or "\xa0" in text or "\u3000" in text
    text = " ".join(text.split()) if is_untidy else text.strip()
    if text.isascii():
        return text.replace("'", '"')
    text = _QUOTE.sub('"', normalize("NFC", text))
    if not has_wide(text):
        return text
    # Whether `**注意：**` is bold depends on a space after it, which must not count.
    text = text.replace("**", STRONG)
    if " " in text:
        text = _SPACE_BEFORE_CHINESE.sub("", text)
        text = _remove_backwards(_SPACE_BEFORE_CHINESE, text)
    return text


def normalise_code(code: str) -> str:
    """Return code without the spaces at its line ends and next to Chinese. Lines and indentation stay."""
    if " \n" in code or "\t\n" in code:
        code = "\n".join([line.rstrip(" \t") for line in code.split("\n")])
    code = code.rstrip()
    if code.isascii():
        return code
    code = _CURLY_QUOTE.sub("“", normalize("NFC", code))
    return _SPACES_BESIDE_CHINESE_IN_CODE.sub("", code)


def normalise_literal(literal: str) -> str:
    """Return inline code, a formula or an address without spaces, since wrapping may add one anywhere."""
    literal = "".join(literal.split())
    return literal if literal.isascii() else normalise_code(literal)


def _remove_backwards(pattern: re.Pattern[str], text: str) -> str:
    """Remove what the pattern finds in the reversed text. This replaces a look-behind of varying width."""
    return pattern.sub("", text[::-1])[::-1]
