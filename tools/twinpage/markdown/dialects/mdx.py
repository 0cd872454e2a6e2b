"""MDX, in which every `{` and `<` is JavaScript or JSX, and indentation never makes code."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from twinpage.markdown.blocks import Kind
from twinpage.markdown.dialects import esm
from twinpage.markdown.dialects.jsx import read_element, read_expression, script_end
from twinpage.markdown.elements.lines import fence_after
from twinpage.markdown.extensions.constructs import Dialect, Tag, TagReader
from twinpage.runtime.regex import lazy_regex

_OPENING = lazy_regex(rb"\{|<(?!\s)|\n(?<![^\n]\n)(?=(?:import|export)\s)|\A(?=(?:import|export)\s)")
_STATEMENT = lazy_regex(rb"\n?(?=(?:import|export)\s)")
_STATEMENT_PART = lazy_regex(rb"\{|\n[ \t]*+\n|\n?\Z")
_DIRECTIVE = lazy_regex(rb"[ \t>]*+::")
_NOT_SCRIPT = lazy_regex(
    r"\{\s*+(?!(?:new|await|typeof|async|function|void)\b)\w++\s++(?!in\b|instanceof\b)\w|\{\{\s*+\w++\."
)
_MARKER = lazy_regex(rb"(?:[-*+]|\d{1,9}[.)])(?: {1,4}(?=\S)| |$)|(?=\[\^[^\]]++\]:)")
_DOCUSAURUS = lazy_regex(rb"""(?m)^import .* from ["']@(?:theme|site)/""")


def imports_from_docusaurus(data: bytes) -> bool:
    """Whether a page says that Docusaurus builds it, which reads `.md` as MDX too."""
    if b"@" not in data or (b"@theme/" not in data and b"@site/" not in data):
        return False
    return any(data.count(b"```", 0, found.start()) % 2 == 0 for found in _DOCUSAURUS.finditer(data))


def _read(data: bytes, start: int) -> Tag | None:
    if statement := _STATEMENT.match(data, start):
        return _statement(data, statement.end())
    if data.startswith(b"<", start):
        if data.endswith(b"](", 0, start):
            return None
        return read_element(data, start) or _fault(start, "`<` starts no valid tag; write `\\<` or a link")
    if _DIRECTIVE.match(data, data.rfind(b"\n", 0, start) + 1):
        return None
    if not (tag := read_expression(data, start)):
        return _fault(start, "`{` is never closed; write `\\{`")
    if tag.syntax and _NOT_SCRIPT.match(tag.syntax.written):
        return _fault(start, "the text in braces is not JavaScript; write `\\{`")
    return tag


def _fault(start: int, why: str) -> Tag:
    return Tag(start, start + 1, fault=f"MDX cannot compile this: {why}")


def _statement(data: bytes, start: int) -> Tag:
    """`import` and `export` run to the first blank line outside braces."""
    end = start
    while (part := _STATEMENT_PART.search(data, end)) and part[0] == b"{":
        end = script_end(data, part.start()) or len(data)
    end = part.start() if part else end
    return Tag(start, end, kind=Kind.CODE, label=esm.LABEL, title=(start, end), flow=True)


class Outdented(NamedTuple):
    """A page without the indentation that CommonMark would take for code."""

    data: bytes
    cuts: list[int]
    """Where in `data` something was taken out."""
    removed: list[int]
    """How much was taken out before each cut, and then in all."""

    def offset_of(self, original: int) -> int:
        cut = bisect_right(range(len(self.cuts)), original, key=lambda n: self.cuts[n] + self.removed[n + 1])
        return original - self.removed[cut]

    def restored(self, events: Iterable[tuple[Any, Any]]) -> Iterator[tuple[Any, Any]]:
        """The events of `data`, with the ranges that they have in the page as written."""
        for what, span in events:
            start = span["start"] + self.removed[bisect_right(self.cuts, span["start"])]
            end = span["end"] + self.removed[bisect_left(self.cuts, span["end"])]
            yield what, {"start": start, "end": end}


def outdented(data: bytes, version: int) -> Outdented:
    """Bring each line to the margin of the list item that it is in. A fence's lines move with the fence."""
    lines, cuts, removed = [], [], [0]
    items = [(0, 0)]  # for each open list item, the column of its text as written and as it will be
    fence, excess, offset, after_gap = "", 0, 0, True
    for line in data.split(b"\n"):
        text = line.lstrip(b" \t")
        indentation = line[: len(line) - len(text)]
        column, was_code = len(indentation.expandtabs(4)), bool(fence)
        marker = None if fence else _MARKER.match(text)
        rest = text[marker.end() :] if marker else text
        if rest.startswith((b"```", b"~~~")):
            fence = fence_after(fence, rest.decode().rstrip())
        if text and not was_code:
            while column < items[-1][0] and (after_gap or marker or fence or text.startswith(b"#")):
                items.pop()
            excess = max(column - items[-1][1], 0)
            margin = column - excess
            if version > 2 and b"\t" in indentation:
                excess, margin = _without_part_of_a_tab(indentation, margin)
            if marker:
                width = marker.end() or 4
                items.append((column + width, margin + width))
        after_gap = not text or was_code or text.startswith(b"#")
        if cut := excess and _bytes_in(indentation, excess, version):
            cuts.append(offset)
            removed.append(removed[-1] + cut)
        lines.append(line[cut:])
        offset += len(line) - cut + 1
    return Outdented(b"\n".join(lines), cuts, removed)


def _without_part_of_a_tab(indentation: bytes, margin: int) -> tuple[int, int]:
    """Return the widths of what goes and what stays. A tab stays whole, so more than `margin` may."""
    cut = len(indentation)
    while len(indentation[cut:].expandtabs(4)) < margin:
        cut -= 1
    return len(indentation[:cut].expandtabs(4)), len(indentation[cut:].expandtabs(4))


def _bytes_in(indentation: bytes, columns: int, version: int) -> int:
    """Return how many bytes of the indentation lie in its first columns."""
    if b"\t" not in indentation:
        return min(columns, len(indentation))
    if version <= 2:  # it took all of them for tabs
        return min(columns // 4, len(indentation))
    return bisect_right(
        range(len(indentation)), columns, key=lambda n: len(indentation[: n + 1].expandtabs(4))
    )


DIALECT = Dialect(tags=TagReader(b"", _OPENING, _read), since=2, in_markdown=False)
