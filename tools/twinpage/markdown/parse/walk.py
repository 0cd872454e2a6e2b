"""Turn the parser's events into blocks."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from twinpage.markdown.blocks import Block, Heading, Kind, Link, Syntax
from twinpage.markdown.dialects.hugo import title_text
from twinpage.markdown.dialects.mdx import outdented
from twinpage.markdown.dialects.mermaid import read_diagram
from twinpage.markdown.elements import html
from twinpage.markdown.elements.anchors import bracketed_id, explicit_id, github_slug, number_repeat
from twinpage.markdown.elements.margins import margin_at, outdent, unwrap_margin
from twinpage.markdown.extensions.constructs import Construct, Dialect, Tag
from twinpage.markdown.fingerprint import CELL, MASK, Hash, seen_code, seen_literal, seen_prose
from twinpage.markdown.limits import MAX_BLOCKS, MAX_NESTING, exceeded
from twinpage.markdown.parse.inline import Event, Inline, events_of, read_inline, seen_syntax, with_words
from twinpage.markdown.parse.masking import MaskedPage, syntax_of
from twinpage.markdown.tree.nodes import Parser
from twinpage.runtime.regex import lazy_regex

# Looking up a member of an enum is slow enough to show in a profile.
_PARAGRAPH, _ITEM, _ROW, _HEADING = Kind.PARAGRAPH, Kind.ITEM, Kind.ROW, Kind.HEADING
_BACKSLASH = ord("\\")
_INLINE_STARTS = frozenset(("Emphasis", "Strong", "Strikethrough", "Link", "Image"))
_LANGUAGE = lazy_regex(r"[\s{.]*([^\s{},]*)")


class PageText(NamedTuple):
    """What every walk over one page shares."""

    data: bytes
    """As it is written."""
    masked: MaskedPage
    dialects: Sequence[Dialect]
    hashed: Hash
    version: int
    outdent: bool = False
    """Whether indentation makes no code."""

    def events(self, hidden: bytes, dollars: list[int], parser: Parser = events_of) -> Iterator[Event]:
        """Return the events of the page's text with its constructs hidden."""
        if not self.outdent:
            return parser(hidden, dollars)
        page = outdented(hidden, self.version)
        return page.restored(parser(page.data, map(page.offset_of, dollars)))


