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
    mark = call.workspace.history.checkpoint()
    return Result(f"[checkpoint {mark}]", mark=mark)


def changes(call: Call, mark: str | None = None, offset: int = 0) -> Result:
    workspace = call.workspace
    mark, timeline = workspace.history.collect_since(mark)
    changed = find_net_changes(timeline.steps())
    # Renames go last: git would take the plain diff of another file for a part of the rename before it.
    in_order = sorted(changed, key=lambda each: (each.origin != each.path, each.path))
    diff = "".join(_diff(workspace, each) for each in in_order)
    paths = workspace.names_of(changed)
    whole = "".join(f"{row}\n" for row in _rows(workspace, changed)) + diff
    page = read_page(
        BytesIO(whole.encode(errors="backslashreplace")), offset, None, workspace.limits, format_plain
    )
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
    workspace = call.workspace
    mark, timeline = workspace.history.collect_since(mark)
    reversal = Reversal()

    def plan() -> list[FileStep]:
        nonlocal reversal
        reversal = plan_reversal(workspace.fs, timeline)
        if reversal.contested and not skip_conflicts:
            raise Refusal(
                "conflict",
                f"someone else has changed {join_names(map(workspace.name_of, reversal.contested))} since. "
                "Set skip_conflicts to leave those as they are and undo the rest.",
            )
        call.quoted_paths = {
            step.path for step in reversal.steps
        }  # It removes only what earlier calls put there.
        return reversal.steps

    changed = find_net_changes(call.transact(plan, "undo"))
    for left, why in ((reversal.contested, "changed by someone else"), (reversal.occupied, "not empty")):
        if left:
            call.notes.append(f"[left, as {why}: {join_names(map(workspace.name_of, left))}]")
    paths = workspace.names_of(changed)
    rows = [
        f"[undid the changes to {plural(len(paths), 'path')} since {mark}]",
        *limit_rows(_rows(workspace, changed)),
    ]
    return Result("\n".join(rows), mark=mark, paths=paths, count=len(paths))


def _diff(workspace: Workspace, outcome: NetChange) -> str:
    before = get_content(outcome.before)
    after = get_content(outcome.after)
    encoding = workspace.encoding_of(outcome.path)
    if outcome.origin == outcome.path or outcome.is_folder:
        return Mutation(outcome.path, before, after, encoding).diff_as(workspace.name_of(outcome.path))
    old_name, new_name = (workspace.name_of(path).lstrip("/") for path in (outcome.origin, outcome.path))
    return rename_diff(
        old_name, new_name, to_displayed(before or b"", encoding), to_displayed(after or b"", encoding)
    )


def _rows(workspace: Workspace, changed: list[NetChange]) -> list[str]:
    """`A`, `D`, `M` or `R`, and the path."""
    rows = []
    for each in sorted(changed, key=lambda each: workspace.name_of(each.origin)):
        name = printable(workspace.name_of(each.path))
        if each.origin != each.path:
            rows.append(f"R {printable(workspace.name_of(each.origin))} -> {name}")
        else:
            rows.append(f"{'M' if each.before and each.after else 'A' if each.after else 'D'} {name}")
    return rows
