"""Read Markdown line by line, for edits that need whole lines and cannot wait for the parser to load."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from twinpage.runtime.regex import lazy_regex

FENCE = lazy_regex(r"`{3,}+|~{3,}+")
DEFINITION = r"\[[^\]\n]++\]:"
"""How a link definition starts."""

_HEADING = lazy_regex(r" {0,3}(#{1,6})[ \t]+(.*)")
_BULLET = lazy_regex(r"( {0,3}[-*+])(?:[ \t]|$)")
_DEFINITION = lazy_regex(rf" {{0,3}}({DEFINITION})[ \t]*\S")
_RULE = lazy_regex(r" {0,3}([-*_])(?: *\1){2,}")
_UNDERLINE = lazy_regex(r" {0,3}(?:={2,}|-{2,})\s*")
_ANCHOR = lazy_regex(r"""\{:? ?#[^{}]+\}|\([^\s()]+\)=|<a (?:name|id)=[^<>]+>(?:</a>)?""")


class MarkdownLine(NamedTuple):
    number: int
    kind: str
    """"heading", "bullet", "more" (a further line of a list item), "definition", "anchor" or "prose"."""
    text: str
    level: int = 0
    above: int = 0
    below: int = 0
    """How many more lines belong to a heading: its anchor above it, and its underline or anchor below."""

    @property
    def top(self) -> int:
        return self.number - self.above

    @property
    def stop(self) -> int:
        return self.number + self.below + 1


def split_lines(text: str) -> tuple[str, ...]:
    """The lines, with their endings."""
    return tuple(re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))


def defined_label(line: str) -> str:
    """The label that this line defines, in lower case, or ""."""
    return match[1][1:-2].lower() if (match := _DEFINITION.match(line)) else ""


def fence_after(fence: str, text: str) -> str:
    """The fence that is open after a stripped line, given the one that was open before it, or ""."""
    if fence:
        return "" if text.startswith(fence) and not text.strip(fence[0]) else fence
    match = FENCE.match(text)
    return match[0] if match and (text[0] == "~" or "`" not in text[match.end() :]) else ""


def read_lines(lines: Sequence[str]) -> list[MarkdownLine]:
    """The lines that a reader sees, and the link definitions, numbered from 0."""
    found: list[MarkdownLine] = []
    for line in _classified(lines):
        last = found[-1] if found else MarkdownLine(0, "", "")
        if line.kind == "heading" and last.kind == "anchor":
            found[-1] = line._replace(above=line.number - last.number)
        elif line.kind == "anchor" and last.kind == "heading" and last.stop == line.number:
            found[-1] = last._replace(below=last.below + 1)
        else:
            found.append(line)
    return found


def _classified(lines: Sequence[str]) -> Iterator[MarkdownLine]:
    fence = ""
    in_comment = after_gap = False
    # The closing line of front matter underlines nothing.
    closers = (n for n, line in enumerate(lines) if n and line.rstrip() == "---")
    underline = next(closers, -1) if lines and lines[0].rstrip() == "---" else -1
    item_indent = 0  # where the open list item's text begins
    for number, raw in enumerate(lines):
        line = raw.rstrip()
        text = line.lstrip()
        if number <= underline:
            continue
        if in_comment or (not fence and text.startswith("<!--")):
            in_comment, after_gap = "-->" not in text, True
            continue
        if not text or (not fence and _RULE.fullmatch(line)):
            after_gap = True
            continue
        if 0 < item_indent <= len(line.expandtabs(4)) - len(text.expandtabs(4)):
            yield MarkdownLine(number, "more", text)
        elif fence or fence_after("", text):
            fence, item_indent = fence_after(fence, text), 0
            yield MarkdownLine(number, "prose", text)
        elif heading := _HEADING.match(line):
            item_indent = 0
            yield MarkdownLine(number, "heading", heading[2].rstrip("# \t"), len(heading[1]))
        elif bullet := _BULLET.match(line):
            item_indent = len(bullet[1]) + 1
            yield MarkdownLine(number, "bullet", line)
        elif label := defined_label(line):
            item_indent = 0
            yield MarkdownLine(number, "definition", label)
        elif _ANCHOR.fullmatch(text):
            item_indent = 0
            yield MarkdownLine(number, "anchor", text)
        elif line == text and (after_gap or not item_indent) and _is_underlined(lines, number):
            item_indent, underline = 0, number + 1
            yield MarkdownLine(number, "heading", text, 1 if "=" in lines[underline] else 2, below=1)
        else:
            item_indent = 0 if after_gap else item_indent
            yield MarkdownLine(number, "more" if item_indent else "prose", text)
        after_gap = False


def heading_like(lines: Sequence[str], model: int, text: str) -> list[str]:
    """A heading of the level and the style of the one on the line `model`."""
    if heading := _HEADING.match(lines[model]):
        return [f"{heading[1]} {text}"]
    return [text, lines[model + 1].strip()[0] * len(text)]


def _is_underlined(lines: Sequence[str], number: int) -> bool:
    return number + 1 < len(lines) and bool(_UNDERLINE.fullmatch(lines[number + 1]))
