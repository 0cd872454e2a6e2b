r"""Cheap tests that pass every file which a pattern can match, and few others.

Python's `re` alone decides what matches. A sieve only spares it files, so it can never change a result. There
are two: a text that the file must hold (`def ` for `def \w+`), and a looser pattern over bytes for ripgrep.
Both are made from Python's own parse of the pattern, as no other engine reads it quite alike. That parse is a
list of items, each an operator and its value, such as `(LITERAL, 100)`.
"""

import re
from importlib import import_module
from typing import Any

_ANYTHING = ".*"
_BEYOND_ASCII = r"[\x80-\xff]{1,4}"
_MAX_REPEATS = 32
_FOLDING_TO_ASCII = "\u0130\u0131\u017f\u212a"  # These four match ASCII letters when case is ignored.
_CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
_CATEGORIES |= {f"NOT_{name}": text.upper() for name, text in _CATEGORIES.items()}
_ANCHORS = {"AT_BEGINNING": r"^(?:\xef\xbb\xbf)?", "AT_END": r"\r?$"}


def find_required_bytes(pattern: re.Pattern[str]) -> bytes:
    """Return the longest text that every match holds, which may be empty."""
    if pattern.flags & re.IGNORECASE:
        return b""
    texts = [""]
    for operator, value in _parse(pattern):
        if operator.name == "LITERAL" and _is_plain(value):
            texts[-1] += chr(value)
        else:
            texts.append("")
    return max(texts, key=len).encode()


def build_ripgrep_patterns(pattern: re.Pattern[str]) -> list[str]:
    """Return patterns for ripgrep that each match every line which this one does, the quickest first.

    Among alternatives, ripgrep skips ahead only to the text that a pattern begins with. So a text that is
    required further in gets a pass of its own.
    """
    whole = _translate_sequence(_parse(pattern), pattern.flags)
    required = find_required_bytes(pattern)
    text = _escape_bytes(required)
    is_further_in = len(required) > 2 and not whole.removeprefix(r"\b").startswith(text)
    regexes = [text, whole] if is_further_in else [whole]
    return [f"(?-u){regex}" for regex in regexes]


def _parse(pattern: re.Pattern[str]) -> Any:
    """Parse with Python's private parser. Without that the parse is empty, and every file passes."""
    try:
        return import_module("re._parser").parse(pattern.pattern, pattern.flags)
    except (ImportError, AttributeError):
        return []


def _translate_sequence(items: Any, flags: int) -> str:
    items = [(operator.name, value) for operator, value in items]
    regex = ""
    for index, (operator, value) in enumerate(items):
        if _is_plain_boundary(items, index, flags):
            regex += r"\b"
        else:
            regex += _translate_item(operator, value, flags)
    return regex


def _is_plain_boundary(items: list[tuple[str, Any]], index: int, flags: int) -> bool:
    """Return whether an item is a word boundary beside an ASCII letter or digit.

    There, wherever Python finds a boundary, a search of bytes does too.
    """
    operator, value = items[index]
    if operator != "AT" or value.name != "AT_BOUNDARY" or flags & re.IGNORECASE:
        return False
    beside = items[max(index - 1, 0) : index + 2]
    return any(kind == "LITERAL" and code < 128 and chr(code).isalnum() for kind, code in beside)


def _translate_item(operator: str, value: Any, flags: int) -> str:
    """Return an expression that matches whatever the item does. It may match more."""
    match operator:
        case "LITERAL" if _is_plain(value) and not (flags & re.IGNORECASE and _has_case(value)):
            return _escape_bytes(chr(value).encode())
        case "LITERAL" | "NOT_LITERAL" | "IN" | "ANY":
            return _translate_character(operator, value, flags)
        case "BRANCH":
            _, branches = value
            regexes = [_translate_sequence(branch, flags) or ".{0}" for branch in branches]
            return f"(?:{'|'.join(regexes)})"
        case "SUBPATTERN":
            _, added_flags, removed_flags, items = value
            return _translate_sequence(items, (flags | added_flags) & ~removed_flags)
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            least, most, items = value
            return _repeat(_translate_sequence(items, flags), least, most)
        case "AT":
            return _ANCHORS.get(value.name, "")
        case "ASSERT" | "ASSERT_NOT":
            return ""
    return _ANYTHING


def _repeat(regex: str, least: int, most: int) -> str:
    """Return the expression repeated. Bounds past `_MAX_REPEATS` are loosened, to keep it small."""
    if not regex:
        return ""
    upper_bound = most if most <= _MAX_REPEATS else ""
    return f"(?:{regex}){{{min(least, _MAX_REPEATS)},{upper_bound}}}"


def _translate_character(operator: str, value: Any, flags: int) -> str:
    """Return an expression for an item that matches one character."""
    members = [(kind.name, item) for kind, item in value] if operator == "IN" else [(operator, value)]
    source = "." if operator == "ANY" else f"[{''.join(_format_member(*member) for member in members)}]"
    accepts = re.compile(source, flags & (re.IGNORECASE | re.ASCII)).match
    # Within ASCII it is exact, as Python is asked about each character. Beyond that, anything passes.
    codes = bytes(code for code in range(1, 128) if code != ord("\n") and accepts(chr(code)))
    if not codes:
        return _BEYOND_ASCII
    if all(_is_ascii_member(*member) for member in members) and not any(map(accepts, _FOLDING_TO_ASCII)):
        return f"[{_escape_bytes(codes)}]"
    return f"(?:[{_escape_bytes(codes)}]|{_BEYOND_ASCII})"


def _is_ascii_member(kind: str, value: Any) -> bool:
    if kind == "RANGE":
        _, high = value
        return bool(high < 128)
    return kind == "LITERAL" and value < 128


def _format_member(kind: str, value: Any) -> str:
    """Return a member of a set as Python's own syntax has it."""
    match kind:
        case "NEGATE":
            return "^"
        case "RANGE":
            low, high = value
            return f"\\U{low:08x}-\\U{high:08x}"
        case "CATEGORY":
            return _CATEGORIES.get(value.name.removeprefix("CATEGORY_"), r"\s\S")
    negation = "^" if kind == "NOT_LITERAL" else ""
    return f"{negation}\\U{value:08x}"


def _is_plain(code: int) -> bool:
    """Return whether a character in a line always stands for its own UTF-8 bytes in the file."""
    return chr(code) not in "\0\n\ufffd" and not 0xD800 <= code <= 0xDFFF


def _has_case(code: int) -> bool:
    return chr(code).lower() != chr(code).upper()


def _escape_bytes(data: bytes) -> str:
    return "".join(f"\\x{byte:02x}" for byte in data)
