"""Decide whether two pieces of code are the same, apart from translated text and layout.

Code is compared token by token, so wrapping and indentation are ignored. Translated text becomes a wildcard:
`print("你好")` matches `print("Hello")`. Throughout, `translated` is a pattern from `Wording` that finds it.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from twinpage.check.rules.code.comments import FREE_TEXT, STRING
from twinpage.language import tagged_language
from twinpage.runtime.regex import lazy_regex

_WILDCARD = "\0"
_FULL_WIDTH_OFFSET = 0xFEE0  # from an ASCII character to its full-width form
_PLAIN_SIGNS = str.maketrans(
    {chr(code + _FULL_WIDTH_OFFSET): chr(code) for code in range(ord("!"), ord("~") + 1)}
    | dict.fromkeys("“”„«»「」", '"')
    | dict.fromkeys("‘’", "'")
    | {"、": ",", "،": ",", "。": ".", "（": " (", "…": "...", "【": "[", "】": "]"}
)
_TOKEN = lazy_regex(r"[A-Za-z0-9_]+|\S")
_TRAILING_COMMA = lazy_regex(r" , (?= [)\]}] )")
"""In a line of tokens. Formatters add one before a closing bracket when they wrap."""
_LANGUAGE_TAG = lazy_regex(r"\b[a-z]{2}(?:[-_]?[A-Z]{2})?\b")
_DELIMITED_TEXT = lazy_regex(
    rf"""
      {STRING} | `[^`]*`      # a string
    | (?<!\w)<[^<>=]*>        # <your name>
    | >[^<>]*<                # the text of <p>Hello</p>
    """,
    re.VERBOSE,
)
_LOOSE_TEXT = lazy_regex(
    r"""
    (?: [ ]\([^()]*\)                     # a gloss in brackets
      | [ ]&[ ] | (?<=\w)'(?=\w)          # "Q & A", "don't"
      | [\w .,!?/-] | [^\0-\x7f]          # words and their punctuation
    )+
    """,
    re.VERBOSE,
)
"""Text outside any string. It takes in the words around it, because translation changes their order."""


class CodeLine(NamedTuple):
    """One line of a listing that is not blank."""

    number: int
    """Its index in the listing, from 0."""
    code: str
    tokens: str
    """Its words and signs, with a space before and after each."""


def split_lines(code: str) -> list[CodeLine]:
    """Split code into lines, and drop the blank ones and those that only space out a drawn tree."""
    lines = []
    for number, line in enumerate(code.split("\n")):
        if line.strip().strip("|│ "):
            lines.append(_build_line(number, line))
    return lines


def join_lines(lines: Sequence[CodeLine]) -> str:
    """Return the code of these lines as one text."""
    return "\n".join([line.code for line in lines])


def normalize_signs(code: str) -> str:
    """Replace curly quotes and Chinese and Japanese punctuation by their ASCII forms."""
    return code if code.isascii() else code.translate(_PLAIN_SIGNS)


def lines_match(first: Sequence[CodeLine], second: Sequence[CodeLine], label: str, translated: str) -> bool:
    """Say whether two runs of lines differ only in translated text. `label` is their fence's language."""
    if _either_covers(first, second, label, translated):
        return True
    if _only_message_differs(first, second, translated) or _only_message_differs(second, first, translated):
        return True
    # A wide sign beside translated text may be part of that text, or stand for a plain sign.
    plain_first = _normalize_translated_lines(first, translated)
    plain_second = _normalize_translated_lines(second, translated)
    if plain_first == list(first) and plain_second == list(second):
        return False
    return _either_covers(plain_first, plain_second, label, translated)


def differ_only_in_translation(first: str, second: str, translated: str) -> bool:
    """Say whether two pieces of code differ only where one of them has translated text."""
    return lines_match(split_lines(first), split_lines(second), "code", translated)


def differ_only_in_locale(first: str, second: str) -> bool:
    """Say whether two pieces of code differ only in language tags, as `lang="en"` and `lang="zh-CN"` do."""
    return _find_words_except_locales(first) == _find_words_except_locales(second)


def differ_only_in_punctuation(first: str, second: str, label: str = "code") -> bool:
    """Say whether two pieces of code have the same words and operators, as after a slip or a formatter."""
    first = normalize_signs(first)
    second = normalize_signs(second)
    if label.lower() in FREE_TEXT:  # output may be shown as it is printed, or as a string
        first = re.sub(r"""\\n|["']""", " ", first).strip()
        second = re.sub(r"""\\n|["']""", " ", second).strip()
    # Brackets that only moved group things another way, so they are more than punctuation.
    has_as_many_brackets = all(first.count(bracket) == second.count(bracket) for bracket in "()")
    punctuation = r"[,;:]|[/.-]$" if has_as_many_brackets else r"[,;:()]|[/.-]$"
    return _tokenize(re.sub(punctuation, " ", first)) == _tokenize(re.sub(punctuation, " ", second))


def _build_line(number: int, code: str) -> CodeLine:
    return CodeLine(number, code.strip(), _tokenize(code))


def _tokenize(code: str) -> str:
    return "".join([f" {token} " for token in _TOKEN.findall(code.replace("'", '"'))])


def _find_words_except_locales(code: str) -> list[str]:
    stripped = _LANGUAGE_TAG.sub(lambda tag: "" if tagged_language(tag[0]) else tag[0], code)
    return re.findall(r"\w+", stripped)


def _normalize_translated_lines(lines: Sequence[CodeLine], translated: str) -> list[CodeLine]:
    normalized = []
    for line in lines:
        if re.search(translated, line.code):
            normalized.append(_build_line(line.number, normalize_signs(line.code)))
        else:
            normalized.append(line)
    return normalized


def _only_message_differs(
    lines: Sequence[CodeLine], other_lines: Sequence[CodeLine], translated: str
) -> bool:
    """Say whether `lines` has a translated message, which may take the same values in another order."""
    code = join_lines(lines)
    other_code = join_lines(other_lines)
    strings = set(re.findall(STRING, code))
    kept_strings = {string for string in strings if not re.search(translated, string)}
    if kept_strings == strings:
        return False
    if not all(string in other_code for string in kept_strings if re.search(r"\w", string)):
        return False
    return _sort_tokens_outside_strings(code) == _sort_tokens_outside_strings(other_code)


def _sort_tokens_outside_strings(code: str) -> list[str]:
    """The signs `+`, `,` and `<<` are left out, because they join the parts of a message."""
    return sorted(re.findall(r"\w+|[^\s+,<]", re.sub(STRING, " ", code)))


def _either_covers(
    first: Sequence[CodeLine], second: Sequence[CodeLine], label: str, translated: str
) -> bool:
    return _covers(first, second, label, translated) or _covers(second, first, label, translated)


def _covers(lines: Sequence[CodeLine], other_lines: Sequence[CodeLine], label: str, translated: str) -> bool:
    """Say whether `other_lines` is `lines`, wrapped in any way, with anything in place of translated text."""
    pattern = "".join([_tokenize(_mask_translated_text(line.code, label, translated)) for line in lines])
    text = "".join([line.tokens for line in other_lines])
    return _matches_wildcards(_TRAILING_COMMA.sub("", pattern), _TRAILING_COMMA.sub("", text))


def _matches_wildcards(pattern: str, text: str) -> bool:
    start, *pieces = pattern.split(f" {_WILDCARD} ")
    if not pieces:
        return text == start
    if not text.startswith(start):
        return False
    position = len(start)
    for piece in pieces[:-1]:
        position = text.find(piece, position)
        if position < 0:
            return False
        position += len(piece)
    return text.endswith(pieces[-1], position)


def _mask_translated_text(line: str, label: str, translated: str) -> str:
    """Replace each piece of translated text in a line by a wildcard."""

    def mask_inside(match: re.Match[str]) -> str:
        text = match[0]
        return text[0] + _WILDCARD + text[-1] if re.search(translated, text) else text

    def mask_whole(match: re.Match[str]) -> str:
        return _WILDCARD if re.search(translated, match[0]) else match[0]

    if not re.search(translated, line):
        return line
    line = _DELIMITED_TEXT.sub(mask_inside, line)
    if not re.search(translated, line):
        return line
    if label in FREE_TEXT:
        return _WILDCARD
    return _LOOSE_TEXT.sub(mask_whole, line)
