"""Follow the parser's events through a page, and have a block made of each paragraph, heading and so on.

The events come from the page's masked text, in which each construct of a dialect is an empty heading.
"""

import re
from collections.abc import Iterator
from typing import Any

from twinpage.markdown.blocks import Heading, Kind
from twinpage.markdown.elements.anchors import bracketed_id, explicit_id, github_slug, number_repeat
from twinpage.markdown.elements.margins import outdent_prose
from twinpage.markdown.extensions.constructs import Construct
from twinpage.markdown.fingerprint import CELL
from twinpage.markdown.limits import MAX_NESTING, exceeded
from twinpage.markdown.parse.boxes import BoxMatcher
from twinpage.markdown.parse.builder import BlockBuilder
from twinpage.markdown.parse.events import Event
from twinpage.markdown.parse.hiding import ITEM_MARKER
from twinpage.markdown.parse.inline import Inline, collect_inline
from twinpage.markdown.parse.page import PageText
from twinpage.markdown.parse.structure import PageStructure

# Looking up a member of an enum is slow enough to show in a profile.
_PARAGRAPH = Kind.PARAGRAPH
_ITEM = Kind.ITEM
_ROW = Kind.ROW
_HEADING = Kind.HEADING

_BACKSLASH = ord("\\")
_INLINE_ELEMENTS = frozenset(("Emphasis", "Strong", "Strikethrough", "Link", "Image"))
_STATEMENT_REACH = 1000
"""How many characters of a paragraph may show that it is a statement."""
_MARKER_REACH = 16
"""How many bytes of margin may stand before an item's marker."""


def walk_page(page: PageText, events: Iterator[Event], constructs: dict[int, Construct]) -> PageStructure:
    """Turn the events of a page into blocks. Raises `Unreadable` past a limit."""
    structure = PageStructure(unconfirmed=dict(constructs))
    _Walker(page, events, structure).run()
    return structure


