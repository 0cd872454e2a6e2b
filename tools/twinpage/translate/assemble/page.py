"""Build a translated page from a draft whose blocks all have their text.

`build_page` comes first. `relink`, `pad_tables` and `add_banner` then finish the page, in that order. Each
raises MisfitError if the result does not parse into the blocks that it should.
"""

from collections.abc import Sequence
from dataclasses import replace

from twinpage.links.addresses import normalize_address
from twinpage.links.paths import replace_paths
from twinpage.markdown.blocks import LOCAL, Block, Document, Notice
from twinpage.markdown.dialects.mdn import replace_samples
from twinpage.markdown.elements.anchors import github_slug
from twinpage.markdown.write.addresses import replace_urls
from twinpage.markdown.write.definitions import complete_definitions, localise_definitions
from twinpage.markdown.write.layout import compose
from twinpage.markdown.write.pieces import Piece
from twinpage.markdown.write.splicing import splice
from twinpage.translate.assemble.banner import plan_banner_edit, translate_switch_line
from twinpage.translate.assemble.built import BuiltPage
from twinpage.translate.assemble.links import Relinker
from twinpage.translate.assemble.marks import remove_local_blocks, restore_own_marks
from twinpage.translate.assemble.moves import mark_hidden_moves
from twinpage.translate.assemble.order import order_pieces, position_in_target
from twinpage.translate.assemble.tables import plan_table_edits
from twinpage.translate.assemble.verification import MisfitError, parse_built_page, verify_page
from twinpage.translate.plan.draft import FreshSlot, KeptSlot, PageDraft, Slot


def build_page(draft: PageDraft) -> BuiltPage:
    """Put the page together, with its links still as the answers have them."""
    draft = mark_hidden_moves(draft)
    pieces_by_slot = [_list_pieces(slot) for slot in draft.slots]
    pieces = []
    for slot_pieces in pieces_by_slot:
        pieces += slot_pieces
    pieces += _list_notice_pieces(draft)

    if draft.target and not draft.has_work:
        pieces.sort(key=position_in_target)
        document = draft.target
    else:
        pieces = order_pieces(pieces)
        try:
            document = _compose_page(draft, pieces, as_source=False)
        except MisfitError:  # The old target's layout does not suit the new blocks, so take the source's.
            document = _compose_page(draft, pieces, as_source=True)

    position_of = {id(piece): position for position, piece in enumerate(pieces)}
    positions = []
    for slot_pieces in pieces_by_slot:
        positions.append(tuple(position_of[id(piece)] for piece in slot_pieces))
    return BuiltPage(draft, document, tuple(positions))


def relink(built: BuiltPage, relinker: Relinker) -> BuiltPage:
    """Turn new links to the target's language. In a generated page, also mend old ones gone wrong."""
    draft = built.draft
    data = built.document.text.encode()
    edits = []
    for slot, blocks in built.slots_with_blocks():
        is_kept = isinstance(slot, KeptSlot)
        has_waiver = slot.entry and slot.entry.waived
        if is_kept and (has_waiver or not draft.pair.mode.owns_target):
            continue
        for block in blocks:
            urls = relinker.find_link_changes(slot.source, block, is_kept) if block.links else {}
            paths = relinker.find_path_changes(slot.source, block)
            if urls or paths:
                written = replace_paths(data[block.start : block.end].decode(), paths)
                written = replace_samples(written, urls, built.document)
                edits.append((block.start, block.end, replace_urls(written, urls)))
    text = splice(built.document.text, edits)
    if draft.has_work:
        text = localise_definitions(text, draft.source.text, relinker.localiser.localise)
    return _replace_text(built, text)


def pad_tables(built: BuiltPage) -> BuiltPage:
    """Pad the tables that have changed. Links are turned first, since that changes a cell's width."""
    return _replace_text(built, splice(built.document.text, plan_table_edits(built)))


