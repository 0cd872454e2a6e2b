"""The glob patterns by which a Gitea branch rule names its required checks.

No character is a separator there, so `*` and `**` both match any text, slashes included.
"""

import re

from twinpage.runtime.regex import lazy_regex

_LITERAL = r"""(?: [^\\\[\]] | \\[ -/:-@\[-`{-~] )"""
"""One character, as itself or escaped. Versions agree only on escaped ASCII punctuation and spaces."""

_TOKEN = lazy_regex(
    rf"""(?x)
      (?P<stars> \*+ )                                           # * or **
    | \[ (?!\^) (?P<negated> !?+ ) (?P<members> {_LITERAL}+ ) \]   # [abc], [a-z] or [!0-9]
    | (?P<sign> [?{{,}}] )                                       # ? and the parts of {{lint,test}}
    | {_LITERAL} | \]                                            # a or \*
    """
)
_MEMBER = lazy_regex(rf"(?x) ({_LITERAL}) (?: - ({_LITERAL}) )?")


def is_readable(pattern: str) -> bool:
    """Return False for an invalid pattern, which Gitea ignores, or one that its versions read differently."""
    return _compile(pattern) is not None


def matches(pattern: str, name: str) -> bool:
    """Return whether the pattern matches the whole name of a check."""
    compiled = _compile(pattern)
    return bool(compiled and compiled.fullmatch(name))


def _compile(pattern: str) -> re.Pattern[str] | None:
    """Translate a glob pattern into a regular expression, or return None if it cannot be read."""
    parts = []
    open_braces = 0
    position = 0
    while position < len(pattern):
        token = _TOKEN.match(pattern, position)
        if token is None:
            return None
        position = token.end()
        if token["stars"]:
            parts.append(".*")
        elif token["members"]:
            parts.append(_build_character_class(token["members"], is_negated=bool(token["negated"])))
        elif token["sign"] == "?":
            parts.append(".")
        elif token["sign"] == "{":
            parts.append("(?:")
            open_braces += 1
        elif token["sign"] == "," and open_braces:
            parts.append("|")
        elif token["sign"] == "}" and open_braces:
            parts.append(")")
            open_braces -= 1
        else:
            parts.append(re.escape(token[0][-1]))
    try:
        return re.compile("".join(parts))
    except re.error:  # An open brace, or a range such as z-a.
        return None


def _build_character_class(members: str, *, is_negated: bool) -> str:
    expression = "[^" if is_negated else "["
    for first, last in _MEMBER.findall(members):
        expression += re.escape(first[-1])
        if last:
            expression += f"-{re.escape(last[-1])}"
    return f"{expression}]"
