"""Boxes and tabs in the HTML that Material styles."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from twinpage.markdown.tree.panels import Panel
from twinpage.site.model.navigation import make_title
from twinpage.site.model.words import SiteWords

_CONTAINER_KINDS = (
    *("tabs", "tab-set", "code-group", "v-pre", "raw", "html", "grid", "grid-item", "define", "div"),
    *("container", "steps", "only", "figure", "table", "list-table", "highlights"),
)
"""These only hold their body together."""
_CAPTION_KINDS = ("caption", "figure-caption", "table-caption")
_THEOREM_KINDS = (
    *("exercise", "theorem", "lemma", "corollary"),
    *("proposition", "definition", "axiom", "algorithm"),
)
"""The title of one of these is only a name, so it shows as in "Theorem (Pythagoras)"."""
_GENERIC_KINDS = ("admonition", "alert", "aside", "callout")
"""These are the names of components, which tell a reader nothing."""
_STYLES = {
    "note": (),
    "abstract": ("summary", "tldr"),
    "info": ("todo", "seealso", "versionadded", "versionchanged"),
    "tip": ("hint",),
    "success": ("check", "done"),
    "question": ("help", "faq"),
    "warning": ("attention", "deprecated"),
    "failure": ("fail", "missing"),
    "danger": ("caution", "error"),
    "bug": (),
    "example": ("important",),
    "quote": ("cite", "epigraph", "pull-quote"),
}
"""Material's kinds of admonition, and the other kinds that look like each."""


class BoxHtml(NamedTuple):
    """The pieces of a box or a tab, each already written as HTML."""

    title: str
    body: str
    attributes: str = ""
    """Those of the title, which is a block of the page."""
    badges: str = ""


def write_box(panel: Panel, parts: BoxHtml, words: SiteWords) -> str:
    """Put the pieces together as an admonition, a fold or a plain container."""
    if panel.kind in _CONTAINER_KINDS or panel.kind in _CAPTION_KINDS:
        return _write_container(panel.kind, parts)
    title = _choose_title(panel.kind, parts.title, words)
    style = escape(_choose_style(panel.kind))
    if panel.folded is not None:
        is_open = "" if panel.folded else " open"
        summary = f"<summary{parts.attributes}>{title}</summary>"
        return f'<details class="{style}"{is_open}>{summary}\n{parts.badges}{parts.body}</details>\n'
    if panel.title is None:  # it asks for no title
        head = parts.badges
    else:
        head = f'<p class="admonition-title"{parts.attributes}>{title}{parts.badges}</p>'
    return f'<div class="admonition {style}">{head}\n{parts.body}</div>\n'


def write_tabs(tabs: Sequence[BoxHtml], set_number: int) -> str:
    """Put tabs together as one set. `set_number` must be different for each set of a page."""
    name = f"__tp_tabs_{set_number}"
    inputs = labels = blocks = ""
    for number, tab in enumerate(tabs, 1):
        checked = " checked" if number == 1 else ""
        inputs += f'<input{checked} id="{name}_{number}" name="{name}" type="radio">'
        labels += f'<label for="{name}_{number}"{tab.attributes}>{tab.title or number}</label>'
        blocks += f'<div class="tabbed-block">{tab.badges}{tab.body}</div>\n'
    return (
        f'<div class="tabbed-set tabbed-alternate">{inputs}<div class="tabbed-labels">{labels}</div>\n'
        f'<div class="tabbed-content">{blocks}</div></div>\n'
    )


def _write_container(kind: str, parts: BoxHtml) -> str:
    caption = f'<p class="tp-caption">{parts.title}</p>' if parts.title and kind.endswith("table") else ""
    css_class = "tp-caption" if kind in _CAPTION_KINDS else "tp-group"
    return f'<div class="{css_class}">{parts.badges}{caption}{parts.body}</div>\n'


def _choose_title(kind: str, own_title: str, words: SiteWords) -> str:
    if kind in _GENERIC_KINDS:
        kind = "note"
    usual_title = escape(words.boxes.get(kind) or make_title(kind))
    if kind.startswith(("version", "deprecated")):  # its own title is a version's number
        return f"{usual_title} {own_title}"
    if own_title and kind in _THEOREM_KINDS:
        return f"{usual_title} ({own_title})"
    return own_title or usual_title


def _choose_style(kind: str) -> str:
    for style, similar_kinds in _STYLES.items():
        if kind == style or kind in similar_kinds:
            return style
    return f"note {kind}"  # the user's own style sheet may know this kind
