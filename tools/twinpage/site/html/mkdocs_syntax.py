"""Find what only the user's own Markdown extensions understand: attribute lists, keys, custom fences.

Each such stretch becomes an island, which Python-Markdown renders with those extensions.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby
from textwrap import dedent

from twinpage.markdown.elements.lines import defined_label
from twinpage.markdown.tree.nodes import Node
from twinpage.site.content.fences import get_info_string

_NESTING_INDENT = 4
"""Python-Markdown takes what is indented this far under a block for a part of it."""


@dataclass(frozen=True, slots=True)
class Extensions:
    """What the user's MkDocs understands beyond the dialects that twinpage reads."""

    convert: Callable[[str], str]
    """Renders Markdown as HTML, with Python-Markdown."""
    prose: re.Pattern[str] | None = None
    """Finds, in prose, the syntax of the extensions that are on."""
    code: re.Pattern[str] | None = None
    """The same for a fence's info string."""
    math: bool = False
    """Whether the user has set up a script that typesets formulas."""
    everywhere: bool = False
    """Whether whole pages are left to `convert`."""
    snippet_roots: tuple[str, ...] = ()
    """The folders that included files are named from."""


def cut_out_islands(nodes: list[Node], text: str, extensions: Extensions) -> list[Node]:
    """Replace each run of nodes that needs an extension with one "Island" node that holds its source."""
    if extensions.everywhere:
        return [Node("Island", text, 1)]
    if not (extensions.prose or extensions.code):
        return nodes
    lines = text.split("\n")
    link_definitions = list(filter(_is_link_definition, lines))
    return _IslandCutter(lines, link_definitions, extensions).cut(nodes, len(lines) + 1)


def _is_link_definition(line: str) -> bool:
    label = defined_label(line)
    return bool(label and not label.startswith("^"))  # that would be a footnote


@dataclass(frozen=True)
class _IslandCutter:
    lines: list[str]
    link_definitions: list[str]
    """Every island gets a copy of these, as it is rendered by itself."""
    extensions: Extensions

    def cut(self, siblings: list[Node], end_line: int) -> list[Node]:
        """Return the siblings with their islands. `end_line` is the first line after the last of them."""
        next_lines = [node.line for node in siblings[1:]] + [end_line]
        end_lines = dict(zip(siblings, next_lines, strict=False))
        island_nodes = set(self._find_island_nodes(siblings))
        nodes = []
        for is_island, group in groupby(siblings, key=lambda node: node in island_nodes):
            run = list(group)
            if is_island:
                nodes.append(self._build_island(run[0].line, end_lines[run[-1]]))
                continue
            for node in run:
                if self._can_hold_islands(node):
                    node.children = self.cut(node.children, node.value.end or end_lines[node])
            nodes += run
        return nodes

    def _build_island(self, first_line: int, end_line: int) -> Node:
        source = dedent("\n".join(self.lines[first_line - 1 : end_line - 1]))
        return Node("Island", "\n".join([source, "", *self.link_definitions]), first_line)

    def _find_island_nodes(self, siblings: list[Node]) -> Iterator[Node]:
        """Yield the nodes that need an extension, and those that are indented under one that does."""
        island_indent = None
        for node in siblings:
            line = self.lines[node.line - 1].expandtabs(_NESTING_INDENT)
            indent = len(line) - len(line.lstrip())
            if island_indent is not None and indent >= island_indent + _NESTING_INDENT:
                yield node
            elif not self._can_hold_islands(node) and self._needs_extension(node, line.strip()):
                island_indent = indent
                yield node
            else:
                island_indent = None

    def _can_hold_islands(self, node: Node) -> bool:
        """Return whether a node is a box whose children can be cut out. An alert's have `>` on each line."""
        line = self.lines[node.line - 1].strip()
        return node.kind == "Box" and not line.startswith(">") and not self._is_mkdocstrings(node, line)

    def _needs_extension(self, node: Node, first_line: str) -> bool:
        if node.kind == "CodeBlock":
            return bool(self.extensions.code and self.extensions.code.search(get_info_string(node)))
        if node.kind == "Text":
            return bool(self.extensions.prose and self.extensions.prose.search(node.value))
        if node.kind == "Heading":  # its `{#id}` is read without an extension
            return False
        if self._is_mkdocstrings(node, first_line):
            return True
        return any(self._needs_extension(child, first_line) for child in node.children)

    def _is_mkdocstrings(self, node: Node, first_line: str) -> bool:
        """Recognise `::: package`, which is parsed as a component or as a box that is never closed."""
        is_unclosed_box = node.kind == "Box" and node.value.end is None
        if not (is_unclosed_box or node.kind == "Component") or not first_line.startswith(":::"):
            return False
        return bool(self.extensions.prose and self.extensions.prose.match(first_line))
