"""Turn what stood in for a dialect's syntax while a page was parsed into nodes of its own."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from textwrap import dedent

from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.dialects import esm
from twinpage.markdown.dialects.hugo import title_text
from twinpage.markdown.elements.margins import margin_at, outdent
from twinpage.markdown.extensions.constructs import Construct, Tag
from twinpage.markdown.extensions.parts import Box, Include, value_of
from twinpage.markdown.parse.reading import ParsedPage
from twinpage.markdown.tree.bold import events_with_bold
from twinpage.markdown.tree.components import TOKEN, Component, Components
from twinpage.markdown.tree.nodes import Node, image_node, parse_tree
from twinpage.markdown.tree.panels import Panel

_LITERAL = ("CodeBlock", "Code", "InlineMath", "DisplayMath")


class NodeConverter:
    """Converts the nodes of one page. `constructs` are by the offset of the heading that hides each."""

    def __init__(
        self,
        parsed: ParsedPage,
        with_tokens: bytes,
        constructs: Mapping[int, Construct],
        components: Components,
    ) -> None:
        self._parsed = parsed
        self._data = parsed.page.data
        self._with_tokens = with_tokens
        self._constructs = constructs
        self._components = components
        self._closer_starts = parsed.structure.box_ends | dict(parsed.arrangement.pairs)

    def convert(self, nodes: list[Node], is_literal: bool = False) -> list[Node]:
        """Return these nodes and all below them, converted. `is_literal` says that they lie in code."""
        converted = []
        for node in nodes:
            if node.kind == "Heading" and not node.children:
                converted += self._replace_heading(node)
            elif node.kind == "HtmlBlock" and (page := self._imported_pages.get(esm.lone_element(node.text))):
                converted.append(Node("Include", page, node.line, start=node.start))
            elif node.kind == "Text" and self._imported_pages and not is_literal:
                converted += self._split_at_imported_pages(node)
            elif node.kind == "Paragraph" and node.start in self._statements:
                continue  # an import shows nothing
            else:
                is_code = is_literal or node.kind in _LITERAL
                if is_code:
                    self._restore_tags(node)
                if node.children:
                    node.children = self.convert(node.children, is_code)
                converted.append(node)
        return converted

    @cached_property
    def _statements(self) -> dict[int, Block]:
        """The `import` and `export` statements, by offset."""
        return {block.start: block for block in self._parsed.structure.blocks if esm.is_statement(block)}

    @cached_property
    def _imported_pages(self) -> dict[str, Include]:
        """The Markdown files that the page uses as components, by the component's name."""
        paths = esm.imported_pages(self._statements.values())
        return {name: Include(path, as_code=False, is_imported=True) for name, path in paths.items()}

    @cached_property
    def _box_closer_starts(self) -> set[int | None]:
        return {self._closer_starts.get(tag.start) for tag in self._parsed.arrangement.masked if tag.box}

    def _restore_tags(self, code: Node) -> None:
        if isinstance(code.value, str):
            code.value = self._components.restored(code.value)
        elif isinstance(code.value, dict):
            code.value = {"Fenced": self._components.restored(code.value["Fenced"])}

    def _split_at_imported_pages(self, text: Node) -> Iterator[Node]:
        position = 0
        for token in TOKEN.finditer(text.value):
            component = self._components[token]
            if (page := self._imported_pages.get(component.name)) and not component.tag.closes:
                yield Node("Text", text.value[position : token.start()], text.line, start=text.start)
                yield Node("Include", page, text.line, start=text.start)
                position = token.end()
        yield Node("Text", text.value[position:], text.line, start=text.start)

    def _replace_heading(self, heading: Node) -> list[Node]:
        """Return the nodes of the construct that an empty heading hides, if it hides one."""
        construct = self._constructs.get(heading.start)
        if not construct:
            return []
        nodes = list(self._construct_nodes(construct, heading.line))
        for node in nodes:
            node.start = node.start or heading.start
        return nodes

    def _construct_nodes(self, construct: Construct, line: int) -> Iterator[Node]:
        tags = self._parsed.page.masked.tags_in(construct.start, construct.end) if construct.is_tag else ()
        if construct.kind is Kind.MATH:
            formula = self._text_in(construct, construct.start, construct.end)
            yield Node("Formula", formula[len(construct.sign) : -len(construct.sign)], line)
        elif construct.kind is Kind.CODE:
            for include in construct.includes:
                yield Node("Include", include, line)
            if tags and tags[0].syntax:
                yield self._code_node(construct, tags[0], line)
        elif construct.kind is Kind.HTML:
            for tag in tags:
                yield from self._tag_nodes(tag, line)
        elif construct.kind is Kind.TITLE and construct.box:
            title_span = slice(*construct.inner_span)
            if tags:
                title = title_text(self._data[title_span].decode())
            else:
                title = self._with_tokens[title_span].decode().removesuffix(construct.box.attributes)
            yield self._box_node(construct.box, title, construct.start, line, bool(construct.sign or tags))
        elif construct.kind is Kind.TITLE:  # mkdocstrings' `::: package.module`
            name = self._text_in(construct, construct.start, construct.end).lstrip(": ").split()[0]
            yield Node("Component", Component(Tag(construct.start, construct.end), name), line)
        elif construct.label:
            yield Node("Anchor", construct.label, line)

    def _tag_nodes(self, tag: Tag, line: int) -> Iterator[Node]:
        component = Component(tag, self._data[tag.start : tag.end].decode())
        if tag.box and tag.start in self._closer_starts:
            yield self._box_node(tag.box, "", tag.start, line, has_closer=True)
        elif tag.includes:
            for include in tag.includes:
                yield Node("Include", include, line, start=tag.start)
        elif component.name in self._imported_pages and not tag.closes:
            yield Node("Include", self._imported_pages[component.name], line, start=tag.start)
        elif tag.start not in self._box_closer_starts:
            yield Node("Component", component, line, start=tag.start)

    def _box_node(self, box: Box, written_title: str, start: int, line: int, has_closer: bool) -> Node:
        title = _title_nodes(box.title or written_title, line)
        body = []
        if box.opens_with_body and title:
            body = [Node("Paragraph", None, line, title)]
            title = []
        if box.image:
            body = [Node("Paragraph", None, line, [image_node(*box.image, line)])]
        panel = Panel(box.kind, None if box.title is None else title, box.folded, has_closer)
        if start in self._closer_starts:
            panel.closer_offset = self._closer_starts[start]
            panel.end = line + self._data.count(b"\n", start, panel.closer_offset)
        return Node("Box", panel, line, body, start)

    def _code_node(self, construct: Construct, tag: Tag, line: int) -> Node:
        start, end = construct.inner_span
        code = dedent(self._text_in(construct, start, end)).strip("\n").rstrip()
        if self._data.endswith(b"`", 0, start):  # a template literal of JavaScript
            code = esm.unescape_string(code)
        info = f'{construct.label} title="{value_of(tag.syntax, "title")}"'
        return Node("CodeBlock", {"Fenced": info}, line, [Node("Text", f"{code}\n", line)])

    def _text_in(self, construct: Construct, start: int, end: int) -> str:
        """Return a part of a construct, without the margin that the construct stands at."""
        return outdent(self._data[start:end].decode(), margin_at(self._data, construct.start))


def _title_nodes(title: str, line: int) -> list[Node]:
    heading = parse_tree(f"# {title}", events_with_bold).children[0]
    for node in heading.walk():
        node.line = line
    return heading.children
