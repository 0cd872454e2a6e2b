"""Write a page's Markdown as the HTML that Material styles.

This module writes the blocks. It leaves the text inside them to `inline.py`, fences and includes to
`figures.py`, and what ties each block to its line in the file to `annotations.py`.

Pages are parsed as CommonMark with GitHub's additions. MkDocs's own parser, Python-Markdown, nests lists and
reads fences differently, so it gets only the blocks that need one of its extensions.
"""

import posixpath
from collections.abc import Iterable
from html import escape
from itertools import groupby, takewhile
from typing import NamedTuple

from twinpage.markdown.elements.anchors import bracketed_id, explicit_id, github_slug
from twinpage.markdown.extensions.parts import TAB
from twinpage.markdown.tree.components import Component, Components
from twinpage.markdown.tree.nodes import INLINE, Node
from twinpage.markdown.tree.panels import Panel
from twinpage.site.content.includes import IncludedFiles
from twinpage.site.content.listings import Listing
from twinpage.site.content.tables import convert_list_to_table
from twinpage.site.html.annotations import (
    AnnotationHtml,
    BlockAnnotation,
    assign_to_nodes,
    build_markup,
    write_anchor,
)
from twinpage.site.html.boxes import BoxHtml, write_box, write_tabs
from twinpage.site.html.context import PageContext
from twinpage.site.html.figures import FigureWriter, write_listing_figure
from twinpage.site.html.footnotes import Footnotes
from twinpage.site.html.inline import is_literal_after, write_inline
from twinpage.site.html.mkdocs_syntax import Extensions
from twinpage.site.html.placeholders import Placeholders
from twinpage.site.html.text import join_wrapped_lines
from twinpage.site.model.words import SiteWords

# A table cell with more text than this gets a wider column. Bytes weigh a Chinese character as three letters.
_MEDIUM_CELL_BYTES = 30
_LONG_CELL_BYTES = 90


class WrittenPage(NamedTuple):
    """A page's HTML, and what the build has to report about it."""

    html: str
    placeholders: Placeholders
    diagrams: int


def write_page(
    path: str,
    text: str,
    annotations: Iterable[BlockAnnotation],
    *,
    files: IncludedFiles,
    extensions: Extensions,
    words: SiteWords,
) -> WrittenPage:
    """Write the Markdown of the file at `path` as HTML. `words` are in the page's own language."""
    context = PageContext(
        open_paths=[path],
        files=files,
        extensions=extensions,
        words=words,
        placeholders=Placeholders(Components(), words.placeholder),
        footnotes=Footnotes(),
    )
    # A page that is all front matter still needs a place for its badges.
    nodes = context.read_nodes(text) or [Node("Paragraph", None, 1)]
    writer = _BlockWriter(context, assign_to_nodes(annotations, nodes))
    html = writer.write_nodes(nodes)
    html += context.footnotes.write_list(writer.write_nodes)
    html = context.placeholders.replace_components(html)
    return WrittenPage(join_wrapped_lines(html), context.placeholders, context.diagrams)


