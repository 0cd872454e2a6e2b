"""The read tool."""

import sys
from dataclasses import replace
from functools import partial
from io import BytesIO
from os import SEEK_END
from typing import BinaryIO, NamedTuple

from steadyhand.errors import Refusal
from steadyhand.fs import Stat
from steadyhand.text.encoding import BOM, is_utf8, refuse_binary, to_displayed
from steadyhand.text.lines import Line, count_lines, describe_line_endings
from steadyhand.tools.call import Call
from steadyhand.tools.options import Limits
from steadyhand.tools.page import LinePage, format_anchored, format_numbered, read_page
from steadyhand.tools.result import Result, plural
from steadyhand.tools.schema import PATH, Tool, object_schema
from steadyhand.tools.workspace import SuggestedRead

SNIFFED_BYTES = 8192


class _TextSource(NamedTuple):
    """An open file, ready to be shown."""

    stream: BinaryIO  # Gives UTF-8.
    text: bytes | None  # All that the stream holds, or None for a file too large to read whole.
    start: bytes  # Its first `SNIFFED_BYTES`.
    size: int
    encoding: str | None
    version: bytes | Stat  # What tells this version of the file from another.


def build_tool(limits: Limits) -> Tool:
    """Define the read tool, whose description states the limits of a page."""
    return Tool(
        "read",
        "Read a text file of any size; prefer it to cat, head or sed, and use it before an edit. "
        "Gives each line as its number, a tab and its text (number and tab are not in the file), at most "
        f"{limits.read_lines} lines and {limits.read_bytes} bytes, then the offset to continue from. "
        "Very long lines are cut. Binary files are refused.",
        object_schema(
            ["path"],
            path=PATH,
            offset={"type": "integer", "minimum": 1, "description": "First line, from 1"},
            limit={"type": "integer", "minimum": 1, "description": "Most lines"},
            anchors={"type": "boolean", "description": "Print LINE:HASH:TEXT"},
        ),
        run,
        read_only=True,
    )


def run(
    call: Call,
    path: str,
    offset: int = 1,
    limit: int | None = None,
    anchors: bool = False,
    *,
    truncate: bool = True,
) -> Result:
    """Show a page of the call's file. With `truncate=False`, no limit on a page or a line applies."""
    workspace = call.workspace
    format_row = partial(format_anchored, hasher=workspace.hasher) if anchors else format_numbered
    stat = workspace.fs.lstat(call.real_path)
    limits = workspace.limits if truncate else _lift_limits(workspace.limits, stat)
    with workspace.fs.open(call.real_path) as file:
        source = _open_source(file, stat, workspace.encoding_of(call.real_path), limits.edit_bytes)
        _refuse_binary_file(call, source)
        page = read_page(source.stream, offset - 1, limit, limits, format_row)
    if not page.lines and offset > 1:
        raise Refusal(
            "offset_past_end",
            f"offset {offset} is past the end: the file has {plural(page.skipped, 'line')}. Use a lower one.",
        )
    next_offset = offset + len(page.lines)
    total = _count_total_lines(source, page, offset)
    is_cut = any(line.cut for line in page.lines)
    has_bad_bytes = any(map(_has_bad_bytes, page.lines))
    call.notes += _describe_format(source, has_bad_bytes)

    rows = list(page.rows) if page.lines else ["[empty file]"]
    if has_bad_bytes:
        rows.append("[bytes that are not valid UTF-8 text are shown as U+FFFD; this file cannot be edited]")
    if page.more:
        suggestion = workspace.suggest(SuggestedRead(path, next_offset, limit, anchors))
        extent = f"lines {offset}-{next_offset - 1}" + (f" of {total}" if total else "")
        rows.append(f"[{extent} shown; to continue: {suggestion}]")

    _remember_page(call, source, page, is_exact=not (is_cut or has_bad_bytes))
    if workspace.hooks.after_read:
        call.after_hooks.append(partial(workspace.hooks.after_read, call.real_path))
    truncated = page.more or is_cut
    return Result(
        "\n".join(rows),
        paths=(workspace.name_of(call.real_path),),
        content=_get_content(source, page, is_whole=offset == 1 and not truncated),
        line=offset,
        count=len(page.lines),
        total_lines=total,
        truncated=truncated,
        next_offset=next_offset if page.more else None,
    )


