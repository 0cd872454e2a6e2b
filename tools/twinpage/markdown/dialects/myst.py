"""MyST's `(target)=` lines, and its fenced directives whose body is prose.

An admonition's first line is a title. That of an exercise, theorem or figure is a tag, together with its
options, since the path and the labels in it must stay as they are. Those directives are called *tagged* here.
"""

import re
from collections.abc import Iterator

from twinpage.markdown.blocks import Role, Syntax, Value
from twinpage.markdown.elements.lines import FENCE
from twinpage.markdown.extensions.box_lines import find_lines_starting_with, read_opener
from twinpage.markdown.extensions.constructs import Construct, Dialect, Tag
from twinpage.markdown.extensions.parts import Box, box_of, value_of
from twinpage.markdown.extensions.syntax import strip_quotes, written_at
from twinpage.runtime.regex import lazy_regex

_TARGET = lazy_regex(rb"\(([^\s()]+)\)=[ \t]*")
_BRACE_AFTER_A_FENCE = lazy_regex(rb"\{(?:(?<=``\{)|(?<=~~\{)|(?<=`` \{))")
_FENCE_LINE = lazy_regex(rf"(?m)^[ \t>]*+(?P<sign>{FENCE.pattern})(?P<info>.*)".encode())
_FENCE_OR_COLON_LINE = lazy_regex(rf"(?m)^[ \t>]*+(?P<sign>{FENCE.pattern}|:::++)(?P<info>.*)".encode())

_WITHOUT_TITLE = "attention|caution|danger|error|hint|important|note|seealso|tip|warning"
"""What follows the name of one of these admonitions is its first paragraph."""
_ADMONITION = lazy_regex(
    rf"""
    [ \t]* \{{ (?P<type>
        admonition | {_WITHOUT_TITLE} | dropdown | margin | sidebar | topic | epigraph
      | card | grid | grid-item | grid-item-card | tab | tabs | tab-set | tab-item
      | versionadded | versionchanged | deprecated
    ) \}} [ \t]*+ (?P<title>.*\S)? [ \t]*
    """.encode(),
    re.VERBOSE,
)

_TITLED = "exercise(?:-start|-end)?|prf:[A-Za-z]++|table|list-table|toggle|todo|pull-quote|highlights"
_UNTITLED = "solution(?:-start|-end)?|figure|glue:figure|only|div|container"
"""What follows the name of one of these is a label, a path or a class."""
_TAGGED_NAME = lazy_regex(rf"\{{(?:{_TITLED}|{_UNTITLED})\}}".encode())
_TAGGED = lazy_regex(
    rf"""[ \t]*+\{{(?:(?P<titled>{_TITLED})|(?P<untitled>{_UNTITLED}))\}}(?P<argument>.*+)
    (?P<options>
        \n[ \t>]*+---\n(?:.*+\n){{0,50}}?[ \t>]*+---(?!.)  # name: value, between two rules
      | (?:\n[ \t>]*+:[\w-]++:(?:[ ].*+)?(?!.))*+          # :name: value
    )""".encode(),
    re.VERBOSE,
)
_OPTION = lazy_regex(r"(?m)^[ \t>]*+:?([\w-]++):(?!\S)(.*+)")
_OPTIONS_WITH_WORDS = ("alt", "caption", "title")


def as_directive(opener: Construct) -> Construct:
    """Note on a line such as `:::{note} Text` that its text is the first paragraph, and no title."""
    if opener.box and opener.label in _WITHOUT_TITLE.split("|"):
        return opener._replace(box=opener.box._replace(opens_with_body=True))
    return opener


def _find(data: bytes) -> Iterator[Construct]:
    if b")=" in data:
        yield from _find_targets(data)
    if b"{" in data and _BRACE_AFTER_A_FENCE.search(data):
        yield from _find_admonitions(data)


def _find_targets(data: bytes) -> Iterator[Construct]:
    for start, end in find_lines_starting_with(data, b"("):
        if target := _TARGET.fullmatch(data, start, end):
            yield Construct(start, end, label=target[1].decode())


def _find_admonitions(data: bytes) -> Iterator[Construct]:
    for line, opening in _prose_fences(data, with_tagged=False):
        admonition = _ADMONITION.fullmatch(data, *opening.span("info"))
        if not admonition:
            continue
        if line is opening:
            yield as_directive(read_opener(admonition, line.start("sign"), line["sign"]))
        else:
            yield Construct(line.start("sign"), line.end(), sign=opening["sign"])


def _scan_tagged(data: bytes) -> Iterator[Tag]:
    if b"{" not in data or not _TAGGED_NAME.search(data):
        return
    for line, opening in _prose_fences(data, with_tagged=True):
        directive = _TAGGED.match(data, opening.start("info"))
        if not directive:
            continue
        start = line.start("sign")
        name = (directive["titled"] or directive["untitled"]).decode()
        if line is opening:
            syntax = _read_syntax(directive, start, name)
            box = _read_box(name, syntax)
            yield Tag(
                start, directive.end(), syntax, opens=name, interrupts_prose=True, never_merges=True, box=box
            )
        else:
            syntax = Syntax(line["sign"].decode(), "end")
            yield Tag(start, line.end("sign"), syntax, closes=name, interrupts_prose=True, never_merges=True)


def _prose_fences(data: bytes, with_tagged: bool) -> Iterator[tuple[re.Match[bytes], re.Match[bytes]]]:
    """Yield each fence line that opens or closes prose, with the line that opened that prose."""
    open_lines: list[re.Match[bytes]] = []
    code_fence = b""
    pattern = _FENCE_OR_COLON_LINE if with_tagged else _FENCE_LINE
    for line in pattern.finditer(data):
        sign = line["sign"]
        is_bare = not line["info"].strip()
        if code_fence:
            if is_bare and sign.startswith(code_fence):
                code_fence = b""
        elif is_bare and open_lines and sign.startswith(open_lines[-1]["sign"]):
            yield line, open_lines.pop()
        elif not is_bare and _opens_prose(line, with_tagged):
            open_lines.append(line)
            yield line, line
        elif not sign.startswith(b":") and b"`" not in line["info"]:
            code_fence = sign


def _opens_prose(line: re.Match[bytes], with_tagged: bool) -> bool:
    if line["sign"].startswith(b":") or _ADMONITION.fullmatch(line.string, *line.span("info")):
        return True
    return with_tagged and bool(_TAGGED.match(line.string, line.start("info")))


def _read_syntax(directive: re.Match[bytes], start: int, name: str) -> Syntax:
    argument = " ".join(directive["argument"].decode().split())
    values = [Value("", argument, Role.WORDS if directive["titled"] else Role.EXACT)]
    for option, text in sorted(_OPTION.findall(directive["options"].decode())):
        role = Role.WORDS if option in _OPTIONS_WITH_WORDS else Role.EXACT
        values.append(Value(option, strip_quotes(text.strip()), role))
    return Syntax(written_at(directive.string, start, directive.end()), f"{{{name}}}", tuple(values))


def _read_box(name: str, syntax: Syntax) -> Box:
    argument, *options = syntax.values
    kind = "div" if name.endswith("-end") else name.rpartition(":")[2].lower().removesuffix("-start")
    box = box_of(kind, {option.name: option.text for option in options})
    if name == "figure":
        return box._replace(image=(argument.text, value_of(syntax, "alt")))
    if argument.role is Role.WORDS:
        return box._replace(title=argument.text)
    return box


DIALECT = Dialect(_find)
TAGGED = Dialect(scan=_scan_tagged, since=3, in_mdx=False)
