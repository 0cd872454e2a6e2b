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
    """Define the edit_lines tool."""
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
    """Apply edits by anchor to the call's file, all of them or none."""
    workspace = call.workspace
    ordered = order_edits([parse_edit(edit["op"], edit["at"], edit.get("text")) for edit in edits])
    if all(_is_range_shown(call, edit) for edit in ordered):
        call.quoted_paths = [call.real_path]
    was_shown = partial(workspace.shown.agrees, call.real_path)
    try:
        done = edit_text(call, lambda data: plan_splice(data, ordered, workspace.hasher, was_shown))
    except StaleLine as stale:
        raise _explain_stale_line(call, path, stale, ordered) from None
    longest = longest_line(workspace.limits)
    added = [make_line(number, content, longest) for number, content in done.added.items()]
    workspace.shown.move(call.real_path, done.moved)
    workspace.shown.add(call.real_path, added)
    text = _report(call, path, added, sum(edit.removed for edit in ordered))
    return Result(
        text, paths=(workspace.name_of(call.real_path),), line=ordered[0].start + 1, count=len(ordered)
    )


def _is_range_shown(call: Call, edit: LineEdit) -> bool:
    """Return whether the lines between an edit's two anchors were shown. The anchors vouch for the ends."""
    between = range(edit.first.line + 1, edit.last.line)
    return all(call.workspace.shown.has(call.real_path, number) for number in between)


def _report(call: Call, path: str, added: list[Line], removed: int) -> str:
    if not added:
        return f"[edited {printable(path)}: deleted {plural(removed, 'line')}]"
    size = sum(len(line.content) for line in added)
    if len(added) <= MAX_PRINTED and size <= call.workspace.limits.read_bytes:
        return "\n".join(format_anchored(line, call.workspace.hasher) for line in added)
    first, last = added[0].number, added[-1].number
    suggestion = call.workspace.suggest(SuggestedRead(path, first, last - first + 1, anchors=True))
    return f"[edited {printable(path)}: wrote {plural(len(added), 'line')}] To view them: {suggestion}"


def _explain_stale_line(call: Call, path: str, stale: StaleLine, edits: list[LineEdit]) -> Refusal:
    """Return the refusal of a stale line.

    It shows no anchor: a model would retry with that unseen, and overwrite someone's change.
    """
    if stale.content is None:
        problem = f"line {stale.line} is past the end: the file has {plural(stale.total, 'line')}"
        view = SuggestedRead(path, 1, None, anchors=True)
    else:
        now = printable(stale.content.decode())
        problem = f"line {stale.line} changed since it was read (now: {now})"
        first = min(edit.first.line for edit in edits)
        last = max(edit.last.line for edit in edits)
        view = SuggestedRead(path, first, last - first + 1, anchors=True)
    return Refusal("stale_anchor", f"{problem}.\nRead it again: {call.workspace.suggest(view)}")
