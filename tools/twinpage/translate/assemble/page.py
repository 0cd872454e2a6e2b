"""Build a translated page and its record from a draft whose blocks all have their text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from twinpage.links.addresses import normalize_address
from twinpage.links.paths import replace_paths
from twinpage.markdown.blocks import LOCAL, Block, Document, Kind, Notice
from twinpage.markdown.dialects.mdn import replace_samples
from twinpage.markdown.elements.anchors import github_slug
from twinpage.markdown.parse.parser import parse_text
from twinpage.markdown.write import definitions
from twinpage.markdown.write.addresses import replace_urls
from twinpage.markdown.write.layout import compose
from twinpage.markdown.write.pieces import Piece
from twinpage.markdown.write.splicing import splice
from twinpage.messages.errors import Unreadable
from twinpage.project.pages import PageIndex
from twinpage.sync.align import Group
from twinpage.sync.record import Record, RecordEntry
from twinpage.sync.recording import record_groups
from twinpage.translate.assemble.banner import banner_edit, switch_line
from twinpage.translate.assemble.links import Relinker, Twin
from twinpage.translate.assemble.marks import with_own_marks, without_local
from twinpage.translate.assemble.moves import with_all_moves
from twinpage.translate.assemble.order import in_order
from twinpage.translate.assemble.tables import table_edits
from twinpage.translate.plan.draft import FreshSlot, KeptSlot, PageDraft, Slot


class Misfit(Exception):
    """The blocks, each good alone, do not make the page that they should."""

    def __init__(self, line: int) -> None:
        self.line = line
        """In the source."""


@dataclass(frozen=True)
class Built:
    draft: PageDraft
    document: Document
    places: tuple[tuple[int, ...], ...]
    """For each slot, the positions of its blocks in `document.with_notices()`."""

    def groups(self) -> Iterator[tuple[Slot, tuple[Block, ...]]]:
        blocks = self.document.with_notices()
        for slot, places in zip(self.draft.slots, self.places, strict=True):
            yield slot, tuple(blocks[place] for place in places)

    def twin(self, pages: PageIndex) -> Twin:
        groups = ((slot.source, blocks) for slot, blocks in self.groups())
        return Twin.of(pages, self.draft.pair, self.draft.source, self.document, groups)

    def record(self) -> Record:
        notices = {block for _, block in self.document.notices}
        slots = [(s, blocks) for s, blocks in self.groups() if isinstance(s, FreshSlot) or s.recorded]
        groups = [Group(s.source, tuple(b for b in blocks if b not in notices)) for s, blocks in slots]
        entries = record_groups(groups, [s.entry for s, _ in slots if isinstance(s, KeptSlot) and s.entry])
        entries = tuple(_entry(slot, new) for new, (slot, _) in zip(entries, slots, strict=True))
        return tuple(entry for entry in entries if entry.source or entry.target or entry.is_debt)


def _entry(slot: Slot, new: RecordEntry) -> RecordEntry:
    if isinstance(slot, FreshSlot):
        was_reviewed = slot.entry and not slot.entry.unreviewed and slot.entry[:2] == new[:2]  # as with --all
        return new._replace(waived=slot.waived, unreviewed=slot.unreviewed and not was_reviewed)
    if slot.owed and slot.entry:
        return slot.entry._replace(reordered=new.reordered)
    return new._replace(unreviewed=slot.unreviewed)


def build(draft: PageDraft) -> Built:
    """The page, with its links still as they were written. Raises Misfit."""
    draft = with_all_moves(draft)
    own = [list(_pieces(slot)) for slot in draft.slots]
    pieces = [*(piece for each in own for piece in each), *_notices(draft)]
    if draft.target and not draft.has_work:
        document, pieces = draft.target, sorted(pieces, key=lambda piece: piece.old.start if piece.old else 0)
    else:
        pieces = in_order(pieces)
        try:
            document = _composed(draft, pieces, as_source=False)
        except Misfit:
            document = _composed(draft, pieces, as_source=True)
    positions = {id(piece): position for position, piece in enumerate(pieces)}
    return Built(draft, document, tuple(tuple(positions[id(piece)] for piece in each) for each in own))


def relink(built: Built, relinker: Relinker) -> Built:
    """Turn new links to the target's language. In a generated page, also mend old ones gone wrong."""
    draft, data = built.draft, built.document.text.encode()
    edits = []
    for slot, blocks in built.groups():
        kept = isinstance(slot, KeptSlot)
        if isinstance(slot, KeptSlot) and (
            not draft.pair.mode.owns_target or (slot.entry and slot.entry.waived)
        ):
            continue
        for block in blocks:
            urls = relinker.changes(slot.source, block, kept) if block.links else {}
            paths = relinker.path_changes(slot.source, block)
            if urls or paths:
                written = replace_paths(data[block.start : block.end].decode(), paths)
                written = replace_samples(written, urls, built.document)
                edits.append((block.start, block.end, replace_urls(written, urls)))
    text = splice(built.document.text, edits)
    if draft.has_work:
        text = definitions.localise_definitions(text, draft.source.text, relinker.localised)
    return _rewritten(built, text)


def pad_tables(built: Built) -> Built:
    """Pad the tables that have changed. Links are turned first, since that changes a cell's width."""
    edits = table_edits(built.draft, built.document, built.groups())
    return _rewritten(built, splice(built.document.text, edits))


