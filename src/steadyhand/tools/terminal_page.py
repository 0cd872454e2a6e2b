"""A page of a terminal's output, from one log or two."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from steadyhand.fs import FileSystem
from steadyhand.shell.terminals import Terminal
from steadyhand.shell.transcript import LineRun
from steadyhand.text.lines import is_mid_line, make_line, read_lines, skip_lines
from steadyhand.text.terminal import clean_output
from steadyhand.tools.options import Limits
from steadyhand.tools.output import list_logs
from steadyhand.tools.page import format_plain, longest_line, room_for_rows

_RAW_LINE = 1 << 20  # Bytes of one line that are cleaned. A progress bar is one long line.


@dataclass(frozen=True)
class TerminalPage:
    out: list[str]
    err: list[str]
    following: int  # The next offset. It stays on a line that has not ended, whose rest is yet to be shown.
    more: bool


class TerminalOutput:
    """A terminal's lines at this moment. `ended` says that nothing more can be written."""

    def __init__(self, fs: FileSystem, terminal: Terminal, ended: bool) -> None:
        self._fs = fs
        self._stdout = terminal.job.stdout
        counts: dict[str, int] = {}
        unfinished = []
        for log in list_logs(terminal.job):
            with fs.open(log) as stream:
                counts[log] = skip_lines(stream, sys.maxsize)
                if counts[log] and not ended and is_mid_line(stream):
                    counts[log] -= 1
                    unfinished.append(LineRun(log, counts[log], 1))
        runs = terminal.transcript.update(counts)
        self._runs = runs + unfinished
        self.whole_lines = sum(run.length for run in runs)
        self.length = self.whole_lines + len(unfinished)

    def lines(self, offset: int) -> Iterator[tuple[bool, bytes]]:
        """Each line from `offset` on, cleaned, and whether it is of standard error."""
        for log, start, length in self._runs:
            if offset < length:
                with self._fs.open(log) as stream:
                    skip_lines(stream, start + offset)
                    for line in islice(read_lines(stream, 1, _RAW_LINE), length - offset):
                        yield log != self._stdout, clean_output(line.content)
            offset = max(offset - length, 0)

    def page(self, offset: int, limit: int | None, limits: Limits) -> TerminalPage:
        rows: list[tuple[bool, str]] = []
        room = room_for_rows(limits)
        for is_error, content in islice(self.lines(offset), min(limit or sys.maxsize, limits.read_lines)):
            row = _row(content, limits)
            room -= len(row.encode()) + 1
            if rows and room < 0:
                break
            rows.append((is_error, row))
        end = min(offset, self.length) + len(rows)
        out, err = ([row for is_error, row in rows if is_error == wanted] for wanted in (False, True))
        return TerminalPage(out, err, min(end, self.whole_lines), end < self.length)

    def tail_offset(self, count: int, limits: Limits) -> int:
        """Where the last `count` lines begin, or as many of them as fit a page."""
        first = max(self.length - min(count, limits.read_lines), 0)
        sizes = [len(_row(content, limits).encode()) + 1 for _, content in self.lines(first)]
        excess = sum(sizes) - room_for_rows(limits)
        for size in sizes[:-1]:
            if excess > 0:
                first, excess = first + 1, excess - size
        return first


def _row(content: bytes, limits: Limits) -> str:
    shown = content.decode(errors="replace").replace("\0", "\ufffd").encode()
    return format_plain(make_line(0, shown, longest_line(limits)))
