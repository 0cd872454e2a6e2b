"""What git remembers of a pair: what happened since its record, or with none, and a block's earlier text."""

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache, lru_cache

from twinpage.errors import Unreadable
from twinpage.markdown.blocks import Block, Document
from twinpage.markdown.parser import parse
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.project.timeline import Snapshot, Timeline
from twinpage.sync.copy_edits import CopyEdit
from twinpage.sync.record import Record
from twinpage.sync.recording import accepting
from twinpage.sync.replay import Replay, Sides, Version, contradicts, overruled
from twinpage.sync.verdicts import Verdict, fingerprints, settled_states

_KEPT_VERSIONS = 64


class History:
    """The past of a project's pairs: all of it, or as much as `timeline` holds."""

    def __init__(self, project: Project, timeline: Timeline | None = None) -> None:
        self._project, self._timeline = project, timeline
        self._parse = lru_cache(_KEPT_VERSIONS)(self._parsed)

    @property
    def timeline(self) -> Timeline:
        return self._timeline or self._project.timeline

    def replay(self, pair: Pair, alone: Set[str] = frozenset()) -> Replay:
        @cache
        def copy_edits() -> list[CopyEdit]:
            versions = self.timeline.copy_edits(pair.source)
            parsed = ([self._parse(blob, pair.source) for blob in both] for both in versions)
            return [
                (fingerprints(old.blocks), fingerprints(new.blocks)) for old, new in parsed if old and new
            ]

        return Replay(pair, copy_edits, alone)

    def is_complete(self, pair: Pair) -> bool:
        """Whether the pair can be replayed from its beginning, which a change of encoding may prevent."""
        for step in self.timeline.snapshots(pair):
            if step.source and step.target:
                if not (self._parse(step.source, pair.source) and self._parse(step.target, pair.target)):
                    return False
                break
        return self.timeline.is_complete(pair)

    def derive(self, pair: Pair, today: tuple[Document | None, Document | None]) -> Record:
        """A record for a pair that has none: replay its commits, and then `today`'s files."""
        return self.replay(pair).over(self._versions(pair, self.timeline.snapshots(pair), today))

    def catch_up(self, pair: Pair, record: Record, today: Sides, version: int) -> Record:
        """The record as it would be, had each commit since it been accepted where it changed a target."""
        # Version 1 never paired a target that was written first, and its verdicts must stay as they were.
        alone = {name for entry in record if version == 1 and not entry.source for name in entry.target}
        replay = self.replay(pair, alone)
        verdicts = replay.judge(record, today)
        doubtful = [verdict for verdict in verdicts if verdict.state in ("unrecorded", "edited")]
        if not doubtful:
            return replay.record(verdicts)
        steps = self.timeline.snapshots(pair)
        start = self._last_step_before(pair, steps, record, doubtful)
        versions = list(self._versions(pair, steps[start or 0 :], today))
        replayed = replay.judge(replay.over(versions, record), today)
        # The record saw the files between commits, so it knows more wherever it knows anything.
        firm = [v for v in verdicts if v.state == "synced" or v.debt or contradicts(v)]
        if start is None and not self.is_complete(pair):
            oldest = {block.fingerprint for side in versions[0].sides for block in side.blocks}
            firm += (v for v in doubtful if v.state == "unrecorded" and oldest >= {*fingerprints(v.blocks)})
        unproven = {verdict.blocks for verdict in firm}
        return accepting(
            overruled(replayed, firm),
            lambda v: (
                v.state in settled_states(pair.mode) or (v.state == "unrecorded" and v.blocks not in unproven)
            ),
        )

    def earlier_blocks(self, path: str, fingerprints: Iterable[str]) -> dict[str, Block]:
        """The blocks of earlier versions of `path` that have these fingerprints, where they can be found."""
        wanted = set(fingerprints)
        found: dict[str, Block] = {}
        for blob in reversed(self.timeline.blobs(path) if wanted else []):
            try:
                document = self._parse(blob, path)
            except Unreadable:
                break
            if document:
                found = {
                    block.fingerprint: block for block in document.blocks if block.fingerprint in wanted
                } | found
            if len(found) == len(wanted):
                break
        return found

    def _last_step_before(
        self, pair: Pair, steps: Sequence[Snapshot], record: Record, changes: Sequence[Verdict]
    ) -> int | None:
        """The newest step at which none of these changes had been made."""
        recorded = {name for entry in record for name in entry.seen + entry.target}
        new = {name for verdict in changes for name in fingerprints(verdict.blocks)} - recorded
        gone = {name for verdict in changes if verdict.entry for name in verdict.entry.target}
        for position, step in reversed(list(enumerate(steps))):
            sides = self._parse(step.source, pair.source), self._parse(step.target, pair.target)
            present = {block.fingerprint for side in sides if side for block in side.blocks}
            if present.isdisjoint(new) and present >= gone:
                return position
        return None

    def _versions(
        self, pair: Pair, steps: Sequence[Snapshot], today: tuple[Document | None, Document | None]
    ) -> Iterator[Version]:
        """The steps at which both files could be read, and then today's files if they differ."""
        source = target = None
        for step in steps:
            source, target = self._parse(step.source, pair.source), self._parse(step.target, pair.target)
            if source and target:
                yield Version((source, target), step.continues, step.on_branch)
        if today[0] and today[1] and (today[0], today[1]) != (source, target):
            continues = bool(steps) and steps[-1].on_branch
            yield Version((today[0], today[1]), continues, continues)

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
