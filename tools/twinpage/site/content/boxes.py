"""Admonitions, folds and tabs of every dialect, as one kind of node that holds its body."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from twinpage.markdown.tree import Node
from twinpage.regex import lazy_regex

INLINE = frozenset({
    *("Text", "Code", "InlineHtml", "SoftBreak", "HardBreak", "Emphasis", "Strong", "Strikethrough"),
    *("Link", "Image", "InlineMath", "DisplayMath", "TaskListMarker", "FootnoteReference"),
})  # fmt: skip
TAB = "tab"

_TABS = ("tab", "tab-item", "tabitem", "code-group-item", "group-tab")
_FOLDS = ("details", "dropdown", "toggle")
_SIGN = lazy_regex(r"([:/`~])\1*")
_STYLE = lazy_regex(r"(?m)^\W*(?:class|type): *(?:dropdown +)?([\w-]+)")
_OPEN = lazy_regex(r"(?mi)^\?\?\?\+|^\[![\w-]+\]\+|\{ *open *\}|^\W*open:(?! *false)")
_UNTITLED = lazy_regex(r'\{ *no-title *\}|^!!!.* ""$')
_CONTAINERS = ("List", "Item", "BlockQuote", "FootnoteDefinition")
_DEEPEST = 32
"""Boxes below this are flattened, so that writing them cannot exhaust the stack."""


@dataclass(slots=True)
class Box:
    """The value of a "Box" node."""

    kind: str
    """Its type, in lower case: "note", "code-group" or `TAB`."""
    title: list[Node] | None = field(default_factory=list)
    """Empty for its kind's usual title, and None for no title at all."""
    folded: bool | None = None
    """Whether it starts closed. None if it cannot be closed."""
    sign: str = ""
    """What the "Closer" node that ends it holds. Without one, its children are all there already."""
    end: int | None = None
    """The line that closes it."""


def sign_of(written: str) -> str:
    """The run of colons, slashes or backticks that a line opens with. Anything else is a tag."""
    return found[0] if (found := _SIGN.match(written)) else "<"


def box_of(label: str, written: str, title: list[Node]) -> Box:
    """The box that an opening line and its options describe."""
    kind = label.split()[0]
    folds = kind in _FOLDS or bool(re.match(r"\?|\[![\w-]+\][+-]", written)) or ":class: dropdown" in written
    if kind in ("admonition", *_FOLDS) and (style := _STYLE.search(written)):
        kind = style[1].lower()
    folded = not _OPEN.search(written) if folds else None
    return Box(TAB if kind in _TABS else kind, None if _UNTITLED.search(written) else title, folded)


def is_tab(name: str) -> bool:
    return name.lower() in _TABS


def nested(nodes: Iterable[Node], depth: int = 0) -> list[Node]:
    """The nodes with each box around its body, which runs to its closer or to the end of what holds it."""
    top: list[Node] = []
    opened: list[Node] = []
    for outer in nodes:
        closers = _trailing_closer(outer) if opened and opened[-1].value.sign == ":::" else []
        for node in (*_with_nested_children(outer, depth + len(opened)), *closers):
            if node.kind == "Closer" and (place := _closed_by(node.value, opened)) is not None:
                for box in opened[place:]:
                    box.value.end = node.line
                del opened[place:]
            elif node.kind == "Closer":
                top += [node] if depth else []  # it may close a box around this list or quote
            else:
                (opened[-1].children if opened else top).append(node)
                if node.kind == "Box" and node.value.sign and depth + len(opened) < _DEEPEST:
                    opened.append(node)
    return top


def _trailing_closer(node: Node) -> list[Node]:
    """Takes off the `:::` that ends a paragraph, where a line break before it was lost."""
    last = node.children[-1] if node.kind == "Paragraph" and node.children else node
    if last.kind != "Text" or not last.value.endswith(":::"):
        return []
    last.value = last.value.removesuffix(":::")
    return [Node("Closer", ":::", last.line + 1)]


def _closed_by(sign: str, opened: list[Node]) -> int | None:
    """The innermost box with this very sign, or else with a run of the same character."""
    signs = [box.value.sign for box in opened]
    alike = [place for place, own in enumerate(signs) if own[0] == sign[0]]
    return next(reversed([place for place in alike if signs[place] == sign] or alike), None)


def _with_nested_children(node: Node, depth: int) -> Iterator[Node]:
    if node.kind not in _CONTAINERS:
        yield node
        return
    children = nested(node.children, depth + 1)
    node.children = [child for child in children if child.kind != "Closer"]
    first = node.children[0] if node.children else None
    if node.kind == "BlockQuote" and node.value:
        kind = node.value.lower()
        yield Node("Box", Box(kind), node.line, node.children)
    elif first and first.kind == "Box" and not first.value.sign and node.kind != "List":
        # The list item or quote only served to find the end of an indented body or of an alert.
        first.children += _paragraphs(node.children[1:])
        yield first
    elif node.kind == "List":
        for is_item, run in groupby(node.children, key=lambda child: child.kind == "Item"):
            items = list(run)
            yield from [Node("List", node.value, items[0].line, items)] if is_item else items
    else:
        yield node
    yield from (child for child in children if child.kind == "Closer")


def _paragraphs(nodes: list[Node]) -> Iterator[Node]:
    """The items of a tight list hold their text without a paragraph around it."""
    for is_inline, group in groupby(nodes, key=lambda node: node.kind in INLINE):
        run = list(group)
        yield from [Node("Paragraph", None, run[0].line, run)] if is_inline else run
