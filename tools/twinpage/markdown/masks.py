"""Hide what CommonMark does not know behind syntax that it does, byte for byte.

The line that opens an admonition, tab, directive or formula becomes an empty heading. That ends the
paragraph before it, lets a body follow directly, and changes nothing inside a fence. Where the body
is indented, the heading stands in a list item, so that the body is not taken for code.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from twinpage.markdown.blocks import Kind

_OPENER = re.compile(rb"\n[ \t>]*+(?=[!?=/:$\\(])(!!!|\?\?\?|===|///|:::|\$\$|\\\[|\()([^\n]*)")
_INDENTED = re.compile(rb"""[+!]{0,2}[ \t]*(?P<type>[A-Za-z][\w -]*+)?(?:["'](?P<title>.*)["'])?[ \t]*""")
_UNQUOTED = re.compile(rb"\+?[ \t]+(?P<type>[A-Za-z][\w-]*+)[ \t]+(?P<title>.*\S)[ \t]*")
_SLASHES = re.compile(rb"/*+[ \t]*+(?:(?P<type>[\w-]++)[ \t]*+(?:\|[ \t]*+(?P<title>.*\S)?)?)?[ \t]*")
_COLONS = re.compile(
    rb":*+[ \t]*+(?:\{?(?P<type>[\w.-]++)\}?[ \t]*+"
    rb"""(?:\[(?P<a>.*)\].*|\{title=["']?(?P<b>.*?)["']?\}|\{.*|(?P<title>.*\S))?|\{.*)?[ \t]*"""
)
_TARGET = re.compile(rb"([^\s()]+)\)=[ \t]*")
_FORMULA_END = {
    b"$$": re.compile(rb"(?:[^\n$]++|\$(?!\$)|\n(?![ \t>]*+(?:\n|```|~~~)))*+\$\$(?=[ \t]*+(?:\n|\Z))"),
    b"\\[": re.compile(rb"(?:[^\n\\]++|\\[^\[\]\n]|\n(?![ \t>]*+(?:\n|```|~~~)))*+\\\](?=[ \t]*+(?:\n|\Z))"),
}
_FENCE = re.compile(rb"^[ \t>]*+(`{3,}+|~{3,}+)([^\n]*)", re.MULTILINE)
_PROSE_DIRECTIVE = re.compile(
    rb"[ \t]*\{(?P<type>admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning"
    rb"|dropdown|margin|sidebar|topic|card|grid|grid-item|grid-item-card|tab|tabs|tab-set|tab-item|epigraph"
    rb"|versionadded|versionchanged|deprecated)\}[ \t]*+(?P<title>.*\S)?[ \t]*"
)
_OPTIONS = re.compile(rb"(?:\n(?:[ \t>]*+:[\w-]++| {4}[a-z_]++):(?: [^\n]*)?(?![^\n]))*+")


class Mask(NamedTuple):
    start: int
    end: int
    kind: Kind | None = None
    """The block that it stands for. None for a closing line or a MyST target."""
    label: str = ""
    """An admonition's type, or a MyST target's name."""
    title: tuple[int, int] = (0, 0)
    indented: bool = False


def find_masks(data: bytes) -> dict[int, Mask]:
    """The lines that look like an extension's syntax, by offset. Some may turn out to be code."""
    found = list(_openers(data))
    if b"``{" in data or b"~~{" in data or b"`` {" in data:
        found = sorted([*found, *_directives(data)], key=lambda mask: mask.start)
    masks, end = {}, 0
    for mask in found:
        if mask.start >= end:
            masks[mask.start], end = mask, mask.end
    return masks


def hide(data: bytes, masks: dict[int, Mask]) -> bytearray:
    hidden = bytearray(data)
    for mask in masks.values():
        first, *rest = data[mask.start : mask.end].split(b"\n")
        lines = [(b"+   #" if mask.indented else b"#").ljust(len(first))]
        column = mask.start - data.rfind(b"\n", 0, mask.start) - 1
        for line in rest:
            margin = min(column, len(line) - len(line.lstrip(b" \t>")))
            lines.append((line[:margin] + b"#").ljust(len(line))[: len(line)])
        hidden[mask.start : mask.end] = b"\n".join(lines)
    return hidden


def _openers(data: bytes) -> Iterator[Mask]:
    # A search for a line break is far faster than one for the start of a line.
    for opener in _OPENER.finditer(b"\n" + data):
        sign, start, rest, end = opener[1], opener.start(1) - 1, opener.start(2) - 1, opener.end() - 1
        if sign in _FORMULA_END:
            alone = sign == b"$$" or not opener[2].strip()
            if alone and b"$$" not in opener[2] and (formula := _FORMULA_END[sign].match(data, rest)):
                yield Mask(start, formula.end(), Kind.MATH)
        elif sign == b"(":
            if target := _TARGET.fullmatch(data, rest, end):
                yield Mask(start, end, None, target[1].decode())
        elif sign in (b"///", b":::"):
            if match := (_SLASHES if sign == b"///" else _COLONS).fullmatch(data, rest, end):
                yield _title(match, start, _after_options(data, end)) if match["type"] else Mask(start, end)
        elif match := _INDENTED.fullmatch(data, rest, end) or _UNQUOTED.fullmatch(data, rest, end):
            named = match["title"] is not None and not match["type"] if sign == b"===" else match["type"]
            if named and end - start >= 5:
                yield _title(match, start, end)._replace(indented=True)


def _directives(data: bytes) -> Iterator[Mask]:
    """MyST's fences whose body is prose, each with the line that closes it."""
    directives: list[bytes] = []
    code = b""
    for fence in _FENCE.finditer(data):
        sign, bare = fence[1], not fence[2].strip()
        if code:
            code = b"" if bare and sign.startswith(code) else code
        elif bare and directives and sign.startswith(directives[-1]):
            directives.pop()
            yield Mask(fence.start(1), fence.end())
        elif match := _PROSE_DIRECTIVE.fullmatch(data, *fence.span(2)):
            directives.append(sign)
            yield _title(match, fence.start(1), _after_options(data, fence.end()))
        elif b"`" not in fence[2]:
            code = sign


def _after_options(data: bytes, end: int) -> int:
    options = _OPTIONS.match(data, end)
    return options.end() if options else end


def _title(match: re.Match[bytes], start: int, end: int) -> Mask:
    groups = [name for name, text in match.groupdict().items() if name != "type" and text is not None]
    label = (match["type"] or b"tab").decode().strip().lower()
    return Mask(start, end, Kind.TITLE, label, match.span(groups[0]) if groups else (match.end(),) * 2)
