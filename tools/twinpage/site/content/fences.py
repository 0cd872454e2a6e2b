"""What a fence stands for: a listing with its options, a diagram, a formula or a MyST directive."""

import re
from collections.abc import Iterator
from html import unescape
from textwrap import dedent
from typing import NamedTuple

from twinpage.markdown.directives import split_options, toctree_entries
from twinpage.markdown.tree import Node
from twinpage.regex import lazy_regex
from twinpage.site.content.boxes import TAB, Box
from twinpage.site.content.includes import Include, Ranges, ranges
from twinpage.site.content.tree import inline_nodes

_LANGUAGE = lazy_regex(r"(?:\{ *\.)?([\w+#.-]*)")
_TITLE = lazy_regex(r"""\btitle=(?:"([^"]*)"|'([^']*)')|(?<![\w=])\[(.+)\]""")
_HIGHLIGHTED = lazy_regex(r"""\bhl_lines=["'\[]([^"'\]]*)|\{([\d, -]+)\}""")
_NUMBERED = lazy_regex(r"""(?:\blinenums|:line-numbers|\bshowLineNumbers)(?:=["']?([0-9]{1,9}))?""")
_NOTATION = lazy_regex(
    r" *(?://|#|<!--) *\[!code (?:highlight|focus|\+\+|--|warning|error)(?::\d+)?\](?: *-->)?"
)
_COLOURS = lazy_regex(r"</?(?:font|span|b|u|i)\b[^<>]*>")
_DIRECTIVE = lazy_regex(r"\{([a-z][\w:-]*)\} *(.*)")
_CODE_TAB = lazy_regex(r"(?m)^( *)\.\. code-tab:: *(\S+) *(.*)\n((?:\1 +.*\n|\n)*)")
_TAB_SET = lazy_regex(r"(?m)^ *\.\. tabs:: *$")


class Listing(NamedTuple):
    """The value of a "Listing" node."""

    code: str
    language: str = ""
    title: str = ""
    highlighted: Ranges = ()
    first_number: int | None = None


def info_of(fence: Node) -> str:
    return fence.value["Fenced"] if isinstance(fence.value, dict) else ""


def read_fence(fence: Node) -> list[Node]:
    """Besides the usual nodes, these may be "Listing", "Diagram" and "Directive", which cannot be shown."""
    info, code, line = info_of(fence), fence.text, fence.line
    if (directive := _DIRECTIVE.match(info)) and (
        nodes := _directive(directive[1], directive[2], code, line)
    ):
        return nodes
    listing = _listing(info, code)
    if listing.language in ("mermaid", "math"):
        return [Node("Diagram" if listing.language == "mermaid" else "Formula", code, line)]
    return [Node("Listing", listing, line)]


def _listing(info: str, code: str) -> Listing:
    language = found[1].lower().removesuffix("-vue") if (found := _LANGUAGE.match(info)) else ""
    title, marked = ("".join(filter(None, found.groups())) if found else "" for found in (
        _TITLE.search(info), _HIGHLIGHTED.search(info)
    ))  # fmt: skip
    highlighted = ranges(marked)
    if "[!" in code:  # Shiki's notations
        highlighted += tuple((n, n) for n, text in enumerate(code.split("\n"), 1) if _NOTATION.search(text))
        code = _NOTATION.sub("", code).replace("[!!code ", "[!code ")
    if language == "console" and re.search(
        "<font color=|<span style=", code
    ):  # output, coloured for Termynal
        code = unescape(_COLOURS.sub("", code))
    numbered = _NUMBERED.search(info)
    return Listing(code, language, title, highlighted, int(numbered[1] or 1) if numbered else None)


def _directive(name: str, argument: str, body: str, line: int) -> list[Node]:
    """Empty for a name that may be a language, as in R Markdown's `{r}`."""
    options, text = split_options(body)
    title, marked = options.get("caption", ""), ranges(options.get("emphasize-lines", ""))
    match name:
        case "code" | "code-block" | "code-cell" | "sourcecode":
            first = 1 if "linenos" in options else None
            return [Node("Listing", Listing(text, argument.lower(), title, marked, first), line)]
        case "math":
            return [Node("Formula", f"{argument} {text}", line)]
        case "mermaid":
            return [Node("Diagram", text, line)]
        case "include" | "literalinclude":
            lines, language = ranges(options.get("lines", "")), options.get("language", "")
            return [
                Node("Include", Include(argument, name != "include", lines, "", (), language, title), line)
            ]
        case "image" | "figure":
            image = _link("Image", argument, options.get("alt", ""), line)
            caption = inline_nodes(" ".join(text.split()), line)
            return [Node("Paragraph", None, line, nodes) for nodes in ([image], caption) if nodes]
        case "toctree":
            entries = () if "hidden" in options else toctree_entries(text)
            items = [
                Node("Item", None, line, [_link("Link", url, name or url, line)]) for name, url in entries
            ]
            return [Node("List", None, line, items)]
        case "eval-rst" if _CODE_TAB.search(body) and not _TAB_SET.sub("", _CODE_TAB.sub("", body)).strip():
            return [
                Node("Box", Box("tabs"), line, [*_code_tabs(part, line)]) for part in _TAB_SET.split(body)
            ]
        case "eval-rst" | "raw" | "autosummary" | "list-table" | "csv-table" | "table" | "glossary":
            return [Node("Directive", Listing(body, "rst", f"{{{name}}} {argument}".strip()), line)]
    return []


def _code_tabs(rst: str, line: int) -> Iterator[Node]:
    for _, language, title, code in _CODE_TAB.findall(rst):
        listing = Node("Listing", Listing(dedent(code).strip("\n") + "\n", language), line)
        yield Node("Box", Box(TAB, [Node("Text", title or language, line)]), line, [listing])


def _link(kind: str, url: str, text: str, line: int) -> Node:
    return Node(kind, {"link_type": "Inline", "dest_url": url, "title": ""}, line, [Node("Text", text, line)])
