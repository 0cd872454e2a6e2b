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
_ANCHOR = lazy_regex(
    r"""
    \{:?[ ]?\#[^{}]+\}                    # {#id}
  | \([^\s()]+\)=                         # (id)=
  | <a[ ](?:name|id)=[^<>]+>(?:</a>)?     # <a name="id"></a>
    """,
    re.VERBOSE,
)


class MarkdownLine(NamedTuple):
    """A line that a reader sees, or a link definition."""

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
        """The number of its first line."""
        return self.number - self.above

    @property
    def stop(self) -> int:
        """The number of the line after its last."""
        return self.number + self.below + 1


def split_lines(text: str) -> tuple[str, ...]:
    """Split a text into lines, each with its ending."""
    return tuple(re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text))


def defined_label(line: str) -> str:
    """Return the label that this line defines, in lower case, or ""."""
    match = _DEFINITION.match(line)
    return match[1].removeprefix("[").removesuffix("]:").lower() if match else ""


def fence_after(fence: str, text: str) -> str:
    """Return the fence, such as `~~~`, that is open after a stripped line, given the one open before it.

    Outside a code block, either is "".
    """
    if fence:
        closes_it = text.startswith(fence) and not text.strip(fence[0])
        return "" if closes_it else fence
    match = FENCE.match(text)
    if not match:
        return ""
    is_code_span = text[0] == "`" and "`" in text[match.end() :]
    return "" if is_code_span else match[0]


def heading_like(lines: Sequence[str], model: int, text: str) -> list[str]:
    """Return the lines of a heading that has the level and the style of the one on line `model`."""
    if heading := _HEADING.match(lines[model]):
        return [f"{heading[1]} {text}"]
    underline = lines[model + 1].strip()[0]
    return [text, underline * len(text)]


def read_lines(lines: Sequence[str]) -> list[MarkdownLine]:
    """Classify the lines that a reader sees, and the link definitions. They are numbered from 0."""
    result: list[MarkdownLine] = []
    for line in _LineClassifier(lines).classify_all():
        previous = result[-1] if result else MarkdownLine(0, "", "")
        if line.kind == "heading" and previous.kind == "anchor":
            result[-1] = line._replace(above=line.number - previous.number)
        elif line.kind == "anchor" and previous.kind == "heading" and previous.stop == line.number:
            result[-1] = previous._replace(below=previous.below + 1)
        else:
            result.append(line)
    return result


class _LineClassifier:
    """Follows the fence and the list item that are open as the lines go by."""

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        self._fence = ""
        self._item_indent = 0  # where the open list item's text begins
        self._after_gap = False

    def classify_all(self) -> Iterator[MarkdownLine]:
        """Yield each line but those of front matter, comments, rules and underlines."""
        in_comment = False
        next_number = _front_matter_length(self._lines)
        for number, written in enumerate(self._lines):
            if number < next_number:
                continue
            line = written.rstrip()
            text = line.lstrip()
            if in_comment or (not self._fence and text.startswith("<!--")):
                in_comment = "-->" not in text
                self._after_gap = True
            elif not text or (not self._fence and _RULE.fullmatch(line)):
                self._after_gap = True
            else:
                classified = self._classify(number, line, text)
                self._after_gap = False
                next_number = classified.stop
                yield classified

    def _classify(self, number: int, line: str, text: str) -> MarkdownLine:
        indentation = len(line.expandtabs(4)) - len(text.expandtabs(4))
        if 0 < self._item_indent <= indentation:
            return MarkdownLine(number, "more", text)
        continues_item = self._item_indent > 0 and not self._after_gap
        item_indent = self._item_indent
        self._item_indent = 0
        if self._fence or fence_after("", text):
            self._fence = fence_after(self._fence, text)
            return MarkdownLine(number, "prose", text)
        if heading := _HEADING.match(line):
            return MarkdownLine(number, "heading", heading[2].rstrip("# \t"), level=len(heading[1]))
        if bullet := _BULLET.match(line):
            self._item_indent = len(bullet[1]) + 1
            return MarkdownLine(number, "bullet", line)
        if label := defined_label(line):
            return MarkdownLine(number, "definition", label)
        if _ANCHOR.fullmatch(text):
            return MarkdownLine(number, "anchor", text)
        if continues_item:
            self._item_indent = item_indent
            return MarkdownLine(number, "more", text)
        below = self._lines[number + 1] if number + 1 < len(self._lines) else ""
        if line == text and _UNDERLINE.fullmatch(below):
            return MarkdownLine(number, "heading", text, level=1 if "=" in below else 2, below=1)
        return MarkdownLine(number, "prose", text)


def _front_matter_length(lines: Sequence[str]) -> int:
    """Count the lines of the front matter, whose closing line must not be taken for an underline."""
    if lines and lines[0].rstrip() == "---":
        for number in range(1, len(lines)):
            if lines[number].rstrip() == "---":
                return number + 1
    return 0
