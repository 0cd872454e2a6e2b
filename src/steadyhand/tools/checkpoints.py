"""The checkpoint, changes and undo tools."""

from io import BytesIO

from steadyhand.errors import Refusal
from steadyhand.fs.commit import Step
from steadyhand.fs.outcomes import Outcome, outcomes
from steadyhand.fs.reversal import Reversal, plan_reversal
from steadyhand.text.diff import rename_diff
from steadyhand.text.encoding import as_shown
from steadyhand.tools.call import Call
from steadyhand.tools.options import Mutation
from steadyhand.tools.page import plain, read_page
from steadyhand.tools.result import Result, first_rows, listing, plural, printable
from steadyhand.tools.schema import Schema, Tool, record
from steadyhand.tools.workspace import Workspace

_MARK: Schema = {"type": "string", "description": "From checkpoint; default the latest, or else the start"}


def tools() -> list[Tool]:
    offset = {"type": "integer", "minimum": 0, "description": "Lines to skip"}
    skip = {"type": "boolean", "description": "Leave those files, and undo the rest"}
    return [
        Tool(
            "checkpoint",
            "Mark this moment, for changes and undo. Use it before work that may have to be taken back.",
            record([]),
            checkpoint,
            read_only=True,
            reach="search",
        ),
        Tool(
            "changes",
            "Show as a diff what the file tools have changed since a checkpoint.",
            record([], mark=_MARK, offset=offset),
            changes,
            read_only=True,
            reach="search",
        ),
        Tool(
            "undo",
            "Take back all that the file tools have changed since a checkpoint, but not what commands did. "
            "Refuses if someone else has changed one of those files.",
            record([], mark=_MARK, skip_conflicts=skip),
            undo,
            changes_file=True,
            reach="tree",
        ),
    ]


def checkpoint(call: Call) -> Result:
    mark = call.space.history.checkpoint()
    return Result(f"[checkpoint {mark}]", mark=mark)


def changes(call: Call, mark: str | None = None, offset: int = 0) -> Result:
    space = call.space
    mark, timeline = space.history.since(mark)
    changed = outcomes(timeline.steps())
    # Renames go last: git would take the plain diff of another file for a part of the rename before it.
    in_order = sorted(changed, key=lambda each: (each.origin != each.path, each.path))
    diff = "".join(_diff(space, each) for each in in_order)
    paths = space.names_of(changed)
    whole = "".join(f"{row}\n" for row in _rows(space, changed)) + diff
    page = read_page(BytesIO(whole.encode(errors="backslashreplace")), offset, None, space.limits, plain)
    following = page.skipped + len(page.rows) if page.more else None
    rows = [f"[{plural(len(paths), 'path')} changed since {mark}]", *page.rows]
    if following:
        rows.append(f"[more follows; to continue: offset={following}]")
    return Result(
        "\n".join(rows),
        mark=mark,
        diff=diff,
        paths=paths,
        count=len(paths),
        truncated=page.more,
        next_offset=following,
    )


def undo(call: Call, mark: str | None = None, skip_conflicts: bool = False) -> Result:
    space = call.space
    mark, timeline = space.history.since(mark)
    reversal = Reversal()

    def plan() -> list[Step]:
        nonlocal reversal
        reversal = plan_reversal(space.fs, timeline)
        if reversal.contested and not skip_conflicts:
            raise Refusal(
                "conflict",
                f"someone else has changed {listing(map(space.name_of, reversal.contested))} since. "
                "Set skip_conflicts to leave those as they are and undo the rest.",
            )
        call.quoted = {step.path for step in reversal.steps}  # It removes only what earlier calls put there.
        return reversal.steps

    changed = outcomes(call.transact(plan, "undo"))
    for left, why in ((reversal.contested, "changed by someone else"), (reversal.occupied, "not empty")):
        if left:
            call.notes.append(f"[left, as {why}: {listing(map(space.name_of, left))}]")
    paths = space.names_of(changed)
    rows = [
        f"[undid the changes to {plural(len(paths), 'path')} since {mark}]",
        *first_rows(_rows(space, changed)),
    ]
    return Result("\n".join(rows), mark=mark, paths=paths, count=len(paths))


def _diff(space: Workspace, outcome: Outcome) -> str:
    before, after = Step(outcome.path, outcome.before, outcome.after).contents
    encoding = space.encoding_of(outcome.path)
    if outcome.origin == outcome.path or outcome.is_folder:
        return Mutation(outcome.path, before, after, encoding).diff_as(space.name_of(outcome.path))
    old_name, new_name = (space.name_of(path).lstrip("/") for path in (outcome.origin, outcome.path))
    return rename_diff(
        old_name, new_name, as_shown(before or b"", encoding), as_shown(after or b"", encoding)
    )


def _rows(space: Workspace, changed: list[Outcome]) -> list[str]:
    """`A`, `D`, `M` or `R`, and the path."""
    rows = []
    for each in sorted(changed, key=lambda each: space.name_of(each.origin)):
        name = printable(space.name_of(each.path))
        if each.origin != each.path:
            rows.append(f"R {printable(space.name_of(each.origin))} -> {name}")
        else:
            rows.append(f"{'M' if each.before and each.after else 'A' if each.after else 'D'} {name}")
    return rows
