"""Tell the human text in a piece of syntax from what must stay, and compare two languages' syntax.

In `<Card title="Install" href="/install">`, a translation changes the title and keeps the address. A value's
name usually says which it is, and otherwise the value itself does.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from twinpage.markdown.blocks import Role, Syntax, Value
from twinpage.markdown.elements.margins import text_before
from twinpage.runtime.regex import lazy_regex

STRING = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`"""
"""A string in double quotes, single quotes or backticks."""

_NAMES_FOR_PEOPLE = frozenset({
    *("abstract", "alt", "attr", "caption", "content", "cta", "desc", "description", "detail", "details"),
    *("excerpt", "header", "heading", "headline", "hint", "intro", "keywords", "label", "labels", "lead"),
    *("legend", "message", "note", "placeholder", "question", "subtitle", "suffix", "summary", "tagline"),
    *("text", "tip", "title", "titles", "tooltip"),
})  # fmt: skip
_NAMES_FOR_MACHINES = frozenset({
    *("action", "alias", "aliases", "anchor", "class", "cmd", "code", "color", "command", "commit", "cover"),
    *("data", "date", "dir", "file", "filename", "format", "from", "href", "icon", "id", "ignore", "image"),
    *("img", "include", "key", "lang", "language", "lastmod", "layout", "link", "locale", "path"),
    *("permalink", "redirect", "redirects", "ref", "rel", "route", "slug", "src", "style", "target"),
    *("template", "theme", "to", "type", "uid", "url", "value", "variant", "version"),
})  # fmt: skip
_WORD_IN_A_NAME = lazy_regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_CONSTANT = lazy_regex(r"(?i:true|false|null)|[\W\d_]*")
_ADDRESS = lazy_regex(
    r"""
    (?: \.{0,2}/ | [#@~] | \w++:// ) \S*+   # ../a, #a, @/a, https://a
  | (?:[!-.0-~]*+/){2} \S*+                 # a/b/c
  | \S+ \.[a-z]{2,5}+ (?:\#.*+)?            # a.md, a.md#b
    """,
    re.VERBOSE,
)
_IDENTIFIER = lazy_regex(r"(?=[!-~]*+$)(?:.*?\w[._=]\w|[a-z]++[A-Z]).*+")  # a.b, a_b, a=b, aB
_PHRASE = lazy_regex(r"[A-Z][\w'-]*[,:]?(?: [\w(&][^\s=;{}]*+)++")  # Getting started
_CAPITALISED = lazy_regex(r"[A-Z][a-z]+")
_QUOTE_MARKERS = lazy_regex(r"\n[ \t]*>(?:[ \t]*>(?= ))*")


def is_for_people(name: str) -> bool:
    """Tell whether an attribute or key of this name holds human text."""
    return _last_word(name) in _NAMES_FOR_PEOPLE


def role_of(name: str, text: str) -> Role:
    """Tell what a value is, going by its attribute or key and then by how it reads."""
    word = _last_word(name)
    if word in _NAMES_FOR_MACHINES or name.lower() == "classname" or (text and _CONSTANT.fullmatch(text)):
        return Role.EXACT
    if word in _NAMES_FOR_PEOPLE:
        is_path = text.isascii() and _ADDRESS.fullmatch(text)
        return Role.UNSURE if is_path or _IDENTIFIER.fullmatch(text) else Role.WORDS
    if _ADDRESS.fullmatch(text):
        return Role.EXACT
    is_label = word in ("", "name") and _CAPITALISED.fullmatch(text)
    if is_label or not text.isascii() or _PHRASE.fullmatch(text):
        return Role.WORDS
    return Role.UNSURE


def _last_word(name: str) -> str:
    """Return the word that says what a name stands for: `linkTitle` is a title, and `title_link` a link."""
    words: list[str] = _WORD_IN_A_NAME.findall(name)
    return words[-1].lower() if words else ""


def written_at(data: bytes, start: int, end: int) -> str:
    """Return a tag as it is written, without the markers of a quote around it."""
    written = data[start:end].decode()
    if "\n" in written and text_before(data, start).lstrip().startswith(b">"):
        return _QUOTE_MARKERS.sub("\n", written)
    return written


def strip_quotes(literal: str) -> str:
    """Take the quotation marks or backticks off a string, if it has them."""
    if len(literal) > 1 and literal[0] == literal[-1] and literal[0] in "\"'`":
        return literal[1:-1]
    return literal


def split_values(written: str, pattern: re.Pattern[str], default_name: str = "") -> Syntax:
    """Split a tag into its values and its shape, which is what is left.

    `pattern` finds each value, in the groups "name" and "value". The order of named values, the kind of
    quotation marks and the layout are left out.
    """
    values = []

    def take_out(match: re.Match[str]) -> str:
        name = match["name"] or default_name
        text = " ".join(strip_quotes(match["value"]).split())
        values.append(Value(name, text, role_of(name, text)))
        return "" if match["name"] else "…"  # the place of a value without a name counts

    shape = "".join(pattern.sub(take_out, written).replace(",", " ").split())
    values.sort(key=lambda value: value.name)
    return Syntax(written, shape, tuple(values))


def find_differences(
    source: Iterable[Syntax], target: Iterable[Syntax], neutral: Callable[[str], str] = str
) -> tuple[list[Syntax], list[Syntax]]:
    """Return the pieces that only the source has, and those that only the target has, in any order.

    `neutral` may take the language out of an address, so that `/zh/a.md` agrees with `/en/a.md`.
    """
    unmatched: dict[object, list[Syntax]] = defaultdict(list)
    for piece in target:
        unmatched[_exact_part(piece, neutral)].append(piece)
    lost = []
    # A piece that has words agrees with more, so it chooses last.
    for piece in sorted(source, key=lambda piece: len(piece.words)):
        candidates = unmatched[_exact_part(piece, neutral)]
        counterpart = _find_counterpart(piece, candidates, neutral)
        if counterpart is None:
            lost.append(piece)
        else:
            candidates.remove(counterpart)
    added = []
    for pieces in unmatched.values():
        added += pieces
    return lost, added


def _exact_part(piece: Syntax, neutral: Callable[[str], str]) -> object:
    """Return what two pieces must share to be counterparts: the shape, the names and the exact values."""
    parts: list[object] = [neutral(piece.shape)]
    for name, text, role in piece.values:
        parts.append((name, neutral(text) if role is Role.EXACT else None))
    return tuple(parts)


def _find_counterpart(
    piece: Syntax, candidates: Sequence[Syntax], neutral: Callable[[str], str]
) -> Syntax | None:
    if piece in candidates:
        return piece
    for candidate in candidates:
        pairs = zip(piece.values, candidate.values, strict=True)
        if all(_values_agree(ours, theirs, neutral) for ours, theirs in pairs):
            return candidate
    return None


def _values_agree(first: Value, second: Value, neutral: Callable[[str], str]) -> bool:
    return Role.WORDS in (first.role, second.role) or neutral(first.text) == neutral(second.text)
