"""The containers of VitePress, Docusaurus and MyST, from `::: tip Title` to `:::`."""

import re
from collections.abc import Iterator

from twinpage.markdown.dialects import myst
from twinpage.markdown.extensions.constructs import Construct, Dialect, containers
from twinpage.runtime.regex import lazy_regex

_LINE = lazy_regex(
    rb""":++[ \t]*+(?:
        \{?(?P<type>[\w.-]++)\}?[ \t]*+(?:
            \[(?P<a>.*)\].*                    # :::tip[Title]
          | \{title=["']?(?P<b>.*?)["']?\}     # :::tip{title="Title"}
          | \{.*                               # :::tip{.class}
          | (?P<title>.*\S)                    # ::: tip Title
        )?
      | \{.*                                   # ::: {.class}
    )?[ \t]*""",
    re.VERBOSE,
)
_ATTRIBUTES = lazy_regex(rb"[ \t]*\{(?: *(?:open|no-title|[.#][\w-]+))+ *\}(?=[ \t]*(?!.))")
_API_OBJECT = lazy_regex(r"\w+(?:\.\w+)+")
"""mkdocstrings writes the reference of this object here. The line opens no box."""


def _find(data: bytes) -> Iterator[Construct]:
    for line in containers(b":::", _LINE, data):
        if (box := line.box) is None:
            yield line
        elif _API_OBJECT.fullmatch(line.label):
            yield line._replace(box=None)
        elif data.find(b"{", line.start, line.end) < 0:
            yield line
        elif data[line.start : line.end].lstrip(b": ").startswith(b"{"):
            yield myst.as_directive(line)
        else:
            attributes = (
                found[0].decode() if (found := _ATTRIBUTES.search(data, line.start, line.end)) else ""
            )
            words = attributes.strip(" \t{}").split()
            box = box._replace(attributes=attributes, title=None if "no-title" in words else "")
            yield line._replace(box=box._replace(folded=False) if box.folded and "open" in words else box)


DIALECT = Dialect(_find)
