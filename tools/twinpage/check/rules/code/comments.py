"""Find the comments and the strings of a listing."""

import re
from functools import cache, lru_cache, reduce
from typing import TYPE_CHECKING, Literal

from twinpage.runtime.regex import lazy_regex

if TYPE_CHECKING:
    from pygments.lexer import Lexer
    from pygments.token import _TokenType

STRING = r""""(?:[^"\\\n]|\\.){0,400}"|(?<![^\W_bfru])'(?:[^'\\\n]|\\.){0,400}'"""
FREE_TEXT = {"", "text", "txt", "plain", "plaintext", "none", "markdown", "md", "mdx", "log"}
"""Labels of fences that may hold anything."""

_REMARKS = {
    '"""': r'"""[\s\S]*?"""',
    "'''": r"'''[\s\S]*?'''",
    "<!--": r"<!--(?:(?!<!--)[\s\S])*?-->",
    "/*": r"\{/\*.{0,400}?\*/\}|(?<![\w*./])/\*(?:(?!/\*)[\s\S])*?\*/",
    "#": r"(?<!\S)#+(?![!-~]).*",
    "//": r"(?<![:\w/])///?(?![!-~]).*",
    "--": r"(?<!\S)--(?![!-~]).*",
    "%": r"(?<!\S)%+(?![!-~]).*",
    ";": r"(?<!\S);+(?![!-~]).*",
}
"""What is a comment in some language, by its opening. Samples have them where theirs has none, as in JSON."""
_USUAL = "<!--", "/*", "#", "//"
_OPERATORS = "//", "--", "%", ";"
_ELSEWHERE = lazy_regex(r"""(?<=[\s(,=])(?:["'<]|(?:#|//|--|%|;) )""")
"""After an operator, what was translated may be a string, a placeholder or a real comment."""
_OWN_LINE = lazy_regex(r"(?m)^[ \t]*+(?:#|//) .*")
_UNSPACED = lazy_regex(r"(?m)(?<=\S )#[A-Za-z]++ .*|(?:^|(?<=[;{}),]))[ \t]*+//\w++(?![:/]).*")
_ALIASES = {
    **dict.fromkeys(("mjs", "cjs"), "js"),
    **dict.fromkeys(("kt", "kts"), "kotlin"),
    **dict.fromkeys(("env", "dotenv", "conf"), "bash"),
    **dict.fromkeys(("svelte", "astro"), "html"),
    "jsonc": "json",
    "gradle": "groovy",
    "cmd": "bat",
    "plsql": "sql",
}
"""Labels that sites highlight and Pygments does not know."""
_MIXED = {*FREE_TEXT, "diff", "patch"}
"""Their lexers do not see the comments of the code that they quote."""
_LEXED = 20_000  # characters; some lexers take quadratic time
_REMEMBERED = 64  # listings; each is asked for its text and its comments, and a source for each language

Role = Literal["code", "comment", "text"]


def without_translated_remarks(source: str, target: str, foreign: str) -> tuple[str, str]:
    """Blank each style of comment that holds translated text on either side. This needs no lexer."""
    for opening in _REMARKS:
        remarks = (
            each for code in (source, target) if opening in code for each in _style(opening).findall(code)
        )
        if opening in _OPERATORS:
            remarks = (_ELSEWHERE.split(each)[0] for each in remarks)
        if any(re.search(foreign, each) for each in remarks):
            source, target = _without(source, opening), _without(target, opening)
    return source, target


def without_comments(code: str, label: str) -> str:
    """Blank what the listing's own language takes for a comment, or else what most languages do."""
    if not (pieces := _pieces(code, label)):
        return _UNSPACED.sub("", reduce(_without, _USUAL, code))
    return _OWN_LINE.sub("", "".join(_blank(text) if role == "comment" else text for role, text in pieces))


def human_text(code: str, label: str) -> str:
    """The comments, strings, markup text and output of a listing. With no lexer, that may be all of it."""
    pieces = _pieces(code, label)
    return "".join("\n" if role == "code" else text for role, text in pieces) if pieces else code


@cache
def _style(opening: str) -> re.Pattern[str]:
    """Captures a comment, and steps over a string. The look at the first character is for speed."""
    return re.compile(rf"""(?=["'{{{re.escape(opening[0])}])(?:({_REMARKS[opening]})|{STRING})""")


def _without(code: str, opening: str) -> str:
    return _style(opening).sub(lambda match: _blank(match[0]) if match[1] else match[0], code)


def _blank(text: str) -> str:
    return "\n" * text.count("\n")


@lru_cache(maxsize=_REMEMBERED)
def _pieces(code: str, label: str) -> list[tuple[Role, str]]:
    """Nothing, if Pygments cannot read this listing."""
    if label in _MIXED or len(code) > _LEXED or not (lexer := _lexer(_ALIASES.get(label, label))):
        return []
    return [(_role_of(token), text) for token, text in lexer.get_tokens(code)]


@cache
def _role_of(token: "_TokenType") -> Role:
    from pygments.token import Comment, Generic, Literal, Other, String, Text

    if token in Comment and token not in (Comment.Preproc, Comment.PreprocFile, Comment.Hashbang):
        return "comment"
    if any(token in kind for kind in (String, Literal.Scalar, Text, Generic.Output, Other)):
        return "text"
    return "code"


@cache
def _lexer(name: str) -> "Lexer | None":
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    # Asking for a name that is not built in would search every installed package for plugins.
    if not any(name in aliases for _, aliases, _, _ in get_all_lexers(plugins=False)):
        return None
    return get_lexer_by_name(name, stripnl=False, startinline=True)
