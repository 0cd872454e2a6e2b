"""Putting snapshots from the trash back."""

from steadyhand.errors import Refusal
from steadyhand.fs.mutation import load_for_change
from steadyhand.fs.stage import Stage
from steadyhand.tools.call import Call
from steadyhand.tools.result import Result, listing
from steadyhand.tools.schema import Tool, record


def tool() -> Tool:
    """For the host alone."""
    return Tool("restore", "", record(["id"], id={"type": "string"}), run, changes_file=True, reach="tree")


def run(call: Call, id: str) -> Result:
    space = call.space
    if space.trash is None:
        raise Refusal("no_snapshot", "this Toolbox has no trash. Open one without trash=False.")
    try:
        snapshots = [space.trash.load(each) for each in space.trash.ids_of(id)]
    except KeyError:
        problem = f"the trash has no readable snapshot {id!r}. List it, and pick an ID."
        raise Refusal("no_snapshot", problem) from None
    names = tuple(sorted({space.name_of(snapshot.path) for snapshot, _ in snapshots}))

    def arrange(stage: Stage) -> None:
        for snapshot, data in snapshots:  # The newest first, so a path that was saved twice gets its oldest.
            real = space.locate(snapshot.path, reading=False, fs=stage)
            old = load_for_change(stage, real, space.limits.write_bytes)
            stage.makedirs(stage.paths.dirname(real))
            stage.replace(real, data, old.data if old else None, snapshot.mode)

    call.stage(arrange, "restore")
    return Result(f"[restored {listing(names)}]", paths=names, count=len(names))
