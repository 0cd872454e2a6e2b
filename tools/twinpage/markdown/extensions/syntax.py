"""Tell the human text in a piece of syntax from what must stay, and compare two languages' syntax."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable

from twinpage.markdown.blocks import Role, Syntax, Value
from twinpage.runtime.regex import lazy_regex

STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`"""

_NAME_PARTS = lazy_regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_FOR_PEOPLE = lazy_regex(
    "abstract|alt|attr|caption|content|cta|desc|description|details?|excerpt|header|heading|headline|hint|intro"
    "|keywords|labels?|lead|legend|message|note|placeholder|question|subtitle|suffix|summary|tagline|text|tip"
    "|titles?|tooltip"
)
_FOR_MACHINES = lazy_regex(
    "action|alias|aliases|anchor|class|cmd|code|color|command|commit|cover|data|date|dir|file|filename|format"
    "|from|href|icon|id|ignore|image|img|include|key|lang|language|lastmod|layout|link|locale|path|permalink"
    "|redirects?|ref|rel|route|slug|src|style|target|template|theme|to|type|uid|url|value|variant|version"
)
_CONSTANT = lazy_regex(r"(?i:true|false|null)|[\W\d_]*")
_ADDRESS = lazy_regex(r"(?:\.{0,2}/|[#@~]|\w++://|(?:[!-.0-~]*+/){2})\S*+|\S+\.[a-z]{2,5}+(?:#.*+)?")
_IDENTIFIER = lazy_regex(r"(?=[!-~]*+$)(?:.*?\w[._=]\w|[a-z]++[A-Z]).*+")
_PHRASE = lazy_regex(r"[A-Z][\w'-]*[,:]?(?: [\w(&][^\s=;{}]*+)++")
_CAPITALISED = lazy_regex(r"[A-Z][a-z]+")


def _noun(name: str) -> str:
    """The word that says what a name stands for: `linkTitle` is a title, and `title_link` a link."""
    return "".join(_NAME_PARTS.findall(name)[-1:]).lower()


def is_for_people(name: str) -> bool:
    return bool(_FOR_PEOPLE.fullmatch(_noun(name)))


def role_of(name: str, text: str) -> Role:
    """What a value is, going by its attribute or key and then by how it reads."""
    noun = _noun(name)
    if _FOR_MACHINES.fullmatch(noun) or name.lower() == "classname" or (text and _CONSTANT.fullmatch(text)):
        return Role.EXACT
    if _FOR_PEOPLE.fullmatch(noun):
        return Role.UNSURE if _IDENTIFIER.fullmatch(text) or _is_path(text) else Role.WORDS
    if _ADDRESS.fullmatch(text):
        return Role.EXACT
    if (
        not text.isascii()
        or _PHRASE.fullmatch(text)
        or (noun in ("", "name") and _CAPITALISED.fullmatch(text))
    ):
        return Role.WORDS
    return Role.UNSURE


def _is_path(text: str) -> bool:
    return text.isascii() and bool(_ADDRESS.fullmatch(text))


def written_at(data: bytes, start: int, end: int) -> str:
    """A tag as it is written, without the markers of a quote around it."""
    written = data[start:end].decode()
    if "\n" in written and data[data.rfind(b"\n", 0, start) + 1 : start].lstrip().startswith(b">"):
        return re.sub(r"\n[ \t]*>(?:[ \t]*>(?= ))*", "\n", written)
    return written


def unquoted(literal: str) -> str:
    return literal[1:-1] if len(literal) > 1 and literal[0] == literal[-1] in "\"'`" else literal


def split_values(written: str, pattern: re.Pattern[str], name: str = "") -> Syntax:
    """A tag whose values `pattern` finds, in the groups "name" and "value". `name` is for those without one.

    The order of named values, the kind of quotation marks and the layout are left out.
    """
    values = []

    def taken(match: re.Match[str]) -> str:
        key, text = match["name"] or name, " ".join(unquoted(match["value"]).split())
        values.append(Value(key, text, role_of(key, text)))
        return "" if match["name"] else "…"

    shape = "".join(pattern.sub(taken, written).replace(",", " ").split())
    return Syntax(written, shape, tuple(sorted(values, key=lambda value: value.name)))


def find_differences(
    source: Iterable[Syntax], target: Iterable[Syntax], neutral: Callable[[str], str] = str
) -> tuple[list[Syntax], list[Syntax]]:
    """The pieces that only the source has, and those that only the target has. Their order does not count.

    `neutral` may take the language out of an address, so that `/zh/a.md` agrees with `/en/a.md`.
    """
    waiting: dict[object, list[Syntax]] = defaultdict(list)
    for piece in target:
        waiting[_exact_part(piece, neutral)].append(piece)
    lost = []
    # A piece that has words agrees with more, so it chooses last.
    for piece in sorted(source, key=lambda piece: len(piece.words)):
        others = waiting[_exact_part(piece, neutral)]
        agreeing = (n for n, other in enumerate(others) if _agree(piece, other, neutral))
        same = others.index(piece) if piece in others else next(agreeing, None)
        if same is None:
            lost.append(piece)
        else:
            del others[same]
    return lost, [piece for others in waiting.values() for piece in others]


def _exact_part(piece: Syntax, neutral: Callable[[str], str]) -> object:
    values = ((name, role is Role.EXACT and neutral(text)) for name, text, role in piece.values)
    return neutral(piece.shape), *values


def _agree(one: Syntax, other: Syntax, neutral: Callable[[str], str]) -> bool:
    return all(
        Role.WORDS in (a.role, b.role) or neutral(a.text) == neutral(b.text)
        for a, b in zip(one.values, other.values, strict=True)
    )
