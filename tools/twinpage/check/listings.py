"""Where two code blocks differ, apart from what a translator is meant to change."""

import re
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cache
from typing import NamedTuple

_HASH = {
    *("python", "py", "python3", "pycon", "ruby", "rb", "perl", "r", "yaml", "yml", "toml", "ini", "conf"),
    *("sh", "bash", "zsh", "shell", "console", "powershell", "properties", "dockerfile", "makefile", "env"),
}
_PYTHON = {"python", "py", "python3", "pycon"}
_MARKERS = {
    **dict.fromkeys(("sql", "mysql", "plsql", "lua", "haskell", "hs"), "--"),
    **dict.fromkeys(("tex", "latex", "matlab", "erlang", "mermaid"), "%"),
    **dict.fromkeys(("ini", "lisp", "clojure", "scheme", "asm", "nasm"), ";"),
}
_FREE_TEXT = {"", "text", "txt", "plain", "plaintext", "none", "markdown", "md", "mdx", "log"}
_STRING = r""""(?:[^"\\\n]|\\.){0,400}"|(?<![^\W_bfru])'(?:[^'\\\n]|\\.){0,400}'"""
_OPENS = r"""["'#/{<=%;-]"""
"""The first character of any string or comment. Looking for it first is several times faster."""
_DOCSTRING = r'"""[\s\S]*?"""' + r"|'''[\s\S]*?'''"
_LETTER_IN_MATH = r"\\mathrm\s*\{\s*([A-Za-z])\s*\}"
_WORDS_IN_MATH = r"\\(?:text\w*|mathrm|mbox|operatorname|tag|label)\s*\{[^{}]*\}"
_ORDINAL_IN_MATH = r"\^\{(?:\\\w+\s*\{)?-?(?:th|st|nd|rd)\}"
_LAYOUT_OF_MATH = r"\\[,;:! \\]|\\(?:q?quad|newline|left|right)\b|[,.，。;&{} \t]"
_DIFFED = 250_000
"""Past this many line pairs, the part between the common start and end counts as one difference."""


class Line(NamedTuple):
    number: int
    code: str
    """Without its comment."""
    tokens: str
    """Its words and signs, a space before and after each."""


def differences(
    source: str, target: str, label: str, foreign: str, neutral: Callable[[str], str] = str
) -> Iterator[tuple[range, range]]:
    """The lines of each side that differ. An empty range starts where the lines would stand.

    `foreign` is a regular expression for a letter that code never has, so that marks translated text.
    `neutral` takes out whatever else may differ.
    """
    label, both = label.lower(), f"{source}\n{target}"
    docstrings = ('"""' in both or "'''" in both) and any(
        re.search(foreign, found) for found in re.findall(_DOCSTRING, both)
    )
    source, target = (
        _without_comments(source, label, docstrings),
        _without_comments(target, label, docstrings),
    )
    if source.split() == target.split():
        return
    here, there = _lines(neutral(source)), _lines(neutral(target))
    for top, bottom, left, right in _changes([line.tokens for line in here], [line.tokens for line in there]):
        ours, theirs = here[top:bottom], there[left:right]
        if _agree(ours, theirs, label, foreign):
            continue
        if len(ours) == len(theirs):
            wrong = [
                pair
                for pair in zip(ours, theirs, strict=True)
                if not _agree(pair[:1], pair[1:], label, foreign)
            ]
            ours, theirs = [one for one, _ in wrong], [other for _, other in wrong]
        yield _span(ours, here, top), _span(theirs, there, left)


def bare_formula(formula: str) -> str:
    """A formula without its words, spacing and punctuation."""
    formula = re.sub(_LETTER_IN_MATH, r"\1", formula)
    return re.sub(f"{_ORDINAL_IN_MATH}|{_WORDS_IN_MATH}|{_LAYOUT_OF_MATH}", "", formula)


