"""MDX's `import` and `export` statements, which some sites also allow in Markdown."""

import re
from collections.abc import Iterable

from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.extensions.constructs import Dialect
from twinpage.runtime.regex import lazy_regex

LABEL = "jsx"

_IMPORT = r"""import\s+(?:[\w*{][\w\s{},*]*\sfrom\s+)?["']"""  # import { A } from "
_EXPORT = r"export\s+(?:const|default|function)\s.*[={(]"  # export const a =
_PAGE_IMPORT = lazy_regex(
    r"""
    \bimport\s+ (?: \{\s* (?:default|Content) \s+as\s+ )?  # import, or import { Content as
    ([A-Z]\w*) [\w\s{},]*?                                 # the component's name
    \sfrom\s+ ["']([^"']+\.mdx?)["']                       # from "./part.mdx"
    """,
    re.VERBOSE,
)
_LONE_ELEMENT = lazy_regex(r"\s*<(\w+)[^<>]*/>\s*")
_ESCAPE = lazy_regex(r"""\\([`$\\"'])""")


def is_statement(block: Block) -> bool:
    """Tell whether a block is an `import` or `export` that the site runs, and not an example of one."""
    return block.kind is Kind.CODE and block.label == LABEL and block.source.startswith(("import", "export"))


def imported_pages(blocks: Iterable[Block]) -> dict[str, str]:
    """Map the name of each component that is a Markdown file to that file's path, as it is written."""
    pages: dict[str, str] = {}
    for block in blocks:
        if is_statement(block):
            pages.update(_PAGE_IMPORT.findall(block.source))
    return pages


def lone_element(html: str) -> str:
    """Return the name in `<Part />`, which is HTML outside MDX, or ""."""
    match = _LONE_ELEMENT.fullmatch(html)
    return match[1] if match else ""


def unescape_string(literal: str) -> str:
    """Return the text of a string of JavaScript."""
    return _ESCAPE.sub(r"\1", literal)


DIALECT = Dialect(statement=f"{_IMPORT}|{_EXPORT}", statement_label=LABEL)
