"""Number a page's footnotes in the order that they are cited, and list them at its end."""

from collections.abc import Callable

from twinpage.markdown.tree.nodes import Node


class Footnotes:
    """The footnotes of one page. A label may be written in either case."""

    def __init__(self) -> None:
        self._bodies: dict[str, list[Node]] = {}
        self._cited_labels: list[str] = []
        self._numbers: dict[str, int] = {}

    def define(self, label: str, body: list[Node]) -> None:
        """Keep a footnote's text for the list. The first definition of a label wins."""
        self._bodies.setdefault(label.casefold(), body)

    def write_reference(self, label: str) -> str:
        """Return the link to a footnote. The first one has the id that the footnote leads back to."""
        label = label.casefold()
        attributes = ""
        if label not in self._numbers:
            self._cited_labels.append(label)
            self._numbers[label] = len(self._cited_labels)
            attributes = f' id="fnref:{self._numbers[label]}"'
        number = self._numbers[label]
        return f'<sup{attributes}><a class="footnote-ref" href="#fn:{number}">{number}</a></sup>'

    def write_list(self, write_nodes: Callable[[list[Node]], str]) -> str:
        """Return the list of the footnotes that were cited, or "" if there are none."""
        items = ""
        # The list grows during the loop when a footnote cites another.
        for number, label in enumerate(self._cited_labels, 1):
            body = write_nodes(self._bodies.get(label, []))
            link_back = f' <a class="footnote-backref" href="#fnref:{number}">&#8617;</a>'
            if body.endswith("</p>\n"):
                body = body.removesuffix("</p>\n") + link_back + "</p>"
            else:
                body += link_back
            items += f'<li id="fn:{number}">{body}</li>\n'
        return f'<div class="footnote">\n<hr>\n<ol>\n{items}</ol>\n</div>\n' if items else ""
