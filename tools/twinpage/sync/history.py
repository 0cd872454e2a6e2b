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
from twinpage.sync.copy_edits import CopyEdit
from twinpage.sync.earlier_texts import EarlierTexts
from twinpage.sync.matching import match_record
from twinpage.sync.past import PairVersion, Past
from twinpage.sync.record import Record
from twinpage.sync.selection import versions_that_matter

_KEPT_DOCUMENTS, _KEPT_TEXTS = 64, 256
_RECENT_VERSIONS = 4  # all that are read where only the last commits of a long history are
_OPENING = 6000  # characters that tell a page's language
_FEW_VERSIONS = 12  # so few since the record are all read


class History:
    """The past of a project's pairs: all of it, or as much as `timeline` holds."""

    def __init__(self, project: Project, timeline: Timeline | None = None) -> None:
        self._project, self._timeline = project, timeline
        self._parse = lru_cache(_KEPT_DOCUMENTS)(self._parsed)
        self._text = lru_cache(_KEPT_TEXTS)(self._decoded)

    @property
    def timeline(self) -> Timeline:
        return self._timeline or self._project.timeline

    def is_complete(self, pair: Pair) -> bool:
        """Whether the pair can be followed from its beginning, which a change of encoding may prevent."""
        for first in self.timeline.snapshots(pair)[:1]:
            if self._text(first.source, pair.source) is None or self._text(first.target, pair.target) is None:
                return False
        return self.timeline.is_complete(pair)

    def past(self, pair: Pair, record: Record | None, source: Document, target: Document) -> Past:
        """Return the versions that lead up to these files: the base's that matter, and the branch's."""
        snapshots = self.timeline.snapshots(pair)
        on_base = [snapshot for snapshot in snapshots if not snapshot.on_branch]
        if self.timeline.base is None:
            last_on_base: PairVersion | None = PairVersion(source, target)
            branch = []
        else:
            commits = (self._version(pair, snapshot) for snapshot in snapshots if snapshot.on_branch)
            last_on_base = self._last_readable(pair, on_base)
            branch = [*filter(None, commits), PairVersion(source, target, on_branch=True)]
        if record is None and last_on_base:
            on_base = self._in_source_language(pair, on_base)
        base = [*self._before(pair, record, on_base, last_on_base), last_on_base] if last_on_base else []

        def earlier_block(side: int, fingerprint: str) -> Block | None:
            return self.earlier_blocks((pair.source, pair.target)[side], [fingerprint]).get(fingerprint)

        return Past(
            versions=_without_repeats(base + branch),
            is_cut_off=not self.is_complete(pair),
            is_shallow=bool(self.timeline.cut_off),
            copy_edits=partial(self._copy_edits, pair),
            earlier_block=earlier_block,
        )

    def last_version(self, pair: Pair) -> PairVersion | None:
        """Return the two files as they were when both last existed."""
        return self._last_readable(pair, self.timeline.snapshots(pair))

    def recorded_version(self, pair: Pair) -> PairVersion | None:
        """Return the two files as they were when their record was last committed."""
        return self._last_readable(pair, [each for each in self.timeline.snapshots(pair) if each.is_recorded])

    def earlier_blocks(self, path: str, fingerprints: Iterable[str]) -> dict[str, Block]:
        """The blocks of earlier versions of `path` that have these fingerprints, where they can be found."""
        wanted = set(fingerprints)
        found: dict[str, Block] = {}
        for blob in reversed(self.timeline.blobs(path) if wanted else []):
            try:
                document = self._parse(blob, path)
            except Unreadable:
                break
            for block in document.blocks if document else ():
                if block.fingerprint in wanted:
                    found.setdefault(block.fingerprint, block)
            if len(found) == len(wanted):
                break
        return found

    def _in_source_language(self, pair: Pair, snapshots: list[PairSnapshot]) -> list[PairSnapshot]:
        """Drop the first versions if the source began in its target's language: translating it is no edit."""
        if len({snapshot.source for snapshot in snapshots}) > 1:
            for position, snapshot in enumerate(snapshots):
                opening = (self._text(snapshot.source, pair.source) or "")[:_OPENING]
                if not is_rather_in(opening, pair.target_language, pair.source_language):
                    return snapshots[position:]
        return snapshots

    def _before(
        self, pair: Pair, record: Record | None, snapshots: Sequence[PairSnapshot], last: PairVersion
    ) -> Iterator[PairVersion]:
        """Yield those of the base's versions that can change a verdict on `last`, oldest first."""
        if not snapshots or (record is not None and pair.mode.owns_target):
            return
        kept = sorted(self._select(pair, record, snapshots, last))
        if self.timeline.is_cut_short:
            kept = kept[-_RECENT_VERSIONS:]
        if not self.is_complete(pair):
            kept.insert(0, 0)  # nothing is known of a block that has not changed since then
        for position in kept:
            if version := self._last_readable(pair, snapshots[: position + 1]):
                yield version

    def _select(
        self, pair: Pair, record: Record | None, snapshots: Sequence[PairSnapshot], last: PairVersion
    ) -> set[int]:
        """Return the positions of those snapshots."""
        if record is None:
            groups = last.aligned(pair.languages)
        else:
            recorded = match_record(record, *last.blocks, pair.languages)
            groups = [Group(v.source, v.target) for v in recorded if v.state != "synced" and not v.debt]
        is_exact = pair.mode.owns_target or record is not None
        source = self._texts(last.source, pair.source, [each.source for each in snapshots])
        target = self._texts(last.target, pair.target, [each.target for each in snapshots])
        kept = versions_that_matter(source, target, groups, is_exact)
        if pair.mode.either_leads:
            turned = [Group(group.target, group.source) for group in groups]
            kept |= versions_that_matter(target, source, turned, is_exact)
        if record is not None and groups:
            kept |= {position - 1 for position in kept if position}  # they show a target that was polished
            kept.update(_since_the_record(snapshots))
        return kept - {len(snapshots)}

    def _texts(self, now: Document, path: str, blobs: Sequence[str]) -> EarlierTexts:
        return EarlierTexts(now, lambda version: self._text(blobs[version], path), len(blobs))

    def _copy_edits(self, pair: Pair) -> Iterator[CopyEdit]:
        for edit, is_sure in self.timeline.copy_edits(pair):
            path = pair.target if edit.path == pair.target else pair.source
            before, after = self._parse(edit.before or "", path), self._parse(edit.after or "", path)
            if before and after:
                yield CopyEdit(before.blocks, after.blocks, is_sure)

    def _last_readable(self, pair: Pair, snapshots: Sequence[PairSnapshot]) -> PairVersion | None:
        for snapshot in reversed(snapshots):
            if version := self._version(pair, snapshot):
                return version
        return None

    def _version(self, pair: Pair, snapshot: PairSnapshot) -> PairVersion | None:
        source, target = self._parse(snapshot.source, pair.source), self._parse(snapshot.target, pair.target)
        return PairVersion(source, target, snapshot.on_branch) if source and target else None

    def _decoded(self, blob: str, path: str) -> str | None:
        data = self._project.repository.content(blob)
        try:
            return decode(data, self._project.encoding_of(path))[0]
        except Unreadable:
            return None

    def _parsed(self, blob: str, path: str) -> Document | None:
        """A version of `path`. One that is no page tells nothing, so it counts as absent.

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


def _since_the_record(snapshots: Sequence[PairSnapshot]) -> range:
    """Return the position of the snapshot that was last recorded, with those after it if they are few."""
    for position, snapshot in enumerate(snapshots):
        if snapshot.is_recorded:
            are_few = len(snapshots) - position <= _FEW_VERSIONS
            return range(position, len(snapshots) if are_few else position + 1)
    return range(0)


def _without_repeats(versions: Sequence[PairVersion]) -> list[PairVersion]:
    kept = [versions[0]]
    for version in versions[1:]:
        if version.source.text != kept[-1].source.text or version.target.text != kept[-1].target.text:
            kept.append(version)
        elif version is versions[-1]:  # verdicts hold the very blocks of the files that are judged
            kept[-1] = replace(version, on_branch=kept[-1].on_branch)
    return kept
