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
_CHANGES = {"added": "ins", "removed": "del"}
_LIKE = {"jsonc": "js", "json5": "js", "mjs": "js", "cjs": "js", "mts": "ts", "yml": "yaml", "mdx": "md"}


def listing_html(listing: Listing) -> str:
    """What goes inside a `highlight` element."""
    html = str(highlight(listing.code, _lexer(listing.language), _FORMATTER))
    if listing.highlighted or listing.changes or listing.first_number is not None:
        lines = html.removesuffix("\n").split("\n")
        html = "".join(_line(listing, number, line) for number, line in enumerate(lines, 1))
    title = f'<span class="filename">{escape(listing.title)}</span>' if listing.title else ""
    return f"{title}<pre><span></span><code>{html}</code></pre>"


def _line(listing: Listing, number: int, html: str) -> str:
    html += "\n"
    if change := listing.changes.get(number):
        html = f'<{_CHANGES[change]} class="hll tp-{change}">{html}</{_CHANGES[change]}>'
    elif covers(listing.highlighted, number):
        html = f'<span class="hll">{html}</span>'
    if listing.first_number is None:
        return html
    return f'<span class="linenos" data-linenos="{listing.first_number + number - 1:>2} "></span>{html}'


@cache
def _lexer(language: str) -> Any:
    try:
        return get_lexer_by_name(_LIKE.get(language, language) or "text", stripnl=False)
    except ClassNotFound:
        return TextLexer(stripnl=False)
