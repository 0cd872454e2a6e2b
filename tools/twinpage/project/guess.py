"""The layouts of a project that configures none: detected from names, with modes from the banners."""

import re
from collections import Counter
from dataclasses import replace

from twinpage.errors import Unreadable
from twinpage.markdown.blocks import Notice
from twinpage.markdown.encoding import decode
from twinpage.markdown.parser import parse_text
from twinpage.project.config import Layout
from twinpage.project.detection import detect_layouts, merge_siblings
from twinpage.project.discovery import find_pairs
from twinpage.project.pairs import Mode, Pair
from twinpage.project.tree import Tree

_OPENING = 2000  # characters; a banner stands under the title
_HAN = re.compile("[\u4e00-\u9fff]")


def guess_layouts(tree: Tree) -> list[Layout]:
    """Each layout takes the mode of most of its pages, and the other pages are listed by name before it."""
    layouts, exceptions = [], []
    seen: set[str] = set()
    for layout in detect_layouts(tree.paths, lambda path: _is_chinese(_opening(tree, path))):
        pairs = [pair for pair in find_pairs([layout], tree.paths) if pair.target not in seen]
        seen.update(pair.target for pair in pairs)
        modes = {pair: mode for pair in pairs if (mode := _mode(tree, pair))}
        usual = Counter(modes.values()).most_common(1)[0][0] if modes else None
        layouts.append((layout, usual))
        exceptions += [
            Layout(pair.source, pair.target, mode) for pair, mode in modes.items() if mode != usual
        ]
    # A folder with no translation yet is taken to follow the others.
    known: list[Mode] = [mode for _, mode in layouts if mode and mode != "mirrored"]
    fallback: Mode = known[0] if known else "translated"
    return exceptions + merge_siblings([replace(layout, mode=mode or fallback) for layout, mode in layouts])


def _mode(tree: Tree, pair: Pair) -> Mode | None:
    """None for a page that has no translation yet, unless it says that one is generated from it."""
    is_translated = pair.target in tree.paths
    try:
        page = parse_text(_opening(tree, pair.target if is_translated else pair.source))
        if page.generated if is_translated else Notice.SOURCE in dict(page.notices):
            return "generated"
    except Unreadable:
        pass  # `check` reports it
    if pair.kind == "readme":
        return "mirrored"
    return "translated" if is_translated else None


def _opening(tree: Tree, path: str) -> str:
    try:
        return decode(tree.read(path) or b"")[0][:_OPENING]
    except Unreadable:
        return ""


def _is_chinese(text: str) -> bool:
    return len(_HAN.findall(text)) > len(text) / 50
