"""Gather a pair's files and its record, and judge them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from twinpage.errors import Unreadable
from twinpage.markdown.blocks import Document
from twinpage.project.changes import Change
from twinpage.project.lookalikes import Lookalikes
from twinpage.project.pages import Page
from twinpage.project.pairs import Pair, PairState
from twinpage.project.project import Project, record_path
from twinpage.sync.history import History
from twinpage.sync.record import Record, read_record, write_record
from twinpage.sync.verdicts import Verdict, fingerprints, judge, stale_states


class Stored(NamedTuple):
    """A record's file."""

    path: str
    data: bytes


@dataclass(frozen=True)
class Comparison:
    pair: Pair
    source_page: Page | None = None
    target_page: Page | None = None
    verdicts: tuple[Verdict, ...] = ()
    """With no target, every source block is `added`."""
    record: Record = ()
    origin: Literal["record", "history", "none"] = "none"
    """Where the record came from. With "none" it only says how the two files align."""
    stored: Stored | None = None
    """The file that the record was read from: under the old name, for a renamed pair."""
    problem: tuple[str, Unreadable] | None = None
    """A file that could not be read, and why."""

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
        if "edited" in states and self.pair.mode == "generated":
            return "edited"
        if "unrecorded" in states:
            return "unrecorded"
        return "unverified" if self.origin == "none" else "synced"

    def record_changes(self, record: Record) -> list[Change]:
        """The changes that store `record` for this pair, and take away one left under an old name."""
        path, stored = record_path(self.pair.target), self.stored
        if stored is None or stored.path != path:
            moved = [Change(stored.path, stored.data, None)] if stored else []
            return [Change(path, None, write_record(record)), *moved]
        data = write_record(record)
        if b"\r\n" in stored.data:  # as git checked it out
            data = data.replace(b"\n", b"\r\n")
        return [] if data == stored.data else [Change(path, stored.data, data)]


class Comparer:
    """Compares the pairs of one project. They share its history, which is read once and only if needed."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.history = History(project)

    def compare(self, pair: Pair) -> Comparison:
        source = target = stored = None
        path = pair.source
        try:
            source = self._project.pages.load(path)
            target = self._project.pages.load(path := pair.target)
            stored = self._stored(path := record_path(pair.target))
            if not (source and target):
                added = judge((), source.document.blocks, (), pair.languages) if source else ()
                return Comparison(pair, source, target, tuple(added), stored=stored)
            sides = source.document, target.document
            stored = stored or self._renamed(*sides)
            record = read_record(stored.data, stored.path) if stored else self.history.derive(pair, sides)
        except Unreadable as error:
            return Comparison(pair, source, target, stored=stored, problem=(path, error))
        verdicts = tuple(judge(record, sides[0].blocks, sides[1].blocks, pair.languages))
        if stored:
            return Comparison(pair, source, target, verdicts, record, "record", stored)
        origin: Literal["history", "none"] = "history" if self._project.timeline.is_complete(pair) else "none"
        return Comparison(pair, source, target, verdicts, record, origin)

    def _stored(self, path: str) -> Stored | None:
        data = self._project.tree.read(path)
        return None if data is None else Stored(path, data)

    def _renamed(self, source: Document, target: Document) -> Stored | None:
        path = self._strays.find({*fingerprints(source.blocks), *fingerprints(target.blocks)})
        return self._stored(path) if path else None

    @cached_property
    def _strays(self) -> Lookalikes:
        records = {}
        for path in self._project.stray_records:
            try:
                record = read_record(self._project.tree.read(path) or b"", path)
            except Unreadable:
                continue
            records[path] = {value for entry in record for value in entry.source + entry.target}
        return Lookalikes(records)


def compare_pairs(project: Project, pairs: Iterable[Pair]) -> list[Comparison]:
    return list(map(Comparer(project).compare, pairs))
