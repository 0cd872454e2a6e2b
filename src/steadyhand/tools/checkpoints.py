"""The checkpoint, changes and undo tools."""

from io import BytesIO

from steadyhand.errors import Refusal
from steadyhand.fs.commit import Step
from steadyhand.fs.history import Reversal, plan_reversal
from steadyhand.tools.call import Call
from steadyhand.tools.page import plain, read_page
from steadyhand.tools.result import Result, first_rows, listing, plural, printable
from steadyhand.tools.schema import Schema, Tool, record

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
    mark, spans = space.history.since(mark)
    steps = [Step(path, span.before, span.after) for path, span in spans.items()]
    diff = "".join(mutation.diff_as(space.name_of(mutation.path)) for mutation in space.mutations(steps))
    paths = space.names_of(steps)
    whole = "".join(f"{row}\n" for row in _rows(call, steps, paths)) + diff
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
    mark, spans = space.history.since(mark)
    reversal = Reversal()

    def plan() -> list[Step]:
        nonlocal reversal
        reversal = plan_reversal(space.fs, spans)
        if reversal.contested and not skip_conflicts:
            raise Refusal(
                "conflict",
                f"someone else has changed {listing(map(space.name_of, reversal.contested))} since. "
                "Set skip_conflicts to leave those as they are and undo the rest.",
            )
        return reversal.steps

    steps = call.transact(plan)
    for left, why in ((reversal.contested, "changed by someone else"), (reversal.occupied, "not empty")):
        if left:
            call.notes.append(f"[left, as {why}: {listing(map(space.name_of, left))}]")
    paths = space.names_of(steps)
    rows = [
        f"[undid the changes to {plural(len(paths), 'path')} since {mark}]",
        *first_rows(_rows(call, steps, paths)),
    ]
    return Result("\n".join(rows), mark=mark, paths=paths, count=len(paths))


def _rows(call: Call, steps: list[Step], paths: tuple[str, ...]) -> list[str]:
    """`A`, `D` or `M`, and the path."""
    by_name = {call.space.name_of(step.path): step for step in steps}
    named = ((name, by_name[name]) for name in paths)
    return [
        f"{'M' if step.old and step.new else 'A' if step.new else 'D'} {printable(name)}"
        for name, step in named
    ]