class _BlockWriter:
    def __init__(self, context: PageContext, annotations: dict[Node, list[BlockAnnotation]]) -> None:
        self._context = context
        self._annotations = annotations
        self._figures = FigureWriter(context, self.write_nodes)
        self._tab_sets = 0

    def write_nodes(self, nodes: list[Node], is_literal: bool = False) -> str:
        """Write sibling nodes, be they blocks or inline. Tabs that follow each other make one set."""
        parts = []
        for are_tabs, run in groupby(nodes, key=_is_tab):
            if are_tabs:
                parts.append(self._write_tab_set([self._write_box_parts(tab) for tab in run]))
                continue
            for node in run:
                if node.kind in INLINE:
                    is_literal = is_literal_after(node, is_literal)
                    parts.append(write_inline(node, self._context, is_literal, self.write_nodes))
                else:
                    parts.append(self._write_block(node))
        return "".join(parts)

    def _get_markup(self, node: Node) -> AnnotationHtml:
        return build_markup(self._annotations.get(node, []))

    def _write_block(self, node: Node) -> str:
        markup = self._get_markup(node)
        match node.kind:
            case "Heading":
                return self._write_heading(node, markup)
            case "Paragraph":
                return f"<p{markup.attributes}>{markup.surround(self.write_nodes(node.children))}</p>\n"
            case "List":
                return self._write_list(node)
            case "Item":
                return self._write_item(node, markup)
            case "BlockQuote":
                return f"<blockquote>\n{self.write_nodes(node.children)}</blockquote>\n"
            case "Table":
                return self._write_table(node)
            case "Rule":
                return "<hr>\n"
            case "FootnoteDefinition":
                self._context.footnotes.define(node.value, node.children)
                return ""
            case "Anchor":  # Sphinx also knows a label by its slug
                slug = github_slug(node.value.replace("_", "-"))
                return "".join(map(write_anchor, dict.fromkeys((node.value, slug))))
            case "Box":
                return self._write_box(node)
            case "HtmlBlock":
                return markup.add_to_raw_html(node.text)
            case "Component":
                return markup.add_to_raw_html(self._write_component(node.value))
            case _:
                figure = self._figures.write(self._figures.resolve(node))
                content = markup.surround(figure.html)
                return f'<div class="{figure.css_class}"{markup.attributes}>{content}</div>\n'

    def _write_heading(self, node: Node, markup: AnnotationHtml) -> str:
        tag = node.value["level"].lower()
        content = self.write_nodes(node.children)
        attributes = markup.attributes
        if custom_id := explicit_id(content) or bracketed_id(content):
            content = content[: custom_id.start()].rstrip()
            attributes = f' id="{escape(custom_id[1])}"{attributes}'
        return markup.surround(f"<{tag}{attributes}>{content}</{tag}>") + "\n"

    def _write_list(self, node: Node) -> str:
        first_number = node.value
        items = self.write_nodes(node.children)
        if first_number is None:
            return f"<ul>\n{items}</ul>\n"
        start = "" if first_number == 1 else f' start="{first_number}"'
        return f"<ol{start}>\n{items}</ol>\n"

    def _write_item(self, node: Node, markup: AnnotationHtml) -> str:
        """Put the badges after the item's own text, and before the blocks that are nested in it."""
        own_nodes = list(takewhile(lambda child: child.kind in INLINE, node.children))
        css_class = ' class="task-list-item"' if _is_task(node) else ""
        own_html = markup.surround(self.write_nodes(own_nodes))
        nested_html = self.write_nodes(node.children[len(own_nodes) :])
        return f"<li{css_class}{markup.attributes}>{own_html}{nested_html}</li>\n"

    def _write_table(self, node: Node) -> str:
        head, *rows = [self._write_row(row, alignments=node.value) for row in node.children]
        return f"<table>\n<thead>\n{head}</thead>\n<tbody>\n{''.join(rows)}</tbody>\n</table>\n"

    def _write_row(self, row: Node, alignments: tuple[str, ...]) -> str:
        markup = self._get_markup(row)
        tag = "th" if row.kind == "TableHead" else "td"
        cells: list[str] = []
        for cell, alignment in zip(row.children, alignments, strict=False):
            attributes = _write_cell_attributes(cell, alignment)
            content = self.write_nodes(cell.children)
            if not cells:  # the first cell holds the row's anchors and badges
                content = markup.surround(content)
            cells.append(f"<{tag}{attributes}>{content}</{tag}>\n")
        return f"<tr{markup.attributes}>\n{''.join(cells)}</tr>\n"

    def _write_box(self, node: Node) -> str:
        panel: Panel = node.value
        if panel.kind == "code-group":
            return self._write_tab_set([self._write_code_tab(child) for child in node.children])
        if panel.kind == "list-table":
            node.children = [convert_list_to_table(child) for child in node.children]
        return write_box(panel, self._write_box_parts(node), self._context.words)

    def _write_box_parts(self, node: Node) -> BoxHtml:
        panel: Panel = node.value
        markup = self._get_markup(node)
        return BoxHtml(
            title=self.write_nodes(panel.title or []),
            body=markup.anchors + self.write_nodes(node.children),
            attributes=markup.attributes,
            badges=markup.badges,
        )

    def _write_code_tab(self, node: Node) -> BoxHtml:
        """Write a member of a code group. A listing's title becomes the tab's."""
        if node.kind == "Box":
            return self._write_box_parts(node)
        if node.kind not in ("CodeBlock", "Include"):
            return BoxHtml("", self._write_block(node))
        nodes = self._figures.resolve(node)
        title = ""
        if node.kind == "Include":
            title = node.value.title or posixpath.basename(node.value.path)
        if nodes[0].kind == "Listing":
            listing: Listing = nodes[0].value
            title = title or listing.title or listing.language
            nodes[0].value = listing._replace(title="")
        markup = self._get_markup(node)
        figure = self._figures.write(nodes)
        content = figure.html + markup.anchors + markup.badges
        return BoxHtml(escape(title), f'<div class="{figure.css_class}"{markup.attributes}>{content}</div>')

    def _write_tab_set(self, tabs: list[BoxHtml]) -> str:
        self._tab_sets += 1
        return write_tabs(tabs, self._tab_sets) if tabs else ""

    def _write_component(self, component: Component) -> str:
        """Write a tag that stands alone. Its commands become a listing, or a tab each."""
        html, commands = self._context.placeholders.write_component(component)
        if "data-tp-aside" not in html:  # it is plain HTML, and no placeholder
            return html
        tabs = []
        for command in commands:
            figure = write_listing_figure(Listing(f"{command.text}\n", "sh"))
            body = f'<div class="{figure.css_class}">{figure.html}</div>\n'
            tabs.append(BoxHtml(escape(command.package_manager), body))
        if len(tabs) > 1 and all(tab.title for tab in tabs):
            return f"<p>{html}</p>\n{self._write_tab_set(tabs)}"
        return f"<p>{html}</p>\n{''.join(tab.body for tab in tabs)}"


def _is_tab(node: Node) -> bool:
    return node.kind == "Box" and node.value.kind == TAB


def _is_task(item: Node) -> bool:
    """Return whether an item starts with a check box, by itself or in its first paragraph."""
    if not item.children:
        return False
    first = item.children[0]
    return any(node.kind == "TaskListMarker" for node in (first, *first.children[:1]))


def _write_cell_attributes(cell: Node, alignment: str) -> str:
    attributes = ""
    size = len(cell.text.encode())
    if size > _LONG_CELL_BYTES:
        attributes += ' class="tp-long"'
    elif size > _MEDIUM_CELL_BYTES:
        attributes += ' class="tp-medium"'
    if alignment != "None":
        attributes += f' style="text-align: {alignment.lower()}"'
    return attributes
