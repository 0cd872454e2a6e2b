"""The parser's events as a tree, with the line that each node starts on."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pyromark

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
)
_DEEPEST = 100
"""Nesting below this is flattened, so that writing it cannot exhaust the stack."""


@dataclass(slots=True, eq=False)
class Node:
    kind: str
    """pulldown-cmark's name for it, or "Island" for Markdown that is left to another renderer."""
    value: Any
    line: int
    children: list["Node"] = field(default_factory=list)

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


def parse_nodes(text: str) -> list[Node]:
    starts = [0, *(found.end() for found in re.finditer(b"\n", text.encode()))]
    stack = [Node("Document", None, 1)]
    for event, span in pyromark.events_with_range(text, options=_OPTIONS):
        kind, value = _split(event)
        if kind == "End":
            stack.pop()
            continue
        node = Node(
            *(_split(value) if kind == "Start" else (kind, value)), bisect_right(starts, span["start"])
        )
        too_deep = kind == "Start" and len(stack) > _DEEPEST
        if not too_deep:
            stack[-1].children.append(node)
        if kind == "Start":
            stack.append(stack[-1] if too_deep else node)
    return stack[0].children


def _split(variant: Any) -> tuple[str, Any]:
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))
