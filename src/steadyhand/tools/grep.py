"""The grep tool."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import groupby, islice
from typing import TYPE_CHECKING

from steadyhand.text.lines import read_lines, skip_lines
from steadyhand.tools.call import Call
from steadyhand.tools.result import LONGEST_PATH, Match, Result, printable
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
_MAX_OFFSET = 1 << 40


def build_tool() -> Tool:
    """Define the grep tool."""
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
    """List a page of the lines that match a pattern."""
    # Loaded here, as they bring in modules that no other tool needs.
    from steadyhand.search.matcher import compile_pattern
    from steadyhand.search.scan import Scan
    from steadyhand.search.sieve import find_required_bytes

    workspace = call.workspace
    regex = compile_pattern(re.escape(pattern) if literal else pattern, ignore_case)
    top = workspace.locate_any(path, reading=True)
    walk = workspace.walk(top, ignoring=not ignored)
    check_encoding = depends_on_encoding(regex)
    limit = min(limit, workspace.limits.read_lines)
    start = min(offset, _MAX_OFFSET)
    end = start + limit + 1  # One more than the page holds shows whether any follow.
    with workspace.matcher.matching(regex, walk.deadline, call.cancellation.on_request) as match:
        max_hits = 1 if files_only else end
        scan = Scan(workspace.open_text, match, find_required_bytes(regex), max_hits, check_encoding)
        lines = scan.find_matches(find_files_to_search(workspace, walk, regex, glob, check_encoding))
        if files_only:
            lines = (next(file_hits) for _, file_hits in groupby(lines, lambda hit: hit.path))
        hits = list(islice(lines, start, end))
    call.notes += describe_skipped(workspace, walk, scan)
    return _build_result(workspace, hits, offset, limit, None if files_only else min(context, MAX_CONTEXT))


def _build_result(
    workspace: Workspace, hits: list["FoundLine"], offset: int, limit: int, context: int | None
) -> Result:
    """Build the result from as many hits as fit a page. `context` is None to list only the paths."""
    matches: list[Match] = []
    rows: list[str] = []
    room = workspace.limits.read_bytes
    for match, match_rows in _format_matches(workspace, hits, context):
        room -= sum(len(row.encode()) + 1 for row in match_rows)
        if matches and (room < 0 or len(matches) == limit):
            break
        matches.append(match)
        rows += match_rows
    more = len(matches) < len(hits)
    next_offset = offset + len(matches)
    if more:
        rows.append(f"[results {offset + 1}-{next_offset} shown; to continue: offset={next_offset}]")
    if not rows:
        rows.append("[no more matches]" if offset else "[no matches]")
    return Result(
        "\n".join(rows),
        matches=tuple(matches),
        paths=tuple(dict.fromkeys(match.path for match in matches)),
        count=len(matches),
        truncated=more,
        next_offset=next_offset if more else None,
    )


def _format_matches(
    workspace: Workspace, hits: list["FoundLine"], context: int | None
) -> Iterator[tuple[Match, list[str]]]:
    """Yield each match with its rows: itself, and the context that no other match has shown or will."""
    for real_path, group in groupby(hits, lambda hit: hit.path):
        file_hits = list(group)
        name = workspace.name_of(real_path)
        label = printable(name, LONGEST_PATH)
        numbers = [hit.line for hit in file_hits]
        around = _read_context(workspace, real_path, numbers, context) if context else {}
        last_shown = -1
        for index, hit in enumerate(file_hits):
            match = Match(name, hit.line, _shorten(hit.text, hit.column))
            if context is None:
                yield match, [label]
                continue
            first = max(hit.line - context, last_shown + 1, 1)
            last = hit.line + context
            if index + 1 < len(file_hits):
                last = min(last, file_hits[index + 1].line - 1)
            follows_gap = first > last_shown + 1 and hit is not hits[0]
            rows = ["--"] if context and follows_gap else []
            for number in range(first, last + 1):
                if number == hit.line:
                    rows.append(f"{label}:{number}:{match.text}")
                elif number in around:
                    rows.append(f"{label}-{number}-{_shorten(around[number], 0)}")
            last_shown = last
            yield match, rows


def _read_context(
    workspace: Workspace, real_path: str, numbers: Iterable[int], context: int
) -> dict[int, str]:
    """Read the lines within `context` of those with these numbers."""
    wanted: set[int] = set()
    for number in numbers:
        wanted.update(range(max(number - context, 1), number + context + 1))
    with suppress(OSError), workspace.open_text(real_path) as stream:
        first = skip_lines(stream, min(wanted) - 1) + 1
        longest = 4 * (WIDTH + 1)  # Enough bytes for one character more than is shown.
        lines = islice(read_lines(stream, first, longest), max(wanted) - first + 1)
        return {line.number: line.text for line in lines if line.number in wanted}
    return {}


def _shorten(text: str, column: int) -> str:
    """Cut a long line down to the part around `column`."""
    start = max(min(column - WIDTH // 4, len(text) - WIDTH), 0)
    end = start + WIDTH
    before = "[...] " if start > 0 else ""
    after = " [...]" if end < len(text) else ""
    return before + text[start:end] + after