class _Walker:
    """Knows which lists, quotes and tables are open around the event at hand."""

    def __init__(self, page: PageText, events: Iterator[Event], structure: PageStructure) -> None:
        self._page = page
        self._data = page.data
        self._events = events
        self._structure = structure
        self._builder = BlockBuilder(page, structure)
        self._boxes = BoxMatcher(page, structure)
        self._statement = _any_statement(page)
        self._slugs: dict[str, int] = {}
        self._containers: list[int] = []  # the number of each open list or table
        self._container_count = 0
        self._are_items_real: list[bool] = []  # for each open item; one that stands in for a box is not
        self._item_needs_text = False  # whether the next prose is an item's own, and not a paragraph in it
        self._quotes = 0
        self._quote_end = 0

    def run(self) -> None:
        """Take in every event."""
        for event in self._events:
            # The text of a tight item has no end event of its own, so reading it takes one event too many.
            while following := self._take(event):
                event = following

    def _take(self, event: Event) -> Event | None:
        """Take in one event and those that belong to it. Return any further one that was read."""
        content, span = event
        if "End" in content:
            self._end(content["End"])
            return None
        if "Start" not in content:
            return None if content == "Rule" else self._read_prose(event)
        element = content["Start"]
        if element == "Paragraph":
            self._read_prose(next(self._events))
            return None
        name = element if type(element) is str else next(iter(element))
        if name in _INLINE_ELEMENTS:
            return self._read_prose(event)
        self._item_needs_text = False
        self._start(name, element, span["start"], span["end"])
        return None

    def _start(self, name: str, element: Any, start: int, end: int) -> None:
        if name == "Heading":
            level = int(element[name]["level"].removeprefix("H"))
            self._read_heading(level, start)
        elif name == "Item":
            self._open_item(start, end)
        elif name in ("TableRow", "TableHead"):
            self._read_row(start, end)
        elif name == "CodeBlock":
            self._read_code(element[name], start, end)
        elif name in ("List", "Table"):
            self._container_count += 1
            self._containers.append(self._container_count)
        elif name == "HtmlBlock":
            while "End" not in next(self._events)[0]:
                pass
            self._builder.add_html(start, end)
        elif name == "BlockQuote":
            self._open_quote(element[name], start, end)
        if self._quotes + len(self._are_items_real) > MAX_NESTING:
            raise exceeded(f"is nested past the limit of {MAX_NESTING} levels", self._builder.line_at(start))

    def _end(self, element: Any) -> None:
        if element == "Item":
            if self._are_items_real.pop():
                self._builder.item_depth -= 1
            self._item_needs_text = False
        elif element == "Table" or "List" in element:
            self._containers.pop()
        elif "BlockQuote" in element:
            self._quotes -= 1

    def _open_item(self, start: int, end: int) -> None:
        is_real = not (self._structure.unconfirmed and self._open_indented_box(start, end))
        self._are_items_real.append(is_real)
        self._item_needs_text = is_real
        if is_real:
            self._builder.item_depth += 1

    def _open_indented_box(self, start: int, end: int) -> bool:
        """Note the box that this list item stands in for, and tell whether there is one."""
        unconfirmed = self._structure.unconfirmed
        head = self._data[start : start + _MARKER_REACH]
        marker = start + len(head) - len(head.lstrip(b" \t\n>"))
        construct = unconfirmed.get(marker)
        if not construct or not construct.indented:
            return False
        unconfirmed[marker + len(ITEM_MARKER)] = unconfirmed.pop(marker)  # its heading follows the marker
        self._structure.boxes.append((construct.end + 1, end))
        return True

    def _open_quote(self, alert_type: str | None, start: int, end: int) -> None:
        self._quotes += 1
        self._quote_end = end
        if alert_type:  # GitHub's `> [!NOTE]`, which has an empty title
            after = self._data.index(b"]", start) + 1
            self._builder.add_title(Construct(after, after, Kind.TITLE, alert_type.lower(), (after, after)))
            self._structure.boxes.append((after + 1, end))

    def _read_inline(self, first: Event, start: int | None = None) -> Inline:
        if start is None:
            start = first[1]["start"]
            if start > 0 and self._data[start - 1] == _BACKSLASH:  # the span of an escape leaves this out
                start -= 1
        inline = collect_inline(first, self._events, self._data, start, self._builder.line_at(start))
        if inline.ids or inline.mistaken_dollars:
            self._structure.anchors.update(inline.ids)
            self._structure.mistaken_dollars += inline.mistaken_dollars
        return inline

    def _source_of(self, inline: Inline) -> str:
        source = self._data[inline.start : inline.end].decode()
        return outdent_prose(source, self._quotes) if "\n" in source else source

    def _read_prose(self, first: Event) -> Event:
        """Read a paragraph or the text of a list item, and return the event that follows it."""
        task = ""
        if "TaskListMarker" in first[0]:
            task = "done" if first[0]["TaskListMarker"] else "open"
            first = next(self._events)
        inline = self._read_inline(first)
        is_item = self._item_needs_text
        self._item_needs_text = False
        if inline.end <= inline.start:
            return inline.following
        source = self._source_of(inline)
        if source[-1] == "}" and (written_id := explicit_id(source)):
            self._structure.anchors.add(written_id[1])
        if is_item:
            level = self._builder.item_depth
            context = f"item {level} {self._quotes} {task}"
            self._builder.add_prose(
                _ITEM, context, inline, source, level=level, container=self._containers[-1]
            )
        elif "DisplayMath" in first[0] and first[1]["end"] == inline.end:
            self._builder.add_formula(inline.start, inline.end)
        elif self._statement.match(source, 0, _STATEMENT_REACH):
            self._builder.add_statement(inline.start, inline.end, source, self._statement_label(source))
        else:
            self._builder.add_prose(_PARAGRAPH, f"paragraph {self._quotes}", inline, source)
        return inline.following

    def _statement_label(self, source: str) -> str:
        for dialect in self._page.dialects:
            if dialect.statement and re.match(dialect.statement, source[:_STATEMENT_REACH]):
                return dialect.statement_label
        return ""

    def _read_row(self, start: int, end: int) -> None:
        row = self._data[start:end].rstrip()
        end = start + len(row)
        row = row.lstrip()
        inline = self._read_inline(next(self._events), start=end - len(row))
        inline.end = end
        inline.plain = inline.plain.removesuffix(" | ")
        cells = inline.marked.count(CELL)
        self._builder.add_prose(
            _ROW, "row", inline, row.decode(), cells=cells, container=self._containers[-1]
        )

    def _read_code(self, style: Any, start: int, end: int) -> None:
        parts = []
        while "Text" in (content := next(self._events)[0]):
            parts.append(content["Text"])
        code = "".join(parts).removesuffix("\n")
        info = None if style == "Indented" else style["Fenced"]
        self._builder.add_code(start, end, code, info)

    def _read_heading(self, level: int, start: int) -> None:
        """Read a heading of the page, or the empty one that hides a construct."""
        first = next(self._events)
        if construct := self._structure.unconfirmed.pop(start, None):
            self._structure.confirmed[start] = construct
            self._add_construct(construct)
        if "End" in first[0]:
            return
        inline = self._read_inline(first)
        source = self._source_of(inline)
        written_id = ""
        if match := explicit_id(source):
            written_id = match[1]
            text = self._data[inline.start : inline.end].removesuffix(match[0].encode())
            inline.end = inline.start + len(text.rstrip())
            inline.drop_attributes()
            source = self._source_of(inline)
        context = f"heading {level} {written_id}"
        title = inline.title()
        if not written_id and (match := bracketed_id(title)):  # it stays in the text, as records know it
            written_id = match[1]
            title = title[: match.start()]
        anchor = written_id or number_repeat(github_slug(title), self._slugs)
        self._structure.headings.append(Heading(anchor, title, bool(written_id)))
        self._builder.add_prose(_HEADING, context, inline, source, level=level, anchor=anchor)

    def _add_construct(self, construct: Construct) -> None:
        kind = construct.kind
        if kind is None and construct.label:  # a MyST target
            slug = github_slug(construct.label.replace("_", "-"))
            self._structure.anchors.update((construct.label, slug))
        elif kind is None:
            self._boxes.close(construct)
        elif kind is Kind.TITLE:
            self._builder.add_title(construct)
            self._boxes.open(construct, self._quote_end)
        elif kind is Kind.CODE:
            self._builder.add_code_construct(construct)
        elif kind is Kind.HTML:
            self._builder.add_html(construct.start, construct.end, construct.label)
        elif kind is Kind.MATH:
            self._builder.add_formula(construct.start, construct.end, len(construct.sign))


def _any_statement(page: PageText) -> re.Pattern[str]:
    """Return the pattern for the start of a paragraph that one of the page's dialects takes for code."""
    patterns = [dialect.statement for dialect in page.dialects if dialect.statement]
    return re.compile("|".join(patterns) or "(?!)")
