"""A page as a tree of nodes, each with the line that it starts on."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from twinpage.markdown.dialects.math import PLAIN_DOLLAR, has_markup, is_formula
from twinpage.markdown.limits import MAX_PARSES
from twinpage.markdown.parse.inline import Event, events_of

INLINE = frozenset({
    *("Text", "Code", "InlineHtml", "SoftBreak", "HardBreak", "Emphasis", "Strong", "Strikethrough"),
    *("Link", "Image", "InlineMath", "DisplayMath", "TaskListMarker", "FootnoteReference"),
})  # fmt: skip

Parser = Callable[[bytes, Iterable[int]], Iterator[Event]]
"""Takes a text, and the offsets of the dollar signs in it that start no formula."""

_DEEPEST = 100
"""Nesting below this is flattened, so that writing it cannot exhaust the stack."""


@dataclass(slots=True, eq=False)
class Node:
    kind: str
    """pulldown-cmark's name for it, or "Island" for Markdown that is left to another renderer."""
    value: Any
    line: int
    children: list["Node"] = field(default_factory=list)
    start: int = 0
    """Its offset in the page."""

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in reading order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.children)

    @property
    def text(self) -> str:
        return "".join(node.value for node in self.walk() if node.kind in ("Text", "Code", "Html"))


def parse_tree(text: str, parser: Parser = events_of) -> Node:
    """Return the root of a text in GitHub's Markdown. Dollar signs are read as in a page."""
    data, dollars = text.encode(), list[int]()
    for _ in range(MAX_PARSES):
        root, more = tree_of(parser(data, dollars), data)
        if not more:
            break
        dollars += more
    return root


def tree_of(events: Iterator[Event], data: bytes) -> tuple[Node, list[int]]:
    """Return the root, and the offsets of dollar signs that were taken for a formula and hid some markup."""
    starts = [0, *(found.end() for found in re.finditer(b"\n", data))]
    stack, dollars = [Node("Document", None, 1)], []
    for event, span in events:
        kind, value = _split(event)
        if kind == "End":
            stack.pop()
            continue
        start = span["start"]
        if kind == "InlineMath" and not is_formula(value, data[span["end"] : span["end"] + 1]):
            if has_markup(value):
                dollars.append(start)
            kind, value = "Text", f"${value}$"
        name, value = _split(value) if kind == "Start" else (kind, value)
        node = Node(name, value and _with_dollars(value), bisect_right(starts, start), [], start)
        siblings = stack[-1].children
        if kind == "Text" and siblings and siblings[-1].kind == "Text":
            siblings[-1].value += node.value
        elif kind == "Start" and len(stack) > _DEEPEST:
            stack.append(stack[-1])
        else:
            siblings.append(node)
            if kind == "Start":
                stack.append(node)
    return stack[0], dollars


def _with_dollars(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_dollars(each) for key, each in value.items()}
    return value.replace(PLAIN_DOLLAR, "$") if isinstance(value, str) else value


def _split(variant: Any) -> tuple[str, Any]:
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))
