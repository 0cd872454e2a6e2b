"""Gather a pair's files and its record, and judge them."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple

from twinpage.markdown.blocks import Block, Document
from twinpage.messages.errors import Unreadable
from twinpage.project.lookalikes import Lookalikes
from twinpage.project.pages import ParsedFile
from twinpage.project.pairs import RECORD_ENDING, Pair, PairState, record_path
from twinpage.project.project import Project
from twinpage.project.timeline import Timeline
from twinpage.store.changes import FileChange
from twinpage.store.own_files import REPLACE_THE_LINK
from twinpage.sync.align import Group
from twinpage.sync.decision import decide, needs_history
from twinpage.sync.history import History
from twinpage.sync.matching import match_record
from twinpage.sync.migration import count_lost_blocks, migrate_record, read_stored_record
from twinpage.sync.record import VERSION, Record, read_record, record_version, write_record
from twinpage.sync.recording import as_debt, record_verdicts
from twinpage.sync.verdicts import Verdict, fingerprints, stale_states

Origin = Literal["record", "history", "none"]
"""What says that a pair was once in sync: its stored record, its commits, or nothing."""


class Stored(NamedTuple):
    """A record's file."""

    path: str
    data: bytes


@dataclass(frozen=True)
class Comparison:
    """All that is known of one pair: its pages, its record, and a verdict for each group of blocks."""

    pair: Pair
    source_page: ParsedFile | None = None
    target_page: ParsedFile | None = None
    verdicts: tuple[Verdict, ...] = ()
    """With no target, every source block is `added`."""
    record: Record = ()
    origin: Origin = "none"
    """Where `record` came from. With "none" it only says how the two files align."""
    stored: Stored | None = None
    """The file that the record was read from: under the old name, for a renamed pair."""
    problem: tuple[str, Unreadable] | None = None
    """A file that could not be read, and why."""
    used_history: bool = False
    """Whether the verdicts depend on commits, and not on the files alone."""
    touched: frozenset[Block] | None = None
    """Where a branch is judged, the blocks of either side that it changed."""
    lacks_first_record: bool = False
    """Whether it is a branch's new generated pair, without the record that `translate` writes with one."""
    alignment: Sequence[Group] | None = field(default=None, compare=False, repr=False)
    """The alignment of the two pages without their local blocks, if reading history has made it already."""

    @property
    def source(self) -> Document | None:
        return self.source_page.document if self.source_page else None

    @property
    def target(self) -> Document | None:
        return self.target_page.document if self.target_page else None

    @property
    def state(self) -> PairState:
        if self.problem:
            return "unreadable"
        if not (self.source and self.target):
            return "missing" if self.source else "orphan"
        states = {verdict.state for verdict in self.verdicts}
        if states & stale_states(self.pair.mode):
            return "stale"
        if "edited" in states and self.pair.mode.owns_target:
            return "edited"
        if "unrecorded" in states:
            return "unrecorded"
        return "unverified" if self.origin == "none" else "synced"

    @property
    def lasting_verdicts(self) -> Sequence[Verdict]:
        """The verdicts as a record should keep them: what only warns today becomes debt."""
        # History alone only suspects that people's work is behind, unless the branch itself left it so.
        is_suspicion = self.origin != "record" and not self.pair.mode.owns_target
        lasting = []
        for verdict in self.verdicts:
            only_warns = verdict.reason.is_doubt or (is_suspicion and not verdict.on_branch)
            lasting.append(as_debt(verdict) if only_warns and self.is_behind(verdict) else verdict)
        return lasting

    def is_behind(self, verdict: Verdict) -> bool:
        """Say whether one side of the group has yet to follow the other."""
        return verdict.state in stale_states(self.pair.mode)

    def is_debt(self, verdict: Verdict) -> bool:
        """Say whether the group is behind and may be so: it was recorded thus, or the pair has `lag`."""
        return verdict.debt or (self.pair.lag and self.is_behind(verdict))

    @property
    def is_postponed(self) -> bool:
        """Whether the page has no translation, and may get one later."""
        return self.state == "missing" and (self.pair.lag or _holds_only_debt(self.record))

    def record_changes(self, record: Record) -> list[FileChange]:
        """Return the changes that store `record` for this pair, and take away one left under an old name."""
        path = record_path(self.pair.target)
        stored = self.stored
        if stored is None or stored.path != path:
            removal = [FileChange(stored.path, stored.data, None)] if stored else []
            return [FileChange(path, None, write_record(record)), *removal]
        data = write_record(record)
        if b"\r\n" in stored.data:  # as git checked it out
            data = data.replace(b"\n", b"\r\n")
        return [] if data == stored.data else [FileChange(path, stored.data, data)]


Compare = Callable[[Pair], Comparison]
"""A function that gives the verdicts of any pair, such as `Comparer.compare`."""


