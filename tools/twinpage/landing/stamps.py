"""A release's edits outside the changelog: the dev notes' date, and the version in pyproject.toml."""

import re
import tomllib
from datetime import date
from typing import Any

from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.markdown.encoding import decode
from twinpage.markdown.parser import parse
from twinpage.project.changes import Change
from twinpage.project.project import Project
from twinpage.sync.comparison import Comparison

PYPROJECT = "pyproject.toml"

_PLACEHOLDER = re.compile(r"YYYY([./-])MM\1DD")
_LINE_START = re.compile(r"(?<=\n)|(?<=\r)(?!\n)")
_VERSION_TABLES = (("project",), ("tool", "poetry"))


def version_headings(document: Document | None, version: str) -> list[Block]:
    named = re.compile(rf"(?<![\d.]){re.escape(version)}(?!\.?\d|-?(?:a|b|rc|alpha|beta|dev)\.?\d)")
    blocks = document.blocks if document else ()
    return [block for block in blocks if block.kind is Kind.HEADING and named.search(block.source)]


def is_undated(block: Block) -> bool:
    return block.kind is Kind.HEADING and bool(_PLACEHOLDER.search(block.source))


def date_note(project: Project, note: Comparison, version: str, day: date) -> list[Change]:
    """Fill the date in both languages. The record follows those headings only, so nothing else is blessed."""
    changes = []
    renamed: dict[str, str] = {}
    for path, document in ((note.pair.source, note.source), (note.pair.target, note.target)):
        headings = [block for block in version_headings(document, version) if is_undated(block)]
        if document and headings and (before := project.tree.read(path)):
            after = _dated(before, headings, day)
            changes.append(Change(path, before, after))
            blocks = zip(document.blocks, parse(after).blocks, strict=True)
            renamed |= {old.fingerprint: new.fingerprint for old, new in blocks}
    if not (changes and note.origin == "record"):
        return changes  # With no record, history will see both sides change together.

    def follow(side: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(renamed.get(fingerprint, fingerprint) for fingerprint in side)

    record = tuple(
        entry._replace(source=follow(entry.source), target=follow(entry.target)) for entry in note.record
    )
    return changes + note.record_changes(record)


def static_version(data: bytes) -> str | None:
    """The version that a pyproject.toml states, unless it leaves that to a build tool."""
    table = _version_table(_toml(data))
    return table["version"] if table else None


def with_version(data: bytes, version: str) -> bytes:
    """`data` with its static version replaced, and every other byte as it was."""
    wanted = _toml(data)
    table = _version_table(wanted)
    if table is None:
        return data
    old, table["version"] = table["version"], version
    # The old version may also stand in a comment or a pin, so the parser says which occurrence is the one.
    for match in re.finditer(re.escape(old.encode()), data):
        edited = data[: match.start()] + version.encode() + data[match.end() :]
        if _toml(edited) == wanted:
            return edited
    return data


def _dated(data: bytes, headings: list[Block], day: date) -> bytes:
    encoding = decode(data)[1].encoding
    lines = _LINE_START.split(data.decode(encoding))
    for heading in headings:
        for index in range(heading.line - 1, heading.end_line):
            lines[index] = _PLACEHOLDER.sub(
                lambda match: day.isoformat().replace("-", match[1]), lines[index]
            )
    return "".join(lines).encode(encoding)


def _toml(data: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except ValueError:
        return {}


def _version_table(document: dict[str, Any]) -> dict[str, Any] | None:
    for keys in _VERSION_TABLES:
        table: Any = document
        for key in keys:
            table = table.get(key) if isinstance(table, dict) else None
        if isinstance(table, dict) and "version" in table.get("dynamic", ()):
            return None
        if isinstance(table, dict) and isinstance(table.get("version"), str):
            return table
    return None
