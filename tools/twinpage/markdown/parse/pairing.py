"""Pair opening tags with closing ones, and decide which tags are blocks and which are part of a sentence.

Formatters move tags onto the lines of the prose that they enclose, and differently in each language. So a
pair that encloses whole paragraphs gives the same blocks however it is wrapped:

    <Note>          and     <Note>Text</Note>
    Text
    </Note>

Tags are named here by their index in the page's list of tags. A run is a range of tags that follow each
other on one line, with only space between them.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from twinpage.markdown.blocks import Kind
from twinpage.markdown.elements.margins import ends_line, is_margin, line_start
from twinpage.markdown.extensions.constructs import Construct, Tag
from twinpage.markdown.parse.tag_blocks import build_constructs
from twinpage.runtime.regex import lazy_regex

_BLOCK_FOLLOWS = lazy_regex(rb"[ \t]*+(?:\Z|\n[ \t>]*+(?:\n|\Z|#|```|[-*+] ))")
_UNINDENTED_LINE_FOLLOWS = lazy_regex(rb"(?:[ \t]*+\n)++ {0,3}\S")
_LINE_THAT_ENDS_A_BLOCK = lazy_regex(rb"[ \t>]*+(?:$|#+ |```|:::)")
_ROW_REACH = 80
"""How many bytes after a tag are searched for the next row of a table."""


class Arrangement(NamedTuple):
    """The part that each tag plays in a page."""

    constructs: Sequence[Construct] = ()
    """The tags that are blocks."""
    boxes: Sequence[tuple[int, int]] = ()
    """The span inside each pair that encloses blocks."""
    pairs: Sequence[tuple[int, int]] = ()
    """The offsets of each opening tag and its closing tag."""
    masked: Sequence[Tag] = ()
    """The tags that must be masked. Plain HTML in a sentence is not, since CommonMark reads it well."""
    unpaired: Sequence[Tag] = ()
    faults: Sequence[Tag] = ()
    """The malformed tags."""
    breaks_margin: bool = False
    """Whether an indented tag has a body that is not. Hugo reads a body as a page of its own, so the list
    around it goes on, but CommonMark would end the list there and take the rest of it for code."""


def is_html(tag: Tag) -> bool:
    """Tell whether a JSX tag is also an HTML one."""
    written = tag.syntax.written if tag.syntax else ""
    return written.startswith("<") and written.lstrip("</")[:1].islower() and "{" not in written


def arrange(data: bytes, all_tags: Sequence[Tag]) -> Arrangement:
    """Pair the tags of a page, and find those that are blocks."""
    tags = [tag for tag in all_tags if not tag.fault]
    faults = [tag for tag in all_tags if tag.fault]
    if not tags:
        return Arrangement(faults=faults)
    closers, unpaired = _match_pairs(tags)
    runs = _find_runs(data, tags)
    finder = _BlockTagFinder(data, tags, closers, runs)
    for run in runs:
        finder.consider(run)
    return Arrangement(
        constructs=build_constructs(data, tags, finder.margins, closers),
        boxes=finder.boxes,
        pairs=[(tags[opener].start, tags[closer].start) for opener, closer in closers.items()],
        masked=[tag for index, tag in enumerate(tags) if index in finder.margins or not is_html(tag)],
        unpaired=unpaired,
        faults=faults,
        breaks_margin=finder.breaks_margin,
    )


def _match_pairs(tags: Sequence[Tag]) -> tuple[dict[int, int], list[Tag]]:
    """Return the closing tag of each opening tag, and the tags that have no partner."""
    closers = {}
    unpaired = []
    open_tags: dict[str, list[int]] = defaultdict(list)
    for index, tag in enumerate(tags):
        if tag.opens:
            open_tags[tag.opens].append(index)
        elif open_tags[tag.closes]:
            closers[open_tags[tag.closes].pop()] = index
        elif tag.closes:
            unpaired.append(tag)
    for never_closed in open_tags.values():
        unpaired += [tags[index] for index in never_closed]
    return closers, unpaired


def _find_runs(data: bytes, tags: Sequence[Tag]) -> list[range]:
    runs = []
    first = 0
    for index in range(1, len(tags)):
        if data[tags[index - 1].end : tags[index].start].strip(b" \t"):
            runs.append(range(first, index))
            first = index
    runs.append(range(first, len(tags)))
    return runs


class _BlockTagFinder:
    """Goes through the runs of a page in order, and notes the tags that are blocks."""

    def __init__(self, data: bytes, tags: Sequence[Tag], closers: dict[int, int], runs: list[range]) -> None:
        self.margins: dict[int, bytes] = {}
        """The tags that are blocks, each with the margin that it stands at."""
        self.boxes: list[tuple[int, int]] = []
        self.breaks_margin = False
        self._data = data
        self._tags = tags
        self._closers = closers
        self._last_in_run = _last_of_each_run(runs)
        self._last_block_end = 0

    def consider(self, run: range) -> None:
        """Note which tags of a run are blocks, with the closing tag of each.

        A run counts only if it opens its line, or holds the closing tag of a block. Its pairs that enclose
        whole blocks are then blocks. So is all of the run, if it ends its line and is no part of a sentence.
        """
        data = self._data
        start = self._tags[run[0]].start
        end = self._tags[run[-1]].end
        line = line_start(data, start)
        closer = next((index for index in run if index in self.margins), None)
        if closer is not None:  # its opening tag is a block, so a block starts here even within a line
            run = range(closer, run.stop)
            margin = self.margins[closer]
            starts_block = True
        elif is_margin(data, line, start):
            margin = data[line:start]
            above = _line_above(data, line)
            starts_block = bool(_LINE_THAT_ENDS_A_BLOCK.match(above)) or self._last_block_end >= line - 1
            if not starts_block and _is_between_rows(above, data[end : end + _ROW_REACH]):
                return
        else:
            return

        for index in run:
            if index in self._closers and self._encloses_blocks(index, end, starts_block):
                self._add_pair(index, margin, end)
        paired = [index for index in run if index in self.margins]
        interrupts_prose = all(self._tags[index].interrupts_prose for index in run)
        is_a_paragraph = starts_block and _BLOCK_FOLLOWS.match(data, end)
        if ends_line(data, end) and (paired or interrupts_prose or is_a_paragraph):
            self.margins |= dict.fromkeys(run, margin)
        elif paired:
            self.margins |= dict.fromkeys(range(paired[0], paired[-1]), margin)  # the tags between those
        if run[-1] in self.margins:
            self._last_block_end = end

    def _encloses_blocks(self, opener: int, run_end: int, starts_block: bool) -> bool:
        """Tell whether a pair holds whole blocks, and not just some words of a sentence."""
        tag = self._tags[opener]
        has_line_to_itself = ends_line(self._data, run_end) or ends_line(self._data, tag.end)
        if not (has_line_to_itself or (starts_block and not is_html(tag))):
            return False
        last = self._last_in_run[self._closers[opener]]
        nothing_follows = ends_line(self._data, self._tags[last].end)
        another_pair_follows = last in self._closers
        return nothing_follows or another_pair_follows or tag.kind is Kind.TITLE

    def _add_pair(self, opener: int, margin: bytes, run_end: int) -> None:
        tag = self._tags[opener]
        closer = self._closers[opener]
        self.margins[opener] = margin
        self.margins[closer] = margin
        if is_html(tag):
            return
        self.boxes.append((tag.end, self._tags[closer].start))
        is_outdented = margin.startswith(b"    ") and _UNINDENTED_LINE_FOLLOWS.match(self._data, run_end)
        if tag.allows_indented_body or is_outdented:
            self.breaks_margin = True


def _last_of_each_run(runs: list[range]) -> list[int]:
    """Return, for each tag, the last tag of its run."""
    last_tags = []
    for run in runs:
        last_tags += [run[-1]] * len(run)
    return last_tags


def _line_above(data: bytes, line: int) -> bytes:
    end = max(line - 1, 0)
    return data[line_start(data, end) : end]


def _is_between_rows(above: bytes, after: bytes) -> bool:
    return above.lstrip().startswith(b"|") and after.lstrip(b" ").startswith(b"\n|")
