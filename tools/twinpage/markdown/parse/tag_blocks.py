"""Turn the tags that are blocks into constructs, which the parser then sees as empty headings."""

from collections.abc import Mapping, Sequence

from twinpage.markdown.blocks import Kind
from twinpage.markdown.elements.margins import ends_line, is_margin, line_start
from twinpage.markdown.extensions.constructs import Construct, Tag
from twinpage.runtime.regex import lazy_regex

_SPACE_OR_ONE_LINE_BREAK = lazy_regex(rb"[ \t]*+(?:\n[ \t>]*+)?")


def build_constructs(
    data: bytes, tags: Sequence[Tag], margins: Mapping[int, bytes], closers: Mapping[int, int]
) -> list[Construct]:
    """Return the constructs of the tags whose indices are in `margins`. Neighbouring tags make one.

    `closers` maps the index of each opening tag to that of its closing tag.
    """
    alert_closers = {closer for opener, closer in closers.items() if tags[opener].kind is Kind.TITLE}
    constructs: list[Construct] = []
    construct_margins = []
    for index in sorted(margins):
        tag = tags[index]
        if index in alert_closers:  # the opening tag is the alert's title, and the closing tag is no block
            construct = Construct(tag.start, tag.end)
        elif tag.kind is Kind.TITLE and index not in closers:
            construct = Construct(tag.start, tag.end, Kind.HTML, "tags")
        else:
            construct = Construct(tag.start, tag.end, tag.kind, tag.label, tag.inner_span, box=tag.box)
        follows_tags = index - 1 in margins and constructs[-1].label == construct.label == "tags"
        if follows_tags and _are_neighbours(data, tags[index - 1], tag):
            constructs[-1] = constructs[-1]._replace(end=tag.end)
        else:
            constructs.append(construct)
            construct_margins.append(margins[index])
    return _part_from_prose(data, constructs, construct_margins)


def _are_neighbours(data: bytes, first: Tag, second: Tag) -> bool:
    if first.never_merges or second.never_merges:
        return False
    return bool(_SPACE_OR_ONE_LINE_BREAK.fullmatch(data, first.end, second.start))


def _part_from_prose(data: bytes, constructs: list[Construct], margins: list[bytes]) -> list[Construct]:
    """Give each construct the line breaks that part it from any prose on its line."""
    parted = []
    previous_end = 0
    for construct, margin in zip(constructs, margins, strict=True):
        has_room_for_margins = construct.end - construct.start > 2 * len(b"\n" + margin)
        line_break = b"\n" + margin if has_room_for_margins else b"\n"
        text_start = max(line_start(data, construct.start), previous_end)
        lead = b"" if is_margin(data, text_start, construct.start) else line_break
        trail = b"" if ends_line(data, construct.end) else line_break
        parted.append(construct._replace(break_before=lead, break_after=trail, is_tag=True))
        previous_end = construct.end
    return parted
