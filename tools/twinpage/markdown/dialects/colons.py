"""The containers of VitePress, Docusaurus and MyST, from `::: tip Title` to `:::`."""

import re
from collections.abc import Iterator

from twinpage.markdown.dialects import myst
from twinpage.markdown.extensions.box_lines import find_box_lines
from twinpage.markdown.extensions.constructs import Construct, Dialect
from twinpage.markdown.extensions.parts import Box
from twinpage.runtime.regex import lazy_regex

_LINE = lazy_regex(
    rb"""
    :++ [ \t]*+                                         # :::, which alone closes a box
    (?: \{? (?P<type>[\w.-]++) \}? [ \t]*+              # ::: tip, or MyST's :::{tip}
        (?: \[(?P<bracketed>.*)\].*                     # :::tip[Title]
          | \{title=["']?(?P<attribute>.*?)["']?\}      # :::tip{title="Title"}
          | \{.*                                        # :::tip{.class}
          | (?P<title>.*\S)                             # ::: tip Title
        )?
      | \{.*                                            # ::: {.class}
    )? [ \t]*
    """,
    re.VERBOSE,
)
_FINAL_ATTRIBUTES = lazy_regex(
    rb"""
    [ \t]* \{ (?: [ ]* (?: open | no-title | [.#][\w-]+ ) )+ [ ]* \}  # ::: details Title {open .wide}
    (?= [ \t]* (?!.) )                                                # at the end of the line
    """,
    re.VERBOSE,
)
_PYTHON_NAME = lazy_regex(r"\w+(?:\.\w+)+")


def _find(data: bytes) -> Iterator[Construct]:
    for line in find_box_lines(b":::", _LINE, data):
        written = data[line.start : line.end]
        if line.box is None:  # a closing line
            yield line
        elif _PYTHON_NAME.fullmatch(line.label):
            # mkdocstrings writes an object's reference at `::: package.module`, which opens no box.
            yield line._replace(box=None)
        elif written.lstrip(b": ").startswith(b"{"):
            yield myst.as_directive(line)
        elif attributes := _FINAL_ATTRIBUTES.search(written):
            yield line._replace(box=_apply_attributes(line.box, attributes[0].decode()))
        else:
            yield line


def _apply_attributes(box: Box, attributes: str) -> Box:
    """Apply VitePress's attributes: `open` unfolds a box, and `no-title` takes its title off."""
    words = attributes.strip(" \t{}").split()
    box = box._replace(attributes=attributes)
    if "no-title" in words:
        box = box._replace(title=None)
    if box.folded and "open" in words:
        box = box._replace(folded=False)
    return box


DIALECT = Dialect(_find)
