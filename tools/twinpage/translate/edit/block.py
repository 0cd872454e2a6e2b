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
from twinpage.translate.edit.texts import NEEDS_ANSWER, EditedText, Versions

_PROSE = {Kind.PARAGRAPH, Kind.ITEM, Kind.HEADING}


def edit_block(versions: Versions, conventions: PairConventions) -> EditedText:
    """Return what becomes of a block's translation, now that its source has changed."""
    old, new, translation = versions
    kinds = {block.kind for block in versions}
    is_one_kind = len(kinds) == 1
    is_comparable = is_one_kind or kinds <= _PROSE

    if is_comparable and old.source == new.source:  # Only its level, depth or id has changed.
        return EditedText(translation.source)
    if kinds == {Kind.ROW}:
        return edit_cells(versions, conventions)
    if is_comparable and (edit := edit_addresses(versions, conventions)):
        return edit
    if is_one_kind and (new.kind in VERBATIM or new.kind is Kind.HTML):
        return edit_lines(versions, conventions)
    if new.setting:  # If `/en/a` was translated as `/zh/a`, then `/en/b` becomes `/zh/b`.
        translate_setting = learn_substitution(old.source, translation.source)
        if value := translate_setting(new.source):
            return EditedText(value)
    if needs_translation(new, conventions.pair.source_language) or _was_translated(old, translation):
        return NEEDS_ANSWER
    return EditedText(conventions.localise_imports(new, new.source))


def _was_translated(source: Block, translation: Block) -> bool:
    """Return whether the translation has words of its own, outside its addresses."""
    source_words = _list_words(source)
    return any(word not in source_words and not word.isdigit() for word in _list_words(translation))


def _list_words(block: Block) -> tuple[str, ...]:
    return words_in(replace_urls(block.source, {link.url: "" for link in block.links}))
