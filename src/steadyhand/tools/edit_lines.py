"""The edit_lines tool."""

from functools import partial

from steadyhand.errors import Refusal
from steadyhand.text.lines import Line, make_line
from steadyhand.text.splice import OPERATIONS, Edit, Stale, arrange, parse_edit, plan_splice
from steadyhand.tools.call import Call
from steadyhand.tools.edit import edit_text
from steadyhand.tools.page import anchored, longest_line
from steadyhand.tools.result import Result, plural, printable
from steadyhand.tools.schema import PATH, Tool, record
from steadyhand.tools.workspace import View

MOST_PRINTED = 40


def tool() -> Tool:
    edit = record(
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
        record(["path", "edits"], path=PATH, edits={"type": "array", "minItems": 1, "items": edit}),
        run,
        changes_file=True,
    )


def run(call: Call, path: str, edits: list[dict[str, str]]) -> Result:
    space = call.space
    arranged = arrange([parse_edit(edit["op"], edit["at"], edit.get("text")) for edit in edits])
    # A range names its two ends by their hashes, but not the lines between them.
    between = (number for edit in arranged for number in range(edit.first.line + 1, edit.last.line))
    if all(space.shown.has(call.real, number) for number in between):
        call.quoted = [call.real]
    as_shown = partial(space.shown.agrees, call.real)
    try:
        done = edit_text(call, lambda data: plan_splice(data, arranged, space.hasher, as_shown))
    except Stale as stale:
        raise _stale(call, path, stale, arranged) from None
    added = [make_line(number, content, longest_line(space.limits)) for number, content in done.added.items()]
    space.shown.move(call.real, done.moved)
    space.shown.add(call.real, added)
    text = _report(call, path, added, sum(edit.removed for edit in arranged))
    return Result(text, paths=(space.name_of(call.real),), line=arranged[0].start + 1, count=len(arranged))


def _report(call: Call, path: str, added: list[Line], removed: int) -> str:
    if not added:
        return f"[edited {printable(path)}: deleted {plural(removed, 'line')}]"
    if (
        len(added) <= MOST_PRINTED
        and sum(len(line.content) for line in added) <= call.space.limits.read_bytes
    ):
        return "\n".join(anchored(line, call.space.hasher) for line in added)
    first, last = added[0].number, added[-1].number
    suggestion = call.space.suggest(View(path, first, last - first + 1, anchors=True))
    return f"[edited {printable(path)}: wrote {plural(len(added), 'line')}] To view them: {suggestion}"


def _stale(call: Call, path: str, stale: Stale, edits: list[Edit]) -> Refusal:
    """Shows no anchor: a model would retry with it unseen, and overwrite someone's change."""
    if stale.content is None:
        problem = f"line {stale.line} is past the end: the file has {plural(stale.total, 'line')}"
        view = View(path, 1, None, anchors=True)
    else:
        now = printable(stale.content.decode())
        problem = f"line {stale.line} changed since it was read (now: {now})"
        first, last = min(edit.first.line for edit in edits), max(edit.last.line for edit in edits)
        view = View(path, first, last - first + 1, anchors=True)
    return Refusal("stale_anchor", f"{problem}.\nRead it again: {call.space.suggest(view)}")
