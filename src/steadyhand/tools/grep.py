"""The grep tool."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby, islice
from typing import TYPE_CHECKING

from steadyhand.text.lines import read_lines, skip_lines
from steadyhand.tools.call import Call
from steadyhand.tools.result import Match, Result, printable
from steadyhand.tools.schema import Tool, object_schema
from steadyhand.tools.search import (
    GLOB,
    PROPERTIES,
    depends_on_encoding,
    describe_skipped,
    find_files_to_search,
)
from steadyhand.tools.workspace import Workspace

if TYPE_CHECKING:
    from steadyhand.search.scan import FoundLine

DEFAULT_LIMIT = 100
MAX_CONTEXT = 50
WIDTH = 400  # Characters of one line.


def build_tool() -> Tool:
    return Tool(
        "grep",
        "Find the lines that match a Python regular expression, as PATH:LINE:TEXT; prefer it to grep or rg "
        "in a shell. A match cannot span lines. Skips binary files, links and what git ignores.",
        object_schema(
            ["pattern"],
            pattern={"type": "string"},
            glob=GLOB,
            context={"type": "integer", "minimum": 0, "description": "Lines to show around each match"},
            ignore_case={"type": "boolean"},
            literal={"type": "boolean", "description": "The pattern is plain text"},
            files_only={"type": "boolean", "description": "List only the paths"},
            **PROPERTIES,
        ),
        run,
        read_only=True,
        reach="search",
    )


def run(
    call: Call,
    pattern: str,
    path: str = ".",
    glob: str | None = None,
    context: int = 0,
    ignore_case: bool = False,
    literal: bool = False,
    files_only: bool = False,
    ignored: bool = False,
    offset: int = 0,
    limit: int = DEFAULT_LIMIT,
) -> Result:
    # Loaded here, as they bring in modules that no other tool needs.
    from steadyhand.search.matcher import compile_pattern
    from steadyhand.search.scan import Scan
    from steadyhand.search.sieve import find_required_bytes

    workspace = call.workspace
    regex = compile_pattern(re.escape(pattern) if literal else pattern, ignore_case)
    top, limit = workspace.locate_any(path, reading=True), min(limit, workspace.limits.read_lines)
    walk, check_encoding = workspace.walk(top, ignoring=not ignored), depends_on_encoding(regex)
    end = min(offset, 1 << 40) + limit + 1  # One more than the page holds shows whether any follow.
    with workspace.matcher.matching(regex, walk.deadline, call.cancellation.on_request) as match:
        scan = Scan(
            workspace.open_text, match, find_required_bytes(regex), 1 if files_only else end, check_encoding
        )
        found = scan.find_matches(find_files_to_search(workspace, walk, regex, glob, check_encoding))
        if files_only:
            found = (next(hits) for _, hits in groupby(found, lambda hit: hit.path))
        hits = list(islice(found, end - limit - 1, end))
    call.notes += describe_skipped(workspace, walk, scan)
    return _page(workspace, hits, offset, limit, None if files_only else min(context, MAX_CONTEXT))


def _page(
    workspace: Workspace, hits: list["FoundLine"], offset: int, limit: int, context: int | None
) -> Result:
    """`context` is None to list only the paths."""
    matches: list[Match] = []
    rows: list[str] = []
    room = workspace.limits.read_bytes
    for match, block in _blocks(workspace, hits, context):
        room -= sum(len(row.encode()) + 1 for row in block)
        if matches and (room < 0 or len(matches) == limit):
            break
        matches.append(match)
        rows += block
    more, following = len(matches) < len(hits), offset + len(matches)
    if more:
        rows.append(f"[results {offset + 1}-{following} shown; to continue: offset={following}]")
    return Result(
        "\n".join(rows) or ("[no more matches]" if offset else "[no matches]"),
        matches=tuple(matches),
        paths=tuple(dict.fromkeys(match.path for match in matches)),
        count=len(matches),
        truncated=more,
        next_offset=following if more else None,
    )


def _blocks(
    workspace: Workspace, hits: list["FoundLine"], context: int | None
) -> Iterator[tuple[Match, list[str]]]:
    """Each match with its rows: itself, and the context that no other match has shown or will."""
    for real_path, group in groupby(hits, lambda hit: hit.path):
        name, own = workspace.name_of(real_path), list(group)
        label = printable(name, 4096)
        around = _lines_around(workspace, real_path, [hit.line for hit in own], context) if context else {}
        shown = -1
        for index, hit in enumerate(own):
            match = Match(name, hit.line, _cut(hit.text, hit.column))
            if context is None:
                yield match, [label]
                continue
            first, last = max(hit.line - context, shown + 1, 1), hit.line + context
            last = min([last, *(later.line - 1 for later in own[index + 1 : index + 2])])
            rows = ["--"] if context and first > shown + 1 and hit is not hits[0] else []
            for number in range(first, last + 1):
                if number == hit.line:
                    rows.append(f"{label}:{number}:{match.text}")
                elif number in around:
                    rows.append(f"{label}-{number}-{_cut(around[number], 0)}")
            shown = last
            yield match, rows


def _lines_around(
    workspace: Workspace, real_path: str, numbers: Iterable[int], context: int
) -> dict[int, str]:
    wanted = {line for number in numbers for line in range(max(number - context, 1), number + context + 1)}
    with suppress(OSError), workspace.open_text(real_path) as stream:
        first = skip_lines(stream, min(wanted) - 1) + 1
        lines = islice(read_lines(stream, first, 4 * WIDTH + 4), max(wanted) - first + 1)
        return {line.number: line.text for line in lines if line.number in wanted}
    return {}


def _cut(text: str, column: int) -> str:
    """A long line is shown around its match."""
    start = max(min(column - WIDTH // 4, len(text) - WIDTH), 0)
    return "[...] " * (start > 0) + text[start : start + WIDTH] + " [...]" * (start + WIDTH < len(text))
