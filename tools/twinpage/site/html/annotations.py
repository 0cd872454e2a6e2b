"""Tie the blocks of a page's HTML to the lines of its file, and mark those that are stale.

An annotation names a line. It goes to the node on that line, whose element then carries it, for example as
`<p data-tp="12" data-tp-stale>…<a class="tp-badge">…</a></p>`.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from twinpage.markdown.tree.nodes import Node
from twinpage.runtime.regex import lazy_regex

_ANNOTATED_KINDS = {
    *("Heading", "Paragraph", "Item", "TableHead", "TableRow", "CodeBlock", "HtmlBlock", "Island"),
    *("Box", "Formula", "Include", "Component"),
}
_START_OF_TAG = lazy_regex(r"\s*<(?!script|style)[A-Za-z][\w-]*")


@dataclass(frozen=True, slots=True)
class BlockAnnotation:
    """What is known about one block."""

    line: int
    """Its line in the Markdown that is rendered."""
    file_line: int | None = None
    """Its line in the file, by which the side-by-side view knows it."""
    stale: bool = False
    badge: str = ""
    """HTML to put at the end of the block."""
    anchor: str = ""
    """An id to put at its start."""
    attributes: str = ""


class AnnotationHtml(NamedTuple):
    """A block's annotations as HTML."""

    attributes: str
    """For its opening tag."""
    anchors: str
    """These go before its content."""
    badges: str
    """These go after its content."""

    def surround(self, content: str) -> str:
        """Put the anchors before the content, and the badges after it."""
        return self.anchors + content + self.badges

    def add_to_raw_html(self, html: str) -> str:
        """Annotate raw HTML without wrapping it, since it may open an element that a later block closes."""
        if tag := _START_OF_TAG.match(html):
            html = tag[0] + self.attributes + html[tag.end() :]
        return self.anchors + self.badges + html


def assign_to_nodes(
    annotations: Iterable[BlockAnnotation], nodes: list[Node]
) -> dict[Node, list[BlockAnnotation]]:
    """Give each annotation to the innermost block that starts on its line, or else to the last one before."""
    blocks: list[Node] = []
    for top_node in nodes:
        blocks += [node for node in top_node.walk() if node.kind in _ANNOTATED_KINDS]
    if not blocks:
        return {}
    lines = [block.line for block in blocks]
    assigned: dict[Node, list[BlockAnnotation]] = {}
    for annotation in annotations:
        position = max(bisect_right(lines, annotation.line) - 1, 0)
        assigned.setdefault(blocks[position], []).append(annotation)
    return assigned


def build_markup(annotations: Sequence[BlockAnnotation]) -> AnnotationHtml:
    """Merge the annotations of one node. A line or a badge that several of them have is written once."""
    if not annotations:
        return AnnotationHtml("", "", "")
    file_lines = []
    anchors = ""
    for annotation in annotations:
        if annotation.file_line is not None:
            file_lines.append(str(annotation.file_line))
        if annotation.anchor:
            anchors += write_anchor(annotation.anchor)
    attributes = ""
    if file_lines:
        attributes += f' data-tp="{" ".join(dict.fromkeys(file_lines))}"'
    if any(annotation.stale for annotation in annotations):
        attributes += " data-tp-stale"
    attributes += annotations[-1].attributes
    badges = dict.fromkeys(annotation.badge for annotation in annotations)
    return AnnotationHtml(attributes, anchors, "".join(badges))


def write_anchor(name: str) -> str:
    """Return an empty element that a link can lead to."""
    return f'<span class="tp-spot" id="{escape(name)}"></span>'
