"""The block that a line opens: a function or other indented part, a `[section]`, or a `# heading`."""

import re
from collections.abc import Sequence

_HEADING = rb"(#{1,6}) "
_SECTION = rb"\[[^,]*\]\s*([#;].*)?$"
_DECORATOR = rb"\s*(@[\w.]+(\(.*)?|#\[.*\])\s*$"
_OPENER = rb".*[:{(\[]$"
# These may stand at the level of a block's first line without ending it.
_CLOSER = rb"[{})\]]|(end|fi|done|esac|where)\b|</"
_ASIDE = rb"#|//|/\*"  # A comment, or a line for the preprocessor.


def block_at(lines: Sequence[bytes], start: int) -> range | None:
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
    # An emptied block, or prose that ends in a colon. Then the line that follows is all that it heads.
    return range(start, min(end + 1, len(lines))) if re.match(_OPENER, lines[first].rstrip()) else None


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
    in_string = lines[start].count(b'"""') % 2 == 1
    for index in range(start + 1, len(lines)):
        line, text = lines[index], lines[index].strip()
        belongs = in_string or not text or _indent(line) > level or re.match(_ASIDE, text)
        continues = _indent(line) == level and (re.match(_CLOSER, text) or (lists and text.startswith(b"- ")))
        if not (belongs or continues):
            return index
        in_string ^= line.count(b'"""') % 2 == 1
    return len(lines)


def _indent(line: bytes) -> int:
    return len(line.expandtabs()) - len(line.expandtabs().lstrip())
