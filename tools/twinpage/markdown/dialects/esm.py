"""MDX's `import` and `export` statements, which some sites also allow in Markdown."""

import re
from collections.abc import Iterable

from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.extensions.constructs import Dialect
from twinpage.runtime.regex import lazy_regex

LABEL = "jsx"

_IMPORT = r"""import\s+(?:[\w*{][\w\s{},*]*\sfrom\s+)?["']"""
_PAGE_IMPORT = lazy_regex(
    r"""\bimport\s+(?:\{\s*(?:default|Content)\s+as\s+)?([A-Z]\w*)[\w\s{},]*?\sfrom\s+["']([^"']+\.mdx?)["']"""
)
_LONE_ELEMENT = lazy_regex(r"\s*<(\w+)[^<>]*/>\s*")


def is_statement(block: Block) -> bool:
    """Whether a block is an `import` or `export` that the site runs, and not an example of one."""
    return block.kind is Kind.CODE and block.label == LABEL and block.source.startswith(("import", "export"))


def imported_pages(blocks: Iterable[Block]) -> dict[str, str]:
    """Map the name of each component that is a Markdown file to that file's path, as it is written."""
    return dict(
        found for block in blocks if is_statement(block) for found in _PAGE_IMPORT.findall(block.source)
    )


def lone_element(html: str) -> str:
    """Return the name in `<Part />`, which is HTML outside MDX, or ""."""
    return found[1] if (found := _LONE_ELEMENT.fullmatch(html)) else ""


def unescape_string(literal: str) -> str:
    """Return the text of a string of JavaScript."""
    return re.sub(r"""\\([`$\\"'])""", r"\1", literal)


DIALECT = Dialect(statement=_IMPORT + r"|export\s+(?:const|default|function)\s.*[={(]", statement_label=LABEL)
