"""The checkpoint, changes and undo tools."""

from io import BytesIO

from steadyhand.errors import Refusal
from steadyhand.fs.net_changes import NetChange, find_net_changes
from steadyhand.fs.reversal import Reversal, plan_reversal
from steadyhand.fs.steps import FileStep, get_content
from steadyhand.text.diff import rename_diff
from steadyhand.text.encoding import to_displayed
from steadyhand.tools.call import Call
from steadyhand.tools.options import Mutation
from steadyhand.tools.page import format_plain, read_page
from steadyhand.tools.result import Result, join_names, limit_rows, plural, printable
from steadyhand.tools.schema import Schema, Tool, object_schema
from steadyhand.tools.workspace import Workspace

_MARK: Schema = {"type": "string", "description": "From checkpoint; default the latest, or else the start"}


def build_tools() -> list[Tool]:
    """Define the checkpoint, changes and undo tools."""
    offset = {"type": "integer", "minimum": 0, "description": "Lines to skip"}
    skip = {"type": "boolean", "description": "Leave those files, and undo the rest"}
    return [
        Tool(
            "checkpoint",
            "Mark this moment, for changes and undo. Use it before work that may have to be taken back.",
            object_schema([]),
            checkpoint,
            read_only=True,
            reach="search",
        ),
        Tool(
            "changes",
            "Show as a diff what the file tools have changed since a checkpoint.",
            object_schema([], mark=_MARK, offset=offset),
            changes,
            read_only=True,
            reach="search",
        ),
        Tool(
            "undo",
            "Take back all that the file tools have changed since a checkpoint, but not what commands did. "
            "Refuses if someone else has changed one of those files.",
            object_schema([], mark=_MARK, skip_conflicts=skip),
            undo,
            changes_file=True,
            reach="tree",
        ),
    ]


def checkpoint(call: Call) -> Result:
    """Make a checkpoint."""
    mark = call.workspace.history.checkpoint()
    return Result(f"[checkpoint {mark}]", mark=mark)


def changes(call: Call, mark: str | None = None, offset: int = 0) -> Result:
    """List and diff what the file tools have changed since a checkpoint, a page at a time."""
    workspace = call.workspace
    mark, timeline = workspace.history.collect_since(mark)
    changed = find_net_changes(timeline.steps())
    # Renames go last: git would take the plain diff of another file for a part of the rename before it.
    in_order = sorted(changed, key=lambda change: (change.origin != change.path, change.path))
    diff = "".join(_format_diff(workspace, change) for change in in_order)
    paths = workspace.names_of(changed)
    report = "".join(f"{row}\n" for row in _format_rows(workspace, changed)) + diff
    stream = BytesIO(report.encode(errors="backslashreplace"))
    page = read_page(stream, offset, None, workspace.limits, format_plain)
    next_offset = page.skipped + len(page.rows) if page.more else None
    rows = [f"[{plural(len(paths), 'path')} changed since {mark}]", *page.rows]
    if next_offset:
        rows.append(f"[more follows; to continue: offset={next_offset}]")
    return Result(
        "\n".join(rows),
        mark=mark,
        diff=diff,
        paths=paths,
        count=len(paths),
        truncated=page.more,
        next_offset=next_offset,
    )


def undo(call: Call, mark: str | None = None, skip_conflicts: bool = False) -> Result:
    """Take back all that the file tools have changed since a checkpoint."""
    workspace = call.workspace
    mark, timeline = workspace.history.collect_since(mark)
    reversal = Reversal()

    def plan() -> list[FileStep]:
        nonlocal reversal
        reversal = plan_reversal(workspace.fs, timeline)
        if reversal.contested and not skip_conflicts:
            names = join_names(map(workspace.name_of, reversal.contested))
            raise Refusal(
                "conflict",
                f"someone else has changed {names} since. "
                "Set skip_conflicts to leave those as they are and undo the rest.",
            )
        # An undo removes only what earlier calls put there.
        call.quoted_paths = {step.path for step in reversal.steps}
        return reversal.steps

    changed = find_net_changes(call.transact(plan, "undo"))
    if reversal.contested:
        names = join_names(map(workspace.name_of, reversal.contested))
        call.notes.append(f"[left, as changed by someone else: {names}]")
    if reversal.occupied:
        names = join_names(map(workspace.name_of, reversal.occupied))
        call.notes.append(f"[left, as not empty: {names}]")
    paths = workspace.names_of(changed)
    rows = [
        f"[undid the changes to {plural(len(paths), 'path')} since {mark}]",
        *limit_rows(_format_rows(workspace, changed)),
    ]
    return Result("\n".join(rows), mark=mark, paths=paths, count=len(paths))


def _format_diff(workspace: Workspace, change: NetChange) -> str:
    before = get_content(change.before)
    after = get_content(change.after)
    encoding = workspace.encoding_of(change.path)
    if change.origin == change.path or change.is_folder:
        return Mutation(change.path, before, after, encoding).diff_as(workspace.name_of(change.path))
    old_name = workspace.name_of(change.origin).lstrip("/")
    new_name = workspace.name_of(change.path).lstrip("/")
    return rename_diff(
        old_name, new_name, to_displayed(before or b"", encoding), to_displayed(after or b"", encoding)
    )


def _format_rows(workspace: Workspace, changed: list[NetChange]) -> list[str]:
    """Return a row for each change: `A`, `D`, `M` or `R`, and the path."""
    rows = []
    for change in sorted(changed, key=lambda change: workspace.name_of(change.origin)):
        name = printable(workspace.name_of(change.path))
        if change.origin != change.path:
            rows.append(f"R {printable(workspace.name_of(change.origin))} -> {name}")
        elif change.after is None:
            rows.append(f"D {name}")
        elif change.before is None:
            rows.append(f"A {name}")
        else:
            rows.append(f"M {name}")
    return rows
