"""MyST's `(target)=` lines, and its fenced directives whose body is prose."""

from collections.abc import Iterator

from twinpage.markdown.constructs import Construct, Dialect, lines_opening, opener
from twinpage.markdown.lines import FENCE
from twinpage.regex import lazy_regex

_TARGET = lazy_regex(rb"\(([^\s()]+)\)=[ \t]*")
_ANY_DIRECTIVE = lazy_regex(rb"\{(?:(?<=``\{)|(?<=~~\{)|(?<=`` \{))")
_FENCE_LINE = lazy_regex(rf"(?m)^[ \t>]*+({FENCE.pattern})([^\n]*)".encode())
_PROSE_DIRECTIVE = lazy_regex(
    rb"[ \t]*\{(?P<type>admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning"
    rb"|dropdown|margin|sidebar|topic|card|grid|grid-item|grid-item-card|tab|tabs|tab-set|tab-item|epigraph"
    rb"|versionadded|versionchanged|deprecated)\}[ \t]*+(?P<title>.*\S)?[ \t]*"
)


def _find(data: bytes) -> Iterator[Construct]:
    for start, end in lines_opening(data, b"(") if b")=" in data else ():
        if target := _TARGET.fullmatch(data, start, end):
            yield Construct(start, end, label=target[1].decode())
    if _ANY_DIRECTIVE.search(data):
        yield from _directives(data)


def _directives(data: bytes) -> Iterator[Construct]:
    """The lines that open and close each directive."""
    directives: list[bytes] = []
    code = b""
    for fence in _FENCE_LINE.finditer(data):
        sign, bare = fence[1], not fence[2].strip()
        if code:
            code = b"" if bare and sign.startswith(code) else code
        elif bare and directives and sign.startswith(directives[-1]):
            directives.pop()
            yield Construct(fence.start(1), fence.end())
        elif match := _PROSE_DIRECTIVE.fullmatch(data, *fence.span(2)):
            directives.append(sign)
            yield opener(match, fence.start(1))
        elif b"`" not in fence[2]:
            code = sign


DIALECT = Dialect(_find)
