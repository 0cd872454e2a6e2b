"""Results kept in the git directory, keyed by everything that they depend on."""

import contextlib
import hashlib
import importlib.util
import json
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from twinpage.check.result import Result
from twinpage.errors import TwinpageError, Unreadable
from twinpage.findings import Finding, Place
from twinpage.project.changes import overwrite
from twinpage.project.pairs import Pair
from twinpage.project.project import Project, record_path

Row = list[Any]
"""A result as plain data: the paths that it consulted, their stamp, state, block count and findings."""

_FILE = "findings.cache"
_DECIDING_CODE = ("check", "check/rules", "sync", "project", "markdown", "language")


class Stamps:
    """Digests of the inputs of a check, for one view of a project."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._contents: dict[str, str] = {}
        self._settings = repr(
            (project.config.rules, project.config.glossary, project.config.translate.banner)
        )

    def key(self, pair: Pair) -> str:
        """Stands for the pair's own inputs. The pages that it links to are only known afterwards."""
        record = self._content(record_path(pair.target))
        parts = [self._settings, pair.source, pair.target, pair.mode, *(each.code for each in pair.languages)]
        parts += [self._content(pair.source), self._content(pair.target), record or self._past(pair)]
        return _digest(parts)

    def consulted(self, paths: Mapping[str, bool]) -> str:
        """Stands for what the page index says of these paths."""
        pages = self._project.pages
        parts = []
        for path, was_read in paths.items():
            pair = pages.pair_of(path)
            twins = pair and (pair.source, pair.target, pair.source_language.code, pair.target_language.code)
            parts.append(f"{pages.exists(path)} {twins} {was_read and self._content(path)}")
        return _digest(parts)

    def _past(self, pair: Pair) -> str:
        """What a pair with no record is judged by: a stray record, or else its history."""
        timeline = self._project.timeline
        return f"{self._strays} {timeline.is_complete(pair)} {timeline.steps(pair)}"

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
        self._code = _code_stamp().encode()
        with contextlib.suppress(OSError):
            seal, _, body = self._file.read_bytes().partition(b"\n")
            if seal == self._seal(body):
                self._rows = json.loads(body)

    def get(self, key: str, stamps: Stamps) -> Row | None:
        row = self._rows.pop(key, None)
        if row is None or (row[0] and stamps.consulted(row[0]) != row[1]):
            return None
        self._rows[key] = row  # now the most recently used
        return row

    def add(self, rows: Mapping[str, Row], most: int) -> None:
        """Store these too, and forget the least recently used past `most`."""
        if rows:
            body = json.dumps(dict([*self._rows.items(), *rows.items()][-most:])).encode()
            with contextlib.suppress(TwinpageError, OSError):  # read-only, or another run got there first
                overwrite(self._file, self._seal(body) + b"\n" + body)

    def _seal(self, body: bytes) -> bytes:
        return hashlib.sha1(self._code + body).hexdigest().encode()


def to_row(result: Result, consulted: Mapping[str, bool], stamps: Stamps) -> Row:
    def plain(place: Place | None) -> list[object] | None:
        return [place.path, place.line, place.excerpt, place.mark] if place else None

    findings = [
        [f.rule, f.severity, plain(f.at), f.message, f.help, plain(f.related), f.blocks, f.subject]
        for f in result.findings
    ]
    return [consulted, stamps.consulted(consulted), result.state, result.blocks, findings]


def from_row(pair: Pair, row: Row) -> Result:
    _, _, state, count, rows = row
    findings = (
        Finding(
            rule, severity, Place(*at), message, help, related and Place(*related), tuple(blocks), subject
        )
        for rule, severity, at, message, help, related, blocks, subject in rows
    )
    return Result(pair, state, count, tuple(findings))


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha1("\0".join(parts).encode("utf-8", "surrogatepass")).hexdigest()


def _code_stamp() -> str:
    """Stands for the code that decides. A version number would miss an install from git or by path."""
    package = Path(__file__).parent.parent
    parser = importlib.util.find_spec("pyromark")
    files = [
        entry.path for folder in _DECIDING_CODE for entry in os.scandir(package / folder) if entry.is_file()
    ]
    files += [parser.origin] if parser and parser.origin else []
    return _digest(f"{file} {os.stat(file).st_mtime_ns}" for file in sorted(files))
