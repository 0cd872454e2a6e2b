"""Spare the rules a difference that is none: a path that leads to the same file from another folder."""

from collections.abc import Sequence

from twinpage.links.paths import file_at, paths_in, replace_paths
from twinpage.markdown.blocks import Block, Syntax
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.sync.align import Group


def with_source_paths(groups: Sequence[Group], pair: Pair, pages: PageIndex) -> list[Group]:
    """Return the groups with each such path of the target written as the source writes it."""
    respelt = []
    for group in groups:
        if any("/" in block.source for block in group.target) and (same := _same_files(group, pair, pages)):
            group = group._replace(target=tuple(_respelt(block, same) for block in group.target))
        respelt.append(group)
    return respelt


def _same_files(group: Group, pair: Pair, pages: PageIndex) -> dict[str, str]:
    """For each path that only the target has, the source's path to the same file, or to its source."""
    theirs = [path for block in group.target for path in paths_in(block)]
    ours = [path for block in group.source for path in paths_in(block)] if theirs else []
    by_file = {}
    for path in ours:
        if path not in theirs and (file := file_at(pages, pair.source, path)):
            by_file[pages.source_of(file)] = path
    same = {}
    for path in theirs if by_file else ():
        file = pages.source_of(file_at(pages, pair.target, path) or "")
        if path not in ours and file in by_file:
            same[path] = by_file[file]
    return same


def _respelt(block: Block, paths: dict[str, str]) -> Block:
    syntax = []
    for written, shape, values in block.syntax:
        values = tuple(value._replace(text=replace_paths(value.text, paths)) for value in values)
        syntax.append(Syntax(replace_paths(written, paths), _shape(shape, paths), values))
    source, text = replace_paths(block.source, paths), replace_paths(block.text, paths)
    return block._replace(source=source, text=text, syntax=tuple(syntax))


def _shape(shape: str, paths: dict[str, str]) -> str:
    """A shape has no spaces, so a path in it has no clear ends."""
    for path in sorted(paths, key=len, reverse=True):
        shape = shape.replace(path, paths[path])
    return shape
