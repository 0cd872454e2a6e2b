"""Write the nodes inside a block as HTML: text, emphasis, links, images and formulas."""

import re
from collections.abc import Callable
from html import escape

from twinpage.markdown.tree.nodes import Node
from twinpage.runtime.regex import lazy_regex
from twinpage.site.content.inline import KEPT_ATTRIBUTES
from twinpage.site.html.context import PageContext
from twinpage.site.html.formulas import convert_to_mathml
from twinpage.site.html.text import write_prose

_TAGS = {"Emphasis": "em", "Strong": "strong", "Strikethrough": "del"}
_LINK_OR_CODE_TAG = lazy_regex(r"(?i)<(?P<closing>/?)(?:a|code)[\s>]")
_FORBIDDEN_TAG = lazy_regex(
    r"""
    </?(?: title | textarea | style | xmp | iframe | noembed | noframes | script | plaintext )\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
"""As on GitHub, these show as text: in a sentence they would swallow the rest of the page."""


def write_inline(
    node: Node, context: PageContext, is_literal: bool, write_children: Callable[[list[Node], bool], str]
) -> str:
    """Return one inline node as HTML. In literal text, as in a link, no address or emoji is looked for.

    `write_children` writes what is inside a link or emphasis, since that may be a whole imported page.
    """
    match node.kind:
        case "Text":
            return escape(node.value, quote=False) if is_literal else write_prose(node.value)
        case "Code":
            return f"<code>{escape(node.value, quote=False)}</code>"
        case "InlineHtml":
            return escape(node.value) if _FORBIDDEN_TAG.match(node.value) else str(node.value)
        case "SoftBreak":
            return "\n"
        case "HardBreak":
            return "<br>\n"
        case "Link":
            text = write_children(node.children, True)
            return f'<a href="{_write_url(node)}"{_write_attributes(node)}>{text}</a>'
        case "Image":
            return f'<img alt="{escape(node.text)}" src="{_write_url(node)}"{_write_attributes(node)}>'
        case "InlineMath" | "DisplayMath":
            return write_formula(node.value, context, display=node.kind == "DisplayMath")
        case "TaskListMarker":
            checked = " checked" if node.value else ""
            box = f'<input type="checkbox" disabled{checked}><span class="task-list-indicator"></span>'
            return f'<label class="task-list-control">{box}</label> '
        case "FootnoteReference":
            return context.footnotes.write_reference(node.value)
        case _:
            tag = _TAGS[node.kind]
            return f"<{tag}>{write_children(node.children, is_literal)}</{tag}>"


def is_literal_after(node: Node, was_literal: bool) -> bool:
    """Return whether the text after a node is literal, as it is between `<a>` or `<code>` tags."""
    if node.kind == "InlineHtml" and (tag := _LINK_OR_CODE_TAG.match(node.value)):
        return not tag["closing"]
    return was_literal


def write_formula(tex: str, context: PageContext, *, display: bool) -> str:
    """Return a formula as MathML, or as TeX if the user has set up a script that typesets it."""
    source = escape(tex, quote=False)
    if context.extensions.math:
        delimited = f"\\[{source}\\]" if display else f"\\({source}\\)"
        return f'<span class="arithmatex">{delimited}</span>'
    html = convert_to_mathml(tex, display)
    if html is None:
        context.placeholders.syntax.append(tex)
        html = f"<code>{source}</code>"
    return f'<span class="tp-formula">{html}</span>' if display else html


def _write_url(link: Node) -> str:
    scheme = "mailto:" if link.value["link_type"] == "Email" else ""
    return escape(scheme + link.value["dest_url"])


def _write_attributes(link: Node) -> str:
    attributes = ""
    for name in KEPT_ATTRIBUTES:
        if value := link.value.get(name):
            attributes += f' {name}="{escape(value)}"'
    return attributes