def add_banner(built: BuiltPage, template: str | None) -> BuiltPage:
    """Give the page a banner that says it is generated, or mend the one that it has."""
    edit = plan_banner_edit(built.draft.pair, built.document, template)
    if edit is None:
        return built
    start, end, _ = edit
    text = splice(built.document.text, [edit])
    if start < end:  # It replaces the old banner.
        return _replace_text(built, text)

    banner_position = sum(block.start < start for block in built.document.with_notices())

    def make_room(position: int) -> int:
        return position + 1 if position >= banner_position else position

    positions = []
    for slot_positions in built.positions:
        positions.append(tuple(map(make_room, slot_positions)))
    return _replace_text(replace(built, positions=tuple(positions)), text, added_blocks=1)


def _replace_text(built: BuiltPage, text: str, added_blocks: int = 0) -> BuiltPage:
    """Return the page with a new text, which must hold as many blocks as before, and `added_blocks` more."""
    if text == built.document.text:
        return built
    document = parse_built_page(text, built.draft.pair.target)
    if len(document.with_notices()) != len(built.document.with_notices()) + added_blocks:
        raise MisfitError(1)
    return replace(built, document=document)


def _list_pieces(slot: Slot) -> list[Piece]:
    """Return a piece for each block that a slot puts in the page."""
    if isinstance(slot, FreshSlot):
        return [_build_fresh_piece(slot)]
    if len(slot.source) == len(slot.old_target):
        one_to_one = zip(slot.source, slot.old_target, strict=True)
        return [Piece(source, old, moved=slot.moved) for source, old in one_to_one]
    # The two sides split the text differently, so each block of the target stands for the whole group.
    first = slot.source[0] if slot.source else None
    last = slot.source[-1] if slot.source else None
    return [Piece(first, old, moved=slot.moved, joined=last) for old in slot.old_target]


def _build_fresh_piece(slot: FreshSlot) -> Piece:
    needs_new_id = slot.new_heading_id and github_slug(slot.text or "") != slot.block.anchor
    return Piece(
        source=slot.block,
        old=slot.old_target[0] if slot.old_target else None,
        text=slot.text,
        moved=slot.moved,
        heading_id=slot.new_heading_id if needs_new_id else slot.kept_heading_id,
        own_nesting=_has_own_nesting(slot),
    )


def _has_own_nesting(slot: FreshSlot) -> bool:
    """Return whether people have nested the translation unlike its source, which is as deep as it was."""
    if slot.moved or not len(slot.old_source) == len(slot.old_target) == 1:
        return False
    [old_source], [old_target] = slot.old_source, slot.old_target
    if not old_source.kind == slot.block.kind == old_target.kind:
        return False
    return _nesting_of(old_source) == _nesting_of(slot.block) != _nesting_of(old_target)


def _nesting_of(block: Block) -> tuple[int, int, int]:
    return block.level, block.items, block.boxes


def _list_notice_pieces(draft: PageDraft) -> list[Piece]:
    """Return an old target's own notices. A new one gets the source's switch line, and not its banners."""
    if draft.target:
        return [Piece(source=None, old=block) for _, block in draft.target.notices]
    pieces = []
    for notice, block in draft.source.notices:
        if notice is Notice.SWITCH:
            pieces.append(Piece(source=block, old=None, text=translate_switch_line(draft.pair, block)))
    return pieces


def _compose_page(draft: PageDraft, pieces: Sequence[Piece], as_source: bool) -> Document:
    """Write the pieces out, and parse and verify the result. `as_source` ignores the old target's layout."""
    pair = draft.pair
    source, target = draft.source, draft.target
    is_generated = pair.mode.owns_target
    without_local = remove_local_blocks(source, pieces, pair.source)
    if without_local is None:
        raise MisfitError(next(mark.line for mark in source.marks if mark.name == LOCAL))
    shared_source, shared_pieces = without_local

    def is_same_address(first: str, second: str) -> bool:
        return normalize_address(first, pair) == normalize_address(second, pair)

    text = compose(shared_source, target, shared_pieces, is_generated=is_generated, as_source=as_source)
    fresh_text = "\n".join(piece.text for piece in pieces if piece.text)
    text = complete_definitions(text, source.text, target.text if target else "", fresh_text, is_same_address)
    document = parse_built_page(text, pair.target)
    verify_page(pieces, document, is_generated)
    if target and target.marks:
        document = parse_built_page(restore_own_marks(document, target, pieces), pair.target)
        verify_page(pieces, document, is_generated)
    return document