def add_banner(built: Built, template: str | None) -> Built:
    edit = banner_edit(built.draft.pair, built.document, template)
    if edit is None:
        return built
    text = splice(built.document.text, [edit])
    if edit[0] < edit[1]:
        return _rewritten(built, text)
    before = sum(block.start < edit[0] for block in built.document.with_notices())
    places = tuple(tuple(place + (place >= before) for place in each) for each in built.places)
    return _rewritten(replace(built, places=places), text, added=1)


def _rewritten(built: Built, text: str, added: int = 0) -> Built:
    if text == built.document.text:
        return built
    document = _parsed(text, built.draft.pair.target)
    if len(document.with_notices()) != len(built.document.with_notices()) + added:
        raise Misfit(1)
    return replace(built, document=document)


def _pieces(slot: Slot) -> Iterator[Piece]:
    if isinstance(slot, FreshSlot):
        needs_id = slot.usual_id and github_slug(slot.text or "") != slot.block.anchor
        heading_id = slot.usual_id if needs_id else slot.own_id
        old = slot.old[0] if slot.old else None
        own_nesting = _has_own_nesting(slot)
        yield Piece(slot.block, old, slot.text, slot.moved, heading_id=heading_id, own_nesting=own_nesting)
    elif len(slot.source) == len(slot.old):
        yield from (Piece(one, old, None, slot.moved) for one, old in zip(slot.source, slot.old, strict=True))
    else:
        first, last = (slot.source[0], slot.source[-1]) if slot.source else (None, None)
        yield from (Piece(first, old, None, slot.moved, last) for old in slot.old)


def _has_own_nesting(slot: FreshSlot) -> bool:
    """Whether people have nested the translation unlike its source, which stands as deep as it did."""
    if slot.moved or not len(slot.before) == len(slot.old) == 1:
        return False
    blocks = slot.before[0], slot.block, slot.old[0]
    was, now, own = ((block.level, block.items, block.boxes) for block in blocks)
    return was == now != own and len({block.kind for block in blocks}) == 1


def _notices(draft: PageDraft) -> Iterator[Piece]:
    """An old target keeps its own. A new one gets the source's switch line, and none of its banners."""
    if draft.target:
        yield from (Piece(None, block) for _, block in draft.target.notices)
        return
    for notice, block in draft.source.notices:
        if notice is Notice.SWITCH:
            yield Piece(block, None, switch_line(draft.pair, block))


def _composed(draft: PageDraft, pieces: Sequence[Piece], as_source: bool) -> Document:
    pair, source, target = draft.pair, draft.source, draft.target
    if not (shared := without_local(source, pieces, pair.source)):
        raise Misfit(next(mark.line for mark in source.marks if mark.name == LOCAL))
    text = definitions.complete_definitions(
        compose(shared[0], target, shared[1], is_generated=pair.mode.owns_target, as_source=as_source),
        source.text,
        target.text if target else "",
        "\n".join(piece.text for piece in pieces if piece.text),
        lambda one, other: normalize_address(one, pair) == normalize_address(other, pair),
    )
    document = _parsed(text, pair.target)
    _verify(pieces, document.with_notices(), ours=pair.mode.owns_target)
    if target and target.marks:
        document = _parsed(with_own_marks(document, target, pieces), pair.target)
        _verify(pieces, document.with_notices(), ours=pair.mode.owns_target)
    return document


def _parsed(text: str, path: str) -> Document:
    try:
        return parse_text(text, path)
    except Unreadable:
        raise Misfit(1) from None


def _verify(pieces: Sequence[Piece], blocks: Sequence[Block], ours: bool) -> None:
    """Parse what was written: every piece must have come out as one block, of the shape that it had."""
    depths: dict[int, set[int]] = {}  # How deep people have nested each of the source's lists.
    for piece in () if ours else pieces:
        untouched = piece.text is None and not piece.moved
        if untouched and piece.source and piece.old and piece.old.kind is Kind.ITEM:
            depths.setdefault(piece.source.container, set()).add(piece.old.level)
    line = 1
    for piece, block in zip(pieces, blocks, strict=False):
        line = piece.source.line if piece.source else line
        shapes = {(each.kind, each.level, each.cells) for each in (piece.model, piece.source) if each}
        if piece.source and piece.source.kind is Kind.ITEM:
            shapes |= {(Kind.ITEM, level, 0) for level in depths.get(piece.source.container, ())}
        if piece.source is None and piece.model.kind is Kind.ITEM:  # The items around it may have gone.
            shapes.add((Kind.ITEM, block.level, 0))
        text = piece.model.source if piece.text is None else piece.text
        if (block.kind, block.level, block.cells) not in shapes or block.source.split() != text.split():
            raise Misfit(line)
    if len(pieces) != len(blocks):
        raise Misfit(line)
    for (last, one), (piece, other) in pairwise(zip(pieces, blocks, strict=True)):
        # Another bullet would start another list.
        sides = [(a, b) for a, b in ((last.source, piece.source), (last.old, piece.old)) if a and b]
        together = sides and all(a.container and a.container == b.container for a, b in sides)
        if together and one.container and other.container not in (0, one.container):
            raise Misfit(piece.source.line if piece.source else line)
