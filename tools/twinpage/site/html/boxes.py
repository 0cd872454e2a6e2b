"""Boxes and tabs in the HTML that Material styles."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from twinpage.markdown.tree.panels import Panel
from twinpage.site.model.navigation import readable
from twinpage.site.model.words import SiteWords

_PLAIN = (
    *("tabs", "tab-set", "code-group", "v-pre", "raw", "html", "grid", "grid-item", "define", "div"),
    *("container", "steps", "only", "figure", "table", "list-table", "highlights"),
)
"""These only hold their body together."""
_CAPTIONS = ("caption", "figure-caption", "table-caption")
_NAMED = ("exercise", "theorem", "lemma", "corollary", "proposition", "definition", "axiom", "algorithm")
"""A title names one of these, and does not say what it is."""
_UNTYPED = ("admonition", "alert", "aside", "callout")
"""These name the component, which tells a reader nothing."""
_STYLES = {
    "note": "",
    "abstract": "summary tldr",
    "info": "todo seealso versionadded versionchanged",
    "tip": "hint",
    "success": "check done",
    "question": "help faq",
    "warning": "attention deprecated",
    "failure": "fail missing",
    "danger": "caution error",
    "bug": "",
    "example": "important",
    "quote": "cite epigraph pull-quote",
}
"""Material's kinds of admonition, and the other kinds that look like each."""
_STYLE_OF = {kind: style for style, kinds in _STYLES.items() for kind in (style, *kinds.split())}


class BoxHtml(NamedTuple):
    """The written pieces of a box."""

    title: str
    body: str
    attributes: str = ""
    """Those of the title, which is a block of the page."""
    badges: str = ""


def box_html(box: Panel, part: BoxHtml, words: SiteWords) -> str:
    title, body, attributes, badges = part
    if box.kind in _PLAIN or box.kind in _CAPTIONS:
        head = f'<p class="tp-caption">{title}</p>' if title and box.kind.endswith("table") else ""
        name = "tp-caption" if box.kind in _CAPTIONS else "tp-group"
        return f'<div class="{name}">{badges}{head}{body}</div>\n'
    kind = "note" if box.kind in _UNTYPED else box.kind
    usual = escape(words.boxes.get(kind) or readable(kind))
    if box.kind.startswith(("version", "deprecated")):  # the title is a version's number
        title = f"{usual} {title}"
    elif title and box.kind in _NAMED:
        title = f"{usual} ({title})"
    # A user's own style sheet may know a kind that Material does not.
    style = escape(_STYLE_OF.get(box.kind, f"note {box.kind}"))
    if box.folded is not None:
        head = f"<summary{attributes}>{title or usual}</summary>"
        return f'<details class="{style}"{"" if box.folded else " open"}>{head}\n{badges}{body}</details>\n'
    head = (
        badges
        if box.title is None
        else f'<p class="admonition-title"{attributes}>{title or usual}{badges}</p>'
    )
    return f'<div class="admonition {style}">{head}\n{body}</div>\n'


def tabs_html(tabs: Sequence[BoxHtml], number: int) -> str:
    """`number` is different for each set of a page."""
    name = f"__tp_tabs_{number}"
    inputs = labels = blocks = ""
    for place, tab in enumerate(tabs, 1):
        inputs += f'<input{" checked" * (place == 1)} id="{name}_{place}" name="{name}" type="radio">'
        labels += f'<label for="{name}_{place}"{tab.attributes}>{tab.title or place}</label>'
        blocks += f'<div class="tabbed-block">{tab.badges}{tab.body}</div>\n'
    return (
        f'<div class="tabbed-set tabbed-alternate">{inputs}<div class="tabbed-labels">{labels}</div>\n'
        f'<div class="tabbed-content">{blocks}</div></div>\n'
    )
