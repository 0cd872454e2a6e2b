"""Running text: bare addresses, emoji and wrapped Chinese lines."""

import re
from functools import cache
from html import escape

from twinpage.markdown.elements.urls import AUTOLINK, trim_stray_bracket
from twinpage.runtime.regex import lazy_regex

_PUNCTUATION = "\u3001-\u303f\uff01-\uff65"
_WIDE = f"\u2e80-\u2fdf\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff{_PUNCTUATION}"
_SPECIAL = lazy_regex(
    rf"(?P<url>(?<![A-Za-z0-9./]){AUTOLINK})"
    r"|(?P<mail>(?<![A-Za-z0-9._+/:-])[A-Za-z0-9._+-]+@[A-Za-z0-9_-]+(?:\.[A-Za-z0-9_-]+)*\.[A-Za-z]+)"
    r"|(?P<emoji>(?<![A-Za-z0-9]):[a-z0-9_+-]+:)"
)
_INLINE_TAGS = r"(?:</?(?:a|b|i|em|strong|del|code|span|kbd|mark|sup|sub)\b[^<>]*>){0,6}"
_WRAP = lazy_regex(
    r"<(?P<kept>pre|script|style|textarea)\b.*?(?:</(?P=kept)>|\Z)"
    rf"|(?<=(?P<last>[^\s>]))(?P<before>{_INLINE_TAGS}) *\n *(?={_INLINE_TAGS}(?P<next>[^\s<]))",
    re.DOTALL,
)
_JOINED = lazy_regex(f"[{_WIDE}][{_WIDE}“”‘’…—]|[“”‘’…—][{_WIDE}]|[{_PUNCTUATION}].|.[{_PUNCTUATION}]")


def prose(text: str) -> str:
    """Text as HTML, with the links and emoji that GitHub sees in it."""
    parts, end = [], 0
    for found in _SPECIAL.finditer(text):
        word = trim_stray_bracket(found[0]) if found["url"] else found[0]
        if found["emoji"]:
            html = _emoji().get(word, word)
        else:
            scheme = "mailto:" if found["mail"] else "http://" if word.startswith("www.") else ""
            html = f'<a href="{escape(scheme + word)}">{escape(word)}</a>'
        parts += [escape(text[end : found.start()], quote=False), html]
        end = found.start() + len(word)
    return "".join(parts) + escape(text[end:], quote=False)


def join_wrapped_lines(html: str) -> str:
    """Remove the line breaks that a browser would show as a space in the middle of Chinese text."""

    def join(found: re.Match[str]) -> str:
        joined = not found["kept"] and _JOINED.match(found["last"] + found["next"])
        return found["before"] if joined else found[0]

    return _WRAP.sub(join, html)


@cache
def _emoji() -> dict[str, str]:
    """GitHub's short codes as characters, since images of them would come from another host."""
    from pymdownx import gemoji_db

    known = {
        name: "".join(chr(int(point, 16)) for point in entry.get("unicode_alt", entry["unicode"]).split("-"))
        for name, entry in gemoji_db.emoji.items()
        if "unicode" in entry
    }
    return known | {alias: known[name] for alias, name in gemoji_db.aliases.items() if name in known}
