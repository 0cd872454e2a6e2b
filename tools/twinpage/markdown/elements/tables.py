"""Split a table row into cells, and pad a table so that its columns line up."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from twinpage.messages.wording import width
from twinpage.runtime.regex import lazy_regex

_BORDER = lazy_regex(r"(?<!\\)\|")
_NARROWEST = 3

Row = Sequence[str]


def split_cells(row: str) -> list[str]:
    """Return a row's cells with the spaces around them. They may be more or fewer than its table has."""
    cells = _BORDER.split(row.strip().removeprefix("|"))
    has_closing_border = len(cells) > 1 and not cells[-1]
    return cells[:-1] if has_closing_border else cells


def cells_of(row: str) -> list[str]:
    """Return the Markdown of each cell of a row."""
    return [cell.strip() for cell in split_cells(row)]


def with_cells(row: str, cells: Sequence[str]) -> str:
    """Return the row with these cells in the place of its own. The spaces around each stay."""
    spaced = []
    for old, new in zip(split_cells(row), cells, strict=True):
        if old.strip():
            spaced.append(old.replace(old.strip(), new, 1))
        else:
            spaced.append(f" {new} " if new else old)
    start = "|" if row.startswith("|") else ""
    end = "|" if _BORDER.match(row, len(row) - 1) else ""
    return start + "|".join(spaced) + end


class Padding(NamedTuple):
    """How a table lines up its columns. Its lines are the header, the row of dashes and the other rows."""

    measure: Callable[[str], int]
    """Formatters count the columns that a text takes on screen, and some editors its characters."""
    follows_alignment: bool
    """Whether a cell under `--:` or `:-:` is padded on the left too."""
    dashes_touch_borders: bool
    spare_widths: tuple[int, ...]
    """The width of each column that is wider than its text needs, and else 0."""

    def pad(self, lines: Sequence[str]) -> list[str]:
        """Return the lines of a table, padded. A table with uneven rows is returned as it is."""
        header, dashes, *body = map(cells_of, lines)
        if any(len(row) != len(header) for row in (dashes, *body)):
            return list(lines)
        widths = _needed_widths([header, *body], self.measure)
        if len(self.spare_widths) == len(widths):
            widths = list(map(max, widths, self.spare_widths))
        rows = [self._pad_row(row, widths, dashes) for row in (header, *body)]
        return [rows[0], self._pad_dashes(dashes, widths), *rows[1:]]

    def _pad_row(self, cells: Row, widths: Sequence[int], dashes: Row) -> str:
        padded = []
        for cell, columns, rule in zip(cells, widths, dashes, strict=True):
            spare = columns - self.measure(cell)
            left = 0
            if self.follows_alignment and rule.endswith(":"):
                left = spare // 2 if rule.startswith(":") else spare
            padded.append(" " * left + cell + " " * (spare - left))
        return f"| {' | '.join(padded)} |"

    def _pad_dashes(self, dashes: Row, widths: Sequence[int]) -> str:
        rules = []
        for rule, columns in zip(dashes, widths, strict=True):
            if self.dashes_touch_borders:
                rules.append(rule[0] + "-" * columns + rule[-1])
            else:
                rules.append(f" {rule[0]}{'-' * (columns - 2)}{rule[-1]} ")
        return f"|{'|'.join(rules)}|"


def detect_padding(lines: Sequence[str]) -> Padding | None:
    """Return the padding that gives exactly these lines, or None if the table is not padded."""
    header, dashes, *body = map(cells_of, lines)
    if any(len(row) != len(header) for row in (dashes, *body)):
        return None
    rows = [lines[0], *lines[2:]]
    if all(row == remove_padding(row) for row in rows) and max(map(len, dashes)) <= _NARROWEST:
        return None  # its cells are of one length by chance
    for measure, follows_alignment, touching in product((width, len), (True, False), (False, True)):
        needed_widths = _needed_widths([header, *body], measure)
        spare_widths = []
        for cell, needed in zip(split_cells(lines[0]), needed_widths, strict=True):
            actual = measure(cell) - 2  # less the space on each side
            spare_widths.append(actual if actual > needed else 0)
        padding = Padding(measure, follows_alignment, touching, tuple(spare_widths))
        if padding.pad(lines) == list(lines):
            return padding
    return None


def remove_padding(row: str) -> str:
    """Return the row with one space on each side of each cell."""
    unpadded = "|"
    for cell in cells_of(row):
        unpadded += f" {cell} |" if cell else " |"
    return unpadded


def _needed_widths(rows: Sequence[Row], measure: Callable[[str], int]) -> list[int]:
    return [max(_NARROWEST, *map(measure, column)) for column in zip(*rows, strict=True)]