class Comparer:
    """Compares the pairs of one project. They share its history, which is read once and only if needed."""

    def __init__(self, project: Project, timeline: Timeline | None = None) -> None:
        self._project = project
        self.history = History(project, timeline)

    def compare(self, pair: Pair) -> Comparison:
        """Read a pair and judge it."""
        return self.judge(self.load(pair))

    def load(self, pair: Pair) -> Comparison:
        """Read the pair's files, and its record in today's fingerprints. `judge` adds the verdicts."""
        source = target = stored = None
        path = pair.source  # the file to blame if reading fails
        try:
            source = self._read_page(path)
            path = pair.target
            target = self._read_page(path)
            path = record_path(pair.target)
            stored = self._read_record_file(path)
            if not source:
                return Comparison(pair, source, target, stored=stored)
            if not target:
                return self._compare_untranslated(pair, source, stored)
            stored = stored or self._find_renamed_record(source.document.blocks + target.document.blocks)
            if not stored:
                return Comparison(pair, source, target)
            record = read_stored_record(stored.data, stored.path, pair.mode)
        except Unreadable as error:
            return Comparison(pair, source, target, stored=stored, problem=(path, error))
        record = migrate_record(record, record_version(stored.data), source.document, target.document, pair)
        return Comparison(pair, source, target, record=record, origin="record", stored=stored)

    def judge(self, loaded: Comparison) -> Comparison:
        """Add the verdicts. History is read only where the record is absent or may be behind."""
        pair = loaded.pair
        source, target = loaded.source, loaded.target
        if loaded.problem or not (source and target):
            return loaded
        record = loaded.record if loaded.origin == "record" else None
        if record is not None and loaded.touched is None:
            verdicts = match_record(record, source.blocks, target.blocks, pair.languages)
            if not needs_history(pair, verdicts):
                return replace(loaded, verdicts=tuple(verdicts))
        try:
            if record:
                record = self._migrate_by_recorded_files(loaded, source, target)
            past = self.history.past(pair, record, source, target)
            verdicts = decide(pair, record, past)
        except Unreadable as error:
            return replace(loaded, problem=(pair.source, error))
        judged = replace(loaded, verdicts=tuple(verdicts), used_history=True)
        if record is None:
            origin: Origin = "none" if past.is_cut_off else "history"
            alignment = past.versions[-1].alignments.get(pair.languages)
            return replace(judged, record=record_verdicts(verdicts), origin=origin, alignment=alignment)
        if pair.mode.owns_target:  # commits add nothing to the record of a generated page
            return judged
        return replace(judged, record=record_verdicts(verdicts))

    def _migrate_by_recorded_files(self, loaded: Comparison, source: Document, target: Document) -> Record:
        """Return the record, migrated more fully if it is in an old format.

        `load` can migrate only the entries whose blocks today's files still have. The files of the commit
        that wrote the record may have the others.
        """
        pair, stored = loaded.pair, loaded.stored
        if not stored or (version := record_version(stored.data)) == VERSION:
            return loaded.record
        lost = count_lost_blocks(loaded.record, source, target)
        if lost and (then := self.history.recorded_version(pair)):
            record = read_stored_record(stored.data, stored.path, pair.mode)
            record = migrate_record(record, version, then.source, then.target, pair)
            if count_lost_blocks(record, then.source, then.target) < lost:
                return record
        return loaded.record

    def _compare_untranslated(self, pair: Pair, source: ParsedFile, stored: Stored | None) -> Comparison:
        """Judge a page with no translation. Its record counts only if `accept --later` wrote it."""
        blocks = source.document.blocks
        comparison = Comparison(pair, source, verdicts=tuple(match_record((), blocks, (), pair.languages)))
        if candidate := stored or self._find_renamed_record(blocks):
            with suppress(Unreadable):
                record = read_record(candidate.data, candidate.path)
                if _holds_only_debt(record):
                    return replace(comparison, record=record, stored=candidate)
        return replace(comparison, stored=stored)

    def _read_page(self, path: str) -> ParsedFile | None:
        page = self._project.pages.load(path)
        if page is None and (folder := self._project.tree.closed_folder(path)):
            raise Unreadable(
                f"is inside {folder}, a submodule or linked folder, whose files git does not list",
                "keep both languages in one repository; or name the real folder, or exclude the pair",
            )
        return page

    def _read_record_file(self, path: str) -> Stored | None:
        real = self._project.tree.follow(path)
        # `accept` would take any other file for a damaged record, and replace it.
        if not real.endswith(RECORD_ENDING):
            raise Unreadable(f"is a symbolic link to {real}, which is no record", REPLACE_THE_LINK)
        data = self._project.tree.read(path)
        return None if data is None else Stored(path, data)

    def _find_renamed_record(self, blocks: Sequence[Block]) -> Stored | None:
        """Return the record that holds most of these blocks, among those that belong to no pair."""
        path = self._stray_records.find(set(fingerprints(blocks)))
        return self._read_record_file(path) if path else None

    @cached_property
    def _stray_records(self) -> Lookalikes:
        records = {}
        for path in self._project.stray_records:
            try:
                record = read_record(self._project.tree.read(path) or b"", path)
            except Unreadable:
                continue
            records[path] = set(chain.from_iterable(entry.seen_fingerprints for entry in record))
        return Lookalikes(records)


def _holds_only_debt(record: Record) -> bool:
    """Say whether this is what `accept --later` records for a page with no translation."""
    return bool(record) and all(entry.debt and not entry.target for entry in record)


def compare_pairs(project: Project, pairs: Iterable[Pair]) -> list[Comparison]:
    """Read and judge each of these pairs."""
    return list(map(Comparer(project).compare, pairs))
