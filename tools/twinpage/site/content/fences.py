"""What a fence stands for: a listing with its options, a diagram, a formula or a MyST directive."""

import re
from textwrap import dedent

from twinpage.markdown.extensions.directives import split_options, toctree_entries
from twinpage.markdown.extensions.parts import TAB, Include, parse_ranges
from twinpage.markdown.tree.nodes import Node, image_node
from twinpage.markdown.tree.panels import Panel
from twinpage.runtime.regex import lazy_regex
from twinpage.site.content.listings import Listing, read_listing

_DIRECTIVE = lazy_regex(r"\{(?P<name>[a-z][\w:-]*)\} *(?P<argument>.*)")
_TAB_SET = lazy_regex(r"(?m)^ *\.\. tabs:: *$")
_CODE_TAB = lazy_regex(
    r"""
    ^(?P<indent>\ *) \.\.\ code-tab:: \ * (?P<language>\S+) \ * (?P<title>.*) \n    # .. code-tab:: py Python
    (?P<code> (?: (?P=indent)\ +.*\n | \n )* )                                      # the lines below it
    """,
    re.MULTILINE | re.VERBOSE,
)


def get_info_string(fence: Node) -> str:
    """Return what follows a fence's opening backticks. An indented code block has nothing there."""
    return fence.value["Fenced"] if isinstance(fence.value, dict) else ""


def read_fence(fence: Node) -> list[Node]:
    """Return the nodes that a code block stands for.

    Besides the usual kinds, they may be a "Listing", a "Diagram", or a "Directive" that the site cannot run.
    """
    info = get_info_string(fence)
    code = fence.text
    directive = _DIRECTIVE.match(info)
    if directive and (nodes := _read_directive(directive["name"], directive["argument"], code, fence.line)):
        return nodes
    listing = read_listing(info, code)
    if listing.language == "mermaid":
        return [Node("Diagram", code, fence.line)]
    if listing.language == "math":
        return [Node("Formula", code, fence.line)]
    return [Node("Listing", listing, fence.line)]


def _read_directive(name: str, argument: str, body: str, line: int) -> list[Node]:
    """Return no nodes for an unknown name, which may be a language, as in R Markdown's `{r}`."""
    options, text = split_options(body)
    title = options.get("caption", "")
    match name:
        case "code" | "code-block" | "code-cell" | "sourcecode":
            listing = Listing(
                text,
                language=argument.lower(),
                title=title,
                highlighted=parse_ranges(options.get("emphasize-lines", "")),
                first_number=1 if "linenos" in options else None,
            )
            return [Node("Listing", listing, line)]
        case "math":
            return [Node("Formula", f"{argument} {text}", line)]
        case "mermaid":
            return [Node("Diagram", text, line)]
        case "include" | "literalinclude":
            include = Include(
                argument,
                as_code=name == "literalinclude",
                lines=parse_ranges(options.get("lines", "")),
                language=options.get("language", ""),
                title=title,
            )
            return [Node("Include", include, line)]
        case "image":
            return [Node("Paragraph", None, line, [image_node(argument, options.get("alt", ""), line)])]
        case "toctree":
            entries = () if "hidden" in options else toctree_entries(text)
            return [Node("List", None, line, [_build_link_item(url, label, line) for label, url in entries])]
        case "eval-rst" if _holds_only_code_tabs(body):
            return [_build_tab_set(tab_set, line) for tab_set in _TAB_SET.split(body)]
        case "eval-rst" | "raw" | "autosummary" | "list-table" | "csv-table" | "table" | "glossary":
            return [Node("Directive", Listing(body, "rst", f"{{{name}}} {argument}".strip()), line)]
    return []


def _holds_only_code_tabs(rst: str) -> bool:
    rest, tabs = _CODE_TAB.subn("", rst)
    return tabs > 0 and not _TAB_SET.sub("", rest).strip()


def _build_tab_set(rst: str, line: int) -> Node:
    tabs = []
    for tab in _CODE_TAB.finditer(rst):
        code = dedent(tab["code"]).strip("\n") + "\n"
        listing = Node("Listing", Listing(code, tab["language"]), line)
        title = Node("Text", tab["title"] or tab["language"], line)
        tabs.append(Node("Box", Panel(TAB, [title]), line, [listing]))
    return Node("Box", Panel("tabs"), line, tabs)


def _build_link_item(url: str, text: str, line: int) -> Node:
    destination = {"link_type": "Inline", "dest_url": url, "title": ""}
    link = Node("Link", destination, line, [Node("Text", text, line)])
    return Node("Item", None, line, [link])
