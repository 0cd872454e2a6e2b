"""The read tool."""

import sys
from dataclasses import replace
from functools import partial
from io import BytesIO
from typing import BinaryIO

from steadyhand.errors import Refusal
from steadyhand.fs import Stat
from steadyhand.text.encoding import BOM, as_shown, is_utf8, refuse_binary
from steadyhand.text.lines import Line, count_lines, line_endings
from steadyhand.tools.call import Call
from steadyhand.tools.options import Limits
from steadyhand.tools.page import anchored, numbered, read_page
from steadyhand.tools.result import Result, plural
from steadyhand.tools.schema import PATH, Tool, record
from steadyhand.tools.workspace import View

SNIFFED_BYTES = 8192


def tool(limits: Limits) -> Tool:
    return Tool(
        "read",
        "Read a text file of any size; prefer it to cat, head or sed, and use it before an edit. "
        "Gives each line as its number, a tab and its text (number and tab are not in the file), at most "
        f"{limits.read_lines} lines and {limits.read_bytes} bytes, then the offset to continue from. "
        "Very long lines are cut. Binary files are refused.",
        record(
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
    space = call.space
    row = partial(anchored, hasher=space.hasher) if anchors else numbered
    stat, encoding = space.fs.lstat(call.real), space.encoding_of(call.real)
    limits = space.limits if truncate else _unlimited(space.limits, stat)
    with space.fs.open(call.real) as file:
        stored = _whole(file, stat, limits.edit_bytes)
        if stored is None and encoding:
            raise Refusal("too_large", f"the file is too large to read as {encoding}. Convert it with iconv.")
        text = None if stored is None else as_shown(stored, encoding)
        stream = file if text is None else BytesIO(text)
        stream.seek(0)
        start = stream.read(SNIFFED_BYTES)
        size = stream.seek(0, 2) if text is None else len(text)
        note_read = partial(
            space.seen.note_read, call.real, stored if stored is not None else stat or b"", size
        )
        try:
            if not space.is_log(call.real):  # A result that names a log promises that it can be read.
                refuse_binary(start)
        except Refusal:
            if space.seen.get(call.real):  # It was text before. No read can show that change.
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
        suggestion = space.suggest(View(path, following, limit, anchors))
        extent = f"lines {offset}-{following - 1}" + (f" of {total}" if total else "")
        notes.append(f"[{extent} shown; to continue: {suggestion}]")
    space.shown.add(call.real, page.lines)
    is_cut = any(line.cut for line in page.lines)
    is_garbled |= encoding is not None and any("\ufffd" in line.text for line in page.lines)
    note_read(None if is_cut or is_garbled else page.extent)
    if space.hooks.after_read:
        call.guidance.append(partial(space.hooks.after_read, call.real))
    truncated = page.more or is_cut
    is_whole = text is not None and offset == 1 and not truncated
    return Result(
        "\n".join(page.rows + notes),
        paths=(space.name_of(call.real),),
        content=text.decode("utf-8-sig", "replace") if text and is_whole else _content(page.lines),
        line=offset,
        count=len(page.lines),
        total_lines=total,
        truncated=truncated,
        next_offset=following if page.more else None,
    )


def _unlimited(limits: Limits, stat: Stat | None) -> Limits:
    largest = limits.write_bytes
    if stat and stat.size > largest:
        raise Refusal("too_large", f"the file is over the limit of {largest:,} bytes. Read it in pages.")
    return replace(
        limits, read_lines=sys.maxsize, read_bytes=sys.maxsize, line_bytes=largest, edit_bytes=largest
    )


def _whole(file: BinaryIO, stat: Stat | None, largest: int) -> bytes | None:
    """A file small enough to edit is read whole, which costs little and tells its length and its format."""
    if stat is None or stat.size > largest:
        return None
    data = file.read(stat.size + 1)
    return data if len(data) <= stat.size else None


def _format_notes(text: bytes, encoding: str | None) -> list[str]:
    """What the lines do not show, and a write would lose."""
    traits = [f"the encoding {encoding}"] if encoding else []
    traits += ["a BOM"] if text.startswith(BOM) else []
    traits += [f"{endings} line endings"] if (endings := line_endings(text)) not in (None, "LF") else []
    return [f"[the file has {' and '.join(traits)}, which edits keep]"] if traits else []


def _content(lines: list[Line]) -> str:
    return "".join(f"{line.text}\n" for line in lines)


def _has_bad_bytes(line: Line) -> bool:
    return b"\0" in line.content or line.text.encode() != line.content
