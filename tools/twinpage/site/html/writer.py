"""Write a page's nodes as the HTML that Material styles, tying each block to its line in the file."""

import posixpath
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from itertools import groupby

from twinpage.links.relative import rebase_link
from twinpage.markdown.dialects.includes import includes_in
from twinpage.markdown.elements.anchors import bracketed_id, explicit_id, github_slug
from twinpage.markdown.extensions.parts import TAB, Include, covers
from twinpage.markdown.tree.components import Component, Components
from twinpage.markdown.tree.content import read_content
from twinpage.markdown.tree.nodes import INLINE, Node
from twinpage.markdown.tree.panels import Panel
from twinpage.messages.errors import Unreadable
from twinpage.project.patterns import is_markdown
from twinpage.runtime.regex import lazy_regex
from twinpage.site.content.fences import read_fence
from twinpage.site.content.includes import IncludedFiles
from twinpage.site.content.inline import KEPT_ATTRIBUTES, apply_inline_syntax
from twinpage.site.content.listings import Listing, with_notations
from twinpage.site.content.tables import list_as_table
from twinpage.site.html.boxes import BoxHtml, box_html, tabs_html
from twinpage.site.html.code import listing_html
from twinpage.site.html.formulas import mathml
from twinpage.site.html.links import replace_addresses
from twinpage.site.html.mkdocs_syntax import Extensions, with_islands
from twinpage.site.html.templates import Placeholders
from twinpage.site.html.text import join_wrapped_lines, prose
from twinpage.site.model.words import SiteWords

_BLOCKS = {
    *("Heading", "Paragraph", "Item", "TableHead", "TableRow", "CodeBlock", "HtmlBlock", "Island"),
    *("Box", "Formula", "Include", "Component"),
}
"""The nodes that marks are placed on."""
_WRAPPERS = {"Emphasis": "em", "Strong": "strong", "Strikethrough": "del"}
_CELL_SIZES = ((90, "tp-long"), (30, "tp-medium"))
"""In bytes, which weigh a Chinese character as three letters."""
_OPENING_TAG = lazy_regex(r"\s*<(?!script|style)[A-Za-z][\w-]*")
# As on GitHub: in a sentence, these would swallow the rest of the page.
_FILTERED = lazy_regex(r"(?i)</?(?:title|textarea|style|xmp|iframe|noembed|noframes|script|plaintext)\b")
_CONTENTS = lazy_regex(r"(?i)\[\[toc\]\]|\[toc\]")
_DEEPEST_INCLUDE = 5


@dataclass(frozen=True, slots=True)
class BlockAnnotation:
    """What is known about the block at `line`."""

    line: int
    block: int | None
    """Its line in the file, by which the side-by-side view knows it."""
    stale: bool = False
    badge: str = ""
    """HTML to put at the end of the block."""
    spot: str = ""
    """An id to put at its start."""
    attributes: str = ""


