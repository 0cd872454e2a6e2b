"""Choose the edit that suits a changed block."""

from twinpage.links.substitution import learn_substitution
from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.write.addresses import replace_urls
from twinpage.sync.content import words_in
from twinpage.sync.likeness import VERBATIM
from twinpage.translate.edit.addresses import edit_addresses
from twinpage.translate.edit.cells import edit_cells
from twinpage.translate.edit.conventions import PairConventions
from twinpage.translate.edit.lines import edit_lines
from twinpage.translate.edit.prose import needs_translation
from twinpage.translate.edit.texts import ASK, EditedText, Versions

_PROSE = {Kind.PARAGRAPH, Kind.ITEM, Kind.HEADING}


def edit_block(versions: Versions, habits: PairConventions) -> EditedText:
    """Return what becomes of the translation."""
    old, new, translation = versions
    kinds = {block.kind for block in versions}
    if len(kinds) == 1 or kinds <= _PROSE:
        if old.source == new.source:  # only its level, depth or id has changed
            return EditedText(translation.source)
        if kinds != {Kind.ROW} and (edit := edit_addresses(versions, habits)):
            return edit
    if kinds == {Kind.ROW}:
        return edit_cells(versions, habits)
    if len(kinds) == 1 and (new.kind in VERBATIM or new.kind is Kind.HTML):
        return edit_lines(versions, habits)
    if new.setting and (value := learn_substitution(old.source, translation.source)(new.source)):
        return EditedText(value)
    if needs_translation(new, habits.pair.source_language) or _was_translated(old, translation):
        return ASK
    return EditedText(habits.localised(new, new.source))


def _was_translated(source: Block, translation: Block) -> bool:
    """Whether the translation has words of its own, outside its addresses."""
    ours, theirs = (
        words_in(replace_urls(block.source, {link.url: "" for link in block.links}))
        for block in (source, translation)
    )
    return any(word not in ours and not word.isdigit() for word in theirs)
