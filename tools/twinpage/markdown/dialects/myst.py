"""MyST's `(target)=` lines, and its fenced directives whose body is prose.

An admonition's first line is a title. That of an exercise, theorem or figure is a tag, together with its
options, since the path and the labels in it must stay as they are.
"""

import re
from collections.abc import Iterator

from twinpage.markdown.blocks import Role, Syntax, Value
from twinpage.markdown.elements.lines import FENCE
from twinpage.markdown.extensions.constructs import Construct, Dialect, Tag, lines_opening, opener
from twinpage.markdown.extensions.parts import Box, box_of, value_of
from twinpage.markdown.extensions.syntax import unquoted, written_at
from twinpage.runtime.regex import lazy_regex

_TARGET = lazy_regex(rb"\(([^\s()]+)\)=[ \t]*")
_ANY_DIRECTIVE = lazy_regex(rb"\{(?:(?<=``\{)|(?<=~~\{)|(?<=`` \{))")
_FENCE_LINE = lazy_regex(rf"(?m)^[ \t>]*+({FENCE.pattern})([^\n]*)".encode())
_FENCE_OR_COLONS = lazy_regex(rf"(?m)^[ \t>]*+({FENCE.pattern}|:::++)([^\n]*)".encode())
_ADMONITION = lazy_regex(
    rb"[ \t]*\{(?P<type>admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning"
    rb"|dropdown|margin|sidebar|topic|card|grid|grid-item|grid-item-card|tab|tabs|tab-set|tab-item|epigraph"
    rb"|versionadded|versionchanged|deprecated)\}[ \t]*+(?P<title>.*\S)?[ \t]*"
)
_WITHOUT_TITLE = (
    "attention",
    "caution",
    "danger",
    "error",
    "hint",
    "important",
    "note",
    "seealso",
    "tip",
    "warning",
)
_TITLED = "exercise(?:-start|-end)?|prf:[A-Za-z]++|table|list-table|toggle|todo|pull-quote|highlights"
_UNTITLED = "solution(?:-start|-end)?|figure|glue:figure|only|div|container"
"""What follows the name of one of these is a label, a path or a class."""
_ANY_TAGGED = lazy_regex(rf"\{{(?:{_TITLED}|{_UNTITLED})\}}".encode())
_TAGGED = lazy_regex(
    rf"""[ \t]*+\{{(?:(?P<titled>{_TITLED})|(?P<untitled>{_UNTITLED}))\}}(?P<argument>.*+)
    (?P<options>
        \n[ \t>]*+---\n(?:.*+\n){{0,50}}?[ \t>]*+---(?!.)  # name: value, between two rules
      | (?:\n[ \t>]*+:[\w-]++:(?:[ ].*+)?(?!.))*+          # :name: value
    )""".encode(),
    re.VERBOSE,
)
_OPTION = lazy_regex(r"(?m)^[ \t>]*+:?([\w-]++):(?!\S)(.*+)")
_WORDED_OPTIONS = ("alt", "caption", "title")


def _find(data: bytes) -> Iterator[Construct]:
    for start, end in lines_opening(data, b"(") if b")=" in data else ():
        if target := _TARGET.fullmatch(data, start, end):
            yield Construct(start, end, label=target[1].decode())
    for line, opening in _fences(data, _FENCE_LINE) if b"{" in data and _ANY_DIRECTIVE.search(data) else ():
        if match := _ADMONITION.fullmatch(data, *opening.span(2)):
            if line is opening:
                yield as_directive(opener(match, line.start(1), line[1]))
            else:
                yield Construct(line.start(1), line.end(), sign=opening[1])


def as_directive(line: Construct) -> Construct:
    """Return the line that opens a box, as MyST means it."""
    if line.box and line.label in _WITHOUT_TITLE:
        return line._replace(box=line.box._replace(opens_with_body=True))
    return line


def _scan(data: bytes) -> Iterator[Tag]:
    if b"{" not in data or not _ANY_TAGGED.search(data):
        return
    for line, opening in _fences(data, _FENCE_OR_COLONS, tagged=True):
        if not (match := _TAGGED.match(data, opening.start(2))):
            continue
        start, name = line.start(1), (match["titled"] or match["untitled"]).decode()
        if line is opening:
            syntax = _syntax(match, start, name)
            yield Tag(start, match.end(), syntax, name, flow=True, apart=True, box=_box(name, syntax))
        else:
            yield Tag(start, line.end(1), Syntax(line[1].decode(), "end"), closes=name, flow=True, apart=True)


def _fences(
    data: bytes, fence_line: re.Pattern[bytes], tagged: bool = False
) -> Iterator[tuple[re.Match[bytes], re.Match[bytes]]]:
    """Yield each line that opens or closes prose, with the line that opened it."""
    opened: list[re.Match[bytes]] = []
    code = b""
    for line in fence_line.finditer(data):
        sign, bare = line[1], not line[2].strip()
        if code:
            code = b"" if bare and sign.startswith(code) else code
        elif bare and opened and sign.startswith(opened[-1][1]):
            yield line, opened.pop()
        elif sign.startswith(b":"):
            if not bare:
                opened.append(line)
                yield line, line
        elif _ADMONITION.fullmatch(data, *line.span(2)) or (tagged and _TAGGED.match(data, line.start(2))):
            opened.append(line)
            yield line, line
        elif b"`" not in line[2]:
            code = sign


def _syntax(directive: re.Match[bytes], start: int, name: str) -> Syntax:
    argument = " ".join(directive["argument"].decode().split())
    values = [Value("", argument, Role.WORDS if directive["titled"] else Role.EXACT)]
    for option, text in sorted(_OPTION.findall(directive["options"].decode())):
        role = Role.WORDS if option in _WORDED_OPTIONS else Role.EXACT
        values.append(Value(option, unquoted(text.strip()), role))
    return Syntax(written_at(directive.string, start, directive.end()), f"{{{name}}}", tuple(values))


def _box(name: str, syntax: Syntax) -> Box:
    argument, *options = syntax.values
    kind = "div" if name.endswith("-end") else name.rpartition(":")[2].lower().removesuffix("-start")
    box = box_of(kind, {option.name: option.text for option in options})
    if name == "figure":
        return box._replace(image=(argument.text, value_of(syntax, "alt")))
    return box._replace(title=argument.text) if argument.role is Role.WORDS else box


DIALECT = Dialect(_find)
TAGGED = Dialect(scan=_scan, since=3, in_mdx=False)
