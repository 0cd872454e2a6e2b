"""Edit a table row cell by cell."""

from steadyhand.text.matching import match_equal_values
from twinpage.markdown.blocks import Block
from twinpage.markdown.elements.tables import cells_of, with_cells
from twinpage.markdown.parse.inline import read_inline
from twinpage.translate.edit.addresses import edit_addresses
from twinpage.translate.edit.conventions import PairConventions
from twinpage.translate.edit.prose import needs_translation, part_of
from twinpage.translate.edit.texts import ASK, EditedText, Versions


def edit_cells(versions: Versions, habits: PairConventions) -> EditedText:
    """Keep the cells that did not change, copy those with no words, and ask for the rest."""
    old, new, translated = (cells_of(row.source) for row in versions)
    if len(old) != len(translated):
        return ASK
    cells: list[str | None] = []
    for text, origin in zip(new, _origins(old, new), strict=True):
        cell = _cell(versions.new_source, text)
        if origin is None:
            cells.append(None if needs_translation(cell, habits.pair.source_language) else text)
            continue
        before, own = _cell(versions.old_source, old[origin]), _cell(versions.translation, translated[origin])
        cells.append(_edited(Versions(before, cell, own), habits))
    model = versions.translation if len(new) == len(old) else versions.new_source

    def merge(answer: str) -> str:
        given = cells_of(answer)
        if len(given) != len(cells) or "\n" in answer:
            return answer  # It is refused for its shape.
        merged = [other if cell is None else cell for cell, other in zip(cells, given, strict=True)]
        return with_cells(model.source, merged)

    return EditedText(merge=merge) if None in cells else EditedText(merge(versions.new_source.source))


def _origins(old: list[str], new: list[str]) -> list[int | None]:
    """Return for each new cell the old one that it comes from. Columns may have come, gone or moved."""
    if len(old) == len(new) and sorted(old) != sorted(new):
        return list(range(len(new)))
    same = match_equal_values(new, old)
    return [same.get(position) for position in range(len(new))]


def _edited(versions: Versions, habits: PairConventions) -> str | None:
    old, new, translation = versions
    if old.source == new.source:
        return translation.source
    if edit := edit_addresses(versions, habits):
        return edit.text
    is_copy = translation.source == old.source and not needs_translation(new, habits.pair.source_language)
    return new.source if is_copy else None


def _cell(row: Block, text: str) -> Block:
    inline = read_inline(text, row.line)
    return part_of(row, text, inline.prose())._replace(links=inline.links)
