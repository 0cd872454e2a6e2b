"""Write a page's nodes as the HTML that Material styles, tying each block to its place in the alignment."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape

from twinpage.markdown.anchors import EXPLICIT_ID
from twinpage.site.render.code import highlighted
from twinpage.site.render.islands import Dialect, with_islands
from twinpage.site.render.nodes import Node, parse_nodes
from twinpage.site.render.text import join_wrapped_lines, prose

_BLOCKS = {"Heading", "Paragraph", "Item", "TableHead", "TableRow", "CodeBlock", "HtmlBlock", "Island"}
_WRAPPERS = {"Emphasis": "em", "Strong": "strong", "Strikethrough": "del"}
_ALERTS = {"Note": "note", "Tip": "tip", "Important": "example", "Warning": "warning", "Caution": "danger"}
_CELL_SIZES = (
    (90, "tp-long"),
    (30, "tp-medium"),
)  # in bytes, which weigh a Chinese character as three letters
_OPENING_TAG = re.compile(r"\s*<(?!script|style)[A-Za-z][\w-]*")
# As on GitHub: in a sentence, these would swallow the rest of the page.
_FILTERED = re.compile(r"(?i)</?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)\b")


@dataclass(frozen=True, slots=True)
class Mark:
    """Says that the block at `line` belongs to a group of the alignment."""

    line: int
    group: int | None
    stale: bool = False
    badge: str = ""
    """HTML to put at the end of the block."""
    spot: str = ""
    """An id to put at its start."""


def to_html(text: str, dialect: Dialect, alerts: Mapping[str, str], marks: Iterable[Mark] = ()) -> str:
    """`alerts` holds the title of each kind of alert."""
    nodes = with_islands(parse_nodes(text), text, dialect)
    writer = _Writer(dialect, alerts, _placed(marks, nodes))
    return join_wrapped_lines(writer.all(nodes) + writer.footnotes())


def _placed(marks: Iterable[Mark], nodes: list[Node]) -> dict[Node, list[Mark]]:
    """Each mark goes to the innermost block that starts on its line, or else to the last one before it."""
    blocks = [node for top in nodes for node in top.walk() if node.kind in _BLOCKS]
    lines = [block.line for block in blocks]
    placed = defaultdict(list)
    for mark in marks if blocks else ():
        placed[blocks[max(bisect_right(lines, mark.line) - 1, 0)]].append(mark)
    return placed


class _Writer:
    def __init__(self, dialect: Dialect, alerts: Mapping[str, str], marks: dict[Node, list[Mark]]) -> None:
        self.dialect, self.alerts, self.marks = dialect, alerts, marks
        self.cited: dict[str, int] = {}
        self.notes: dict[str, Node] = {}

    def all(self, nodes: list[Node], linked: bool = False) -> str:
        parts = []
        for node in nodes:
            if node.kind == "InlineHtml" and (tag := re.match(r"(?i)<(/?)(?:a|code)[\s>]", node.value)):
                linked = not tag[1]
            parts.append(self.block(node) if node.kind in _BLOCKS else self.other(node, linked))
        return "".join(parts)

    def block(self, node: Node) -> str:
        attributes, spots, badges = self.marking(node)
        match node.kind:
            case "Heading":
                tag, inner = node.value["level"].lower(), self.all(node.children)
                if found := EXPLICIT_ID.search(inner):
                    inner = inner[: found.start()].rstrip()
                    attributes = f' id="{escape(found[1])}"{attributes}'
                return f"{spots}<{tag}{attributes}>{inner}</{tag}>{badges}\n"
            case "Paragraph":
                return f"<p{attributes}>{spots}{self.all(node.children)}{badges}</p>\n"
            case "Item":
                own = next((n for n, c in enumerate(node.children) if c.kind in ("List", *_BLOCKS)), None)
                task = ' class="task-list-item"' if _is_task(node) else ""
                rest = "" if own is None else self.all(node.children[own:])
                return f"<li{task}{attributes}>{spots}{self.all(node.children[:own])}{badges}{rest}</li>\n"
            case "CodeBlock":
                info = node.value["Fenced"] if isinstance(node.value, dict) else ""
                language = re.split(r"[^\w+#.-]", info)[0].lower()
                code = f"<pre><span></span><code>{highlighted(node.text, language)}</code></pre>"
                classes = f"language-{language or 'text'} highlight"
                return f'<div class="{classes}"{attributes}>{spots}{code}{badges}</div>\n'
            case "HtmlBlock":  # it may open an element that a later block closes, so nothing can wrap it
                html = node.text
                at = found.end() if (found := _OPENING_TAG.match(html)) else None
                return spots + badges + (html if at is None else html[:at] + attributes + html[at:])
            case _:
                html = self.dialect.convert(node.value)
                return f'<div class="tp-island"{attributes}>{spots}{html}{badges}</div>\n'

    def other(self, node: Node, linked: bool) -> str:
        value = node.value
        match node.kind:
            case "Text":
                return escape(value, quote=False) if linked else prose(value)
            case "Code":
                return f"<code>{escape(value, quote=False)}</code>"
            case "InlineHtml":
                return escape(value) if _FILTERED.match(value) else str(value)
            case "SoftBreak":
                return "\n"
            case "HardBreak":
                return "<br>\n"
            case "Rule":
                return "<hr>\n"
            case "Link" | "Image":
                url = escape(("mailto:" if value["link_type"] == "Email" else "") + value["dest_url"])
                title = f' title="{escape(value["title"])}"' if value["title"] else ""
                if node.kind == "Image":
                    return f'<img alt="{escape(node.text)}" src="{url}"{title}>'
                return f'<a href="{url}"{title}>{self.all(node.children, linked=True)}</a>'
            case "InlineMath" | "DisplayMath":
                return self.formula(escape(value, quote=False), display=node.kind == "DisplayMath")
            case "TaskListMarker":
                box = f'<input type="checkbox" disabled{" checked" if value else ""}>'
                box += '<span class="task-list-indicator"></span>'
                return f'<label class="task-list-control">{box}</label> '
            case "List":
                tag = "ul" if value is None else "ol"
                start = "" if value in (None, 1) else f' start="{value}"'
                return f"<{tag}{start}>\n{self.all(node.children)}</{tag}>\n"
            case "BlockQuote" if value:
                title = f'<p class="admonition-title">{self.alerts[value]}</p>'
                return f'<div class="admonition {_ALERTS[value]}">{title}\n{self.all(node.children)}</div>\n'
            case "BlockQuote":
                return f"<blockquote>\n{self.all(node.children)}</blockquote>\n"
            case "Table":
                head, *rows = (self.row(row, value) for row in node.children)
                return f"<table>\n<thead>\n{head}</thead>\n<tbody>\n{''.join(rows)}</tbody>\n</table>\n"
            case "FootnoteReference":
                label = value.casefold()
                back = "" if label in self.cited else f' id="fnref:{len(self.cited) + 1}"'
                number = self.cited.setdefault(label, len(self.cited) + 1)
                return f'<sup{back}><a class="footnote-ref" href="#fn:{number}">{number}</a></sup>'
            case "FootnoteDefinition":
                self.notes.setdefault(value.casefold(), node)
                return ""
            case kind:
                tag = _WRAPPERS.get(kind, "span")
                return f"<{tag}>{self.all(node.children, linked)}</{tag}>"

    def row(self, row: Node, alignments: tuple[str, ...]) -> str:
        attributes, spots, badges = self.marking(row)
        tag = "th" if row.kind == "TableHead" else "td"
        cells = []
        for cell, side in zip(row.children, alignments, strict=False):
            style = "" if side == "None" else f' style="text-align: {side.lower()}"'
            length = len(cell.text.encode())
            size = next((f' class="{name}"' for least, name in _CELL_SIZES if length > least), "")
            cells.append(f"<{tag}{size}{style}>{spots}{self.all(cell.children)}{badges}</{tag}>\n")
            spots = badges = ""
        return f"<tr{attributes}>\n{''.join(cells)}</tr>\n"

    def formula(self, tex: str, display: bool) -> str:
        if not self.dialect.math:
            return f'<span class="tp-formula">$${tex}$$</span>' if display else f"${tex}$"
        return '<span class="arithmatex">' + (f"\\[{tex}\\]" if display else f"\\({tex}\\)") + "</span>"

    def footnotes(self) -> str:
        items: list[str] = []
        while len(items) < len(self.cited):  # a footnote may cite another
            for label, number in list(self.cited.items())[len(items) :]:
                body = self.all(self.notes[label].children) if label in self.notes else ""
                back = f' <a class="footnote-backref" href="#fnref:{number}">&#8617;</a>'
                body = body[:-5] + back + "</p>" if body.endswith("</p>\n") else body + back
                items.append(f'<li id="fn:{number}">{body}</li>\n')
        return f'<div class="footnote">\n<hr>\n<ol>\n{"".join(items)}</ol>\n</div>\n' if items else ""

    def marking(self, node: Node) -> tuple[str, str, str]:
        """A block's attributes, and what goes before and after its content."""
        marks = self.marks.get(node, [])
        groups = " ".join(dict.fromkeys(str(mark.group) for mark in marks if mark.group is not None))
        attributes = f' data-tp="{groups}"' if groups else ""
        if any(mark.stale for mark in marks):
            attributes += " data-tp-stale"
        spots = "".join(f'<span class="tp-spot" id="{mark.spot}"></span>' for mark in marks if mark.spot)
        return attributes, spots, "".join(dict.fromkeys(mark.badge for mark in marks))


def _is_task(item: Node) -> bool:
    first = item.children[:1]
    return any(node.kind == "TaskListMarker" for top in first for node in (top, *top.children[:1]))
