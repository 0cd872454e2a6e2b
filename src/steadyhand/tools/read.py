"""The read tool."""

from functools import partial

from steadyhand.errors import Refusal
from steadyhand.text.encoding import refuse_binary
from steadyhand.text.lines import Line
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
        "Read a UTF-8 text file of any size; prefer it to cat, head or sed, and use it before an edit. "
        "Gives each line as its number, a tab and its text (number and tab are not in the file), at most "
        f"{limits.read_lines} lines and {limits.read_bytes} bytes, then the offset to continue from. "
        "Very long lines are cut and marked. Binary files are refused.",
        record(
            ["path"],
            path=PATH,
            offset={"type": "integer", "minimum": 1, "description": "First line, from 1"},
            limit={"type": "integer", "minimum": 1, "description": "Most lines to return"},
            anchors={"type": "boolean", "description": "Print LINE:HASH:TEXT, for edits by anchor"},
        ),
        run,
        read_only=True,
    )


def run(call: Call, path: str, offset: int = 1, limit: int | None = None, anchors: bool = False) -> Result:
    space = call.space
    row = partial(anchored, hasher=space.hasher) if anchors else numbered
    with space.fs.open(call.real) as stream:
        if not space.is_log(call.real):  # A result that names a log promises that it can be read.
            refuse_binary(stream.read(SNIFFED_BYTES))
        page = read_page(stream, offset - 1, limit, space.limits, row)
    if not page.lines and offset > 1:
        raise Refusal(
            "offset_past_end",
            f"offset {offset} is past the end: the file has {plural(page.skipped, 'line')}. Use a lower one.",
        )
    notes = [] if page.lines else ["[empty file]"]
    if any(map(_has_bad_bytes, page.lines)):
        notes.append("[bytes that are not valid UTF-8 text are shown as U+FFFD; this file cannot be edited]")
    if page.more:
        following = offset + len(page.lines)
        suggestion = space.suggest(View(path, following, limit, anchors))
        notes.append(f"[lines {offset}-{following - 1} shown; to continue: {suggestion}]")
    space.shown.add(call.real, page.lines)
    if space.hooks.after_read:
        call.guidance = partial(space.hooks.after_read, call.real)
    return Result("\n".join(page.rows + notes))


def _has_bad_bytes(line: Line) -> bool:
    return b"\0" in line.content or line.text.encode() != line.content
