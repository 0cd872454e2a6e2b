"""The block that a line opens: a function or other indented part, a `[section]`, or a `# heading`."""

import re
from collections.abc import Sequence

_HEADING = rb"(#{1,6}) "  # ## Usage
_SECTION = rb"\[[^,]*\]\s*([#;].*)?$"  # [server]
_DECORATOR = rb"\s*(@[\w.]+(\(.*)?|#\[.*\])\s*$"  # @cache, or Rust's #[test]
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
    """Return the lines of the block that line `start` opens, or None if it opens none.

    The block runs from that line to the one before the next thing at its level.
    """
    head = lines[start]
    if heading := re.match(_HEADING, head):
        return range(start, _find_chapter_end(lines, start, len(heading[1])))
    if re.match(_SECTION, head):
        return range(start, _find_section_end(lines, start))
    opener = start
    end = _find_indented_end(lines, opener)
    while re.match(_DECORATOR, lines[opener]) and end < len(lines):  # It takes in what it decorates.
        opener = end
        end = _find_indented_end(lines, opener)
    body = lines[opener + 1 : end]
    if any(line.strip() and _indent(line) > _indent(head) for line in body):
        return range(start, end)
    # An emptied block, one on a single line, or prose that ends in a colon. It heads only the next line.
    is_closed = any(re.match(_CLOSER, line.strip()) for line in body)
    if is_closed or re.match(_OPENER, lines[opener]):
        return range(start, min(end + 1, len(lines)))
    return None


def _find_section_end(lines: Sequence[bytes], start: int) -> int:
    for index in range(start + 1, len(lines)):
        if re.match(_SECTION, lines[index]):
            return index
    return len(lines)


def _find_chapter_end(lines: Sequence[bytes], start: int, level: int) -> int:
    """Return the index of the next heading of this level or above, outside fenced code."""
    in_code = False
    for index in range(start + 1, len(lines)):
        if lines[index].lstrip().startswith((b"```", b"~~~")):
            in_code = not in_code
        heading = re.match(_HEADING, lines[index])
        if heading and not in_code and len(heading[1]) <= level:
            return index
    return len(lines)


def _find_indented_end(lines: Sequence[bytes], start: int) -> int:
    """Return the index of the first line that no longer belongs under line `start`."""
    level = _indent(lines[start])
    may_hold_list = lines[start].rstrip().endswith(b":")  # YAML need not indent a list under its key.
    in_braces = lines[start].rstrip().endswith(b"{")
    quotes = _track_triple_quotes(lines[start], None)
    for index in range(start + 1, len(lines)):
        line = lines[index]
        text = line.strip()
        is_inside = quotes or not text or _indent(line) > level or re.match(_ASIDE, text)
        quotes = _track_triple_quotes(line, quotes)
        if is_inside or (in_braces and re.match(_LABEL, text)):
            continue
        is_list_item = may_hold_list and text.startswith(b"- ")
        if _indent(line) < level or not (re.match(_CLOSER, text) or is_list_item):
            return index
        in_braces = text.endswith(b"{")
    return len(lines)


def _track_triple_quotes(line: bytes, quotes: bytes | None) -> bytes | None:
    """Return the triple quotes that are open after this line, given those that were open before it."""
    for delimiter in re.findall(rb"'{3}|\"{3}", line):
        if quotes is None:
            quotes = delimiter
        elif quotes == delimiter:
            quotes = None
    return quotes


def _indent(line: bytes) -> int:
    return len(line.expandtabs()) - len(line.expandtabs().lstrip())
