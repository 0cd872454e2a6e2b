"""A page as a reader sees it: the tree of the same reading that gives its blocks.

Beside CommonMark's nodes there are "Box", "Formula", "Include", "Component" (a tag that stands alone) and
"Anchor". A tag within a text is a token of `Components`.

The page is parsed once more, with a token in the place of each mask. The empty headings that hide its
constructs are then replaced by their nodes, and each box takes in its body.
"""

from bisect import bisect_left
from collections.abc import Sequence

from twinpage.markdown import frontmatter
from twinpage.markdown.extensions.constructs import Tag
from twinpage.markdown.fingerprint import MASK
from twinpage.markdown.parse.hiding import hide
from twinpage.markdown.parse.parser import is_mdx
from twinpage.markdown.parse.reading import ParsedPage, read_page
from twinpage.markdown.tree.bold import events_with_bold
from twinpage.markdown.tree.components import Component, Components
from twinpage.markdown.tree.conversion import NodeConverter
from twinpage.markdown.tree.nodes import Node, build_tree
from twinpage.markdown.tree.panels import nest_boxes


def read_content(text: str, path: str, components: Components) -> list[Node]:
    """Return the top-level nodes of a page, and add its tags to `components`. Raises `Unreadable`."""
    data = text.replace(MASK, "\ufffd").encode()
    parsed = read_page(data, frontmatter.matter_end(data), is_mdx(path))
    tags = _join_loops(parsed)
    with_tokens = _insert_tokens(parsed, tags, components)

    # An icon or a loop is shown as text, also where it stands alone, and so is all that it holds.
    shown_as_text = [tag for tag in tags if tag.is_icon or tag.is_loop]
    constructs = {}
    for offset, construct in parsed.structure.confirmed.items():
        if not _overlaps(shown_as_text, construct.start, construct.end):
            constructs[offset] = construct
    dollars = [offset for offset in parsed.plain_dollars if not _overlaps(shown_as_text, offset, offset + 1)]

    events = parsed.page.parse(hide(with_tokens, constructs.values()), dollars, events_with_bold)
    root, _ = build_tree(events, data)
    converter = NodeConverter(parsed, with_tokens, constructs, components)
    return nest_boxes(converter.convert(root.children))


def _join_loops(parsed: ParsedPage) -> list[Tag]:
    """Return the page's tags, with each loop as one tag. Its body says nothing without its data."""
    all_tags = parsed.page.masked.tags
    by_start = {tag.start: tag for tag in all_tags}
    closer_starts = dict(parsed.arrangement.pairs)
    tags: list[Tag] = []
    for tag in all_tags:
        if tags and tag.start < tags[-1].end:
            continue
        if tag.is_loop and tag.start in closer_starts:
            closer = by_start[closer_starts[tag.start]]
            tags.append(tag._replace(end=closer.end))
        else:
            tags.append(tag)
    return tags


def _insert_tokens(parsed: ParsedPage, tags: Sequence[Tag], components: Components) -> bytes:
    """Return the page with a token in the place of each mask. A tag too short for one stays as it is."""
    text = bytearray(parsed.page.masked.data)
    for tag in tags:
        written = parsed.page.data[tag.start : tag.end]
        token = components.token(Component(tag, written.decode()), len(written)).encode()
        text[tag.start : tag.end] = written if tag.is_icon or len(token) > len(written) else token
    return bytes(text)


def _overlaps(tags: Sequence[Tag], start: int, end: int) -> bool:
    count_before_end = bisect_left(tags, end, key=lambda tag: tag.start)
    return count_before_end > 0 and tags[count_before_end - 1].end > start
