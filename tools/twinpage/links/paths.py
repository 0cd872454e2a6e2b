"""Paths that a site generator reads from a page: those of imports, includes and settings."""

import re
from collections.abc import Mapping

from twinpage.links.relative import resolve
from twinpage.links.resolver import locate
from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.dialects import esm
from twinpage.markdown.elements.lines import FENCE
from twinpage.project.pages import PageIndex
from twinpage.runtime.regex import lazy_regex

_PATH_CHARACTER = r"""[^\s"'`<>(){}\[\]\#?,;:=]"""
_PATH_START = rf"(?<!{_PATH_CHARACTER})"
_MORE_PATH = rf"(?:(?!-->){_PATH_CHARACTER})"
"""One more character of a path, which stops at the end of a comment, as in `<!--@include: ./a.md-->`."""
_RELATIVE_PATH = lazy_regex(rf"{_PATH_START}\.\.?/{_MORE_PATH}++")
_PATH_ON_FENCE = lazy_regex(
    rf"""(?: \bfile=["']?(?=\.)                                  # ```js file=./demo.js
           | \{{(?:figure|image|include|literalinclude)\}}[ ]*+   # ```{{figure}} images/flow.png
         )({_PATH_CHARACTER}++)""",
    re.VERBOSE,
)
_IMPORT_ENDINGS = (".js", ".jsx", ".mjs", ".ts", ".tsx", ".vue", ".svelte", ".astro", ".json")
"""The endings that an import may leave off."""


def paths_in(block: Block) -> list[str]:
    """Return the relative paths in a block. Those in a listing or in prose are examples, and do not count."""
    is_directive = block.label == "tags" and block.source.startswith(("```", "~~~", ":::{"))
    if is_directive or (block.kind is Kind.CODE and FENCE.match(block.source)):
        return _PATH_ON_FENCE.findall(block.source.partition("\n")[0])
    if "./" not in block.source:
        return []
    is_script = esm.is_statement(block) or block.source.startswith(("<script", "<style"))
    text = block.source if is_script or block.setting else " ".join(piece.written for piece in block.syntax)
    return list(dict.fromkeys(_RELATIVE_PATH.findall(text)))


def replace_paths(text: str, paths: Mapping[str, str]) -> str:
    """Replace each old path in a text by its new one, except where it is part of a longer path."""
    if not paths:
        return text
    any_path = "|".join(map(re.escape, paths))
    return re.sub(rf"{_PATH_START}(?:{any_path})(?!{_MORE_PATH})", lambda match: paths[match[0]], text)


def file_at(pages: PageIndex, page: str, path: str) -> str | None:
    """Return the file or folder that a path on `page` leads to."""
    if target := resolve(page, path):
        for ending in ("", *_IMPORT_ENDINGS):
            if pages.is_file(target.path + ending):
                return target.path + ending
    located = locate(pages, page, path)
    return located.path if located else None


def keep_leading_dot(path: str, original: str) -> str:
    """Start a path with `./` where its original starts with a dot. Without one, an import names a package."""
    return f"./{path}" if original.startswith(".") and not path.startswith(("./", "../")) else path
