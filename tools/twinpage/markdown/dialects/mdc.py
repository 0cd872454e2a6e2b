"""The components of Nuxt Content: `::card{title="A"}` to `::`, with slots, YAML and nested `:::card`.

One that nothing closes, and the inline `:badge[New]{color="red"}`, are also remark's directives.
"""

import re
from collections.abc import Iterator

from twinpage.markdown.blocks import Syntax
from twinpage.markdown.elements.lines import fence_after
from twinpage.markdown.extensions.constructs import Dialect, Tag, TagReader
from twinpage.markdown.extensions.parts import box_of_tag
from twinpage.markdown.extensions.syntax import STRING, split_values, written_at
from twinpage.runtime.regex import lazy_regex

_NAME = r"[A-Za-z][A-Za-z0-9-]*+"
_LABEL = r"\[[^\[\]\n]*+\]"
_ATTRIBUTES = rf"""\{{(?:{STRING}|[^{{}}"'`\n])*+\}}"""
_LINE = lazy_regex(
    rf"""(?m)^[ \t]*+(?:
        (?P<fence>(?:```|~~~).*)
      | (?P<tag>
            (?P<colons>::++)(?:
                (?P<name>{_NAME})(?P<more>(?:{_LABEL})?(?:{_ATTRIBUTES})?)  # ::card[Text]{{icon="star"}}
                (?:[ \t]*+\n[ \t]*+---\n(?:.*+\n){{0,200}}?[ \t]*+---)?     # and its values in YAML
            )?
          | \#[a-z][\w-]*+(?:{_ATTRIBUTES})?                                # #description, a slot
        )[ \t]*+$
    )""".encode(),
    re.VERBOSE,
)
_OUTERMOST = lazy_regex(rb"::(?<![^\s]::)[A-Za-z]")  # exactly two colons before a name
_INLINE = lazy_regex(rf":(?<![^\s(|]:){_NAME}(?:{_LABEL})?(?=\{{[\w.#:]){_ATTRIBUTES}".encode())
_VALUE = lazy_regex(
    rf"""(?m)(?:(?<![\w-])(?P<name>[\w-]++)(?:=|:[ ]++))?
    (?P<value>
        (?<==)(?:{STRING}|[^\s}}]++)                                   # title="A"
      | (?<=[ ])(?(name)\S.*+(?:\n[ ]++(?![\w-]++[:=]|-).*+)*+|(?!))  # title: A, on any number of lines
      | (?<=\w\[)[^\[\]\n]++(?=\])                                    # [A]
      | (?<=-[ ])(?![\w-]++:)\S.*+                                    # - A
    )""",
    re.VERBOSE,
)
_MOST_INDENTATION = 3
"""A line that is indented further is code, unless a closing line shows that it opens a component."""
PARENT = "::parent"
"""Put before a piece of a page, this line makes its `:::card` read as a nested component and not a box."""


def _scan(data: bytes) -> Iterator[Tag]:
    """Yield the opening lines, closing lines and slots of the page's components."""
    if not _OUTERMOST.search(data):
        return
    lines = list(_lines_outside_fences(data))
    last_closer = max((line.start() for line in lines if line["tag"] == b"::"), default=-1)
    open_colons: list[bytes] = []
    for line in lines:
        start, end = line.span("tag")
        colons = line["colons"]
        may_be_closed = start < last_closer
        is_code = start - line.start() > _MOST_INDENTATION and not may_be_closed
        # Three or more colons belong to a component only inside one of two. Elsewhere they are a `:::` box.
        if not open_colons and (colons != b"::" or is_code):
            continue
        if line["name"]:
            if may_be_closed or not line["more"]:
                open_colons.append(colons)
            yield _read_opener(line, may_be_closed)
        elif not colons:  # a slot
            yield Tag(
                start, end, _read_syntax(line["tag"].decode()), interrupts_prose=True, never_merges=True
            )
        elif colons in open_colons:
            while open_colons.pop() != colons:
                pass
            yield Tag(
                start,
                end,
                Syntax(colons.decode(), "::"),
                closes=colons.decode(),
                interrupts_prose=True,
                never_merges=True,
            )


def _lines_outside_fences(data: bytes) -> Iterator[re.Match[bytes]]:
    fence = ""
    for line in _LINE.finditer(data):
        if line["fence"]:
            fence = fence_after(fence, line["fence"].decode().rstrip())
        elif not fence:
            yield line


def _read_opener(line: re.Match[bytes], has_body: bool) -> Tag:
    start, end = line.span("tag")
    syntax = _read_syntax(written_at(line.string, start, end))
    box = box_of_tag(line["name"].decode().removeprefix("prose-"), syntax)
    colons = line["colons"].decode()
    return Tag(
        start,
        end,
        syntax,
        opens=colons,
        interrupts_prose=True,
        never_merges=True,
        allows_indented_body=has_body,
        box=box,
    )


def _read_syntax(written: str) -> Syntax:
    """Read a component's values. How many colons open it does not count."""
    syntax = split_values(written, _VALUE)
    return syntax._replace(shape=syntax.shape.lstrip(":"))


def _read_inline(data: bytes, start: int) -> Tag | None:
    match = _INLINE.match(data, start)
    if not match:
        return None
    return Tag(start, match.end(), _read_syntax(match[0].decode()), interrupts_prose=True)


DIALECT = Dialect(tags=TagReader(b"{", _INLINE, _read_inline), scan=_scan, since=3, in_mdx=False)
