"""What the glob, grep and replace tools share."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from steadyhand.search.walk import FolderWalk
from steadyhand.text.globs import compile_glob
from steadyhand.tools.result import join_names, plural
from steadyhand.tools.schema import Schema
from steadyhand.tools.workspace import Workspace

if TYPE_CHECKING:
    from steadyhand.search.scan import Scan

PROPERTIES: dict[str, Schema] = {
    "path": {"type": "string", "description": "Where to look; default the working directory"},
    "ignored": {"type": "boolean", "description": "Include what .gitignore names"},
    "offset": {"type": "integer", "minimum": 0, "description": "Results to skip"},
    "limit": {"type": "integer", "minimum": 1, "description": "Most results to return"},
}
GLOB: Schema = {"type": "string", "description": "Only these files, such as *.py or src/**/*.{js,ts}"}


def find_files_to_search(
    workspace: Workspace, walk: FolderWalk, regex: re.Pattern[str], glob: str | None, check_encoding: bool
) -> Iterator[str]:
    """Yield the real paths of the files that may match. The walk may begin at a file."""
    from steadyhand.search import ripgrep

    if workspace.require(walk.top).kind != "directory":
        yield walk.top
        return
    fits = compile_glob((glob or "*").removeprefix("!"), anywhere=True).fullmatch
    excluding = bool(glob and glob.startswith("!"))

    def is_wanted(path: str) -> bool:
        if not glob:
            return True
        # A glob may start from the folder searched, or from the working directory.
        is_named = bool(fits(path) or fits(workspace.name_of(walk.real_path(path))))
        return not is_named if excluding else is_named

    paths: Iterable[str] | None = None
    # ripgrep would look for the pattern's UTF-8 in files that hold it in another encoding.
    if not workspace.encodings:
        paths = ripgrep.find_candidates(walk, regex, is_wanted if glob else None, check_encoding)
    if paths is None:
        paths = (path for path, kind in walk.entries() if kind == "file" and is_wanted(path))
    for path in paths:
        walk.check_time()
        yield walk.real_path(path)


def depends_on_encoding(regex: re.Pattern[str]) -> bool:
    """Return whether a pattern goes beyond ASCII. One that does not is found in GBK or Latin-1 too."""
    return not regex.pattern.isascii() or bool(re.search(r"\\(u|U|N|x[89a-fA-F])", regex.pattern))


def describe_skipped(workspace: Workspace, walk: FolderWalk, scan: "Scan") -> list[str]:
    """Return notes on the files that a search could not look into."""
    notes = describe_unreadable([*walk.unreadable, *map(workspace.name_of, scan.unreadable)])
    if scan.binary:
        notes.append(f"[skipped {plural(scan.binary, 'binary file')}]")
    if scan.other_encoding:
        notes.append(
            f"[skipped text in another encoding in {plural(len(scan.other_encoding), 'file')}: "
            f"{join_names(map(workspace.name_of, scan.other_encoding))}; the host can name it in `encodings`]"
        )
    return notes


def describe_unreadable(paths: list[str]) -> list[str]:
    """Return the note on paths that could not be read, if there are any."""
    return [f"[could not be read, so not searched: {join_names(paths)}]"] if paths else []
