# mypy: disable-error-code="import-untyped"
"""Highlight code with Pygments, whose class names Material colours."""

from functools import cache
from html import escape
from typing import Any

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from twinpage.site.content.fences import Listing
from twinpage.site.content.includes import covers

_FORMATTER = HtmlFormatter(nowrap=True)
_LIKE = {"jsonc": "js", "json5": "js", "mjs": "js", "cjs": "js", "mts": "ts", "yml": "yaml", "mdx": "md"}


def listing_html(listing: Listing) -> str:
    """What goes inside a `highlight` element."""
    html = str(highlight(listing.code, _lexer(listing.language), _FORMATTER))
    if listing.highlighted or listing.first_number is not None:
        lines = html.removesuffix("\n").split("\n")
        html = "".join(_line(listing, number, line) for number, line in enumerate(lines, 1))
    title = f'<span class="filename">{escape(listing.title)}</span>' if listing.title else ""
    return f"{title}<pre><span></span><code>{html}</code></pre>"


def _line(listing: Listing, number: int, html: str) -> str:
    html = f'<span class="hll">{html}\n</span>' if covers(listing.highlighted, number) else f"{html}\n"
    if listing.first_number is None:
        return html
    return f'<span class="linenos" data-linenos="{listing.first_number + number - 1:>2} "></span>{html}'


@cache
def _lexer(language: str) -> Any:
    try:
        return get_lexer_by_name(_LIKE.get(language, language) or "text", stripnl=False)
    except ClassNotFound:
        return TextLexer(stripnl=False)
