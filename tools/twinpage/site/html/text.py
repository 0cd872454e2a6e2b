"""Running text: bare addresses, emoji and wrapped Chinese lines."""

import re
from functools import cache
from html import escape

from twinpage.markdown.elements.urls import AUTOLINK, trim_stray_bracket
from twinpage.runtime.regex import lazy_regex

_LINK_OR_EMOJI = lazy_regex(
    rf"""
      (?P<url> (?<![A-Za-z0-9./]) (?-x:{AUTOLINK}) )                # www.example.org
    | (?P<mail> (?<![A-Za-z0-9._+/:-]) [A-Za-z0-9._+-]+
        @ [A-Za-z0-9_-]+ (?:\.[A-Za-z0-9_-]+)* \.[A-Za-z]+ )        # name@example.org
    | (?P<emoji> (?<![A-Za-z0-9]) :[a-z0-9_+-]+: )                  # :tada:
    """,
    re.VERBOSE,
)
_INLINE_TAGS = r"(?:</?(?:a|b|i|em|strong|del|code|span|kbd|mark|sup|sub)\b[^<>]*>){0,6}"
_LINE_BREAK = lazy_regex(
    rf"""
      <(?P<verbatim>pre|script|style|textarea)\b .*? (?:</(?P=verbatim)>|\Z)    # its line breaks stay
    | (?<=(?P<last>[^\s>])) (?P<tags>{_INLINE_TAGS})                            # the end of a line
      \ *\n\ *
      (?={_INLINE_TAGS} (?P<next>[^\s<]))                                       # the start of the next
    """,
    re.DOTALL | re.VERBOSE,
)
_WIDE_PUNCTUATION = "\u3001-\u303f\uff01-\uff65"
_HAN_AND_KANA = "\u2e80-\u2fdf\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
_WIDE = _HAN_AND_KANA + _WIDE_PUNCTUATION
_NEEDS_NO_SPACE = lazy_regex(
    f"""
      [{_WIDE}] [{_WIDE}“”‘’…—]     # 中文, or 文”
    | [“”‘’…—] [{_WIDE}]            # “中
    | [{_WIDE_PUNCTUATION}] .       # ，a
    | . [{_WIDE_PUNCTUATION}]       # a。
    """,
    re.VERBOSE,
)


def write_prose(text: str) -> str:
    """Return text as HTML, with the links and emoji that GitHub sees in it."""
    parts = []
    position = 0
    for match in _LINK_OR_EMOJI.finditer(text):
        parts.append(escape(text[position : match.start()], quote=False))
        word = trim_stray_bracket(match[0]) if match["url"] else match[0]
        if match["emoji"]:
            parts.append(_load_emoji().get(word, word))
        else:
            parts.append(_write_bare_link(word, is_mail=bool(match["mail"])))
        position = match.start() + len(word)
    parts.append(escape(text[position:], quote=False))
    return "".join(parts)


def join_wrapped_lines(html: str) -> str:
    """Remove the line breaks that a browser would show as a space in the middle of Chinese text."""

    def join(match: re.Match[str]) -> str:
        if not match["verbatim"] and _NEEDS_NO_SPACE.match(match["last"] + match["next"]):
            return match["tags"]
        return match[0]

    return _LINE_BREAK.sub(join, html)


def _write_bare_link(address: str, *, is_mail: bool) -> str:
    scheme = ""
    if is_mail:
        scheme = "mailto:"
    elif address.startswith("www."):
        scheme = "http://"
    return f'<a href="{escape(scheme + address)}">{escape(address)}</a>'


@cache
def _load_emoji() -> dict[str, str]:
    """Return the character for each of GitHub's short codes. Images of them would come from another host."""
    from pymdownx import gemoji_db

    characters = {}
    for name, entry in gemoji_db.emoji.items():
        if "unicode" in entry:
            code_points = entry.get("unicode_alt", entry["unicode"]).split("-")
            characters[name] = "".join(chr(int(code_point, 16)) for code_point in code_points)
    aliases = {}
    for alias, name in gemoji_db.aliases.items():
        if name in characters:
            aliases[alias] = characters[name]
    return characters | aliases
