"""Turn the parser's events into blocks."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from twinpage.markdown import html
from twinpage.markdown.anchors import EXPLICIT_ID, github_slug, numbered
from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.fingerprint import CELL, fingerprint, seen_code, seen_literal, seen_prose
from twinpage.markdown.inline import Event, Inline, read_inline
from twinpage.markdown.limits import MAX_BLOCKS, MAX_NESTING, exceeded
from twinpage.markdown.margins import margin_at, outdent, unwrap_margin
from twinpage.markdown.masks import Mask

# Looking up a member of an enum is slow enough to show in a profile.
_PARAGRAPH, _ITEM, _ROW, _HEADING = Kind.PARAGRAPH, Kind.ITEM, Kind.ROW, Kind.HEADING
_BACKSLASH = ord("\\")
_INLINE_STARTS = frozenset(("Emphasis", "Strong", "Strikethrough", "Link", "Image"))
_LANGUAGE = re.compile(r"[\s{.]*([^\s{},]*)")
_STATEMENT = re.compile(
    r"""import\s+(?:[\w*{][\w\s{},*]*\sfrom\s+)?["']|export\s+(?:const|default|function)\s.*[={(]"""
    r"|\{\*.*\*\}$|\{!.*!\}$|--8<--"
)
"""MDX's imports and exports, and the lines that include another file."""


class Walk:
    """One pass over a page. `data` is the page as written, and the events are those of its masked copy."""

    def __init__(self, data: bytes, events: Iterator[Event], masks: dict[int, Mask], blocks: list[Block]):
        self.blocks = blocks
        self.anchors: set[str] = set()
        self.dollars: list[int] = []
        self.unused = dict(masks)
        """The masks that did not become a heading: they stood in code, HTML or the middle of a paragraph."""
        self._data, self._events = data, events
        self._mask_offsets = list(masks)
        self._slugs: dict[str, int] = {}
        self._offset, self._line = 0, 1
        self._containers: list[int] = []
        """The number of each open list or table."""
        self._opened = 0
        self._items: list[bool] = []
        """For each open list item, whether it is a real one and not an admonition."""
        self._quotes = 0
        self._item_is_new = False
        for what, span in events:
            while following := self._step(what, span):
                what, span = following
            if len(blocks) > MAX_BLOCKS:
                raise exceeded(f"is over the limit of {MAX_BLOCKS:,} blocks", self._line)

    def _step(self, what: Any, span: Any) -> Event | None:
        """Take one event. After a tight item's text, returns the event that ends it."""
        if "End" in what:
            self._end(what["End"])
            return None
        if "Start" not in what:
            return None if what == "Rule" else self._prose((what, span))
        value = what["Start"]
        if value == "Paragraph":
            self._prose(next(self._events))
            return None
        name = value if type(value) is str else next(iter(value))
        if name in _INLINE_STARTS:
            return self._prose((what, span))
        self._item_is_new = False
        self._start(name, value, span["start"], span["end"])
        return None

    def _end(self, name: Any) -> None:
        if name == "Item":
            self._items.pop()
            self._item_is_new = False
        elif name == "Table" or "List" in name:
            self._containers.pop()
        elif "BlockQuote" in name:
            self._quotes -= 1

    def _start(self, name: str, value: Any, start: int, end: int) -> None:
        if name == "Item":
            self._open_item(start)
        elif name in ("TableRow", "TableHead"):
            self._row(start, end)
        elif name == "Heading":
            self._heading(int(value[name]["level"][1]), start)
        elif name == "CodeBlock":
            self._code(value[name], start, end)
        elif name in ("List", "Table"):
            self._opened += 1
            self._containers.append(self._opened)
        elif name == "HtmlBlock":
            self._html(start, end)
        elif name == "BlockQuote":
            self._quotes += 1
            if value[name]:
                after = self._data.index(b"]", start) + 1
                self._title(Mask(after, after, Kind.TITLE, value[name].lower(), (after, after)))
        if self._quotes + len(self._items) > MAX_NESTING:
            raise exceeded(f"is nested past the limit of {MAX_NESTING} levels", self._line_at(start))

    def _line_at(self, offset: int) -> int:
        self._line += self._data.count(b"\n", self._offset, offset)
        self._offset = offset
        return self._line

    def _open_item(self, start: int) -> None:
        real = True
        if self.unused:
            head = self._data[start : start + 16]
            mask = self.unused.get(marker := start + len(head) - len(head.lstrip(b" \t\n>")))
            if mask and mask.indented:
                real = False
                self.unused[marker + 4] = self.unused.pop(marker)
        self._items.append(real)
        self._item_is_new = real

    def _read(self, event: Event, start: int) -> Inline:
        self._line += self._data.count(b"\n", self._offset, start)
        self._offset = start
        inline = Inline(event, self._events, self._data, start, self._line)
        if inline.ids or inline.dollars:
            self.anchors.update(inline.ids)
            self.dollars += inline.dollars
        return inline

    def _text_start(self, event: Event) -> int:
        """The range of an escaped character leaves out its backslash."""
        start: int = event[1]["start"]
        return start - (start > 0 and self._data[start - 1] == _BACKSLASH)

    def _source(self, start: int, end: int) -> str:
        source = self._data[start:end].decode()
        return unwrap_margin(source, self._quotes) if "\n" in source else source

    def _add(
        self,
        kind: Kind,
        role: str,
        inline: Inline,
        source: str,
        span: tuple[int, int],
        level: int = 0,
        cells: int = 0,
        label: str = "",
        anchor: str = "",
        container: int = 0,
    ) -> None:
        line, (start, end) = self._line, span
        mark, last, text = inline.fingerprint(role), line + source.count("\n"), inline.prose()
        code, links = inline.code, inline.links
        fields = (
            kind,
            mark,
            line,
            last,
            source,
            text,
            code,
            links,
            level,
            cells,
            label,
            anchor,
            container,
            start,
            end,
        )
        self.blocks.append(tuple.__new__(Block, fields))  # twice as fast as calling Block

    def _prose(self, event: Event) -> Event:
        task = ""
        if "TaskListMarker" in event[0]:
            task = "done" if event[0]["TaskListMarker"] else "open"
            event = next(self._events)
        start = self._text_start(event)
        inline = self._read(event, start)
        is_item, self._item_is_new = self._item_is_new, False
        if (end := inline.end) <= start:
            return inline.following
        source = self._source(start, end)
        if source[-1] == "}" and (explicit := EXPLICIT_ID.search(source[-200:])):
            self.anchors.add(explicit[1])
        if is_item:
            level = sum(self._items)
            role = f"item {level} {self._quotes} {task}"
            self._add(_ITEM, role, inline, source, (start, end), level, container=self._containers[-1])
        elif "DisplayMath" in event[0] and event[1]["end"] == end:
            self._formula(start, end)
        elif source[0] in "ie{-" and _STATEMENT.match(source, 0, 1000):
            self._literal(Kind.CODE, fingerprint("code", "", seen_prose(source)), start, end, source)
        else:
            self._add(_PARAGRAPH, f"paragraph {self._quotes}", inline, source, (start, end))
        return inline.following

    def _row(self, start: int, end: int) -> None:
        raw = self._data[start:end].rstrip()
        end, raw = start + len(raw), raw.lstrip()
        inline = self._read(next(self._events), start := end - len(raw))
        inline.plain = inline.plain.removesuffix(" | ")
        cells, table = inline.marked.count(CELL), self._containers[-1]
        self._add(_ROW, "row", inline, raw.decode(), (start, end), cells=cells, container=table)

    def _heading(self, level: int, opening: int) -> None:
        event = next(self._events)
        if mask := self.unused.pop(opening, None):
            self._masked(mask)
        if "End" in event[0]:
            return
        inline = self._read(event, start := self._text_start(event))
        source, end, explicit = self._source(start, inline.end), inline.end, ""
        if source.endswith("}") and (match := EXPLICIT_ID.search(source[-200:])):
            explicit = match[1]
            end = start + len(self._data[start:end].removesuffix(match[0].encode()).rstrip())
            source = self._source(start, end)
            inline.drop_attributes()
        anchor = explicit or numbered(github_slug(inline.title()), self._slugs)
        self.anchors.add(anchor)
        self._add(_HEADING, f"heading {level} {explicit}", inline, source, (start, end), level, anchor=anchor)

    def _masked(self, mask: Mask) -> None:
        if mask.kind is Kind.TITLE:
            self._title(mask)
        elif mask.kind is Kind.MATH:
            self._formula(mask.start, mask.end)
        elif mask.label:
            self.anchors.update((mask.label, github_slug(mask.label.replace("_", "-"))))

    def _title(self, mask: Mask) -> None:
        start, end = mask.title
        source, line = self._data[start:end].decode(), self._line_at(start)
        inline = read_inline(source, line)
        self._add(Kind.TITLE, f"title {mask.label}", inline, source, mask.title, label=mask.label)

    def _verbatim(self, start: int, end: int, keep_indent: bool = False) -> tuple[int, int, str]:
        """The span of a block whose lines matter, without the space around it, and its source."""
        raw = self._data[start:end].rstrip()
        start, end = start if keep_indent else start + len(raw) - len(raw.lstrip()), start + len(raw)
        return start, end, outdent(self._data[start:end].decode(), margin_at(self._data, start))

    def _literal(self, kind: Kind, mark: str, start: int, end: int, source: str, **fields: Any) -> None:
        line = self._line_at(start)
        fields.setdefault("text", source)
        last = line + source.count("\n")
        self.blocks.append(Block(kind, mark, line, last, source, start=start, end=end, **fields))

    def _formula(self, start: int, end: int) -> None:
        start, end, source = self._verbatim(start, end)
        formula = source[2:-2].strip()
        self._literal(Kind.MATH, fingerprint("math", seen_literal(formula)), start, end, source, text=formula)

    def _code(self, style: Any, start: int, end: int) -> None:
        parts = []
        while "Text" in (what := next(self._events)[0]):
            parts.append(what["Text"])
        code = "".join(parts).removesuffix("\n")
        info = "" if style == "Indented" else style["Fenced"]
        start, end, source = self._verbatim(start, end, keep_indent=style == "Indented")
        if bisect_left(self._mask_offsets, start) < bisect_left(self._mask_offsets, end):
            # A mask lies in the code, so read it from the page as written.
            code = "\n".join(source.split("\n")[style != "Indented" :][: code.count("\n") + 1])
        mark = fingerprint("code", seen_prose(info), seen_code(code))
        language = match[1] if (match := _LANGUAGE.match(info)) else ""
        self._literal(Kind.CODE, mark, start, end, source, text=code, label=language)

    def _html(self, start: int, end: int) -> None:
        while "End" not in next(self._events)[0]:
            pass
        start, end, source = self._verbatim(start, end)
        self.anchors.update(html.ids_in(source))
        seen = seen_code(source) if "<pre" in source else html.seen_html(source)
        self._literal(
            Kind.HTML,
            fingerprint("html", seen),
            start,
            end,
            source,
            text=html.text_of(source),
            code=html.code_in(source),
            links=tuple(html.links_in(source, self._line_at(start))),
            label="comment" if html.is_comment(source) else "",
        )
