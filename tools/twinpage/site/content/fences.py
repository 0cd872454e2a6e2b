"""What a fence stands for: a listing with its options, a diagram, a formula or a MyST directive."""

from collections.abc import Iterator
from textwrap import dedent

from twinpage.markdown.extensions.directives import split_options, toctree_entries
from twinpage.markdown.extensions.parts import TAB, Include, parse_ranges
from twinpage.markdown.tree.content import image_node
from twinpage.markdown.tree.nodes import Node
from twinpage.markdown.tree.panels import Panel
from twinpage.runtime.regex import lazy_regex
from twinpage.site.content.listings import Listing, listing_of

_DIRECTIVE = lazy_regex(r"\{([a-z][\w:-]*)\} *(.*)")
_CODE_TAB = lazy_regex(r"(?m)^( *)\.\. code-tab:: *(\S+) *(.*)\n((?:\1 +.*\n|\n)*)")
_TAB_SET = lazy_regex(r"(?m)^ *\.\. tabs:: *$")


def info_of(fence: Node) -> str:
    return fence.value["Fenced"] if isinstance(fence.value, dict) else ""


def read_fence(fence: Node) -> list[Node]:
    """Besides the usual nodes, these may be "Listing", "Diagram" and "Directive", which cannot be shown."""
    info, code, line = info_of(fence), fence.text, fence.line
    if (directive := _DIRECTIVE.match(info)) and (
        nodes := _directive(directive[1], directive[2], code, line)
    ):
        return nodes
    listing = listing_of(info, code)
    if listing.language in ("mermaid", "math"):
        return [Node("Diagram" if listing.language == "mermaid" else "Formula", code, line)]
    return [Node("Listing", listing, line)]


def _directive(name: str, argument: str, body: str, line: int) -> list[Node]:
    """Empty for a name that may be a language, as in R Markdown's `{r}`."""
    options, text = split_options(body)
    title, marked = options.get("caption", ""), parse_ranges(options.get("emphasize-lines", ""))
    match name:
        case "code" | "code-block" | "code-cell" | "sourcecode":
            first = 1 if "linenos" in options else None
            return [Node("Listing", Listing(text, argument.lower(), title, marked, first), line)]
        case "math":
            return [Node("Formula", f"{argument} {text}", line)]
        case "mermaid":
            return [Node("Diagram", text, line)]
        case "include" | "literalinclude":
            lines, language = parse_ranges(options.get("lines", "")), options.get("language", "")
            return [
                Node("Include", Include(argument, name != "include", lines, "", (), language, title), line)
            ]
        case "image":
            return [Node("Paragraph", None, line, [image_node(argument, options.get("alt", ""), line)])]
        case "toctree":
            entries = () if "hidden" in options else toctree_entries(text)
            items = [Node("Item", None, line, [_link(url, name, line)]) for name, url in entries]
            return [Node("List", None, line, items)]
        case "eval-rst" if _CODE_TAB.search(body) and not _TAB_SET.sub("", _CODE_TAB.sub("", body)).strip():
            return [
                Node("Box", Panel("tabs"), line, [*_code_tabs(part, line)]) for part in _TAB_SET.split(body)
            ]
        case "eval-rst" | "raw" | "autosummary" | "list-table" | "csv-table" | "table" | "glossary":
            return [Node("Directive", Listing(body, "rst", f"{{{name}}} {argument}".strip()), line)]
    return []


def _code_tabs(rst: str, line: int) -> Iterator[Node]:
    for _, language, title, code in _CODE_TAB.findall(rst):
        listing = Node("Listing", Listing(dedent(code).strip("\n") + "\n", language), line)
        yield Node("Box", Panel(TAB, [Node("Text", title or language, line)]), line, [listing])


def _link(url: str, text: str, line: int) -> Node:
    return Node(
        "Link", {"link_type": "Inline", "dest_url": url, "title": ""}, line, [Node("Text", text, line)]
    )
