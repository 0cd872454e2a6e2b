"""The glob tool."""

import re
from collections.abc import Iterator
from contextlib import suppress

from steadyhand.fs.base import Kind
from steadyhand.search.walk import FolderWalk
from steadyhand.text.globs import compile_glob
from steadyhand.tools.call import Call
from steadyhand.tools.result import Result, plural, printable
from steadyhand.tools.schema import Tool, object_schema
from steadyhand.tools.search import PROPERTIES, describe_unreadable
from steadyhand.tools.workspace import Workspace

DEFAULT_LIMIT = 500


def build_tool() -> Tool:
    return Tool(
        "glob",
        "List files by name; prefer it to ls or find. * and ? stay within one name, ** spans folders, and "
        "{a,b} is either: * lists one folder, **/*.py all below it. A pattern that ends in / lists folders. "
        "Skips what git ignores.",
        object_schema(["pattern"], pattern={"type": "string"}, **PROPERTIES),
        run,
        read_only=True,
        reach="search",
    )


def run(
    call: Call,
    pattern: str,
    path: str = ".",
    ignored: bool = False,
    offset: int = 0,
    limit: int = DEFAULT_LIMIT,
) -> Result:
    workspace = call.workspace
    start = workspace.locate_folder(path)
    # The folders before the first wildcard are a path like any other, and the walk can begin there.
    [(folder, rest)] = re.findall(r"(?s)\A((?:[^/*?[{\\]*/)*)(.+)?\Z", pattern.rstrip("/"))
    top = workspace.locate_any(folder, start) if folder else start
    stat = workspace.fs.lstat(top)
    walk = workspace.walk(top, ignoring=not ignored)
    found = (
        list(_matches(workspace, walk, rest, pattern.endswith("/")))
        if stat and stat.kind == "directory"
        else []
    )
    names: list[str] = []
    room = workspace.limits.read_bytes
    for name in found[offset : offset + min(limit, workspace.limits.read_lines)]:
        room -= len(name.encode(errors="replace")) + 1
        if names and room < 0:
            break
        names.append(name)
    following = offset + len(names)
    rows = [printable(name, 4096) for name in names]
    if not found:
        hint = "" if "**" in pattern else "; begin the pattern with **/ to look in every folder"
        rows.append(f"[no matches{hint}]")
    elif not names:
        rows.append(f"[offset {offset} is past the end: there are {plural(len(found), 'path')}]")
    elif following < len(found):
        rows.append(
            f"[paths {offset + 1}-{following} of {len(found)} shown; to continue: offset={following}]"
        )
    call.notes += describe_unreadable([*walk.unreadable])
    more = following < len(found)
    return Result(
        "\n".join(rows),
        paths=tuple(names),
        count=len(found),
        truncated=more,
        next_offset=following if more else None,
    )


def _matches(workspace: Workspace, walk: FolderWalk, pattern: str, folders: bool) -> Iterator[str]:
    fits = compile_glob(pattern).fullmatch
    for path, kind in walk.entries(depth=None if "**" in pattern else pattern.count("/") + 1):
        if fits(path):
            real_path = walk.real_path(path)
            if (_behind_link(workspace, real_path) if kind == "link" else kind) == (
                "directory" if folders else "file"
            ):
                yield workspace.name_of(real_path) + "/" * folders


def _behind_link(workspace: Workspace, link: str) -> Kind | None:
    with suppress(OSError):
        if workspace.is_inside(real_path := workspace.fs.resolve(link)) and (
            stat := workspace.fs.lstat(real_path)
        ):
            return stat.kind
    return None