class Walk:
    """One pass over a page. The events come from its masked text, with the constructs hidden."""

    def __init__(self, page: PageText, events: Iterator[Event], constructs: dict[int, Construct]):
        self.blocks: list[Block] = []
        self.boxes: list[tuple[int, int]] = []
        """The span of each admonition's or tab's body."""
        self.ends: dict[int, int] = {}
        """For the offset of each line that opens a box, that of the line that closes it."""
        self.in_items: dict[int, int] = {}
        """For the blocks in a list item that are not its first paragraph, by number, the item's depth."""
        self.anchors: set[str] = set()
        """The ids that are no heading's."""
        self.headings: list[Heading] = []
        self.dollars: list[int] = []
        self.unused = dict(constructs)
        """The constructs that did not become a heading: they stood in code, HTML or a paragraph."""
        self.used: dict[int, Construct] = {}
        """The others, by the offset of their heading."""
        self._version = page.version
        self._data, self._masked, self._events, self._hashed = page.data, page.masked, events, page.hashed
        self._tags = page.masked.tags
        self._statements = [dialect for dialect in page.dialects if dialect.statement]
        self._statement = re.compile("|".join([each.statement for each in self._statements]) or "(?!)")
        self._construct_offsets = list(constructs)
        self._open_boxes: list[Construct] = []
        self._quote_end = 0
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
            if len(self.blocks) > MAX_BLOCKS:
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
            self._open_item(start, end)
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
            while "End" not in next(self._events)[0]:
                pass
            self._html(start, end)
        elif name == "BlockQuote":
            self._quotes, self._quote_end = self._quotes + 1, end
            if value[name]:
                after = self._data.index(b"]", start) + 1
                self._title(Construct(after, after, Kind.TITLE, value[name].lower(), (after, after)))
                self.boxes.append((after + 1, end))
        if self._quotes + len(self._items) > MAX_NESTING:
            raise exceeded(f"is nested past the limit of {MAX_NESTING} levels", self._line_at(start))

    def _line_at(self, offset: int) -> int:
        self._line += self._data.count(b"\n", self._offset, offset)
        self._offset = offset
        return self._line

    def _open_item(self, start: int, end: int) -> None:
        real = True
        if self.unused:
            head = self._data[start : start + 16]
            construct = self.unused.get(marker := start + len(head) - len(head.lstrip(b" \t\n>")))
            if construct and construct.indented:
                real = False
                self.unused[marker + 4] = self.unused.pop(marker)
                self.boxes.append((construct.end + 1, end))
        self._items.append(real)
        self._item_is_new = real

    def _read(self, event: Event, start: int) -> Inline:
        inline = Inline(event, self._events, self._data, start, self._line_at(start))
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
        start: int,
        end: int,
        source: str,
        level: int = 0,
        cells: int = 0,
        label: str = "",
        anchor: str = "",
        container: int = 0,
    ) -> None:
        syntax: tuple[Syntax, ...] = ()
        if self._tags and (
            tags := [*self._masked.tags_in(start, end), *self._masked.tags_behind(inline.links)]
        ):
            syntax = syntax_of(tags)
            inline.unmask(syntax)
            links = tuple(self._links_of(tags))
            inline.details += self._seen_links(links)
            inline.links += links
        mark, line, text = inline.fingerprint(role, self._hashed), self._line, inline.prose()
        last, code, links = line + source.count("\n"), inline.code, inline.links
        if self._items and kind is not _ITEM:
            self.in_items[len(self.blocks)] = sum(self._items)
        # Every block of prose is made here, and `_make` takes half as long as the class itself.
        own = kind, mark, line, last, start, end, source, text, code, links, level, cells, label, anchor
        self.blocks.append(Block._make((*own, container, syntax, False, "", 0, 0)))

    def _links_of(self, tags: Sequence[Tag]) -> Iterator[Link]:
        """The addresses in the tags of the block that is being read. The ids in JSX become anchors."""
        for tag in tags:
            for url in tag.links:
                yield Link(url, self._line + self._data.count(b"\n", self._offset, tag.start))
            if tag.syntax and (written := tag.syntax.written).startswith("<"):
                self.anchors.update(html.ids_in(written))
                yield from html.links_in(
                    written, self._line + self._data.count(b"\n", self._offset, tag.start)
                )

    def _seen_links(self, links: Iterable[Link]) -> list[str]:
        """Return the addresses in tags for a fingerprint. Version 2 overlooked them."""
        return [link.url for link in links] if self._version > 2 else []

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
        if source[-1] == "}" and (explicit := explicit_id(source)):
            self.anchors.add(explicit[1])
        if is_item:
            level = sum(self._items)
            role = f"item {level} {self._quotes} {task}"
            self._add(_ITEM, role, inline, start, end, source, level=level, container=self._containers[-1])
        elif "DisplayMath" in event[0] and event[1]["end"] == end:
            self._formula(start, end)
        elif self._statement.match(source, 0, 1000):
            label = next(
                each.statement_label for each in self._statements if re.match(each.statement, source[:1000])
            )
            self._statement_block(start, end, source, label)
        else:
            self._add(_PARAGRAPH, f"paragraph {self._quotes}", inline, start, end, source)
        return inline.following

    def _statement_block(self, start: int, end: int, source: str, label: str) -> None:
        self._literal(
            Kind.CODE, self._hashed("code", "", seen_prose(source)), start, end, source, label=label
        )

    def _row(self, start: int, end: int) -> None:
        raw = self._data[start:end].rstrip()
        end, raw = start + len(raw), raw.lstrip()
        inline = self._read(next(self._events), start := end - len(raw))
        inline.plain = inline.plain.removesuffix(" | ")
        cells, table = inline.marked.count(CELL), self._containers[-1]
        self._add(_ROW, "row", inline, start, end, raw.decode(), cells=cells, container=table)

    def _heading(self, level: int, opening: int) -> None:
        event = next(self._events)
        if construct := self.unused.pop(opening, None):
            self.used[opening] = construct
            self._construct(construct)
        if "End" in event[0]:
            return
        inline = self._read(event, start := self._text_start(event))
        source, end, explicit = self._source(start, inline.end), inline.end, ""
        if match := explicit_id(source):
            explicit = match[1]
            end = start + len(self._data[start:end].removesuffix(match[0].encode()).rstrip())
            source = self._source(start, end)
            inline.drop_attributes()
        title, role = inline.title(), f"heading {level} {explicit}"
        if not explicit and (match := bracketed_id(title)):  # it stays in the text, as records know it
            title, explicit = title[: match.start()], match[1]
        anchor = explicit or number_repeat(github_slug(title), self._slugs)
        self.headings.append(Heading(anchor, title, bool(explicit)))
        self._add(_HEADING, role, inline, start, end, source, level=level, anchor=anchor)

    def _construct(self, construct: Construct) -> None:
        if construct.kind is Kind.TITLE:
            self._title(construct)
            if self._data.startswith(b"[!", construct.start):
                self.boxes.append((construct.end + 1, self._quote_end))
            elif construct.sign and (construct.box or self._version <= 2):
                self._open_boxes.append(construct)
        elif construct.kind is Kind.HTML:
            self._html(construct.start, construct.end, construct.label)
        elif construct.kind is Kind.CODE:
            self._tagged_code(construct)
        elif construct.kind is Kind.MATH:
            self._formula(construct.start, construct.end, len(construct.sign))
        elif construct.label:
            self.anchors.update((construct.label, github_slug(construct.label.replace("_", "-"))))
        elif self._open_boxes and not construct.is_tag:
            self._close_boxes(construct)

    def _close_boxes(self, closer: Construct) -> None:
        """Close the innermost box with this very sign, or else with a like one, and all that it holds."""
        opened = self._open_boxes
        first = len(opened) - 1
        if opened[first].sign != closer.sign and self._version > 2:
            near = range(len(opened))[-MAX_NESTING:]
            alike = [n for n in near if opened[n].sign[0] == closer.sign[0]]
            first = max([n for n in alike if opened[n].sign == closer.sign] or alike, default=len(opened))
        for box in opened[first:]:
            self.boxes.append((box.end + 1, closer.start))
            self.ends[box.start] = closer.start
        del opened[first:]

    def _title(self, construct: Construct) -> None:
        start, end = construct.title
        source, line = self._data[start:end].decode(), self._line_at(start)
        source = title_text(source) if construct.is_tag else source
        inline = read_inline(
            self._masked.data[start:end].decode() if self._masked.tags_in(start, end) else source, line
        )
        self._add(Kind.TITLE, f"title {construct.label}", inline, start, end, source, label=construct.label)

    def _verbatim(self, start: int, end: int, keep_indent: bool = False) -> tuple[int, int, str]:
        """The span of a block whose lines matter, without the space around it, and its source."""
        raw = self._data[start:end].rstrip()
        start, end = start if keep_indent else start + len(raw) - len(raw.lstrip()), start + len(raw)
        source = self._data[start:end].decode()
        return start, end, outdent(source, margin_at(self._data, start)) if "\n" in source else source

    def _literal(self, kind: Kind, mark: str, start: int, end: int, source: str, **fields: Any) -> None:
        line = self._line_at(start)
        fields.setdefault("text", source)
        last = line + source.count("\n")
        if self._items:
            self.in_items[len(self.blocks)] = sum(self._items)
        self.blocks.append(Block(kind, mark, line, last, start, end, source, **fields))

    def _formula(self, start: int, end: int, delimiter: int = 2) -> None:
        start, end, source = self._verbatim(start, end)
        formula = source[delimiter:-delimiter].strip()
        self._literal(
            Kind.MATH, self._hashed("math", seen_literal(formula)), start, end, source, text=formula
        )

    def _code(self, style: Any, start: int, end: int) -> None:
        parts = []
        while "Text" in (what := next(self._events)[0]):
            parts.append(what["Text"])
        code = "".join(parts).removesuffix("\n")
        info = "" if style == "Indented" else style["Fenced"]
        start, end, source = self._verbatim(start, end, keep_indent=style == "Indented")
        if MASK in code or (style == "Indented" and self._masked.tags_in(start, end)):
            code = source if style == "Indented" else source.partition("\n")[2].rpartition("\n")[0]
        elif bisect_left(self._construct_offsets, start) < bisect_left(self._construct_offsets, end):
            # A construct lies in the code, so read it from the page as written.
            code = "\n".join(source.split("\n")[style != "Indented" :][: code.count("\n") + 1])
        mark = self._hashed("code", seen_prose(info), seen_code(code))
        language = match[1] if (match := _LANGUAGE.match(info)) else ""
        syntax = _diagram(language, code)
        self._literal(Kind.CODE, mark, start, end, source, text=code, label=language, syntax=syntax)

    def _tagged_code(self, construct: Construct) -> None:
        """Code between two tags, or an `import` or `export`."""
        start, end, source = self._verbatim(construct.start, construct.end)
        if not (construct.is_tag and (syntax := syntax_of(self._masked.tags_in(start, end)))):
            self._statement_block(start, end, source, construct.label)
            return
        body = self._data[slice(*construct.title)].decode()
        code = outdent(body, margin_at(self._data, start)).lstrip("\n").rstrip()
        mark = self._hashed("code", *seen_syntax(syntax), seen_code(code))
        syntax += _diagram(construct.label, code)
        self._literal(Kind.CODE, mark, start, end, source, text=code, label=construct.label, syntax=syntax)

    def _html(self, start: int, end: int, label: str = "") -> None:
        start, end, source = self._verbatim(start, end)
        line, tags = self._line_at(start), self._tags and self._masked.tags_in(start, end)
        shown, syntax = self._masked.data[start:end].decode() if tags else source, syntax_of(tags)
        self.anchors.update(html.ids_in(shown))
        if label == "tags":
            mark = self._hashed("html", *seen_syntax(syntax), *self._seen_links(self._links_of(tags)))
        else:
            mark = self._hashed("html", seen_code(source) if "<pre" in source else html.seen_html(source))
        label = "comment" if html.is_comment(shown) else label
        text, code = html.text_of(shown), html.code_in(source)
        links = tuple(link for link in html.links_in(shown, line) if MASK not in link.url)
        if tags:
            text, links = " ".join(with_words(text, syntax).split()), (*links, *self._links_of(tags))
        fields = {"text": text, "code": code, "links": links, "label": label, "syntax": syntax}
        self._literal(Kind.HTML, mark, start, end, source, **fields)


def _diagram(language: str, code: str) -> tuple[Syntax, ...]:
    return (found,) if language == "mermaid" and (found := read_diagram(code)) else ()
