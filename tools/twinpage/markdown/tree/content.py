"""A page as a reader sees it: the tree of the same reading that gives its blocks.

Beside CommonMark's nodes there are "Box", "Formula", "Include", "Component" (a tag that stands alone) and
"Anchor". A tag within a text is a token of `Components`.
"""

from bisect import bisect_left
from collections.abc import Iterator
from textwrap import dedent

from twinpage.markdown import frontmatter
from twinpage.markdown.blocks import Kind
from twinpage.markdown.dialects import esm
from twinpage.markdown.dialects.hugo import title_text
from twinpage.markdown.elements.margins import margin_at, outdent
from twinpage.markdown.extensions.constructs import Construct, Tag, hide
from twinpage.markdown.extensions.parts import Box, Include, value_of
from twinpage.markdown.fingerprint import MASK
from twinpage.markdown.parse.parser import ParsedPage, read
from twinpage.markdown.tree.bold import events_with_bold
from twinpage.markdown.tree.components import TOKEN, Component, Components
from twinpage.markdown.tree.nodes import Node, parse_tree, tree_of
from twinpage.markdown.tree.panels import Panel, nested

_LITERAL = ("CodeBlock", "Code", "InlineMath", "DisplayMath")


def read_content(text: str, path: str, components: Components) -> list[Node]:
    """Return the top-level nodes of a page. Raises `Unreadable`."""
    data = text.replace(MASK, "\ufffd").encode()
    return _TreeBuilder(read(data, path, frontmatter.matter_end(data)), components).nodes()


def inline_nodes(text: str, line: int) -> list[Node]:
    """Return the content of a title."""
    nodes = parse_tree(f"# {text}", events_with_bold).children[0].children
    for top in nodes:
        for node in top.walk():
            node.line = line
    return nodes


def image_node(url: str, text: str, line: int) -> Node:
    return Node(
        "Image", {"link_type": "Inline", "dest_url": url, "title": ""}, line, [Node("Text", text, line)]
    )


