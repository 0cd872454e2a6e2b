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
    """The rows of one page, from standard output and from standard error."""

    out: list[str]
    err: list[str]
    next_offset: int  # It stays on a line that has not ended, whose rest is yet to be shown.
    more: bool


class TerminalOutput:
    """A terminal's lines at one moment: the runs of whole lines, then any line that has not ended."""

    def __init__(self, fs: FileSystem, stdout: str, runs: list[LineRun], unfinished: list[LineRun]) -> None:
        self._fs = fs
        self._stdout = stdout
        self._runs = runs + unfinished
        self.whole_lines = sum(run.length for run in runs)
        self.length = self.whole_lines + len(unfinished)

    def iter_lines(self, offset: int) -> Iterator[tuple[bool, bytes]]:
        """Yield each line from `offset` on: whether it is of standard error, and its cleaned bytes."""
        for log, start, length in self._runs:
            if offset < length:
                with self._fs.open(log) as stream:
                    skip_lines(stream, start + offset)
                    for line in islice(read_lines(stream, 1, _RAW_LINE), length - offset):
                        yield log != self._stdout, clean_output(line.content)
            offset = max(offset - length, 0)

    def read_page(self, offset: int, limit: int | None, limits: Limits) -> TerminalPage:
        """Return the page that begins at line `offset`."""
        rows: list[tuple[bool, str]] = []
        room = room_for_rows(limits)
        max_lines = min(limit or sys.maxsize, limits.read_lines)
        for is_error, content in islice(self.iter_lines(offset), max_lines):
            row = _format_row(content, limits)
            room -= len(row.encode()) + 1
            if rows and room < 0:
                break
            rows.append((is_error, row))
        end = min(offset, self.length) + len(rows)
        out = [row for is_error, row in rows if not is_error]
        err = [row for is_error, row in rows if is_error]
        return TerminalPage(out, err, next_offset=min(end, self.whole_lines), more=end < self.length)

    def find_tail_offset(self, count: int, limits: Limits) -> int:
        """Return where the last `count` lines begin, or as many of them as fit a page."""
        first = max(self.length - min(count, limits.read_lines), 0)
        sizes = [len(_format_row(content, limits).encode()) + 1 for _, content in self.iter_lines(first)]
        excess = sum(sizes) - room_for_rows(limits)
        for size in sizes[:-1]:
            if excess > 0:
                first += 1
                excess -= size
        return first


def read_output(fs: FileSystem, terminal: Terminal, ended: bool) -> TerminalOutput:
    """Count the lines that a terminal's logs hold now. `ended` says that nothing more can be written."""
    counts: dict[str, int] = {}
    unfinished = []
    for log in list_logs(terminal.job):
        with fs.open(log) as stream:
            counts[log] = skip_lines(stream, sys.maxsize)
            if counts[log] and not ended and is_mid_line(stream):
                counts[log] -= 1
                unfinished.append(LineRun(log, counts[log], 1))
    return TerminalOutput(fs, terminal.job.stdout, terminal.transcript.update(counts), unfinished)


def _format_row(content: bytes, limits: Limits) -> str:
    shown = content.decode(errors="replace").replace("\0", "\ufffd").encode()
    return format_plain(make_line(0, shown, longest_line(limits)))
