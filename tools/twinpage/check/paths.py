"""Hide from the rules a path that differs between two pages only because they are in different folders.

`./demo.js` in `docs/guide.md` and `../demo.js` in `docs/zh/guide.md` are one file, and so no difference.
"""

from collections.abc import Sequence

from twinpage.links.paths import file_at, paths_in, replace_paths
from twinpage.markdown.blocks import Block, Syntax
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.sync.align import Group


def with_source_paths(groups: Sequence[Group], pair: Pair, pages: PageIndex) -> list[Group]:
    """Return the groups with each such path of the target written as the source writes it."""
    rewritten = []
    for group in groups:
        if replacements := _find_equivalent_paths(group, pair, pages):
            target = tuple(_replace_in_block(block, replacements) for block in group.target)
            group = group._replace(target=target)
        rewritten.append(group)
    return rewritten


def _find_equivalent_paths(group: Group, pair: Pair, pages: PageIndex) -> dict[str, str]:
    """Map each path that only the target has to the source's path to the same file, or to its source."""
    target_paths: list[str] = []
    for block in group.target:
        if "/" in block.source:  # much quicker than the search, and seldom true
            target_paths = _list_paths(group.target)
            break
    if not target_paths:
        return {}
    source_paths = _list_paths(group.source)
    source_path_to = {}
    for path in source_paths:
        if path not in target_paths and (file := file_at(pages, pair.source, path)):
            source_path_to[pages.source_of(file)] = path
    if not source_path_to:
        return {}
    replacements = {}
    for path in target_paths:
        file = pages.source_of(file_at(pages, pair.target, path) or "")
        if path not in source_paths and file in source_path_to:
            replacements[path] = source_path_to[file]
    return replacements


def _list_paths(blocks: Sequence[Block]) -> list[str]:
    paths = []
    for block in blocks:
        paths += paths_in(block)
    return paths


def _replace_in_block(block: Block, replacements: dict[str, str]) -> Block:
    syntax = []
    for written, shape, values in block.syntax:
        values = tuple(value._replace(text=replace_paths(value.text, replacements)) for value in values)
        syntax.append(
            Syntax(replace_paths(written, replacements), _replace_in_shape(shape, replacements), values)
        )
    return block._replace(
        source=replace_paths(block.source, replacements),
        text=replace_paths(block.text, replacements),
        syntax=tuple(syntax),
    )


def _replace_in_shape(shape: str, replacements: dict[str, str]) -> str:
    """Replace the longest paths first: a shape has no spaces, so a path in it has no clear ends."""
    for path in sorted(replacements, key=len, reverse=True):
        shape = shape.replace(path, replacements[path])
    return shape