class _TreeBuilder:
    def __init__(self, reading: ParsedPage, components: Components) -> None:
        self._reading, self._components, self._data = reading, components, reading.page.data
        self._ends = reading.walk.ends | reading.tags.ends
        self._box_closers = {self._ends.get(tag.start) for tag in reading.tags.inline if tag.box}
        statements = [block for block in reading.walk.blocks if esm.is_statement(block)]
        self._statements = {block.start for block in statements}
        imported = esm.imported_pages(statements).items()
        self._partials = {name: Include(path, as_code=False, is_imported=True) for name, path in imported}
        tags = list(self._with_whole_loops())
        self._text = self._with_tokens(tags)
        self._in_text = [tag for tag in tags if tag.is_icon or tag.repeats]
        used = reading.walk.used.items()
        self._constructs = {at: each for at, each in used if not self._is_in_text(each.start, each.end)}

    def nodes(self) -> list[Node]:
        hidden = hide(self._text, self._constructs.values())
        dollars = [at for at in self._reading.dollars if not self._is_in_text(at, at + 1)]
        events = self._reading.page.events(hidden, dollars, events_with_bold)
        return nested(list(self._converted(tree_of(events, self._data)[0].children, is_literal=False)))

    def _with_whole_loops(self) -> Iterator[Tag]:
        """Yield the tags. A loop is one with its body, which says nothing without its data."""
        tags, position = self._reading.page.masked.tags, 0
        ends = {tag.start: tag.end for tag in tags}
        for tag in tags:
            if tag.start >= position:
                position = ends[self._ends.get(tag.start, tag.start)] if tag.repeats else tag.end
                yield tag._replace(end=position) if tag.repeats else tag

    def _with_tokens(self, tags: list[Tag]) -> bytes:
        """Return the page with a token in the place of each mask. A tag too short for one stays as it is."""
        text = bytearray(self._reading.page.masked.data)
        for tag in tags:
            written = self._data[tag.start : tag.end]
            token = self._components.token(Component(tag, written.decode()), len(written)).encode()
            text[tag.start : tag.end] = written if tag.is_icon or len(token) > len(written) else token
        return bytes(text)

    def _is_in_text(self, start: int, end: int) -> bool:
        """Whether a span touches an icon or a loop. These are shown as text, also where they stand alone."""
        before = bisect_left(self._in_text, end, key=lambda tag: tag.start)
        return before > 0 and self._in_text[before - 1].end > start

    def _converted(self, nodes: list[Node], is_literal: bool) -> Iterator[Node]:
        for node in nodes:
            if node.kind == "Heading" and not node.children:
                construct = self._constructs.get(node.start)
                for each in self._construct(construct, node.line) if construct else ():
                    each.start = each.start or node.start
                    yield each
            elif node.kind == "HtmlBlock" and (partial := self._partials.get(esm.lone_element(node.text))):
                yield Node("Include", partial, node.line, start=node.start)
            elif self._partials and node.kind == "Text" and not is_literal:
                yield from self._around_partials(node)
            elif not (node.kind == "Paragraph" and node.start in self._statements):
                is_code = is_literal or node.kind in _LITERAL
                if is_code and isinstance(node.value, str):
                    node.value = self._components.restored(node.value)
                elif is_code and isinstance(node.value, dict):
                    node.value = {"Fenced": self._components.restored(node.value["Fenced"])}
                node.children = node.children and list(self._converted(node.children, is_code))
                yield node

    def _around_partials(self, text: Node) -> Iterator[Node]:
        """Split a text where an imported page stands in it."""
        position = 0
        for token in TOKEN.finditer(text.value):
            component = self._components[token]
            if (partial := self._partials.get(component.name)) and not component.tag.closes:
                yield Node("Text", text.value[position : token.start()], text.line, start=text.start)
                yield Node("Include", partial, text.line, start=text.start)
                position = token.end()
        yield Node("Text", text.value[position:], text.line, start=text.start)

    def _construct(self, construct: Construct, line: int) -> Iterator[Node]:
        tags = self._reading.page.masked.tags_in(construct.start, construct.end) if construct.is_tag else ()
        if construct.kind is Kind.MATH:
            formula = self._written(construct.start, construct.end, construct)
            yield Node("Formula", formula[len(construct.sign) : -len(construct.sign)], line)
        elif construct.kind is Kind.CODE:
            yield from (Node("Include", each, line) for each in construct.includes)
            if tags and tags[0].syntax:
                yield self._code(construct, tags[0], line)
        elif construct.kind is Kind.HTML:
            for tag in tags:
                yield from self._tag(tag, line)
        elif construct.kind is Kind.TITLE and construct.box:
            title = (self._data if tags else self._text)[slice(*construct.title)].decode()
            title = title_text(title) if tags else title.removesuffix(construct.box.attributes)
            yield self._box(construct.box, title, construct.start, line, bool(construct.sign or tags))
        elif construct.kind is Kind.TITLE:
            name = self._written(construct.start, construct.end, construct).lstrip(": ").split()[0]
            yield Node("Component", Component(Tag(construct.start, construct.end), name), line)
        elif construct.label:
            yield Node("Anchor", construct.label, line)

    def _tag(self, tag: Tag, line: int) -> Iterator[Node]:
        component = Component(tag, self._data[tag.start : tag.end].decode())
        if tag.box and tag.start in self._ends:
            yield self._box(tag.box, "", tag.start, line, has_closer=True)
        elif tag.includes:
            yield from (Node("Include", each, line, start=tag.start) for each in tag.includes)
        elif component.name in self._partials and not tag.closes:
            yield Node("Include", self._partials[component.name], line, start=tag.start)
        elif tag.start not in self._box_closers:
            yield Node("Component", component, line, start=tag.start)

    def _box(self, box: Box, written_title: str, start: int, line: int, has_closer: bool) -> Node:
        title = inline_nodes(box.title or written_title, line)
        body = []
        if box.opens_with_body and title:
            body, title = [Node("Paragraph", None, line, title)], []
        if box.image:
            body = [Node("Paragraph", None, line, [image_node(*box.image, line)])]
        panel = Panel(box.kind, None if box.title is None else title, box.folded, has_closer)
        if (closer := self._ends.get(start)) is not None:
            panel.closer, panel.end = closer, line + self._data.count(b"\n", start, closer)
        return Node("Box", panel, line, body, start)

    def _code(self, construct: Construct, tag: Tag, line: int) -> Node:
        code = dedent(self._written(*construct.title, construct)).strip("\n").rstrip()
        if self._data.endswith(b"`", 0, construct.title[0]):  # a template literal of JavaScript
            code = esm.unescape_string(code)
        info = f'{construct.label} title="{value_of(tag.syntax, "title")}"'
        return Node("CodeBlock", {"Fenced": info}, line, [Node("Text", f"{code}\n", line)])

    def _written(self, start: int, end: int, construct: Construct) -> str:
        """Return a part of a construct, without the margin that the construct stands at."""
        return outdent(self._data[start:end].decode(), margin_at(self._data, construct.start))
