"""Pad each table whose rows changed, in the way that the page had it padded."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.elements.tables import detect_padding, remove_padding
from twinpage.markdown.write.splicing import Edit
from twinpage.translate.assemble.built import BuiltPage


class _TableLine(NamedTuple):
    """A row or the line of dashes, without the markers of what lies around the table."""

    start: int
    end: int
    text: str


def plan_table_edits(built: BuiltPage) -> Iterator[Edit]:
    """Yield the edits that pad the page's tables. A new table is padded if the source's is."""
    # Tables are named by their container. Each of the page's is mapped to the one that it comes from.
    old_table_of: dict[int, int] = {}
    source_table_of: dict[int, int] = {}
    for slot, blocks in built.slots_with_blocks():
        for row in _select_rows(blocks):
            for old_row in _select_rows(slot.old_target):
                old_table_of.setdefault(row.container, old_row.container)
            for source_row in _select_rows(slot.source):
                source_table_of.setdefault(row.container, source_row.container)
    if not (old_table_of or source_table_of):
        return

    tables = _read_tables(built.document)
    old_tables = _read_tables(built.draft.target) if built.draft.target else {}
    source_tables = _read_tables(built.draft.source)
    for table in old_table_of.keys() | source_table_of.keys():
        texts = _texts_of(tables[table])
        if table in old_table_of:
            padded = _pad_like_old_table(texts, _texts_of(old_tables[old_table_of[table]]))
        else:
            padded = _pad_like_source_table(texts, _texts_of(source_tables[source_table_of[table]]))
        for line, text in zip(tables[table], padded, strict=True):
            if text != line.text:
                yield line.start, line.end, text


def _read_tables(page: Document) -> dict[int, list[_TableLine]]:
    """Return the lines of each table of a page, by its container."""
    data = page.text.encode() + b"\n"
    tables: dict[int, list[_TableLine]] = defaultdict(list)
    for row in _select_rows(page.blocks):
        lines = tables[row.container]
        is_header = not lines
        lines.append(_TableLine(row.start, row.end, row.source))
        if is_header:
            lines.append(_read_dashes(data, row))
    return tables


def _read_dashes(data: bytes, header: Block) -> _TableLine:
    """Return the line under a table's header, which is no block."""
    line_start = data.index(b"\n", header.end) + 1
    line = data[line_start : data.index(b"\n", line_start)].rstrip()
    dashes = line.lstrip(b"> \t")
    end = line_start + len(line)
    return _TableLine(end - len(dashes), end, dashes.decode())


def _select_rows(blocks: Sequence[Block]) -> list[Block]:
    return [block for block in blocks if block.kind is Kind.ROW]


def _texts_of(lines: Sequence[_TableLine]) -> list[str]:
    return [line.text for line in lines]


def _pad_like_old_table(lines: list[str], old_lines: list[str]) -> list[str]:
    if lines == old_lines:
        return lines
    if padding := detect_padding(old_lines):
        return padding.pad(lines)
    old_header, _, *old_body = old_lines
    if all(row == remove_padding(row) for row in (old_header, *old_body)):
        header, dashes, *body = lines
        return [remove_padding(header), dashes, *map(remove_padding, body)]
    return lines


def _pad_like_source_table(lines: list[str], source_lines: list[str]) -> list[str]:
    padding = detect_padding(source_lines)
    if padding is None or lines == source_lines:
        return lines
    return padding._replace(spare_widths=()).pad(lines)  # The source's column widths are not the target's.
