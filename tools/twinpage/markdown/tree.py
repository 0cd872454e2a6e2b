"""A page as a tree of nodes, each with the line that it starts on."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from twinpage.markdown.dialects.math import PLAIN_DOLLAR, has_markup, is_formula
from twinpage.markdown.inline import events_of
from twinpage.markdown.limits import MAX_PARSES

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


def parse_tree(text: str) -> Node:
    """The root. Dollar signs are read as `parser.parse` reads them."""
    data = text.encode()
    starts = [0, *(found.end() for found in re.finditer(b"\n", data))]
    dollars: set[int] = set()
    for _ in range(MAX_PARSES):
        stack, known = [Node("Document", None, 1)], len(dollars)
        for event, span in events_of(data, dollars):
            kind, value = _split(event)
            if kind == "End":
                stack.pop()
                continue
            if kind == "InlineMath" and not is_formula(value, data[span["end"] : span["end"] + 1]):
                if has_markup(value):
                    dollars.add(span["start"])
                kind, value = "Text", f"${value}$"
            name, value = _split(value) if kind == "Start" else (kind, value)
            node = Node(name, _with_dollars(value) if known else value, bisect_right(starts, span["start"]))
            siblings = stack[-1].children
            if kind == "Text" and siblings and siblings[-1].kind == "Text":
                siblings[-1].value += node.value
            elif kind == "Start" and len(stack) > _DEEPEST:
                stack.append(stack[-1])
            else:
                siblings.append(node)
                if kind == "Start":
                    stack.append(node)
        if len(dollars) == known:
            break
    return stack[0]


def _with_dollars(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_dollars(each) for key, each in value.items()}
    return value.replace(PLAIN_DOLLAR, "$") if isinstance(value, str) else value


def _split(variant: Any) -> tuple[str, Any]:
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))
