"""Find what is written for MkDocs and means nothing on GitHub: admonitions, tabs, attribute lists.

Each such stretch becomes an island, which Python-Markdown renders with the user's own extensions.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import groupby

from twinpage.site.render.nodes import Node

_INDENTED = re.compile(r" *(?:(?:!!!|\?\?\?\+?) ?[a-zA-Z]|===[!+]* +\")")
_SLASHES = re.compile(r" *(/{3,}) *(?:([a-z][\w-]*) *(?:\||$)|$)")
_FENCE_OPTIONS = re.compile(r"\b(?:title|hl_lines|linenums)=|^\{ *\.")
_REFERENCE = re.compile(r" {0,3}\[[^\]^][^\]]*\]: *\S")


@dataclass(frozen=True, slots=True)
class Dialect:
    """What the user's MkDocs understands beyond GitHub's Markdown."""

    convert: Callable[[str], str]
    prose: re.Pattern[str] | None = None
    """Finds, in prose, the syntax of the extensions that are on."""
    code: re.Pattern[str] | None = None
    """The same for a code block: its info string, a line break, and its code."""
    math: bool = False
    """Whether the user has set up a script that typesets formulas."""
    everywhere: bool = False
    """Whether whole pages are left to `convert`."""


def with_islands(nodes: list[Node], text: str, dialect: Dialect) -> list[Node]:
    """The top-level nodes, with each run of foreign ones replaced by one island that holds its source."""
    if dialect.everywhere:
        return [Node("Island", text, 1)]
    lines = text.split("\n")
    references = [line for line in lines if _REFERENCE.match(line)]
    starts = [*(node.line - 1 for node in nodes), len(lines)]
    result: list[Node] = []
    for foreign, run in groupby(enumerate(_foreign(nodes, lines, dialect)), key=lambda item: item[1]):
        places = [place for place, _ in run]
        if foreign:
            source = lines[starts[places[0]] : starts[places[-1] + 1]]
            result.append(Node("Island", "\n".join([*source, "", *references]), nodes[places[0]].line))
        else:
            result += nodes[places[0] : places[-1] + 1]
    return result


def _foreign(nodes: list[Node], lines: list[str], dialect: Dialect) -> Iterator[bool]:
    """For each top-level node, whether it holds foreign syntax or lies in the body of some."""
    in_body = False
    open_slashes: list[str] = []
    for top in nodes:
        in_body = in_body and lines[top.line - 1].startswith(("    ", "\t"))
        foreign = in_body or bool(open_slashes)
        seen = 0
        for leaf in _leaves(top):
            if leaf.kind == "CodeBlock":
                foreign = foreign or _is_special(leaf, dialect)
                continue
            line, seen = (lines[leaf.line - 1] if leaf.line > seen else ""), leaf.line
            if slashes := _SLASHES.match(line):
                if slashes[2]:
                    open_slashes.append(slashes[1])
                    foreign = True
                elif open_slashes[-1:] == [slashes[1]]:
                    open_slashes.pop()
            elif _INDENTED.match(line) or (dialect.prose and dialect.prose.search(leaf.value)):
                foreign = in_body = True
        yield foreign


def _leaves(node: Node) -> Iterator[Node]:
    if node.kind in ("Text", "CodeBlock"):
        yield node
    elif node.kind != "Heading":
        for child in node.children:
            yield from _leaves(child)


def _is_special(code: Node, dialect: Dialect) -> bool:
    if not isinstance(code.value, dict):
        return False
    info = code.value["Fenced"]
    return bool(_FENCE_OPTIONS.search(info) or (dialect.code and dialect.code.search(f"{info}\n{code.text}")))
