"""The read tool."""

import sys
from dataclasses import replace
from functools import partial
from io import BytesIO
from typing import BinaryIO

from steadyhand.errors import Refusal
from steadyhand.fs import Stat
from steadyhand.text.encoding import BOM, is_utf8, refuse_binary, to_displayed
from steadyhand.text.lines import Line, count_lines, describe_line_endings
from steadyhand.tools.call import Call
from steadyhand.tools.options import Limits
from steadyhand.tools.page import format_anchored, format_numbered, read_page
from steadyhand.tools.result import Result, plural
from steadyhand.tools.schema import PATH, Tool, object_schema
from steadyhand.tools.workspace import SuggestedRead

SNIFFED_BYTES = 8192


def build_tool(limits: Limits) -> Tool:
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
    workspace = call.workspace
    row = partial(format_anchored, hasher=workspace.hasher) if anchors else format_numbered
    stat, encoding = workspace.fs.lstat(call.real_path), workspace.encoding_of(call.real_path)
    limits = workspace.limits if truncate else _unlimited(workspace.limits, stat)
    with workspace.fs.open(call.real_path) as file:
        stored = _whole(file, stat, limits.edit_bytes)
        if stored is None and encoding:
            raise Refusal("too_large", f"the file is too large to read as {encoding}. Convert it with iconv.")
        text = None if stored is None else to_displayed(stored, encoding)
        stream = file if text is None else BytesIO(text)
        stream.seek(0)
        start = stream.read(SNIFFED_BYTES)
        size = stream.seek(0, 2) if text is None else len(text)
        note_read = partial(
            workspace.seen.note_read, call.real_path, stored if stored is not None else stat or b"", size
        )
        try:
            if not workspace.is_log(
                call.real_path
            ):  # A result that names a log promises that it can be read.
                refuse_binary(start)
        except Refusal:
            if workspace.seen.get(call.real_path):  # It was text before. No read can show that change.
                note_read(None)
            raise
        page = read_page(stream, offset - 1, limit, limits, row)
    if not page.lines and offset > 1:
        raise Refusal(
            "offset_past_end",
            f"offset {offset} is past the end: the file has {plural(page.skipped, 'line')}. Use a lower one.",
        )
    following = offset + len(page.lines)
    total = following - 1 if not page.more else None if text is None else count_lines(text)
    call.notes += _format_notes(start if text is None else text, encoding)
    notes = [] if page.lines else ["[empty file]"]
    if is_garbled := any(map(_has_bad_bytes, page.lines)):
        notes.append("[bytes that are not valid UTF-8 text are shown as U+FFFD; this file cannot be edited]")
    elif text is not None and not is_utf8(text):
        call.notes.append("[other lines are not valid UTF-8 text; this file cannot be edited]")
    if page.more:
        suggestion = workspace.suggest(SuggestedRead(path, following, limit, anchors))
        extent = f"lines {offset}-{following - 1}" + (f" of {total}" if total else "")
        notes.append(f"[{extent} shown; to continue: {suggestion}]")
    workspace.shown.add(call.real_path, page.lines)
    is_cut = any(line.cut for line in page.lines)
    is_garbled |= encoding is not None and any("\ufffd" in line.text for line in page.lines)
    note_read(None if is_cut or is_garbled else page.extent)
    if workspace.hooks.after_read:
        call.after_hooks.append(partial(workspace.hooks.after_read, call.real_path))
    truncated = page.more or is_cut
    is_whole = text is not None and offset == 1 and not truncated
    return Result(
        "\n".join(page.rows + notes),
        paths=(workspace.name_of(call.real_path),),
        content=text.decode("utf-8-sig", "replace") if text and is_whole else _content(page.lines),
        line=offset,
        count=len(page.lines),
        total_lines=total,
        truncated=truncated,
        next_offset=following if page.more else None,
    )


def _unlimited(limits: Limits, stat: Stat | None) -> Limits:
    max_bytes = limits.write_bytes
    if stat and stat.size > max_bytes:
        raise Refusal("too_large", f"the file is over the limit of {max_bytes:,} bytes. Read it in pages.")
    return replace(
        limits, read_lines=sys.maxsize, read_bytes=sys.maxsize, line_bytes=max_bytes, edit_bytes=max_bytes
    )


def _whole(file: BinaryIO, stat: Stat | None, max_bytes: int) -> bytes | None:
    """A file small enough to edit is read whole, which costs little and tells its length and its format."""
    if stat is None or stat.size > max_bytes:
        return None
    data = file.read(stat.size + 1)
    return data if len(data) <= stat.size else None


def _format_notes(text: bytes, encoding: str | None) -> list[str]:
    """What the lines do not show, and a write would lose."""
    traits = [f"the encoding {encoding}"] if encoding else []
    traits += ["a BOM"] if text.startswith(BOM) else []
    traits += (
        [f"{endings} line endings"] if (endings := describe_line_endings(text)) not in (None, "LF") else []
    )
    return [f"[the file has {' and '.join(traits)}, which edits keep]"] if traits else []


def _content(lines: list[Line]) -> str:
    return "".join(f"{line.text}\n" for line in lines)


def _has_bad_bytes(line: Line) -> bool:
    return b"\0" in line.content or line.text.encode() != line.content
