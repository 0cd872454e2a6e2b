"""Edit a table row cell by cell."""

from collections.abc import Sequence
from functools import partial

from steadyhand.text.matching import match_equal_values
from twinpage.markdown.blocks import Block
from twinpage.markdown.elements.tables import cells_of, with_cells
from twinpage.markdown.parse.inline import read_inline
from twinpage.translate.edit.addresses import edit_addresses
from twinpage.translate.edit.conventions import PairConventions
from twinpage.translate.edit.prose import extract_part, needs_translation
from twinpage.translate.edit.texts import NEEDS_ANSWER, EditedText, Versions


def edit_cells(versions: Versions, conventions: PairConventions) -> EditedText:
    """Keep the cells that did not change, copy those with no words, and ask for the rest."""
    old_cells = cells_of(versions.old_source.source)
    new_cells = cells_of(versions.new_source.source)
    translated_cells = cells_of(versions.translation.source)
    if len(old_cells) != len(translated_cells):
        return NEEDS_ANSWER

    old_column_of = _match_columns(old_cells, new_cells)
    cells: list[str | None] = []  # None stands for a cell that must come from an answer.
    for column, text in enumerate(new_cells):
        new_cell = _read_cell(versions.new_source, text)
        if column in old_column_of:
            old_cell = _read_cell(versions.old_source, old_cells[old_column_of[column]])
            translated_cell = _read_cell(versions.translation, translated_cells[old_column_of[column]])
            cells.append(_edit_cell(Versions(old_cell, new_cell, translated_cell), conventions))
        elif needs_translation(new_cell, conventions.pair.source_language):
            cells.append(None)
        else:
            cells.append(text)

    model_row = versions.translation if len(new_cells) == len(old_cells) else versions.new_source
    merge = partial(_merge_cells, model_row.source, cells)
    if None in cells:
        return EditedText(merge=merge)
    return EditedText(merge(versions.new_source.source))


def _match_columns(old_cells: list[str], new_cells: list[str]) -> dict[int, int]:
    """Return the old column of each new one that has one. Columns may have come, gone or moved."""
    is_edited_in_place = len(old_cells) == len(new_cells) and sorted(old_cells) != sorted(new_cells)
    if is_edited_in_place:
        return {column: column for column in range(len(new_cells))}
    return match_equal_values(new_cells, old_cells)


def _edit_cell(versions: Versions, conventions: PairConventions) -> str | None:
    """Return the new translation of a cell, or None if that takes an answer."""
    old, new, translation = versions
    if old.source == new.source:
        return translation.source
    if edit := edit_addresses(versions, conventions):
        return edit.text
    was_copy = translation.source == old.source
    if was_copy and not needs_translation(new, conventions.pair.source_language):
        return new.source
    return None


def _merge_cells(model_row: str, cells: Sequence[str | None], answer: str) -> str:
    """Return a row spaced like `model_row`, with these cells, and the answer's in the place of None."""
    answered_cells = cells_of(answer)
    if len(answered_cells) != len(cells) or "\n" in answer:
        return answer  # It will be refused for its shape.
    merged = []
    for cell, answered_cell in zip(cells, answered_cells, strict=True):
        merged.append(answered_cell if cell is None else cell)
    return with_cells(model_row, merged)


def _read_cell(row: Block, text: str) -> Block:
    inline = read_inline(text, row.line)
    return extract_part(row, text, inline.prose())._replace(links=inline.links)
