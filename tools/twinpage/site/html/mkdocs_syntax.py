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
from twinpage.site.content.fences import info_of


@dataclass(frozen=True, slots=True)
class Extensions:
    """What the user's MkDocs understands beyond the dialects that twinpage reads."""

    convert: Callable[[str], str]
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


def with_islands(nodes: list[Node], text: str, extensions: Extensions) -> list[Node]:
    """The nodes, with each run of foreign ones replaced by one island that holds its source."""
    if extensions.everywhere:
        return [Node("Island", text, 1)]
    if not (extensions.prose or extensions.code):
        return nodes
    lines = text.split("\n")
    references = [line for line in lines if (label := defined_label(line)) and label[0] != "^"]

    def replaced(siblings: list[Node], end: int) -> Iterator[Node]:
        ends = dict(zip(siblings, [*(node.line for node in siblings[1:]), end], strict=False))
        flags = zip(siblings, _foreign(siblings, lines, extensions), strict=True)
        for foreign, group in groupby(flags, key=lambda item: item[1]):
            run = [node for node, _ in group]
            if foreign:
                source = dedent("\n".join(lines[run[0].line - 1 : ends[run[-1]] - 1]))
                yield Node("Island", "\n".join([source, "", *references]), run[0].line)
                continue
            for node in run:
                if _is_entered(node, lines, extensions):
                    node.children = list(replaced(node.children, node.value.end or ends[node]))
                yield node

    return list(replaced(nodes, len(lines) + 1))


def _is_entered(node: Node, lines: list[str], extensions: Extensions) -> bool:
    """Whether its children are judged one by one. Those of an alert have `>` before each line."""
    line = lines[node.line - 1].strip()
    return node.kind == "Box" and not line.startswith(">") and not _is_reference(node, line, extensions)


def _is_reference(node: Node, line: str, extensions: Extensions) -> bool:
    """mkdocstrings' `::: package` reads as a box that is never closed."""
    may_be = node.kind == "Component" or (node.kind == "Box" and node.value.end is None)
    return bool(may_be and line.startswith(":::") and extensions.prose and extensions.prose.match(line))


def _foreign(nodes: list[Node], lines: list[str], extensions: Extensions) -> Iterator[bool]:
    """For each node, whether it holds foreign syntax or is indented under some."""
    margin = None
    for top in nodes:
        line = lines[top.line - 1].expandtabs(4)
        indentation = len(line) - len(line.lstrip())
        if margin is None or indentation < margin + 4:
            holds = not _is_entered(top, lines, extensions) and _holds_foreign(top, line.strip(), extensions)
            margin = indentation if holds else None
        yield margin is not None


def _holds_foreign(node: Node, line: str, extensions: Extensions) -> bool:
    if node.kind == "CodeBlock":
        return bool(extensions.code and extensions.code.search(info_of(node)))
    if node.kind == "Text":
        return bool(extensions.prose and extensions.prose.search(node.value))
    if _is_reference(node, line, extensions):
        return True
    return node.kind != "Heading" and any(_holds_foreign(child, line, extensions) for child in node.children)
