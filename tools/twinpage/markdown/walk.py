"""Turn the parser's events into blocks."""

import re
from collections.abc import Iterator
from typing import Any

from twinpage.markdown import html
from twinpage.markdown.anchors import EXPLICIT_ID, github_slug, numbered
from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.fingerprint import fingerprint, seen_code, seen_literal, seen_prose
from twinpage.markdown.inline import Event, Inline, read_inline
from twinpage.markdown.limits import MAX_BLOCKS, MAX_NESTING, exceeded
from twinpage.markdown.margins import margin_at, outdent, unwrap_margin
from twinpage.markdown.masks import Mask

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
        self._slugs: dict[str, int] = {}
        self._offset, self._line = 0, 1
        self._containers: list[int] = []
        """The number of each open list or table."""
        self._opened = 0
        self._items: list[bool] = []
        """For each open list item, whether it is a real one and not an admonition."""
        self._quotes = 0
        self._item_is_new = False
        self._task = ""
        event = next(events, None)
        while event:
            event = self._step(*event) or next(events, None)
            if len(blocks) > MAX_BLOCKS:
                raise exceeded(f"is over the limit of {MAX_BLOCKS:,} blocks", self._line)

    def _step(self, what: Any, span: Any) -> Event | None:
        """Take one event. Returns the next one, if it had to be read to find a block's end."""
        if type(what) is str:
            return None if what == "Rule" else self._prose((what, span))
        ((tag, value),) = what.items()
        if tag not in ("Start", "End"):
            return self._prose((what, span))
        name = value if type(value) is str else next(iter(value))
        if tag == "End":
            if name == "Item":
                self._items.pop()
                self._item_is_new = False
            elif name in ("List", "Table"):
                self._containers.pop()
            elif name == "BlockQuote":
                self._quotes -= 1
        elif name == "Paragraph":
            return self._prose(next(self._events))
        elif name in _INLINE_STARTS:
            return self._prose((what, span))
        else:
            self._item_is_new = False
            self._start(name, value, span["start"], span["end"])
        return None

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

    def _read(self, event: Event) -> tuple[Inline, int, int]:
        """The inline content that begins with this event, its offset and its line."""
        start: int = event[1]["start"]
        start -= self._data[start - 1 : start] == b"\\"
        line = self._line_at(start)
        inline = Inline(event, self._events, self._data, start, line)
        if inline.ids or inline.dollars:
            self.anchors.update(inline.ids)
            self.dollars += inline.dollars
        return inline, start, line

    def _source(self, start: int, end: int) -> str:
        source = self._data[start:end].decode()
        return unwrap_margin(source, self._quotes) if "\n" in source else source

    def _prose(self, event: Event) -> Event | None:
        if "TaskListMarker" in event[0]:
            self._task = "done" if event[0]["TaskListMarker"] else "open"
            return None
        inline, start, line = self._read(event)
        is_item, task, self._item_is_new, self._task = self._item_is_new, self._task, False, ""
        if inline.end <= start:
            return inline.following
        source = self._source(start, inline.end)
        if source[-1] == "}" and (explicit := EXPLICIT_ID.search(source[-200:])):
            self.anchors.add(explicit[1])
        if not is_item and "DisplayMath" in event[0] and event[1]["end"] == inline.end:
            self._formula(start, inline.end)
        elif not is_item and _STATEMENT.match(source, 0, 1000):
            self._literal(Kind.CODE, fingerprint("code", "", seen_prose(source)), start, inline.end, source)
        else:
            kind, level = (Kind.ITEM, sum(self._items)) if is_item else (Kind.PARAGRAPH, 0)
            self.blocks.append(
                Block(
                    kind,
                    fingerprint(f"prose {level} {self._quotes} {task}", inline.seen()),
                    line,
                    line + source.count("\n"),
                    source,
                    inline.prose(),
                    tuple(inline.code),
                    tuple(inline.links),
                    level,
                    container=self._containers[-1] if is_item else 0,
                    start=start,
                    end=inline.end,
                )
            )
        return inline.following

    def _row(self, start: int, end: int) -> None:
        line = self._line_at(start)
        inline = Inline(next(self._events), self._events, self._data, start, line)
        self.anchors.update(inline.ids)
        self.dollars += inline.dollars
        raw = self._data[start:end].rstrip()
        start, raw = start + len(raw) - len(raw.lstrip()), raw.lstrip()
        block = _inline_block(Kind.ROW, "row", inline, raw.decode(), line, start, start + len(raw))
        self.blocks.append(block._replace(cells=inline.cells(), container=self._containers[-1]))

    def _heading(self, level: int, opening: int) -> None:
        event = next(self._events)
        if mask := self.unused.pop(opening, None):
            self._masked(mask)
        if "End" in event[0]:
            return
        inline, start, line = self._read(event)
        source, end, anchor, attributes = self._source(start, inline.end), inline.end, "", ""
        if source.endswith("}") and (match := EXPLICIT_ID.search(source[-200:])):
            anchor, attributes = match[1], match[0]
            kept = self._data[start:end].removesuffix(attributes.encode()).rstrip()
            end = start + len(kept)
            source = self._source(start, end)
            inline.drop_attributes()
        block = _inline_block(Kind.HEADING, f"heading {level} {anchor}", inline, source, line, start, end)
        anchor = anchor or numbered(github_slug(inline.title()), self._slugs)
        self.anchors.add(anchor)
        self.blocks.append(block._replace(level=level, anchor=anchor))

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
        block = _inline_block(Kind.TITLE, f"title {mask.label}", inline, source, line, start, end)
        self.blocks.append(block._replace(label=mask.label))

    def _verbatim(self, start: int, end: int) -> tuple[int, int, str]:
        """The span of a block whose lines matter, without the space around it, and its source."""
        raw = self._data[start:end].rstrip()
        start, end = start + len(raw) - len(raw.lstrip()), start + len(raw)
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
        # The code is read from the page as written, because a mask may lie in it.
        parts = []
        while "End" not in (event := next(self._events))[0]:
            first, last = event[1]["start"], event[1]["end"]
            parts.append(self._data[first:last].decode() if last > first else event[0]["Text"])
        code = "".join(parts).removesuffix("\n")
        if style == "Indented":
            info, source = "", code.rstrip()
            end = start + len(self._data[start:end].rstrip())
        else:
            info = style["Fenced"]
            start, end, source = self._verbatim(start, end)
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


def _inline_block(
    kind: Kind, role: str, inline: Inline, source: str, line: int, start: int, end: int
) -> Block:
    mark, last = fingerprint(role, inline.seen()), line + source.count("\n")
    code, links = tuple(inline.code), tuple(inline.links)
    return Block(kind, mark, line, last, source, inline.prose(), code, links, start=start, end=end)
