"""A page as a tree of nodes, each with the line that it starts on."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from twinpage.markdown.dialects.math import PLAIN_DOLLAR, has_markup, is_formula
from twinpage.markdown.limits import MAX_PARSES
from twinpage.markdown.parse.events import Event, Parser, parse_events

INLINE = frozenset({
    *("Text", "Code", "InlineHtml", "SoftBreak", "HardBreak", "Emphasis", "Strong", "Strikethrough"),
    *("Link", "Image", "InlineMath", "DisplayMath", "TaskListMarker", "FootnoteReference"),
})  # fmt: skip

_DEEPEST = 100
"""Nesting below this is flattened, so that writing it cannot exhaust the stack."""


@dataclass(slots=True, eq=False)
class Node:
    """One element of a page, or a stretch of its text."""

    kind: str
    """pulldown-cmark's name for it, or "Island" for Markdown that is left to another renderer."""
    value: Any
    line: int
    children: list["Node"] = field(default_factory=list)
    start: int = 0
    """Its offset in the page."""

    def walk(self) -> Iterator["Node"]:
        """Yield this node and all below it, in reading order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.children)

    @property
    def text(self) -> str:
        """The text in it and below it, without markup."""
        return "".join(node.value for node in self.walk() if node.kind in ("Text", "Code", "Html"))


def image_node(url: str, text: str, line: int) -> Node:
    """Return the node of an image with this address and alternative text."""
    image = {"link_type": "Inline", "dest_url": url, "title": ""}
    return Node("Image", image, line, [Node("Text", text, line)])


def parse_tree(text: str, parser: Parser = parse_events) -> Node:
    """Return the root of a text in GitHub's Markdown. Dollar signs are read as in a page."""
    data = text.encode()
    dollars: list[int] = []
    for _ in range(MAX_PARSES):
        root, mistaken_dollars = build_tree(parser(data, dollars), data)
        if not mistaken_dollars:
            break
        dollars += mistaken_dollars
    return root


def build_tree(events: Iterator[Event], data: bytes) -> tuple[Node, list[int]]:
    """Return the root, and the offsets of dollar signs that were taken for a formula and hid some markup."""
    line_starts = [0, *(line_break.end() for line_break in re.finditer(b"\n", data))]
    open_nodes = [Node("Document", None, 1)]
    dollars = []
    for event, span in events:
        kind, value = _split_variant(event)
        if kind == "End":
            open_nodes.pop()
            continue
        opens = kind == "Start"
        start = span["start"]
        if opens:
            kind, value = _split_variant(value)
        elif kind == "InlineMath" and not is_formula(value, data[span["end"] : span["end"] + 1]):
            if has_markup(value):
                dollars.append(start)
            kind = "Text"
            value = f"${value}$"
        line = bisect_right(line_starts, start)
        node = Node(kind, replace_in_value(value, PLAIN_DOLLAR, "$"), line, [], start)
        siblings = open_nodes[-1].children
        if kind == "Text" and siblings and siblings[-1].kind == "Text":
            siblings[-1].value += node.value
        elif opens and len(open_nodes) > _DEEPEST:
            open_nodes.append(open_nodes[-1])  # its children go to its parent
        else:
            siblings.append(node)
            if opens:
                open_nodes.append(node)
    return open_nodes[0], dollars


def replace_in_value(value: Any, old: str, new: str) -> Any:
    """Replace some text in every string of an event or of a node's value."""
    if isinstance(value, str):
        return value.replace(old, new)
    if isinstance(value, dict):
        return {key: replace_in_value(inner, old, new) for key, inner in value.items()}
    return value


def _split_variant(variant: Any) -> tuple[str, Any]:
    """Return the name and the content of `"Rule"` or `{"Text": "Hello"}`."""
    if isinstance(variant, str):
        return variant, None
    ((name, content),) = variant.items()
    return name, content
