"""Write what a fence or an include stands for: a listing, a diagram, a formula or another file's text."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import NamedTuple

from twinpage.links.relative import rebase_link
from twinpage.markdown.dialects.includes import includes_in
from twinpage.markdown.extensions.parts import Include
from twinpage.markdown.tree.nodes import Node
from twinpage.project.patterns import is_markdown
from twinpage.site.content.fences import read_fence
from twinpage.site.content.includes import build_listing
from twinpage.site.content.listings import Listing
from twinpage.site.html.code import write_listing
from twinpage.site.html.context import PageContext
from twinpage.site.html.inline import write_formula
from twinpage.site.html.links import replace_addresses

_DEEPEST_INCLUDE = 5
_SIGN_OF_INCLUDE = r"\{!|8<|\{\{#"  # {! a.py !}, --8<-- "a.py" or {{#include a.rs}}


class Figure(NamedTuple):
    """The class and the content of the `div` that shows a fence or an include."""

    css_class: str
    html: str


@dataclass
class FigureWriter:
    """Writes the figures of one page. `write_nodes` writes the ordinary blocks that some of them hold."""

    context: PageContext
    write_nodes: Callable[[list[Node]], str]

    def resolve(self, node: Node) -> list[Node]:
        """Return the nodes that a node stands for, once its fence and the files that it includes are read."""
        is_fence = node.kind == "CodeBlock"
        nodes = read_fence(node) if is_fence else [node]
        first = nodes[0]
        if first.kind == "Include":
            return [self._resolve_include(first.value, node.line)]
        if first.kind == "Listing" and is_fence:
            return [self._resolve_includes_in_listing(first.value, node.line)]
        return nodes

    def write(self, nodes: list[Node]) -> Figure:
        """Return the figure for nodes that `resolve` returned."""
        first = nodes[0]
        match first.kind:
            case "Listing":
                return write_listing_figure(first.value)
            case "Diagram":
                self.context.diagrams += 1
                source = escape(first.value, quote=False)
                return Figure("tp-diagram", f'<pre data-search-exclude="1">{source}</pre>')
            case "Formula":
                return Figure("tp-group", write_formula(first.value, self.context, display=True))
            case "Directive":
                name = self.context.placeholders.write_syntax(first.value.title)
                source = write_listing(first.value._replace(title=""))
                return Figure("tp-group", f'<p>{name}</p><div class="highlight">{source}</div>')
            case "Island":
                return Figure("tp-island", self.context.extensions.convert(first.value))
            case "FinishedHtml":
                return Figure("tp-island", first.value)
        return Figure("tp-group", self.write_nodes(nodes))

    def _resolve_include(self, include: Include, line: int) -> Node:
        """Return a listing, or else a node with finished HTML."""
        context = self.context
        included = context.files.read(include, context.path)
        if included and (include.as_code or not is_markdown(included.path)):
            return Node("Listing", build_listing(include, included), line)
        is_too_deep = len(context.open_paths) > _DEEPEST_INCLUDE
        if not included or included.path in context.open_paths or is_too_deep:
            notice = context.placeholders.write_missing_file(include.path, context.words.not_included)
            return Node("FinishedHtml", notice, line)
        context.open_paths.append(included.path)
        html = self.write_nodes(context.read_nodes(included.text))
        context.open_paths.pop()
        if include.is_imported:
            html = replace_addresses(html, lambda url, _: rebase_link(url, included.path, context.path))
        return Node("FinishedHtml", html, line)

    def _resolve_includes_in_listing(self, listing: Listing, line: int) -> Node:
        """Replace each line of a listing that includes a file with that file's text."""
        shows_markdown = listing.language in ("md", "markdown", "mdx")  # an include there is an example
        if shows_markdown or not re.search(_SIGN_OF_INCLUDE, listing.code):
            return Node("Listing", listing, line)
        code = ""
        code_lines = listing.code.splitlines(keepends=True)
        for code_line in code_lines:
            include = next(iter(includes_in(code_line)), None)
            included = self.context.files.read(include, self.context.path) if include else None
            if include and not included and len(code_lines) == 1:  # nothing to show but that it is missing
                return self._resolve_include(include, line)
            code += included.text if included else code_line
        return Node("Listing", listing._replace(code=code), line)


def write_listing_figure(listing: Listing) -> Figure:
    """Return the figure that shows highlighted code."""
    return Figure(f"language-{escape(listing.language or 'text')} highlight", write_listing(listing))
