"""Pad each table whose rows changed as the page had it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.elements.tables import detect_padding, remove_padding
from twinpage.markdown.write.splicing import Edit
from twinpage.translate.plan.draft import PageDraft, Slot


class _TableRow(NamedTuple):
    start: int
    end: int
    text: str


class _Tables:
    """The lines of each table of a page, without the markers of what lies around it."""

    def __init__(self, page: Document | None) -> None:
        self._data = page.text.encode() + b"\n" if page else b""
        self._rows: dict[int, list[Block]] = defaultdict(list)
        for block in page.blocks if page else ():
            if block.kind is Kind.ROW:
                self._rows[block.container].append(block)

    def lines(self, table: int) -> list[_TableRow]:
        header, *body = [_TableRow(row.start, row.end, row.source) for row in self._rows[table]]
        after_header = self._data.index(b"\n", header.end) + 1
        dashes = self._data[after_header : self._data.index(b"\n", after_header)].rstrip()
        end, dashes = after_header + len(dashes), dashes.lstrip(b"> \t")
        return [header, _TableRow(end - len(dashes), end, dashes.decode()), *body]

    def texts(self, table: int) -> list[str]:
        return [line.text for line in self.lines(table)]


def table_edits(
    draft: PageDraft, page: Document, groups: Iterable[tuple[Slot, Sequence[Block]]]
) -> Iterator[Edit]:
    """Yield the edits that pad the page's tables. A new table is padded if the source's is."""
    old_tables: dict[int, int] = {}
    source_tables: dict[int, int] = {}
    for slot, blocks in groups:
        for row in _rows(blocks):
            for old in _rows(slot.old):
                old_tables.setdefault(row.container, old.container)
            for source in _rows(slot.source):
                source_tables.setdefault(row.container, source.container)
    if not (old_tables or source_tables):
        return
    new, in_target, in_source = _Tables(page), _Tables(draft.target), _Tables(draft.source)
    for table in old_tables.keys() | source_tables.keys():
        texts = new.texts(table)
        if table in old_tables:
            wanted = _like_old_table(texts, in_target.texts(old_tables[table]))
        else:
            wanted = _like_source_table(texts, in_source.texts(source_tables[table]))
        for line, text in zip(new.lines(table), wanted, strict=True):
            if text != line.text:
                yield line.start, line.end, text


def _rows(blocks: Sequence[Block]) -> list[Block]:
    return [block for block in blocks if block.kind is Kind.ROW]


def _like_old_table(lines: list[str], old: list[str]) -> list[str]:
    if lines == old:
        return lines
    if padding := detect_padding(old):
        return padding.pad(lines)
    if all(row == remove_padding(row) for row in (old[0], *old[2:])):
        return [remove_padding(lines[0]), lines[1], *map(remove_padding, lines[2:])]
    return lines


def _like_source_table(lines: list[str], source: list[str]) -> list[str]:
    padding = detect_padding(source)
    if padding is None or lines == source:
        return lines
    return padding._replace(spare_widths=()).pad(lines)
