# mypy: disable-error-code="import-untyped"
"""Highlight code with Pygments, whose class names Material colours."""

from functools import cache
from html import escape
from typing import Any

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from twinpage.markdown.extensions.parts import covers
from twinpage.site.content.listings import Listing

_FORMATTER = HtmlFormatter(nowrap=True)
_CHANGE_TAGS = {"added": "ins", "removed": "del"}
_SIMILAR_LANGUAGES = {
    "jsonc": "js",
    "json5": "js",
    "mjs": "js",
    "cjs": "js",
    "mts": "ts",
    "yml": "yaml",
    "mdx": "md",
}


def write_listing(listing: Listing) -> str:
    """Return a listing's title and coloured code, which go inside an element of the class `highlight`."""
    html = str(highlight(listing.code, _load_lexer(listing.language), _FORMATTER))
    if listing.highlighted or listing.changes or listing.first_number is not None:
        lines = html.removesuffix("\n").split("\n")
        html = "".join(_mark_line(listing, number, line) for number, line in enumerate(lines, 1))
    title = f'<span class="filename">{escape(listing.title)}</span>' if listing.title else ""
    return f"{title}<pre><span></span><code>{html}</code></pre>"


def _mark_line(listing: Listing, number: int, line: str) -> str:
    html = f"{line}\n"
    if change := listing.changes.get(number):
        tag = _CHANGE_TAGS[change]
        html = f'<{tag} class="hll tp-{change}">{html}</{tag}>'
    elif covers(listing.highlighted, number):
        html = f'<span class="hll">{html}</span>'
    if listing.first_number is None:
        return html
    return f'<span class="linenos" data-linenos="{listing.first_number + number - 1:>2} "></span>{html}'


@cache
def _load_lexer(language: str) -> Any:
    try:
        return get_lexer_by_name(_SIMILAR_LANGUAGES.get(language, language) or "text", stripnl=False)
    except ClassNotFound:
        return TextLexer(stripnl=False)
