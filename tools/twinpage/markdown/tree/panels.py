"""Put the body of each box in a page's tree inside that box's node."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from twinpage.markdown.tree.nodes import INLINE, Node

_CONTAINERS = ("List", "Item", "BlockQuote", "FootnoteDefinition")
_DEEPEST = 32
"""Boxes below this are flattened, so that writing them cannot exhaust the stack."""


@dataclass(slots=True)
class Panel:
    """The value of a "Box" node."""

    kind: str
    title: list[Node] | None = field(default_factory=list)
    """Empty for its kind's usual title, and None for no title at all."""
    folded: bool | None = None
    has_closer: bool = False
    """Whether a line or tag is meant to end it. If not, its body is indented or quoted."""
    closer: int | None = None
    end: int | None = None
    """The offset and the line of what ends it. One that nothing ends runs to the end of what holds it."""


def nested(nodes: list[Node], depth: int = 0) -> list[Node]:
    """Return the nodes with each box around its body."""
    top: list[Node] = []
    opened: list[Node] = []
    for outer in nodes:
        for node in _with_nested_children(outer, depth + len(opened)):
            for place, box in enumerate(opened):
                if box.value.closer is not None and box.value.closer <= node.start:
                    del opened[place:]
                    break
            (opened[-1].children if opened else top).append(node)
            if node.kind == "Box" and node.value.has_closer and depth + len(opened) < _DEEPEST:
                opened.append(node)
            elif opened and opened[-1].value.closer is None and _take_closer(node):
                opened.pop().value.end = node.children[-1].line + 1
    return top


def _take_closer(node: Node) -> bool:
    """Take off the `:::` that ends a paragraph, where a line break before it was lost."""
    last = node.children[-1] if node.kind == "Paragraph" and node.children else None
    if not last or last.kind != "Text" or not last.value.endswith(":::"):
        return False
    last.value = last.value.removesuffix(":::")
    return True


def _with_nested_children(node: Node, depth: int) -> Iterator[Node]:
    if node.kind not in _CONTAINERS:
        yield node
        return
    node.children = nested(node.children, depth + 1)
    first = node.children[0] if node.children else None
    if node.kind == "BlockQuote" and node.value:
        yield Node("Box", Panel(node.value.lower()), node.line, node.children, node.start)
    elif first and first.kind == "Box" and not first.value.has_closer and node.kind != "List":
        # The list item or quote only served to find the end of an indented body or of an alert.
        first.children += _paragraphs(node.children[1:])
        yield first
    elif node.kind == "List":
        for is_item, run in groupby(node.children, key=lambda child: child.kind == "Item"):
            items = list(run)
            yield from [Node("List", node.value, items[0].line, items, items[0].start)] if is_item else items
    else:
        yield node


def _paragraphs(nodes: list[Node]) -> Iterator[Node]:
    """The items of a tight list hold their text without a paragraph around it."""
    for is_inline, group in groupby(nodes, key=lambda node: node.kind in INLINE):
        run = list(group)
        yield from [Node("Paragraph", None, run[0].line, run)] if is_inline else run
