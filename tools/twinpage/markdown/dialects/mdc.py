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
_OUTERMOST = lazy_regex(rb"::(?<![^\s]::)[A-Za-z]")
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
_CLOSER = Syntax("::", "::")
PARENT = "::parent"
"""A line after which a nested component reads as one."""


def _scan(data: bytes) -> Iterator[Tag]:
    """Three or more colons belong to a component only inside one of two. Elsewhere they are a `:::` box."""
    if not _OUTERMOST.search(data):
        return
    lines = list(_outside_fences(data))
    last_closer = max((line.start() for line in lines if line["tag"] == b"::"), default=-1)
    opened: list[bytes] = []
    for line in lines:
        start, end = line.span("tag")
        colons, is_closed = line["colons"], start < last_closer
        if not opened and (colons != b"::" or (start - line.start() > 3 and not is_closed)):
            continue
        if line["name"]:
            opened += [colons] if is_closed or not line["more"] else []
            syntax = _syntax(written_at(data, start, end))
            box = box_of_tag(line["name"].decode().removeprefix("prose-"), syntax)
            yield Tag(start, end, syntax, colons.decode(), flow=True, apart=True, indents=is_closed, box=box)
        elif not colons:
            yield Tag(start, end, _syntax(line["tag"].decode()), flow=True, apart=True)
        elif colons in opened:
            while opened.pop() != colons:
                pass
            syntax = _CLOSER._replace(written=colons.decode())
            yield Tag(start, end, syntax, closes=colons.decode(), flow=True, apart=True)


def _outside_fences(data: bytes) -> Iterator[re.Match[bytes]]:
    fence = ""
    for line in _LINE.finditer(data):
        if line["fence"]:
            fence = fence_after(fence, line["fence"].decode().rstrip())
        elif not fence:
            yield line


def _syntax(written: str) -> Syntax:
    """How many colons open it does not count."""
    syntax = split_values(written, _VALUE)
    return syntax._replace(shape=syntax.shape.lstrip(":"))


def _read_inline(data: bytes, start: int) -> Tag | None:
    match = _INLINE.match(data, start)
    return Tag(start, match.end(), _syntax(match[0].decode()), flow=True) if match else None


DIALECT = Dialect(tags=TagReader(b"{", _INLINE, _read_inline), scan=_scan, since=3, in_mdx=False)
