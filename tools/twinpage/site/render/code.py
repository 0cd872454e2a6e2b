# mypy: disable-error-code="import-untyped"
"""Highlight code with Pygments, whose class names Material colours."""

from functools import cache
from typing import Any

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

_FORMATTER = HtmlFormatter(nowrap=True)


def highlighted(code: str, language: str) -> str:
    return str(highlight(code, _lexer(language), _FORMATTER))


@cache
def _lexer(language: str) -> Any:
    try:
        return get_lexer_by_name(language or "text", stripnl=False)
    except ClassNotFound:
        return TextLexer(stripnl=False)
