"""The block that a line opens: a function or other indented part, a `[section]`, or a `# heading`."""

import re
from collections.abc import Sequence

_HEADING = rb"(#{1,6}) "
_SECTION = rb"\[[^,]*\]\s*([#;].*)?$"
_DECORATOR = rb"\s*(@[\w.]+(\(.*)?|#\[.*\])\s*$"
_OPENER = rb"""(?x)
      .* [:{(\[] \s* ((\#|//).*)? $                    # if ready:  # a comment
    | \s* (\w+\s+)* (def|fn|func|function|class) \s    # async def load(): pass
    | .* \) \s* \{                                     # int load() { return 0; }
"""
# These may stand at the level of a block's first line without ending it.
_CLOSER = rb"[{})\]]|(end|fi|done|esac|where)\b|</"
_LABEL = rb"(case\b.*|\w+):\s*(//.*)?$"  # Between braces only: `public:`, `case 1:`, `fail:`.
_ASIDE = rb"#|//|/\*"  # A comment, or a line for the preprocessor.


def find_block(lines: Sequence[bytes], start: int) -> range | None:
    """The lines of the block, from its first to the one before the next thing. None if it opens none."""
    head = lines[start]
    if heading := re.match(_HEADING, head):
        return range(start, _end_of_chapter(lines, start, len(heading[1])))
    if re.match(_SECTION, head):
        following = (index for index in range(start + 1, len(lines)) if re.match(_SECTION, lines[index]))
        return range(start, next(following, len(lines)))
    first, end = start, _end_of_indented(lines, start)
    while re.match(_DECORATOR, lines[first]) and end < len(lines):  # It takes in what it decorates.
        first, end = end, _end_of_indented(lines, end)
    if any(line.strip() and _indent(line) > _indent(head) for line in lines[first + 1 : end]):
        return range(start, end)
    # An emptied block, one on a single line, or prose that ends in a colon. It heads only the next line.
    is_closed = any(re.match(_CLOSER, line.strip()) for line in lines[first + 1 : end])
    if is_closed or re.match(_OPENER, lines[first]):
        return range(start, min(end + 1, len(lines)))
    return None


def _end_of_chapter(lines: Sequence[bytes], start: int, level: int) -> int:
    in_code = False
    for index in range(start + 1, len(lines)):
        in_code ^= lines[index].lstrip().startswith((b"```", b"~~~"))
        if not in_code and (heading := re.match(_HEADING, lines[index])) and len(heading[1]) <= level:
            return index
    return len(lines)


def _end_of_indented(lines: Sequence[bytes], start: int) -> int:
    level = _indent(lines[start])
    lists = lines[start].rstrip().endswith(b":")  # YAML need not indent a list under its key.
    in_braces = lines[start].rstrip().endswith(b"{")
    quotes = _open_quotes(lines[start], None)
    for index in range(start + 1, len(lines)):
        line, text = lines[index], lines[index].strip()
        is_inside = quotes or not text or _indent(line) > level or re.match(_ASIDE, text)
        quotes = _open_quotes(line, quotes)
        if is_inside or (in_braces and re.match(_LABEL, text)):
            continue
        if _indent(line) < level or not (re.match(_CLOSER, text) or (lists and text.startswith(b"- "))):
            return index
        in_braces = text.endswith(b"{")
    return len(lines)


def _open_quotes(line: bytes, quotes: bytes | None) -> bytes | None:
    """The triple quotes that are open after this line, given those that were open before it."""
    for found in re.findall(rb"'{3}|\"{3}", line):
        if quotes is None:
            quotes = found
        elif quotes == found:
            quotes = None
    return quotes


def _indent(line: bytes) -> int:
    return len(line.expandtabs()) - len(line.expandtabs().lstrip())