def _lift_limits(limits: Limits, stat: Stat | None) -> Limits:
    max_bytes = limits.write_bytes
    if stat and stat.size > max_bytes:
        raise Refusal("too_large", f"the file is over the limit of {max_bytes:,} bytes. Read it in pages.")
    return replace(
        limits, read_lines=sys.maxsize, read_bytes=sys.maxsize, line_bytes=max_bytes, edit_bytes=max_bytes
    )


def _open_source(file: BinaryIO, stat: Stat | None, encoding: str | None, max_bytes: int) -> _TextSource:
    """Prepare a file to be shown.

    One that is small enough to edit is read whole, which costs little and tells its length and its format.
    """
    stored = _read_whole(file, stat, max_bytes)
    if stored is not None:
        text = to_displayed(stored, encoding)
        return _TextSource(
            BytesIO(text), text, text[:SNIFFED_BYTES], size=len(text), encoding=encoding, version=stored
        )
    if encoding:
        raise Refusal("too_large", f"the file is too large to read as {encoding}. Convert it with iconv.")
    file.seek(0)
    start = file.read(SNIFFED_BYTES)
    return _TextSource(file, None, start, size=file.seek(0, SEEK_END), encoding=None, version=stat or b"")


def _read_whole(file: BinaryIO, stat: Stat | None, max_bytes: int) -> bytes | None:
    """Return a file's bytes, or None if it is too large or has grown since `stat`."""
    if stat is None or stat.size > max_bytes:
        return None
    data = file.read(stat.size + 1)
    return data if len(data) <= stat.size else None


def _refuse_binary_file(call: Call, source: _TextSource) -> None:
    workspace = call.workspace
    if workspace.is_log(call.real_path):  # A result that names a log promises that it can be read.
        return
    try:
        refuse_binary(source.start)
    except Refusal:
        if workspace.seen.get(call.real_path):  # It was text before. No read can show that change.
            workspace.seen.note_read(call.real_path, source.version, source.size, None)
        raise


def _count_total_lines(source: _TextSource, page: LinePage, offset: int) -> int | None:
    """Return the length of the file, or None if it would have to be read to its end for that."""
    if not page.more:
        return offset - 1 + len(page.lines)
    return None if source.text is None else count_lines(source.text)


def _remember_page(call: Call, source: _TextSource, page: LinePage, is_exact: bool) -> None:
    """Note what the model has seen. A page counts only if it shows its bytes exactly."""
    call.workspace.shown.add(call.real_path, page.lines)
    if source.encoding and any("\ufffd" in line.text for line in page.lines):
        is_exact = False
    extent = page.extent if is_exact else None
    call.workspace.seen.note_read(call.real_path, source.version, source.size, extent)


def _describe_format(source: _TextSource, page_has_bad_bytes: bool) -> list[str]:
    """Return notes on what the page does not show, and a write would lose."""
    text = source.start if source.text is None else source.text
    traits = []
    if source.encoding:
        traits.append(f"the encoding {source.encoding}")
    if text.startswith(BOM):
        traits.append("a BOM")
    endings = describe_line_endings(text)
    if endings not in (None, "LF"):
        traits.append(f"{endings} line endings")
    notes = [f"[the file has {' and '.join(traits)}, which edits keep]"] if traits else []
    if not page_has_bad_bytes and source.text is not None and not is_utf8(source.text):
        notes.append("[other lines are not valid UTF-8 text; this file cannot be edited]")
    return notes


def _get_content(source: _TextSource, page: LinePage, is_whole: bool) -> str:
    """Return the page without line numbers. A whole file keeps its own line endings."""
    if is_whole and source.text:
        return source.text.decode("utf-8-sig", "replace")
    return "".join(f"{line.text}\n" for line in page.lines)


def _has_bad_bytes(line: Line) -> bool:
    return b"\0" in line.content or line.text.encode() != line.content