class Writer:
    """Writes one page. `words` are in the page's own language."""

    def __init__(self, path: str, files: IncludedFiles, extensions: Extensions, words: SiteWords) -> None:
        self._files, self._extensions, self._words = files, extensions, words
        self._paths = [path]
        """The page, and each file that is being included in it."""
        self._marks: dict[Node, list[BlockAnnotation]] = {}
        self._cited: dict[str, int] = {}
        self._notes: dict[str, Node] = {}
        self._tab_sets = 0
        self.placeholders = Placeholders(Components(), words.placeholder)
        self.diagrams = 0

    def page(self, text: str, marks: Iterable[BlockAnnotation] = ()) -> str:
        # A page that is all front matter still needs a place for its badges.
        nodes = self._read(text) or [Node("Paragraph", None, 1)]
        self._marks = _placed(marks, nodes)
        return join_wrapped_lines(self.placeholders.filled(self._all(nodes) + self._footnotes()))

    def _read(self, text: str) -> list[Node]:
        try:
            nodes = read_content(text, self._paths[-1], self.placeholders.components)
        except Unreadable:  # past a limit of the reader, which the build reports
            return [Node("CodeBlock", "Indented", 1, [Node("Text", text, 1)])]
        if "toc]" in text.lower():
            nodes = _without_contents(nodes)
        nodes = with_islands(nodes, text, self._extensions)
        apply_inline_syntax(nodes)
        return nodes

    def _all(self, nodes: list[Node], linked: bool = False) -> str:
        parts = []
        for are_tabs, run in groupby(nodes, key=lambda node: node.kind == "Box" and node.value.kind == TAB):
            if are_tabs:
                parts.append(self._tabs([self._part(tab) for tab in run]))
                continue
            for node in run:
                if node.kind == "InlineHtml" and (tag := re.match(r"(?i)<(/?)(?:a|code)[\s>]", node.value)):
                    linked = not tag[1]
                parts.append(self._inline(node, linked) if node.kind in INLINE else self._block(node))
        return "".join(parts)

    def _block(self, node: Node) -> str:
        attributes, spots, badges = self._marking(node)
        value = node.value
        match node.kind:
            case "Heading":
                tag, inner = value["level"].lower(), self._all(node.children)
                if found := explicit_id(inner) or bracketed_id(inner):
                    inner = inner[: found.start()].rstrip()
                    attributes = f' id="{escape(found[1])}"{attributes}'
                return f"{spots}<{tag}{attributes}>{inner}</{tag}>{badges}\n"
            case "Paragraph":
                return f"<p{attributes}>{spots}{self._all(node.children)}{badges}</p>\n"
            case "Item":
                own = next((n for n, child in enumerate(node.children) if child.kind not in INLINE), None)
                task = ' class="task-list-item"' if _is_task(node) else ""
                text, rest = node.children[:own], [] if own is None else node.children[own:]
                return f"<li{task}{attributes}>{spots}{self._all(text)}{badges}{self._all(rest)}</li>\n"
            case "List":
                tag = "ul" if value is None else "ol"
                start = "" if value in (None, 1) else f' start="{value}"'
                return f"<{tag}{start}>\n{self._all(node.children)}</{tag}>\n"
            case "BlockQuote":
                return f"<blockquote>\n{self._all(node.children)}</blockquote>\n"
            case "Table":
                head, *rows = (self._row(row, value) for row in node.children)
                return f"<table>\n<thead>\n{head}</thead>\n<tbody>\n{''.join(rows)}</tbody>\n</table>\n"
            case "Rule":
                return "<hr>\n"
            case "FootnoteDefinition":
                self._notes.setdefault(value.casefold(), node)
                return ""
            case "Anchor":
                names = dict.fromkeys((value, github_slug(value.replace("_", "-"))))
                return "".join(f'<span class="tp-spot" id="{escape(name)}"></span>' for name in names)
            case "Box" if value.kind == "code-group":
                return self._tabs([self._code_tab(child) for child in node.children])
            case "Box":
                if value.kind == "list-table":
                    node.children = list(map(list_as_table, node.children))
                return box_html(value, self._part(node), self._words)
            case "HtmlBlock":
                return _marked_html(node.text, attributes, spots, badges)
            case "Component":
                return _marked_html(self._component(value), attributes, spots, badges)
            case _:
                name, html = self._figure(self._content(node))
                return f'<div class="{name}"{attributes}>{spots}{html}{badges}</div>\n'

    def _component(self, component: Component) -> str:
        """Write a tag that stands alone. Its commands become a listing, or a tab each."""
        html, commands = self.placeholders.of_block(component)
        if "data-tp-aside" not in html:
            return html
        tabs = []
        for program, command in commands:
            name, listing = self._figure([Node("Listing", Listing(f"{command}\n", "sh"), 0)])
            tabs.append(BoxHtml(escape(program), f'<div class="{name}">{listing}</div>\n'))
        if len(tabs) > 1 and all(tab.title for tab in tabs):
            return f"<p>{html}</p>\n{self._tabs(tabs)}"
        return f"<p>{html}</p>\n{''.join(tab.body for tab in tabs)}"

    def _content(self, node: Node) -> list[Node]:
        """What a fence or an include stands for."""
        nodes = read_fence(node) if node.kind == "CodeBlock" else [node]
        if nodes[0].kind == "Include":
            return [self._included(nodes[0].value, node.line)]
        if nodes[0].kind == "Listing" and node.kind == "CodeBlock":
            return [self._with_includes(nodes[0].value, node.line)]
        return nodes

    def _figure(self, nodes: list[Node]) -> tuple[str, str]:
        """The class and the content of the element that shows them."""
        value = nodes[0].value
        match nodes[0].kind:
            case "Listing":
                return f"language-{escape(value.language or 'text')} highlight", listing_html(value)
            case "Diagram":
                self.diagrams += 1
                return "tp-diagram", f'<pre data-search-exclude="1">{escape(value, quote=False)}</pre>'
            case "Formula":
                return "tp-group", self._formula(value, display=True)
            case "Directive":
                name, source = self.placeholders.of(value.title), listing_html(value._replace(title=""))
                return "tp-group", f'<p>{name}</p><div class="highlight">{source}</div>'
            case "Island":
                return "tp-island", self._extensions.convert(value)
            case "Written":
                return "tp-island", value
        return "tp-group", self._all(nodes)

    def _included(self, include: Include, line: int) -> Node:
        """A listing, or else a node with finished HTML."""
        found = self._files.read(include, self._paths[-1])
        if found and (include.as_code or not is_markdown(found.path)):
            places = (
                n for n, (number, _) in enumerate(found.lines, 1) if covers(include.highlighted, number)
            )
            name = posixpath.basename(found.path)
            language = include.language or name.rpartition(".")[2].lower()
            listing = Listing(found.text, language, include.title, tuple((n, n) for n in places))
            return Node("Listing", with_notations(listing), line)
        if not found or found.path in self._paths or len(self._paths) > _DEEPEST_INCLUDE:
            return Node("Written", self.placeholders.of_file(include.path, self._words.not_included), line)
        self._paths.append(found.path)
        html = self._all(self._read(found.text))
        self._paths.pop()
        if include.is_imported:
            html = replace_addresses(html, lambda url, _: rebase_link(url, found.path, self._paths[-1]))
        return Node("Written", html, line)

    def _with_includes(self, listing: Listing, line: int) -> Node:
        """A listing with the files that its lines include. One in Markdown is an example of the syntax."""
        if listing.language in ("md", "markdown", "mdx") or not re.search(r"\{!|8<|\{\{#", listing.code):
            return Node("Listing", listing, line)
        code, lines = "", listing.code.splitlines(keepends=True)
        for text in lines:
            include = next(iter(includes_in(text)), None)
            found = self._files.read(include, self._paths[-1]) if include else None
            if include and not found and len(lines) == 1:
                return self._included(include, line)
            code += found.text if found else text
        return Node("Listing", listing._replace(code=code), line)

    def _part(self, node: Node) -> BoxHtml:
        box: Panel = node.value
        attributes, spots, badges = self._marking(node)
        return BoxHtml(self._all(box.title or []), spots + self._all(node.children), attributes, badges)

    def _code_tab(self, node: Node) -> BoxHtml:
        """A member of a code group. Its title becomes the tab's."""
        if node.kind not in ("CodeBlock", "Include"):
            return self._part(node) if node.kind == "Box" else BoxHtml("", self._block(node))
        nodes = self._content(node)
        title = node.value.title or posixpath.basename(node.value.path) if node.kind == "Include" else ""
        if nodes[0].kind == "Listing":
            title = title or nodes[0].value.title or nodes[0].value.language
            nodes[0].value = nodes[0].value._replace(title="")
        attributes, spots, badges = self._marking(node)
        name, html = self._figure(nodes)
        return BoxHtml(escape(title), f'<div class="{name}"{attributes}>{html}{spots}{badges}</div>')

    def _tabs(self, tabs: list[BoxHtml]) -> str:
        self._tab_sets += 1
        return tabs_html(tabs, self._tab_sets) if tabs else ""

    def _inline(self, node: Node, linked: bool) -> str:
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
            case "Link" | "Image":
                url = escape(("mailto:" if value["link_type"] == "Email" else "") + value["dest_url"])
                more = "".join(
                    f' {name}="{escape(value[name])}"' for name in KEPT_ATTRIBUTES if value.get(name)
                )
                if node.kind == "Image":
                    return f'<img alt="{escape(node.text)}" src="{url}"{more}>'
                return f'<a href="{url}"{more}>{self._all(node.children, linked=True)}</a>'
            case "InlineMath" | "DisplayMath":
                return self._formula(value, display=node.kind == "DisplayMath")
            case "TaskListMarker":
                box = f'<input type="checkbox" disabled{" checked" if value else ""}>'
                box += '<span class="task-list-indicator"></span>'
                return f'<label class="task-list-control">{box}</label> '
            case "FootnoteReference":
                label = value.casefold()
                back = "" if label in self._cited else f' id="fnref:{len(self._cited) + 1}"'
                number = self._cited.setdefault(label, len(self._cited) + 1)
                return f'<sup{back}><a class="footnote-ref" href="#fn:{number}">{number}</a></sup>'
            case kind:
                return f"<{_WRAPPERS[kind]}>{self._all(node.children, linked)}</{_WRAPPERS[kind]}>"

    def _formula(self, tex: str, display: bool) -> str:
        source = escape(tex, quote=False)
        if self._extensions.math:
            return (
                '<span class="arithmatex">'
                + (f"\\[{source}\\]" if display else f"\\({source}\\)")
                + "</span>"
            )
        if (html := mathml(tex, display)) is None:
            self.placeholders.syntax.append(tex)
            html = f"<code>{source}</code>"
        return f'<span class="tp-formula">{html}</span>' if display else html

    def _row(self, row: Node, alignments: tuple[str, ...]) -> str:
        attributes, spots, badges = self._marking(row)
        tag = "th" if row.kind == "TableHead" else "td"
        cells = []
        for cell, side in zip(row.children, alignments, strict=False):
            style = "" if side == "None" else f' style="text-align: {side.lower()}"'
            length = len(cell.text.encode())
            size = next((f' class="{name}"' for least, name in _CELL_SIZES if length > least), "")
            cells.append(f"<{tag}{size}{style}>{spots}{self._all(cell.children)}{badges}</{tag}>\n")
            spots = badges = ""
        return f"<tr{attributes}>\n{''.join(cells)}</tr>\n"

    def _footnotes(self) -> str:
        items: list[str] = []
        while len(items) < len(self._cited):  # a footnote may cite another
            for label, number in list(self._cited.items())[len(items) :]:
                body = self._all(self._notes[label].children) if label in self._notes else ""
                back = f' <a class="footnote-backref" href="#fnref:{number}">&#8617;</a>'
                body = body[:-5] + back + "</p>" if body.endswith("</p>\n") else body + back
                items.append(f'<li id="fn:{number}">{body}</li>\n')
        return f'<div class="footnote">\n<hr>\n<ol>\n{"".join(items)}</ol>\n</div>\n' if items else ""

    def _marking(self, node: Node) -> tuple[str, str, str]:
        """A block's attributes, and what goes before and after its content."""
        marks = self._marks.get(node, [])
        lines = " ".join(dict.fromkeys(str(mark.block) for mark in marks if mark.block is not None))
        attributes = f' data-tp="{lines}"' if lines else ""
        if any(mark.stale for mark in marks):
            attributes += " data-tp-stale"
        attributes += marks[-1].attributes if marks else ""
        spots = "".join(f'<span class="tp-spot" id="{mark.spot}"></span>' for mark in marks if mark.spot)
        return attributes, spots, "".join(dict.fromkeys(mark.badge for mark in marks))


