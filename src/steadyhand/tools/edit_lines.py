"""The edit_lines tool."""

from functools import partial

from steadyhand.errors import Refusal
from steadyhand.text.lines import Line, make_line
from steadyhand.text.splice import OPERATIONS, LineEdit, StaleLine, order_edits, parse_edit, plan_splice
from steadyhand.tools.call import Call
from steadyhand.tools.edit import edit_text
from steadyhand.tools.page import format_anchored, longest_line
from steadyhand.tools.result import Result, plural, printable
from steadyhand.tools.schema import PATH, Tool, object_schema
from steadyhand.tools.workspace import SuggestedRead

MAX_PRINTED = 40


def build_tool() -> Tool:
    edit = object_schema(
        ["op", "at"],
        op={"type": "string", "enum": list(OPERATIONS)},
        at={"type": "string", "description": "LINE:HASH; for replace and delete also a range A..B"},
        text={"type": "string", "description": "Whole lines, without anchors. Not for delete"},
    )
    return Tool(
        "edit_lines",
        "Replace, delete or insert whole lines by the LINE:HASH anchors that read prints with anchors=true; "
        "prefer it to edit when the old text is long or not unique. Every anchor refers to the file as "
        "read. All edits apply or none: if a line has changed since, read it again. "
        "Returns the new lines with their anchors.",
        object_schema(["path", "edits"], path=PATH, edits={"type": "array", "minItems": 1, "items": edit}),
        run,
        changes_file=True,
    )


def run(call: Call, path: str, edits: list[dict[str, str]]) -> Result:
    workspace = call.workspace
    arranged = order_edits([parse_edit(edit["op"], edit["at"], edit.get("text")) for edit in edits])
    # A range names its two ends by their hashes, but not the lines between them.
    between = (number for edit in arranged for number in range(edit.first.line + 1, edit.last.line))
    if all(workspace.shown.has(call.real_path, number) for number in between):
        call.quoted_paths = [call.real_path]
    as_shown = partial(workspace.shown.agrees, call.real_path)
    try:
        done = edit_text(call, lambda data: plan_splice(data, arranged, workspace.hasher, as_shown))
    except StaleLine as stale:
        raise _stale(call, path, stale, arranged) from None
    added = [
        make_line(number, content, longest_line(workspace.limits)) for number, content in done.added.items()
    ]
    workspace.shown.move(call.real_path, done.moved)
    workspace.shown.add(call.real_path, added)
    text = _report(call, path, added, sum(edit.removed for edit in arranged))
    return Result(
        text, paths=(workspace.name_of(call.real_path),), line=arranged[0].start + 1, count=len(arranged)
    )


def _report(call: Call, path: str, added: list[Line], removed: int) -> str:
    if not added:
        return f"[edited {printable(path)}: deleted {plural(removed, 'line')}]"
    if (
        len(added) <= MAX_PRINTED
        and sum(len(line.content) for line in added) <= call.workspace.limits.read_bytes
    ):
        return "\n".join(format_anchored(line, call.workspace.hasher) for line in added)
    first, last = added[0].number, added[-1].number
    suggestion = call.workspace.suggest(SuggestedRead(path, first, last - first + 1, anchors=True))
    return f"[edited {printable(path)}: wrote {plural(len(added), 'line')}] To view them: {suggestion}"


def _stale(call: Call, path: str, stale: StaleLine, edits: list[LineEdit]) -> Refusal:
    """Shows no anchor: a model would retry with it unseen, and overwrite someone's change."""
    if stale.content is None:
        problem = f"line {stale.line} is past the end: the file has {plural(stale.total, 'line')}"
        view = SuggestedRead(path, 1, None, anchors=True)
    else:
        now = printable(stale.content.decode())
        problem = f"line {stale.line} changed since it was read (now: {now})"
        first, last = min(edit.first.line for edit in edits), max(edit.last.line for edit in edits)
        view = SuggestedRead(path, first, last - first + 1, anchors=True)
    return Refusal("stale_anchor", f"{problem}.\nRead it again: {call.workspace.suggest(view)}")
