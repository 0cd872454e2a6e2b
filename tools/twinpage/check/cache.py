"""Results kept in the git directory, keyed by everything that they depend on."""

import contextlib
import hashlib
import json
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from operator import attrgetter
from pathlib import Path
from typing import Any

from twinpage.check.result import Result
from twinpage.check.rules import all_rules, batch_rules
from twinpage.errors import TwinpageError, Unreadable
from twinpage.findings import Finding, Place
from twinpage.project.pages import PEERS
from twinpage.project.pairs import Pair
from twinpage.project.project import Project, record_path
from twinpage.store.changes import overwrite
from twinpage.store.code_stamp import code_stamp

Row = list[Any]
"""A result as plain data: the paths that it consulted, their stamp, its history's stamp if it used that,
and its state, block count, findings and notes."""

_FILE = "findings.cache"


class Stamps:
    """Digests of the inputs of a check, for one view of a project."""

    def __init__(self, project: Project, settings: Iterable[str]) -> None:
        self._project = project
        self._contents: dict[str, str] = {}
        self._answer = cache(self._ask)
        self._settings = repr([attrgetter(name)(project.config) for name in settings])

    def key(self, pair: Pair) -> str:
        """A digest of the pair's own inputs. The pages that it links to are only known afterwards."""
        record = self._content(record_path(pair.target))
        parts = [
            self._settings,
            pair.source,
            pair.target,
            pair.mode.name,
            *(each.code for each in pair.languages),
        ]
        parts += [self._content(pair.source), self._content(pair.target), record or self._past(pair)]
        return _digest(parts)

    def consulted(self, paths: Mapping[str, bool]) -> str:
        """A digest of what the page index says of these paths."""
        return _digest(self._answer(path, was_read) for path, was_read in paths.items())

    def history(self, pair: Pair) -> str:
        """A digest of the commits that changed the pair."""
        return _digest([self._project.timeline.stamp(pair)])

    def _ask(self, path: str, was_read: bool) -> str:
        pages = self._project.pages
        if path.startswith(PEERS):
            targets = (pair.target for pair in pages.peers_named(path))
            return _digest(f"{target} {was_read and self._content(target)}" for target in targets)
        page = pages.page_of(path)
        twins = page and [(name, language.code) for name, language in page.languages.items()]
        return f"{pages.exists(path)} {pages.has_below(path)} {twins} {was_read and self._content(path)}"

    def _past(self, pair: Pair) -> str:
        """What a pair with no record is judged by: a stray record, or else its history."""
        return f"{self._strays} {self.history(pair)}"

    @cached_property
    def _strays(self) -> str:
        return _digest(path + self._content(path) for path in self._project.stray_records)

    def _content(self, path: str) -> str:
        if path not in self._contents:
            try:
                data = self._project.tree.read(path)
                self._contents[path] = "" if data is None else hashlib.sha1(data).hexdigest()
            except Unreadable as error:
                self._contents[path] = error.message
        return self._contents[path]


class Cache:
    """One file, read whole and replaced whole. If it is damaged or cannot be written, nothing is lost."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / _FILE
        self._rows: dict[str, Row] = {}
        self.settings: list[str] = []
        """The settings that results depend on. They are stored too, so that a cached run loads no rule."""
        self.batch_rules: list[str] = []
        """Stored for the same reason."""
        self._code = code_stamp().encode()
        with contextlib.suppress(OSError):
            seal, _, body = self._file.read_bytes().partition(b"\n")
            if seal == self._seal(body):
                self.settings, self.batch_rules, self._rows = json.loads(body)
        if not self.settings:
            declared = (name for rule in all_rules().values() for name in rule.settings)
            self.settings = ["rules", "encodings", "translate.banner", *declared]
            self.batch_rules = batch_rules()

    def get(self, key: str, pair: Pair, stamps: Stamps) -> Row | None:
        row = self._rows.pop(key, None)
        if row is None or (row[0] and stamps.consulted(row[0]) != row[1]):
            return None
        if row[2] and stamps.history(pair) != row[2]:
            return None
        self._rows[key] = row  # now the most recently used
        return row

    def add(self, rows: Mapping[str, Row], most: int) -> None:
        """Store these too, and forget the least recently used past `most`."""
        rows = {key: row for key, row in rows.items() if row[3] != "unreadable"}  # the cause may pass
        if rows:
            self._rows = dict([*self._rows.items(), *rows.items()][-most:])
            body = json.dumps([self.settings, self.batch_rules, self._rows]).encode()
            with contextlib.suppress(TwinpageError, OSError):  # read-only, or another run got there first
                overwrite(self._file, self._seal(body) + b"\n" + body)

    def _seal(self, body: bytes) -> bytes:
        return hashlib.sha1(self._code + body).hexdigest().encode()


def to_row(result: Result, consulted: Mapping[str, bool], stamps: Stamps) -> Row:
    def plain(place: Place | None) -> list[object] | None:
        return [place.path, place.line, place.excerpt, place.mark] if place else None

    findings = [
        [
            f.rule,
            f.severity,
            plain(f.at),
            f.message,
            f.help,
            plain(f.related),
            f.blocks,
            f.subject,
            f.debt,
            f.holds,
        ]
        for f in result.findings
    ]
    history = stamps.history(result.pair) if result.used_history else ""
    return [
        consulted,
        stamps.consulted(consulted),
        history,
        result.state,
        result.blocks,
        findings,
        result.notes,
    ]


def from_row(pair: Pair, row: Row) -> Result:
    _, _, history, state, count, rows, notes = row
    findings = (
        Finding(rule, severity, Place(*at), message, help, related and Place(*related), tuple(blocks), *rest)
        for rule, severity, at, message, help, related, blocks, *rest in rows
    )
    return Result(pair, state, count, tuple(findings), used_history=bool(history), notes=tuple(notes))


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha1("\0".join(parts).encode("utf-8", "surrogatepass")).hexdigest()