def _without_contents(nodes: list[Node]) -> list[Node]:
    """The theme has the table of contents beside the page."""
    for node in nodes:
        if node.kind == "Box":
            node.children = _without_contents(node.children)
    return [node for node in nodes if not (node.kind == "Paragraph" and _CONTENTS.fullmatch(node.text))]


def _placed(marks: Iterable[BlockAnnotation], nodes: list[Node]) -> dict[Node, list[BlockAnnotation]]:
    """Each mark goes to the innermost block that starts on its line, or else to the last one before it."""
    blocks = [node for top in nodes for node in top.walk() if node.kind in _BLOCKS]
    lines = [block.line for block in blocks]
    placed = defaultdict(list)
    for mark in marks if blocks else ():
        placed[blocks[max(bisect_right(lines, mark.line) - 1, 0)]].append(mark)
    return placed


def _marked_html(html: str, attributes: str, spots: str, badges: str) -> str:
    """It may open an element that a later block closes, so nothing can wrap it."""
    found = _OPENING_TAG.match(html)
    return spots + badges + (html[: found.end()] + attributes + html[found.end() :] if found else html)


def _is_task(item: Node) -> bool:
    first = item.children[:1]
    return any(node.kind == "TaskListMarker" for top in first for node in (top, *top.children[:1]))