def same_but_translated(one: str, other: str, foreign: str) -> bool:
    """Whether two pieces of code differ only where one of them has translated text."""
    return _agree(_lines(one), _lines(other), "code", foreign)


def only_punctuation(one: str, other: str) -> bool:
    """Whether two pieces of code have the same words and operators, as after a slip or a formatter."""
    # Brackets that only moved group things another way.
    moved = all(one.count(bracket) == other.count(bracket) for bracket in "()")
    pattern = r"[,;:，]|[/.-]$" if moved else r"[,;:()，]|[/.-]$"
    return _tokens(re.sub(pattern, " ", one)) == _tokens(re.sub(pattern, " ", other))


def _span(differing: Sequence[Line], lines: Sequence[Line], position: int) -> range:
    if differing:
        return range(differing[0].number, differing[-1].number + 1)
    start = lines[position - 1].number + 1 if position else 0
    return range(start, start)


@cache
def _lexer(label: str) -> re.Pattern[str]:
    # Samples put comments where their language has none, as in JSON, so the usual markers count everywhere.
    comments = [r"(?<!\S)#.*" if label in _HASH else r"(?<!\S)#+(?![!-~]).*"]
    comments.append(r"#.*" if label in _PYTHON else r"(?<![:\w/])//.*")
    if not label:
        comments.append(r"(?<=\S )#[A-Za-z].*")
    if label in _MARKERS:
        comments.append(rf"(?<!\S){_MARKERS[label]}.*")
    if label not in _HASH:
        comments += r"\{/\*.{0,400}?\*/\}", r"(?<![\w*./])/\*[\s\S]*?(?:\*/|\Z)", r"<!--[\s\S]*?(?:-->|\Z)"
    comments.append(r"^=begin[\s\S]*?(?:^=end|\Z)")
    return re.compile(rf"(?m)(?={_OPENS})(?:({_DOCSTRING})|({_STRING})|{'|'.join(comments)})")


def _without_comments(code: str, label: str, docstrings: bool) -> str:
    def blank(match: re.Match[str]) -> str:
        kept = match[2] or (match[1] and not docstrings)
        return match[0] if kept else "\n" * match[0].count("\n")

    return _lexer(label).sub(blank, code)


def _lines(code: str) -> list[Line]:
    lines = (Line(index, line.strip(), _tokens(line)) for index, line in enumerate(code.split("\n")))
    return [line for line in lines if line.code.strip("|│ ")]  # a drawn tree may be spaced out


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


def _agree(here: Sequence[Line], there: Sequence[Line], label: str, foreign: str) -> bool:
    return any(
        _covers(lines, others, label, foreign) or _reworded(lines, others, foreign)
        for lines, others in ((here, there), (there, here))
    )


def _reworded(lines: Sequence[Line], others: Sequence[Line], foreign: str) -> bool:
    """Whether only a message differs. Its translation may take the same values in another order."""
    code, other = ("\n".join(line.code for line in side) for side in (lines, others))
    strings = re.findall(_STRING, code)
    kept = {string for string in strings if not re.search(foreign, string)}
    if kept == set(strings) or not all(string in other for string in kept if re.search(r"\w", string)):
        return False
    bare, other_bare = (re.findall(r"\w+|[^\s+,<]", re.sub(_STRING, " ", side)) for side in (code, other))
    return sorted(bare) == sorted(other_bare)


def _covers(lines: Sequence[Line], others: Sequence[Line], label: str, foreign: str) -> bool:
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
        code = re.sub(rf"{_STRING}|`[^`]*`|(?<!\w)<[^<>=]*>|>[^<>]*<", inside, code)
    if not re.search(foreign, code):
        return code
    if label in _FREE_TEXT:
        return "\0"
    # Loose text takes along the words and the gloss beside it, as translation changes their order.
    loose = r"(?: \([^()]*\)|[\w .,!?/-]|[^\0-\x7f])+"
    return re.sub(loose, lambda run: "\0" if re.search(foreign, run[0]) else run[0], code)
