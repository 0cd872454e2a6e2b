"""The glob tool."""

import re
from collections.abc import Iterator
from contextlib import suppress

from steadyhand.fs.base import Kind
from steadyhand.search.walk import FolderWalk
from steadyhand.text.globs import compile_glob
from steadyhand.tools.call import Call
from steadyhand.tools.result import LONGEST_PATH, Result, plural, printable
from steadyhand.tools.schema import Tool, object_schema
from steadyhand.tools.search import PROPERTIES, describe_unreadable
from steadyhand.tools.workspace import Workspace

DEFAULT_LIMIT = 500
_FIXED_FOLDERS = r"""(?sx) \A
    ( (?: [^/*?[{\\]* / )* )      # src/app/ in src/app/**/*.py
    ( .+ )? \Z                    # **/*.py
"""


def build_tool() -> Tool:
    """Define the glob tool."""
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
    """List a page of the paths that a pattern names."""
    workspace = call.workspace
    start = workspace.locate_folder(path)
    # The folders before the first wildcard are a path like any other, and the walk can begin there.
    [(folder, rest)] = re.findall(_FIXED_FOLDERS, pattern.rstrip("/"))
    top = workspace.locate_any(folder, start) if folder else start
    stat = workspace.fs.lstat(top)
    walk = workspace.walk(top, ignoring=not ignored)
    matches = []
    if stat and stat.kind == "directory":
        matches = list(_find_matches(workspace, walk, rest, folders=pattern.endswith("/")))
    page_size = min(limit, workspace.limits.read_lines)
    names = _fit_to_page(matches[offset : offset + page_size], workspace.limits.read_bytes)
    next_offset = offset + len(names)
    more = next_offset < len(matches)
    rows = [printable(name, LONGEST_PATH) for name in names]
    if not matches:
        hint = "" if "**" in pattern else "; begin the pattern with **/ to look in every folder"
        rows.append(f"[no matches{hint}]")
    elif not names:
        rows.append(f"[offset {offset} is past the end: there are {plural(len(matches), 'path')}]")
    elif more:
        extent = f"paths {offset + 1}-{next_offset} of {len(matches)}"
        rows.append(f"[{extent} shown; to continue: offset={next_offset}]")
    call.notes += describe_unreadable([*walk.unreadable])
    return Result(
        "\n".join(rows),
        paths=tuple(names),
        count=len(matches),
        truncated=more,
        next_offset=next_offset if more else None,
    )


def _fit_to_page(names: list[str], room: int) -> list[str]:
    """Return as many names as fit into `room` bytes, and at least one."""
    fitting: list[str] = []
    for name in names:
        room -= len(name.encode(errors="replace")) + 1
        if fitting and room < 0:
            break
        fitting.append(name)
    return fitting


def _find_matches(workspace: Workspace, walk: FolderWalk, pattern: str, folders: bool) -> Iterator[str]:
    fits = compile_glob(pattern).fullmatch
    wanted_kind = "directory" if folders else "file"
    for path, kind in walk.entries(depth=None if "**" in pattern else pattern.count("/") + 1):
        if not fits(path):
            continue
        real_path = walk.real_path(path)
        target_kind = _find_target_kind(workspace, real_path) if kind == "link" else kind
        if target_kind == wanted_kind:
            name = workspace.name_of(real_path)
            yield f"{name}/" if folders else name


def _find_target_kind(workspace: Workspace, link: str) -> Kind | None:
    """Return the kind of what a link leads to, or None if that is absent or outside the root."""
    with suppress(OSError):
        target = workspace.fs.resolve(link)
        if workspace.is_inside(target) and (stat := workspace.fs.lstat(target)):
            return stat.kind
    return None
