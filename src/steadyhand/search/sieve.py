r"""Quick tests that rule out files in which a pattern cannot match.

Python's `re` alone decides what matches, but it is slow. So a sieve goes first, which may pass too many files
but never too few. There are two. For the pattern `def \w+(?=\()` they are:

- a text that the file must hold: `def `
- a looser pattern over bytes, for ripgrep: `def `, then ASCII word characters or any others beyond ASCII.
  What ripgrep lacks, such as the look-ahead, is left out.

Both are made from Python's own parse of the pattern, as no other engine reads it quite alike. That parse is a
list of items, each an operator and its value:

    d        LITERAL      100
    [^d]     NOT_LITERAL  100
    .        ANY          None
    [^a-z]   IN           [(NEGATE, None), (RANGE, (97, 122))]
    \w       IN           [(CATEGORY, CATEGORY_WORD)]
    ^        AT           AT_BEGINNING
    ab|cd    BRANCH       (None, [items, items])
    (ab)     SUBPATTERN   (group number, flags added, flags removed, items)
    a{2,5}   MAX_REPEAT   (2, 5, items)
"""

import re
from importlib import import_module
from typing import Any

_ANYTHING = ".*"
_EMPTY = ".{0}"  # Stands for an empty alternative.
_BEYOND_ASCII = r"[\x80-\xff]{1,4}"  # The bytes of one character.
_MAX_REPEATS = 32
_FOLDING_TO_ASCII = "\u0130\u0131\u017f\u212a"  # These four match ASCII letters when case is ignored.
_CATEGORIES = {
    "DIGIT": r"\d",
    "NOT_DIGIT": r"\D",
    "SPACE": r"\s",
    "NOT_SPACE": r"\S",
    "WORD": r"\w",
    "NOT_WORD": r"\W",
}
# Unlike Python here, ripgrep sees a file's BOM and the CR of a CRLF.
_ANCHORS = {"AT_BEGINNING": r"^(?:\xef\xbb\xbf)?", "AT_END": r"\r?$"}


def find_required_bytes(pattern: re.Pattern[str]) -> bytes:
    """Return the longest text that every match holds, which may be empty."""
    if pattern.flags & re.IGNORECASE:
        return b""
    texts = [""]
    for operator, value in _parse(pattern):
        if operator.name == "LITERAL" and _is_stored_as_itself(value):
            texts[-1] += chr(value)
        else:
            texts.append("")
    return max(texts, key=len).encode()


def build_ripgrep_patterns(pattern: re.Pattern[str]) -> list[str]:
    """Return patterns for ripgrep that each match every line which this one does, the quickest first.

    ripgrep is quickest when a pattern begins with plain text, which it can skip ahead to. So a required text
    that comes later, like the `_test` of `[a-z]+_test`, is first searched for by itself.
    """
    whole_regex = _translate_sequence(_parse(pattern), pattern.flags)
    required = find_required_bytes(pattern)
    required_regex = _escape_bytes(required)
    comes_later = len(required) > 2 and not whole_regex.removeprefix(r"\b").startswith(required_regex)
    regexes = [required_regex, whole_regex] if comes_later else [whole_regex]
    return [f"(?-u){regex}" for regex in regexes]  # `(?-u)` makes it match bytes.


def _parse(pattern: re.Pattern[str]) -> Any:
    """Parse with Python's private parser. Without that the parse is empty, and every file passes."""
    try:
        return import_module("re._parser").parse(pattern.pattern, pattern.flags)
    except (ImportError, AttributeError):
        return []


def _translate_sequence(items: Any, flags: int) -> str:
    """Return an expression for ripgrep that matches whatever these items do, one after the other."""
    items = [(operator.name, value) for operator, value in items]
    regex = ""
    for index, (operator, value) in enumerate(items):
        if _is_ascii_boundary(items, index, flags):
            regex += r"\b"
        else:
            regex += _translate_item(operator, value, flags)
    return regex


def _is_ascii_boundary(items: list[tuple[str, Any]], index: int, flags: int) -> bool:
    """Return whether an item is a word boundary beside an ASCII letter or digit.

    A search of bytes knows only ASCII words. It would miss any other boundary, so those are left out.
    """
    operator, value = items[index]
    if operator != "AT" or value.name != "AT_BOUNDARY" or flags & re.IGNORECASE:
        return False
    beside = items[max(index - 1, 0) : index + 2]
    return any(kind == "LITERAL" and code < 128 and chr(code).isalnum() for kind, code in beside)


def _translate_item(operator: str, value: Any, flags: int) -> str:
    """Return an expression that matches whatever the item does. It may match more."""
    match operator:
        case "LITERAL" if _is_stored_as_itself(value) and not _matches_other_case(value, flags):
            return _escape_bytes(chr(value).encode())
        case "LITERAL" | "NOT_LITERAL" | "IN" | "ANY":
            return _translate_character(operator, value, flags)
        case "BRANCH":
            _, branches = value
            regexes = [_translate_sequence(branch, flags) or _EMPTY for branch in branches]
            return f"(?:{'|'.join(regexes)})"
        case "SUBPATTERN":
            _, added_flags, removed_flags, items = value
            return _translate_sequence(items, (flags | added_flags) & ~removed_flags)
        case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
            least, most, items = value
            return _repeat(_translate_sequence(items, flags), least, most)
        case "AT":
            return _ANCHORS.get(value.name, "")
        case "ASSERT" | "ASSERT_NOT":  # A look-ahead or look-behind.
            return ""
    return _ANYTHING  # Such as a backreference.


def _repeat(regex: str, least: int, most: int) -> str:
    """Return the expression repeated. Bounds past `_MAX_REPEATS` are loosened, to keep it small."""
    if not regex:
        return ""
    upper_bound = most if most <= _MAX_REPEATS else ""
    return f"(?:{regex}){{{min(least, _MAX_REPEATS)},{upper_bound}}}"


def _translate_character(operator: str, value: Any, flags: int) -> str:
    """Return an expression for an item that matches one character.

    The item is compiled by itself, and tried on every ASCII character. Beyond ASCII, the expression passes
    either every character or none.
    """
    members = [(kind.name, item) for kind, item in value] if operator == "IN" else [(operator, value)]
    source = "."
    if operator != "ANY":
        source = "[" + "".join(_format_member(kind, item) for kind, item in members) + "]"
    accepts = re.compile(source, flags & (re.IGNORECASE | re.ASCII)).match
    ascii_codes = bytes(code for code in range(1, 128) if code != ord("\n") and accepts(chr(code)))
    if not ascii_codes:
        return _BEYOND_ASCII
    ascii_set = f"[{_escape_bytes(ascii_codes)}]"
    names_only_ascii = all(_is_ascii_member(kind, item) for kind, item in members)
    if names_only_ascii and not any(map(accepts, _FOLDING_TO_ASCII)):
        return ascii_set
    return f"(?:{ascii_set}|{_BEYOND_ASCII})"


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


def _is_stored_as_itself(code: int) -> bool:
    """Return whether a character in a line always stands for its own UTF-8 bytes in the file.

    U+FFFD does not, since it also stands for any bytes that are not valid.
    """
    return chr(code) not in "\0\n\ufffd" and not 0xD800 <= code <= 0xDFFF


def _matches_other_case(code: int, flags: int) -> bool:
    return bool(flags & re.IGNORECASE) and chr(code).lower() != chr(code).upper()


def _escape_bytes(data: bytes) -> str:
    return "".join(f"\\x{byte:02x}" for byte in data)
