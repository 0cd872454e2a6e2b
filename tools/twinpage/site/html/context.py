"""What the writers of one page's blocks, figures and inline text share."""

from dataclasses import dataclass

from twinpage.markdown.tree.content import read_content
from twinpage.markdown.tree.nodes import Node
from twinpage.messages.errors import Unreadable
from twinpage.runtime.regex import lazy_regex
from twinpage.site.content.includes import IncludedFiles
from twinpage.site.content.inline import apply_inline_syntax
from twinpage.site.html.footnotes import Footnotes
from twinpage.site.html.mkdocs_syntax import Extensions, cut_out_islands
from twinpage.site.html.placeholders import Placeholders
from twinpage.site.model.words import SiteWords

_TABLE_OF_CONTENTS = lazy_regex(r"(?i)\[\[toc\]\]|\[toc\]")


@dataclass
class PageContext:
    """The settings for one page, and what has been met while writing it."""

    open_paths: list[str]
    """The page, and then each file that is being included in it."""
    files: IncludedFiles
    extensions: Extensions
    words: SiteWords
    """In the page's own language."""
    placeholders: Placeholders
    footnotes: Footnotes
    diagrams: int = 0

    @property
    def path(self) -> str:
        """The file that is being written."""
        return self.open_paths[-1]

    def read_nodes(self, text: str) -> list[Node]:
        """Parse the text of the file that is being written into the nodes to show."""
        try:
            nodes = read_content(text, self.path, self.placeholders.components)
        except Unreadable:  # past a limit of the reader, which the build reports
            return [Node("CodeBlock", "Indented", 1, [Node("Text", text, 1)])]
        if "toc]" in text.lower():
            nodes = _drop_table_of_contents(nodes)
        nodes = cut_out_islands(nodes, text, self.extensions)
        apply_inline_syntax(nodes)
        return nodes


def _drop_table_of_contents(nodes: list[Node]) -> list[Node]:
    """Leave out each `[[toc]]`, since the theme has the table of contents beside the page."""
    kept = []
    for node in nodes:
        if node.kind == "Paragraph" and _TABLE_OF_CONTENTS.fullmatch(node.text):
            continue
        if node.kind == "Box":
            node.children = _drop_table_of_contents(node.children)
        kept.append(node)
    return kept
