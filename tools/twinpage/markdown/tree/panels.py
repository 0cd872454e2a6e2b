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
    closer_offset: int | None = None
    """The offset of what ends it. One that nothing ends runs to the end of what holds it."""
    end: int | None = None
    """The line of what ends it."""


def nest_boxes(nodes: list[Node], depth: int = 0) -> list[Node]:
    """Return the nodes with each box around its body."""
    top: list[Node] = []
    open_boxes: list[Node] = []
    for original in nodes:
        for node in _nest_inside(original, depth + len(open_boxes)):
            _close_boxes_before(node, open_boxes)
            siblings = open_boxes[-1].children if open_boxes else top
            siblings.append(node)
            if node.kind == "Box" and node.value.has_closer and depth + len(open_boxes) < _DEEPEST:
                open_boxes.append(node)
            elif open_boxes and open_boxes[-1].value.closer_offset is None and _take_closer(node):
                closed = open_boxes.pop()
                closed.value.end = node.children[-1].line + 1
    return top


def _close_boxes_before(node: Node, open_boxes: list[Node]) -> None:
    """Close the outermost box that ends before the node, with those inside it."""
    for index, box in enumerate(open_boxes):
        if box.value.closer_offset is not None and box.value.closer_offset <= node.start:
            del open_boxes[index:]
            return


def _take_closer(node: Node) -> bool:
    """Take off the `:::` that ends a paragraph where a line break was lost, and tell if there was one."""
    if node.kind != "Paragraph" or not node.children:
        return False
    last = node.children[-1]
    if last.kind != "Text" or not last.value.endswith(":::"):
        return False
    last.value = last.value.removesuffix(":::")
    return True


def _nest_inside(node: Node, depth: int) -> Iterator[Node]:
    """Nest the boxes in a list, item or quote, and yield what then stands in its place."""
    if node.kind not in _CONTAINERS:
        yield node
        return
    node.children = nest_boxes(node.children, depth + 1)
    first = node.children[0] if node.children else None
    if node.kind == "List":
        yield from _split_list_at_boxes(node)
    elif node.kind == "BlockQuote" and node.value:  # one of GitHub's alerts
        yield Node("Box", Panel(node.value.lower()), node.line, node.children, node.start)
    elif first and first.kind == "Box" and not first.value.has_closer:
        # The list item or quote only served to find the end of an indented body or of an alert.
        first.children += _wrap_in_paragraphs(node.children[1:])
        yield first
    else:
        yield node


def _split_list_at_boxes(node: Node) -> Iterator[Node]:
    for are_items, group in groupby(node.children, key=lambda child: child.kind == "Item"):
        children = list(group)
        if are_items:
            yield Node("List", node.value, children[0].line, children, children[0].start)
        else:
            yield from children


def _wrap_in_paragraphs(nodes: list[Node]) -> Iterator[Node]:
    """The items of a tight list hold their text without a paragraph around it."""
    for are_inline, group in groupby(nodes, key=lambda node: node.kind in INLINE):
        run = list(group)
        if are_inline:
            yield Node("Paragraph", None, run[0].line, run)
        else:
            yield from run
