"""Where two code blocks differ, apart from what a translator is meant to change."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from twinpage.check.rules.code.comments import (
    FREE_TEXT,
    STRING,
    human_text,
    without_comments,
    without_translated_remarks,
)
from twinpage.check.rules.code.wording import Wording
from twinpage.language import tagged_language
from twinpage.runtime.regex import lazy_regex

_CURLY_QUOTES = dict(zip("“”„«»「」‘’", '"""""""\'\'', strict=True))
_WIDE_SIGNS = {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)} | {
    "、": ",",
    "،": ",",
    "。": ".",
}
_PLAIN_SIGNS = str.maketrans(_CURLY_QUOTES | _WIDE_SIGNS | {"（": " (", "…": "...", "【": "[", "】": "]"})
_TAG = lazy_regex(r"\b[a-z]{2}(?:[-_]?[A-Z]{2})?\b")
_LETTER_IN_MATH = r"\\mathrm\s*\{\s*([A-Za-z])\s*\}"
_WORDS_IN_MATH = r"\\(?:text\w*|mathrm|mbox|operatorname|tag|label)\s*\{[^{}]*\}"
_ORDINAL_IN_MATH = r"\^\{(?:\\\w+\s*\{)?-?(?:th|st|nd|rd)\}"
_LAYOUT_OF_MATH = r"\\[,;:! \\]|\\(?:q?quad|newline|left|right)\b|[,.，。;&{} \t]"
_DIFFED = 250_000
"""Past this many line pairs, the part between the common start and end counts as one difference."""


class CodeLine(NamedTuple):
    number: int
    code: str
    """Without its comment."""
    tokens: str
    """Its words and signs, a space before and after each."""


class Difference(NamedTuple):
    source: range
    target: range
    """The lines of each side. An empty range starts where the lines would stand."""
    code: tuple[str, str]
    """Those lines as they were compared, without their comments."""


def differences(
    source: str, target: str, label: str, wording: Wording, neutral: Callable[[str], str] = str
) -> list[Difference]:
    """`neutral` takes out whatever may differ beside comments and translated text."""
    label, code = label.lower(), (source, target)
    foreign = wording.foreign(code)
    # Translated text explains most listings that differ, and those never wait for a lexer.
    if not any(_differences(code, label, foreign, neutral)):
        return []
    if wording.needs_words:
        foreign = wording.foreign(code, (human_text(source, label), human_text(target, label)))
    bare = without_comments(source, label), without_comments(target, label)
    found = list(_differences(bare, label, foreign, neutral))
    # A closing bracket follows from what opened it.
    return [each for each in found if "".join(each.code).strip(")]};,\n")] or found


def _differences(
    code: tuple[str, str], label: str, foreign: str, neutral: Callable[[str], str]
) -> Iterator[Difference]:
    source, target = (_retyped(side, label, foreign) for side in without_translated_remarks(*code, foreign))
    if source.split() == target.split():
        return
    here, there = _lines(neutral(source)), _lines(neutral(target))
    for top, bottom, left, right in _changes([line.tokens for line in here], [line.tokens for line in there]):
        ours, theirs = here[top:bottom], there[left:right]
        if _agree(ours, theirs, label, foreign):
            continue
        if len(ours) == len(theirs) > 1:
            wrong = [
                pair
                for pair in zip(ours, theirs, strict=True)
                if not _agree(pair[:1], pair[1:], label, foreign)
            ]
            ours, theirs = [one for one, _ in wrong], [other for _, other in wrong]
        yield Difference(_span(ours, here, top), _span(theirs, there, left), (_joined(ours), _joined(theirs)))


def bare_formula(formula: str) -> str:
    """A formula without its words, spacing and punctuation."""
    formula = re.sub(_LETTER_IN_MATH, r"\1", formula)
    return re.sub(f"{_ORDINAL_IN_MATH}|{_WORDS_IN_MATH}|{_LAYOUT_OF_MATH}", "", formula)


def plain_signs(code: str) -> str:
    """The code with ASCII in place of curly quotes and of Chinese and Japanese punctuation."""
    return code if code.isascii() else code.translate(_PLAIN_SIGNS)


def same_but_translated(one: str, other: str, foreign: str) -> bool:
    """Whether two pieces of code differ only where one of them has translated text."""
    return _agree(_lines(one), _lines(other), "code", foreign)


def only_locale(one: str, other: str) -> bool:
    """Whether two pieces of code differ only in tags of languages, as when an example takes its reader's."""
    ours, theirs = (
        _TAG.sub(lambda word: "" if tagged_language(word[0]) else word[0], code) for code in (one, other)
    )
    return re.findall(r"\w+", ours) == re.findall(r"\w+", theirs)


def only_punctuation(one: str, other: str, label: str = "code") -> bool:
    """Whether two pieces of code have the same words and operators, as after a slip or a formatter."""
    one, other = plain_signs(one), plain_signs(other)
    if label.lower() in FREE_TEXT:  # output may be shown as it is printed, or as a string
        one, other = (re.sub(r"""\\n|["']""", " ", text).strip() for text in (one, other))
    # Brackets that only moved group things another way.
    moved = all(one.count(bracket) == other.count(bracket) for bracket in "()")
    pattern = r"[,;:]|[/.-]$" if moved else r"[,;:()]|[/.-]$"
    return _tokens(re.sub(pattern, " ", one)) == _tokens(re.sub(pattern, " ", other))


