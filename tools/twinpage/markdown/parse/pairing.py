"""Pair opening tags with closing ones, and decide which tags are blocks and which are part of a sentence.

Formatters move tags onto the lines of the prose that they enclose, and differently in each language. So a
pair that encloses whole paragraphs gives the same blocks however it is wrapped.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from twinpage.markdown.blocks import Kind
from twinpage.markdown.extensions.constructs import Construct, Tag
from twinpage.runtime.regex import lazy_regex

_BETWEEN = lazy_regex(rb"[ \t]*+(?:\n[ \t>]*+)?")
_BREAK_AFTER = lazy_regex(rb"[ \t]*+(?:\Z|\n[ \t>]*+(?:\n|\Z|#|```|[-*+] ))")
_LINE_END = lazy_regex(rb"[ \t]*+(?:\n|\Z)")
_UNINDENTED = lazy_regex(rb"(?:[ \t]*+\n)++ {0,3}\S")
_MARGIN = lazy_regex(rb"[ \t>]*+")
_ENDS_A_BLOCK = lazy_regex(rb"[ \t>]*+(?:$|#+ |```|:::)")


class Arrangement(NamedTuple):
    constructs: list[Construct]
    boxes: list[tuple[int, int]]
    """The span inside each pair that encloses blocks."""
    ends: dict[int, int]
    """For the offset of each opening tag, that of its closing tag."""
    inline: list[Tag]
    """The tags that must be masked. Plain HTML is not among them, as CommonMark reads it well."""
    unpaired: list[Tag]
    faults: list[Tag]
    breaks_margin: bool
    """Whether an indented tag has a body that is not. Hugo reads a body as a page of its own, so the list
    around it goes on, but CommonMark would end the list there and take the rest of it for code."""


def is_html(tag: Tag) -> bool:
    """Whether a JSX tag is also an HTML one."""
    written = tag.syntax.written if tag.syntax else ""
    return written.startswith("<") and written.lstrip("</")[:1].islower() and "{" not in written


def arrange(data: bytes, found: Sequence[Tag]) -> Arrangement:
    tags, faults = [tag for tag in found if not tag.fault], [tag for tag in found if tag.fault]
    if not tags:
        return Arrangement([], [], {}, [], [], faults, breaks_margin=False)
    closers, unpaired = _pairs(tags)
    runs = list(_runs(data, tags))
    run_of = {n: run for run in runs for n in run}
    standing: dict[int, bytes] = {}  # the tags that are blocks, each with the margin that it stands at
    boxes, last_end, breaks_margin = [], 0, False
    for run in runs:
        start, end = tags[run[0]].start, tags[run[-1]].end
        line = data.rfind(b"\n", 0, start) + 1
        margin, above = data[line:start], data[data.rfind(b"\n", 0, max(line - 1, 0)) + 1 : max(line - 1, 0)]
        closed = next((n for n in run if n in standing), None)
        if closed is not None:
            margin, run = standing[closed], run[run.index(closed) :]
        elif not _MARGIN.fullmatch(margin):
            continue
        fresh = closed is not None or bool(_ENDS_A_BLOCK.match(above)) or last_end >= line - 1
        ends_line = bool(_LINE_END.match(data, end))
        if (
            not fresh
            and above.lstrip().startswith(b"|")
            and data[end : end + 80].lstrip(b" ").startswith(b"\n|")
        ):
            continue  # between the rows of a table
        for n in run:
            if (closer := closers.get(n)) is None:
                continue
            alone = ends_line or bool(_LINE_END.match(data, tags[n].end))
            closes_line = _LINE_END.match(data, tags[run_of[closer][-1]].end) or run_of[closer][-1] in closers
            if (alone or (fresh and not is_html(tags[n]))) and (closes_line or tags[n].kind is Kind.TITLE):
                standing[n] = standing[closer] = margin
                if not is_html(tags[n]):
                    boxes.append((tags[n].end, tags[closer].start))
                    breaks_margin |= tags[n].indents
                    breaks_margin |= margin.startswith(b"    ") and bool(_UNINDENTED.match(data, end))
        own = [n for n in run if n in standing]
        if ends_line and (own or all(tags[n].flow for n in run) or (fresh and _BREAK_AFTER.match(data, end))):
            standing |= dict.fromkeys(run, margin)
        elif own:
            standing |= dict.fromkeys(range(own[0], own[-1]), margin)
        if run[-1] in standing:
            last_end = end
    constructs = list(_constructs(data, tags, standing, closers))
    inline = [tag for n, tag in enumerate(tags) if n in standing or not is_html(tag)]
    ends = {tags[n].start: tags[closer].start for n, closer in closers.items()}
    return Arrangement(constructs, boxes, ends, inline, unpaired, faults, breaks_margin)


def _pairs(tags: Sequence[Tag]) -> tuple[dict[int, int], list[Tag]]:
    """For each opening tag the number of its closing tag, and the tags that have no partner."""
    closers, unpaired = {}, []
    opened: dict[str, list[int]] = defaultdict(list)
    for n, tag in enumerate(tags):
        if tag.opens:
            opened[tag.opens].append(n)
        elif opened[tag.closes]:
            closers[opened[tag.closes].pop()] = n
        elif tag.closes:
            unpaired.append(tag)
    return closers, unpaired + [tags[n] for numbers in opened.values() for n in numbers]


def _runs(data: bytes, tags: Sequence[Tag]) -> Iterator[range]:
    """The numbers of tags that follow each other on one line, with only space between them."""
    first = 0
    for n in range(1, len(tags) + 1):
        if n == len(tags) or data[tags[n - 1].end : tags[n].start].strip(b" \t"):
            yield range(first, n)
            first = n


def _join(data: bytes, one: Tag, other: Tag) -> bool:
    return not (one.apart or other.apart) and bool(_BETWEEN.fullmatch(data, one.end, other.start))


def _constructs(
    data: bytes, tags: Sequence[Tag], standing: dict[int, bytes], closers: dict[int, int]
) -> Iterator[Construct]:
    """Neighbouring tags make one block. An alert's opening tag is its title, and its closing tag no block."""
    silent = {closer for n, closer in closers.items() if tags[n].kind is Kind.TITLE}
    groups: list[tuple[Construct, bytes]] = []
    for n in sorted(standing):
        tag = tags[n]
        if n in silent:
            construct = Construct(tag.start, tag.end)
        elif tag.kind is Kind.TITLE and n not in closers:
            construct = Construct(tag.start, tag.end, Kind.HTML, "tags")
        else:
            construct = Construct(tag.start, tag.end, tag.kind, tag.label, tag.title, box=tag.box)
        if (
            n - 1 in standing
            and construct.label == groups[-1][0].label == "tags"
            and _join(data, tags[n - 1], tag)
        ):
            groups[-1] = groups[-1][0]._replace(end=tag.end), groups[-1][1]
        else:
            groups.append((construct, standing[n]))
    parted = 0
    for construct, margin in groups:
        start, end = construct.start, construct.end
        gap = b"\n" + margin if end - start > 2 * len(margin) + 2 else b"\n"
        follows = not _MARGIN.fullmatch(data, max(data.rfind(b"\n", 0, start) + 1, parted), start)
        trail = b"" if _LINE_END.match(data, end) else gap
        yield construct._replace(lead=gap if follows else b"", trail=trail, is_tag=True)
        parted = end
