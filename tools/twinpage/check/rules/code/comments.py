"""Find the comments and the strings of a listing.

A comment is removed by blanking it, so that the lines keep their numbers.
"""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal

from twinpage.runtime.regex import lazy_regex

if TYPE_CHECKING:
    from pygments.lexer import Lexer
    from pygments.token import _TokenType

_DOUBLE_QUOTED = r'"(?:[^"\\\n]|\\.){0,400}"'
_SINGLE_QUOTED = r"(?<![^\W_bfru])'(?:[^'\\\n]|\\.){0,400}'"  # also f'…', but not the apostrophe of "don't"
STRING = f"{_DOUBLE_QUOTED}|{_SINGLE_QUOTED}"
FREE_TEXT = {"", "text", "txt", "plain", "plaintext", "none", "markdown", "md", "mdx", "log"}
"""Labels of fences that may hold anything."""

_COMMENT_STYLES = {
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
"""What is a comment in some language, by its opening. Samples use these even in JSON, which has none."""
_COMMON_OPENINGS = "<!--", "/*", "#", "//"
_OPERATOR_OPENINGS = "//", "--", "%", ";"
"""These open a comment in one language, and are an operator in another."""
_START_OF_OTHER_TEXT = lazy_regex(r"""(?<=[\s(,=])(?:["'<]|(?:#|//|--|%|;) )""")
"""The start of a string, a placeholder or a real comment, any of which may follow such an operator."""
_WHOLE_LINE_COMMENT = lazy_regex(r"(?m)^[ \t]*+(?:#|//) .*")
_UNSPACED_COMMENT = lazy_regex(
    r"""
      (?<=\S\ ) \#[A-Za-z]++\ .*                         # run() #see below
    | (?:^|(?<=[;{}),])) [ \t]*+ //\w++(?![:/]).*        # run(); //done
    """,
    re.VERBOSE | re.MULTILINE,
)
_LEXER_ALIASES = {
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
_NEVER_LEXED = {*FREE_TEXT, "diff", "patch"}
"""Their lexers do not see the comments of the code that they quote."""
_LONGEST_LEXED = 20_000  # characters; some lexers take quadratic time
_CACHED_LISTINGS = 64  # a listing is asked for its text and its comments, and a source's for each language

_TokenRole = Literal["code", "comment", "text"]


def remove_translated_comments(source: str, target: str, translated: str) -> tuple[str, str]:
    """Remove from both listings each style of comment that holds translated text in either.

    `translated` is a pattern from `Wording`. This needs no lexer, so it is quick.
    """
    for opening in _COMMENT_STYLES:
        if opening not in source and opening not in target:
            continue
        if any(_has_translated_comment(code, opening, translated) for code in (source, target)):
            source = _remove_style(source, opening)
            target = _remove_style(target, opening)
    return source, target


def remove_comments(code: str, label: str) -> str:
    """Remove what the listing's own language takes for a comment, or else what most languages do."""
    tokens = _lex(code, label)
    if not tokens:
        for opening in _COMMON_OPENINGS:
            code = _remove_style(code, opening)
        return _UNSPACED_COMMENT.sub("", code)
    kept = []
    for role, text in tokens:
        kept.append(_blank(text) if role == "comment" else text)
    return _WHOLE_LINE_COMMENT.sub("", "".join(kept))


def extract_human_text(code: str, label: str) -> str:
    """Return the comments, strings, markup text and output of a listing, or all of it if it has no lexer."""
    tokens = _lex(code, label)
    if not tokens:
        return code
    kept = []
    for role, text in tokens:
        kept.append("\n" if role == "code" else text)
    return "".join(kept)


def _has_translated_comment(code: str, opening: str, translated: str) -> bool:
    for comment in _compile_style(opening).findall(code):
        if opening in _OPERATOR_OPENINGS:
            comment = _START_OF_OTHER_TEXT.split(comment)[0]
        if re.search(translated, comment):
            return True
    return False


def _remove_style(code: str, opening: str) -> str:
    return _compile_style(opening).sub(lambda match: _blank(match[0]) if match["comment"] else match[0], code)


@cache
def _compile_style(opening: str) -> re.Pattern[str]:
    """Compile a pattern that captures a comment of one style, and steps over strings."""
    first_character = rf"""(?=["'{{{re.escape(opening[0])}])"""  # only there for speed
    return re.compile(f"{first_character}(?:(?P<comment>{_COMMENT_STYLES[opening]})|{STRING})")


def _blank(text: str) -> str:
    return "\n" * text.count("\n")


@lru_cache(maxsize=_CACHED_LISTINGS)
def _lex(code: str, label: str) -> list[tuple[_TokenRole, str]]:
    """Split a listing into tokens. The list is empty if Pygments cannot read the listing."""
    if label in _NEVER_LEXED or len(code) > _LONGEST_LEXED:
        return []
    lexer = _load_lexer(_LEXER_ALIASES.get(label, label))
    if lexer is None:
        return []
    return [(_role_of(token_type), text) for token_type, text in lexer.get_tokens(code)]


@cache
def _role_of(token_type: "_TokenType") -> _TokenRole:
    from pygments.token import Comment, Generic, Literal, Other, String, Text, is_token_subtype

    directives = Comment.Preproc, Comment.PreprocFile, Comment.Hashbang
    if is_token_subtype(token_type, Comment) and token_type not in directives:
        return "comment"
    text_types = String, Literal.Scalar, Text, Generic.Output, Other
    if any(is_token_subtype(token_type, text_type) for text_type in text_types):
        return "text"
    return "code"


@cache
def _load_lexer(name: str) -> "Lexer | None":
    from pygments.lexers import get_all_lexers, get_lexer_by_name

    # Asking for a name that is not built in would search every installed package for plugins.
    if not any(name in aliases for _, aliases, _, _ in get_all_lexers(plugins=False)):
        return None
    return get_lexer_by_name(name, stripnl=False, startinline=True)
