"""The parser's events as a tree, with the line that each node starts on."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any

import pyromark

from twinpage.markdown.inline import OPTIONS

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
    data = text.encode()
    starts = [0, *(found.end() for found in re.finditer(b"\n", data))]
    stack = [Node("Document", None, 1)]
    for event, span in pyromark.events_with_range(text, options=OPTIONS):
        kind, value = _split(event)
        if kind == "End":
            stack.pop()
            continue
        node = Node(
            *(_split(value) if kind == "Start" else (kind, value)), bisect_right(starts, span["start"])
        )
        if kind == "InlineMath" and data[span["end"] : span["end"] + 1].isdigit():  # two prices, no formula
            line = node.line
            inner = [child for top in parse_nodes(f"\\${value}") for child in top.children]
            stack[-1].children += [*(replace(child, line=line) for child in inner), Node("Text", "$", line)]
            continue
        too_deep = kind == "Start" and len(stack) > _DEEPEST
        if not too_deep:
            stack[-1].children.append(node)
        if kind == "Start":
            stack.append(stack[-1] if too_deep else node)
    for node in stack[0].walk():
        if len(node.children) > 1:
            node.children = _merged(node.children)
    return stack[0].children


def _merged(nodes: list[Node]) -> list[Node]:
    """The parser cuts text at each sign that might have been markup, such as the `_` of an address."""
    merged: list[Node] = []
    for is_text, run in groupby(nodes, key=lambda node: node.kind == "Text"):
        first, *rest = run
        if is_text and rest:
            first.value, rest = first.value + "".join(node.value for node in rest), []
        merged += [first, *rest]
    return merged


def _split(variant: Any) -> tuple[str, Any]:
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))
