"""Cheap tests that pass every file which a pattern can match, and few others.

Python's `re` alone decides what matches. A sieve only spares it files, so it can never change a result.
Both sieves are made from Python's own parse of the pattern, as no other engine reads it quite alike.
"""

import re
from importlib import import_module
from itertools import groupby
from typing import Any

_ANYTHING = ".*"
_BEYOND_ASCII = r"[\x80-\xff]{1,4}"
_MAX_REPEATS = 32
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
_CATEGORIES |= {f"NOT_{name}": text.upper() for name, text in _CATEGORIES.items()}
_ANCHORS = {"AT_BEGINNING": r"^(?:\xef\xbb\xbf)?", "AT_END": r"\r?$"}


def find_required_bytes(pattern: re.Pattern[str]) -> bytes:
    """The longest text that every match holds, which may be none."""
    if pattern.flags & re.IGNORECASE:
        return b""
    runs = groupby(_parse(pattern), lambda item: item[0].name == "LITERAL" and _is_plain(item[1]))
    texts = ["".join(chr(code) for _, code in run) for is_text, run in runs if is_text]
    return max(texts, key=len, default="").encode()


def build_ripgrep_patterns(pattern: re.Pattern[str]) -> list[str]:
    """Patterns over bytes for ripgrep that each match every line which this one does, the quickest first.

    Among alternatives, ripgrep skips ahead only to the text that a pattern begins with. So a text that is
    required further in gets a pass of its own.
    """
    whole, text = _sequence(_parse(pattern), pattern.flags), _escaped(find_required_bytes(pattern))
    is_inner = len(find_required_bytes(pattern)) > 2 and not whole.removeprefix(r"\b").startswith(text)
    return [f"(?-u){each}" for each in ([text, whole] if is_inner else [whole])]


def _parse(pattern: re.Pattern[str]) -> Any:
    """The parser is private to Python. Without it the parse is empty, and every file passes."""
    try:
        return import_module("re._parser").parse(pattern.pattern, pattern.flags)
    except (ImportError, AttributeError):
        return []


def _sequence(items: Any, flags: int) -> str:
    items = [(operator.name, value) for operator, value in items]
    return "".join(
        r"\b" if _is_plain_boundary(items, index, flags) else _item(operator, value, flags)
        for index, (operator, value) in enumerate(items)
    )


def _is_plain_boundary(items: list[tuple[str, Any]], index: int, flags: int) -> bool:
    """Beside an ASCII letter or digit, wherever Python finds a word boundary, a search of bytes does too."""
    operator, value = items[index]
    if operator != "AT" or value.name != "AT_BOUNDARY" or flags & re.IGNORECASE:
        return False
    beside = items[max(index - 1, 0) : index + 2]
    return any(kind == "LITERAL" and code < 128 and chr(code).isalnum() for kind, code in beside)


def _item(operator: str, value: Any, flags: int) -> str:
    match operator:
        case "LITERAL" if _is_plain(value) and not (flags & re.IGNORECASE and _has_case(value)):
            return _escaped(chr(value).encode())
        case "LITERAL" | "NOT_LITERAL" | "IN" | "ANY":
            return _one_character(operator, value, flags)
        case "BRANCH":
            return "(?:" + "|".join(_sequence(branch, flags) or ".{0}" for branch in value[1]) + ")"
        case "SUBPATTERN":
            return _sequence(value[3], (flags | value[1]) & ~value[2])
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            least, most, items = value
            inner = _sequence(items, flags)
            return (
                inner and f"(?:{inner}){{{min(least, _MAX_REPEATS)},{most if most <= _MAX_REPEATS else ''}}}"
            )
        case "AT":
            return _ANCHORS.get(value.name, "")
        case "ASSERT" | "ASSERT_NOT":
            return ""
    return _ANYTHING


def _one_character(operator: str, value: Any, flags: int) -> str:
    """Exact within ASCII, where Python is asked about each character. Beyond it, anything passes."""
    members = [(operator, value)] if operator != "IN" else [(kind.name, item) for kind, item in value]
    source = "." if operator == "ANY" else f"[{''.join(_member(*member) for member in members)}]"
    accepts = re.compile(source, flags & (re.IGNORECASE | re.ASCII)).match
    codes = bytes(code for code in range(1, 128) if code != ord("\n") and accepts(chr(code)))
    within_ascii = all(
        (kind == "LITERAL" and item < 128) or (kind == "RANGE" and item[1] < 128) for kind, item in members
    )
    if (
        codes and within_ascii and not any(map(accepts, "\u0130\u0131\u017f\u212a"))
    ):  # These four fold to ASCII letters.
        return f"[{_escaped(codes)}]"
    return f"(?:[{_escaped(codes)}]|{_BEYOND_ASCII})" if codes else _BEYOND_ASCII


def _member(kind: str, value: Any) -> str:
    match kind:
        case "NEGATE":
            return "^"
        case "RANGE":
            return f"\\U{value[0]:08x}-\\U{value[1]:08x}"
        case "CATEGORY":
            return _CATEGORIES.get(value.name.removeprefix("CATEGORY_"), r"\s\S")
    return "^" * (kind == "NOT_LITERAL") + f"\\U{value:08x}"


def _is_plain(code: int) -> bool:
    """Whether a character in a line always stands for its own UTF-8 bytes in the file."""
    return chr(code) not in "\0\n\ufffd" and not 0xD800 <= code <= 0xDFFF


def _has_case(code: int) -> bool:
    return chr(code).lower() != chr(code).upper()


def _escaped(data: bytes) -> str:
    return "".join(f"\\x{byte:02x}" for byte in data)