def _joined(lines: Sequence[CodeLine]) -> str:
    return "\n".join(line.code for line in lines)


def _span(differing: Sequence[CodeLine], lines: Sequence[CodeLine], position: int) -> range:
    if differing:
        return range(differing[0].number, differing[-1].number + 1)
    start = lines[position - 1].number + 1 if position else 0
    return range(start, start)


def _retyped(code: str, label: str, foreign: str) -> str:
    """Plain signs wherever a sign is text. Elsewhere a curly quote or a wide comma breaks the program."""
    if label in FREE_TEXT:
        return re.sub(r"([-=─])\1{2,}", r"\1\1\1", plain_signs(code))  # a rule is as wide as its table
    return re.sub(STRING, lambda text: text[0] if re.search(foreign, text[0]) else plain_signs(text[0]), code)


def _lines(code: str) -> list[CodeLine]:
    lines = (_line(index, line) for index, line in enumerate(code.split("\n")))
    return [line for line in lines if line.code.strip("|│ ")]  # a drawn tree may be spaced out


def _line(number: int, code: str) -> CodeLine:
    return CodeLine(number, code.strip(), _tokens(code))


def _tokens(code: str) -> str:
    return "".join([f" {token} " for token in re.findall(r"[A-Za-z0-9_]+|\S", code.replace("'", '"'))])


def _changes(here: list[str], there: list[str]) -> Iterator[tuple[int, int, int, int]]:
    shorter = min(len(here), len(there))
    head = next((i for i in range(shorter) if here[i] != there[i]), shorter)
    tail = next((i for i in range(shorter - head) if here[-1 - i] != there[-1 - i]), shorter - head)
    here, there = here[head : len(here) - tail], there[head : len(there) - tail]
    if len(here) * len(there) > _DIFFED:
        yield head, head + len(here), head, head + len(there)
    elif here or there:
        for tag, top, bottom, left, right in SequenceMatcher(None, here, there).get_opcodes():
            if tag != "equal":
                yield head + top, head + bottom, head + left, head + right


def _agree(here: Sequence[CodeLine], there: Sequence[CodeLine], label: str, foreign: str) -> bool:
    def retyped(lines: Sequence[CodeLine]) -> list[CodeLine]:
        """A wide sign beside translated text may be part of it, or stand for a plain one."""
        return [
            _line(line.number, plain_signs(line.code)) if re.search(foreign, line.code) else line
            for line in lines
        ]

    if _covers(here, there, label, foreign) or _covers(there, here, label, foreign):
        return True
    if _reworded(here, there, foreign) or _reworded(there, here, foreign):
        return True
    ours, theirs = retyped(here), retyped(there)
    if ours == list(here) and theirs == list(there):
        return False
    return _covers(ours, theirs, label, foreign) or _covers(theirs, ours, label, foreign)


def _reworded(lines: Sequence[CodeLine], others: Sequence[CodeLine], foreign: str) -> bool:
    """Whether only a message differs. Its translation may take the same values in another order."""
    code, other = _joined(lines), _joined(others)
    strings = re.findall(STRING, code)
    kept = {string for string in strings if not re.search(foreign, string)}
    if kept == set(strings) or not all(string in other for string in kept if re.search(r"\w", string)):
        return False
    bare, other_bare = (re.findall(r"\w+|[^\s+,<]", re.sub(STRING, " ", side)) for side in (code, other))
    return sorted(bare) == sorted(other_bare)


def _covers(lines: Sequence[CodeLine], others: Sequence[CodeLine], label: str, foreign: str) -> bool:
    """Whether `others` is `lines`, wrapped in any way, with anything in place of translated text."""
    pattern = "".join(_tokens(_masked(line.code, label, foreign)) for line in lines)
    first, *rest = _untrailed(pattern).split(" \0 ")
    text = _untrailed("".join(line.tokens for line in others))
    if not rest:
        return text == first
    if not text.startswith(first):
        return False
    position = len(first)
    for piece in rest[:-1]:
        if (position := text.find(piece, position)) < 0:
            return False
        position += len(piece)
    return text.endswith(rest[-1], position)


def _untrailed(tokens: str) -> str:
    """Formatters add a comma before a closing bracket when they wrap."""
    return re.sub(r" , (?= [)\]}] )", "", tokens)


def _masked(code: str, label: str, foreign: str) -> str:
    """The line with a NUL for each piece of translated text."""

    def inside(match: re.Match[str]) -> str:
        return f"{match[0][0]}\0{match[0][-1]}" if re.search(foreign, match[0]) else match[0]

    if re.search(foreign, code):
        code = re.sub(rf"{STRING}|`[^`]*`|(?<!\w)<[^<>=]*>|>[^<>]*<", inside, code)
    if not re.search(foreign, code):
        return code
    if label in FREE_TEXT:
        return "\0"
    # Loose text takes along the words and the gloss beside it, as translation changes their order.
    loose = r"(?: \([^()]*\)| & |(?<=\w)'(?=\w)|[\w .,!?/-]|[^\0-\x7f])+"
    return re.sub(loose, lambda run: "\0" if re.search(foreign, run[0]) else run[0], code)
