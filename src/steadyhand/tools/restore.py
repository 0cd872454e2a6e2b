"""Putting snapshots from the trash back."""

from steadyhand.errors import Refusal
from steadyhand.fs.mutation import load_for_change
from steadyhand.fs.stage import Stage
from steadyhand.tools.call import Call
from steadyhand.tools.result import Result, join_names
from steadyhand.tools.schema import Tool, object_schema


def build_tool() -> Tool:
    """Define the restore tool, which is for the host alone and is offered to no model."""
    return Tool(
        "restore", "", object_schema(["id"], id={"type": "string"}), run, changes_file=True, reach="tree"
    )


def run(call: Call, id: str) -> Result:
    """Put back a snapshot, or all those of one change."""
    workspace = call.workspace
    if workspace.trash is None:
        raise Refusal("no_snapshot", "this Toolbox has no trash. Open one without trash=False.")
    try:
        snapshots = [workspace.trash.load(snapshot_id) for snapshot_id in workspace.trash.expand_id(id)]
    except KeyError:
        problem = f"the trash has no readable snapshot {id!r}. List it, and pick an ID."
        raise Refusal("no_snapshot", problem) from None
    names = tuple(sorted({workspace.name_of(snapshot.path) for snapshot, _ in snapshots}))

    def arrange(stage: Stage) -> None:
        for snapshot, data in snapshots:  # The newest first, so a path that was saved twice gets its oldest.
            real_path = workspace.locate(snapshot.path, reading=False, fs=stage)
            old = load_for_change(stage, real_path, workspace.limits.write_bytes)
            stage.makedirs(stage.paths.dirname(real_path))
            stage.replace(real_path, data, old.data if old else None, snapshot.mode)

    call.stage(arrange, "restore")
    return Result(f"[restored {join_names(names)}]", paths=names, count=len(names))
