"""Read from git what `decide` needs to know of a pair's past, and the earlier text of a block."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from twinpage.language import is_rather_in
from twinpage.markdown.blocks import Block, Document
from twinpage.markdown.encoding import decode
from twinpage.markdown.parse.parser import parse
from twinpage.messages.errors import Unreadable
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.project.timeline import PairSnapshot, Timeline
from twinpage.sync.align import Group
from twinpage.sync.earlier_texts import EarlierTexts
from twinpage.sync.matching import match_record
from twinpage.sync.past import CopyEdit, PairVersion, Past
from twinpage.sync.record import Record
from twinpage.sync.selection import select_versions
from twinpage.sync.verdicts import SOURCE

_KEPT_DOCUMENTS, _KEPT_TEXTS = 64, 256
_RECENT_VERSIONS = 4  # the most that are parsed where only the end of a long history was read
_OPENING_LENGTH = 6000  # characters that tell a page's language
_FEW_VERSIONS = 12  # up to this many since the record are all parsed


class History:
    """The past of a project's pairs: all of it, or as much as `timeline` holds."""

    def __init__(self, project: Project, timeline: Timeline | None = None) -> None:
        self._project = project
        self._timeline = timeline
        self._parse = lru_cache(_KEPT_DOCUMENTS)(self._parse_blob)
        self._text = lru_cache(_KEPT_TEXTS)(self._decode_blob)

    @property
    def timeline(self) -> Timeline:
        return self._timeline or self._project.timeline

    def is_complete(self, pair: Pair) -> bool:
        """Say whether the pair's first version is in this clone, and readable in today's encoding."""
        if snapshots := self.timeline.snapshots(pair):
            first = snapshots[0]
            if self._text(first.source, pair.source) is None or self._text(first.target, pair.target) is None:
                return False
        return self.timeline.is_complete(pair)

    def past(self, pair: Pair, record: Record | None, source: Document, target: Document) -> Past:
        """Return the versions that lead up to these files: the base's that matter, and the branch's."""
        snapshots = self.timeline.snapshots(pair)
        on_base = [snapshot for snapshot in snapshots if not snapshot.on_branch]
        if self.timeline.base is None:
            versions = self._read_base_versions(pair, record, on_base, last=PairVersion(source, target))
        else:
            last_on_base = self._find_last_readable(pair, on_base)
            versions = self._read_base_versions(pair, record, on_base, last_on_base) if last_on_base else []
            for snapshot in snapshots:
                if snapshot.on_branch and (version := self._read_version(pair, snapshot)):
                    versions.append(version)
            versions.append(PairVersion(source, target, on_branch=True))

        def earlier_block(side: int, fingerprint: str) -> Block | None:
            path = pair.source if side == SOURCE else pair.target
            return self.earlier_blocks(path, [fingerprint]).get(fingerprint)

        return Past(
            versions=_drop_repeats(versions),
            is_cut_off=not self.is_complete(pair),
            is_shallow=bool(self.timeline.shallow_commits),
            copy_edits=partial(self._read_copy_edits, pair),
            earlier_block=earlier_block,
        )

    def last_version(self, pair: Pair) -> PairVersion | None:
        """Return the two files as they were when both last existed."""
        return self._find_last_readable(pair, self.timeline.snapshots(pair))

    def recorded_version(self, pair: Pair) -> PairVersion | None:
        """Return the two files as they were when their record was last committed."""
        recorded = [snapshot for snapshot in self.timeline.snapshots(pair) if snapshot.is_recorded]
        return self._find_last_readable(pair, recorded)

    def earlier_blocks(self, path: str, fingerprints: Iterable[str]) -> dict[str, Block]:
        """Return the blocks of earlier versions of `path` that have these fingerprints, as far as found."""
        wanted = set(fingerprints)
        blocks: dict[str, Block] = {}
        if not wanted:
            return blocks
        for blob in reversed(self.timeline.blobs(path)):
            try:
                document = self._parse(blob, path)
            except Unreadable:
                break
            if document is None:
                continue
            for block in document.blocks:
                if block.fingerprint in wanted:
                    blocks.setdefault(block.fingerprint, block)
            if len(blocks) == len(wanted):
                break
        return blocks

    def _drop_untranslated_start(self, pair: Pair, snapshots: list[PairSnapshot]) -> list[PairSnapshot]:
        """Drop the first versions if the source began in its target's language: translating it is no edit."""
        if len({snapshot.source for snapshot in snapshots}) > 1:
            for position, snapshot in enumerate(snapshots):
                opening = (self._text(snapshot.source, pair.source) or "")[:_OPENING_LENGTH]
                if not is_rather_in(opening, pair.target_language, pair.source_language):
                    return snapshots[position:]
        return snapshots

    def _read_base_versions(
        self, pair: Pair, record: Record | None, snapshots: list[PairSnapshot], last: PairVersion
    ) -> list[PairVersion]:
        """Return those of the base's versions that can change a verdict on `last`, and then `last`."""
        if not snapshots or (record is not None and pair.mode.owns_target):
            return [last]
        if record is None:
            snapshots = self._drop_untranslated_start(pair, snapshots)
        positions = sorted(self._select_snapshots(pair, record, snapshots, last))
        if self.timeline.omits_old_commits:
            positions = positions[-_RECENT_VERSIONS:]
        if not self.is_complete(pair):
            positions.insert(0, 0)  # nothing is known of a block that has not changed since the first
        versions = [self._find_last_readable(pair, snapshots[: position + 1]) for position in positions]
        return [*filter(None, versions), last]

    def _select_snapshots(
        self, pair: Pair, record: Record | None, snapshots: Sequence[PairSnapshot], last: PairVersion
    ) -> set[int]:
        """Return the positions of the snapshots that can change a verdict on `last`."""
        if record is None:
            groups = last.aligned(pair.languages)
        else:
            recorded = match_record(record, *last.blocks, pair.languages)
            groups = [Group(verdict.source, verdict.target) for verdict in recorded if not verdict.is_final]
        is_exact = pair.mode.owns_target or record is not None
        source = self._earlier_texts(last.source, pair.source, [snapshot.source for snapshot in snapshots])
        target = self._earlier_texts(last.target, pair.target, [snapshot.target for snapshot in snapshots])
        kept = select_versions(source, target, groups, is_exact)
        if pair.mode.either_leads:
            swapped = [Group(group.target, group.source) for group in groups]
            kept |= select_versions(target, source, swapped, is_exact)
        if record is not None and groups:
            # Only the version before an edit to the target shows that its source did not change with it.
            kept |= {position - 1 for position in kept if position}
            kept.update(_select_since_record(snapshots))
        return kept - {len(snapshots)}  # that position is `last` itself

    def _earlier_texts(self, now: Document, path: str, blobs: Sequence[str]) -> EarlierTexts:
        return EarlierTexts(now, lambda version: self._text(blobs[version], path), len(blobs))

    def _read_copy_edits(self, pair: Pair) -> Iterator[CopyEdit]:
        for edit, is_sure in self.timeline.copy_edits(pair):
            path = pair.target if edit.path == pair.target else pair.source
            before = self._parse(edit.before or "", path)
            after = self._parse(edit.after or "", path)
            if before and after:
                yield CopyEdit(before.blocks, after.blocks, is_sure)

    def _find_last_readable(self, pair: Pair, snapshots: Sequence[PairSnapshot]) -> PairVersion | None:
        for snapshot in reversed(snapshots):
            if version := self._read_version(pair, snapshot):
                return version
        return None

    def _read_version(self, pair: Pair, snapshot: PairSnapshot) -> PairVersion | None:
        source = self._parse(snapshot.source, pair.source)
        target = self._parse(snapshot.target, pair.target)
        return PairVersion(source, target, snapshot.on_branch) if source and target else None

    def _decode_blob(self, blob: str, path: str) -> str | None:
        data = self._project.repository.content(blob)
        try:
            text, _ = decode(data, self._project.encoding_of(path))
        except Unreadable:
            return None
        return text

    def _parse_blob(self, blob: str, path: str) -> Document | None:
        """Parse a version of `path`. One that is no page tells nothing, so it counts as absent.

        Raises Unreadable for one that this clone lacks, since that one might tell.
        """
        if not blob:
            return None
        data = self._project.repository.content(blob)
        try:
            today = self._project.pages.load(path)
            if today and today.data == data:
                return today.document
            return parse(data, path, self._project.encoding_of(path))
        except Unreadable:
            return None


def _select_since_record(snapshots: Sequence[PairSnapshot]) -> range:
    """Return the position of the snapshot that was last recorded, with those after it if they are few."""
    for position, snapshot in enumerate(snapshots):
        if snapshot.is_recorded:
            are_few = len(snapshots) - position <= _FEW_VERSIONS
            return range(position, len(snapshots) if are_few else position + 1)
    return range(0)


def _drop_repeats(versions: Sequence[PairVersion]) -> list[PairVersion]:
    """Leave out each version whose text is that of the one before."""
    kept = [versions[0]]
    for version in versions[1:]:
        if version.source.text != kept[-1].source.text or version.target.text != kept[-1].target.text:
            kept.append(version)
        elif version is versions[-1]:  # verdicts hold the very blocks of the files that are judged
            kept[-1] = replace(version, on_branch=kept[-1].on_branch)
    return kept
