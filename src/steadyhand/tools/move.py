"""The move and delete tools, which act on an entry itself and never on what it links to."""

import errno

from steadyhand.errors import Refusal
from steadyhand.fs.base import Kind
from steadyhand.fs.errors import os_error
from steadyhand.fs.net_changes import find_net_changes
from steadyhand.fs.stage import Stage
from steadyhand.fs.steps import FileStep
from steadyhand.tools.call import Call
from steadyhand.tools.guards import describe_unseen_change, refuse_git_folders
from steadyhand.tools.result import Result, plural, printable
from steadyhand.tools.schema import PATH, Tool, object_schema


def build_tools() -> list[Tool]:
    """Define the move and delete tools."""
    return [
        Tool(
            "move",
            "Move or rename a file or folder, all of it or none; prefer it to mv. destination is the whole "
            "new path, and its missing parents are made. Refuses a destination that exists.",
            object_schema(
                ["source", "destination"],
                source=PATH,
                destination=PATH,
                overwrite={"type": "boolean", "description": "Replace a file at the destination"},
            ),
            move,
            changes_file=True,
            reach="tree",
        ),
        Tool(
            "delete",
            "Delete a file, a link, or a folder with everything in it, all of it or none; prefer it to rm.",
            object_schema(["path"], path=PATH),
            delete,
            changes_file=True,
            reach="tree",
        ),
    ]


def move(call: Call, source: str, destination: str, overwrite: bool = False) -> Result:
    """Move a file, link or folder."""
    steps = call.stage(lambda stage: stage_move(call, stage, source, destination, overwrite))
    moved = []
    for step in steps:
        moved += [kind for _, _, kind in step.moves]
    return _report(call, f"moved {printable(source)} to {printable(destination)}", steps, moved)


def delete(call: Call, path: str) -> Result:
    """Delete a file, a link, or a folder with all that is in it."""
    steps = call.stage(lambda stage: stage_delete(call, stage, _locate_existing(call, stage, path)))
    removed = [step.old.kind for step in steps if step.old]
    return _report(call, f"deleted {printable(path)}", steps, removed)


def stage_move(call: Call, stage: Stage, source: str, destination: str, overwrite: bool) -> None:
    """Plan a move on a stage. The two paths are as the caller wrote them."""
    old = _locate_existing(call, stage, source)
    new = call.workspace.locate_entry(destination, stage)
    moving = stage.lstat(old)
    taken = stage.lstat(new)
    is_folder = moving is not None and moving.kind == "directory"
    name = printable(destination)
    if stage.are_one_entry(old, new) or (taken and _leads_to(stage, old, new)):
        raise Refusal(
            "identical",
            "the source and the destination are one file. To change only the case of a name on a disk "
            "that ignores case, move it to a third name first.",
        )
    if (taken and taken.kind == "directory") or (destination.endswith("/") and not is_folder):
        inside = printable(f"{destination.rstrip('/')}/{stage.paths.basename(old)}")
        raise Refusal(
            "exists", f"{name} is a folder, which is never replaced. To move into it, give {inside}."
        )
    if taken and not overwrite:
        raise Refusal("exists", f"{name} exists. Choose another name, or delete or overwrite it on purpose.")
    if taken:
        stage_delete(call, stage, new)
    stage.move(old, new)


def stage_delete(call: Call, stage: Stage, real_path: str) -> None:
    """Plan the removal of a real path and all below it, and guard the changes there that are unseen."""
    paths = stage.list_tree(real_path)
    refuse_git_folders(call.workspace, paths)  # Before git's read-only files are taken for the cause.
    for path in reversed(paths):
        origin = stage.find_origin(path)
        if origin and call.workspace.seen.get(origin):
            old = stage.read_lower(origin)
            if old and old.kind == "file":
                call.guard(origin, describe_unseen_change(call.workspace, origin, old.data))
        stage.remove(path)


def _locate_existing(call: Call, stage: Stage, path: str) -> str:
    real_path = call.workspace.locate_entry(path, stage)
    if stage.lstat(real_path) is None:
        raise os_error(errno.ENOENT, real_path)
    call.workspace.refuse_working_directory(real_path)
    return real_path


def _leads_to(stage: Stage, link: str, real_path: str) -> bool:
    try:
        return stage.resolve(link) == real_path
    except OSError:
        return False


def _report(call: Call, done: str, steps: list[FileStep], kinds: list[Kind]) -> Result:
    files = len(kinds) - kinds.count("directory")
    extent = f": {plural(files, 'file')}" if files < len(kinds) else ""
    return Result(f"[{done}{extent}]", paths=call.workspace.names_of(find_net_changes(steps)), count=files)
