"""A command's logs, cleaned and cut down to what a result can hold."""

from steadyhand.fs import FileSystem
from steadyhand.shell import Job
from steadyhand.shell.terminals import Terminal, TerminalStatus
from steadyhand.text.encoding import trim_partial_characters
from steadyhand.text.terminal import clean_output

_STATUS_BYTES = 4096
_WINDOW = 1 << 18  # How much of each end is cleaned, so that progress bars do not crowd out the rest.


def read_excerpt(fs: FileSystem, job: Job, log: str | None, most: int) -> tuple[str, bool]:
    """The head and tail of a log, and whether anything between them was left out."""
    if log is None:
        return "", False
    window, half = max(_WINDOW, most), most // 2
    try:
        with fs.open(log) as stream:
            size = stream.seek(0, 2)
            stream.seek(0)
            head = tail = clean_output(stream.read(size if size <= 2 * window else window))
            if size > 2 * window:
                stream.seek(size - window)
                tail = clean_output(stream.read(window))
    except FileNotFoundError:
        return "[the log was removed]", False
    dropped = job.dropped(log)
    if size <= 2 * window and len(head) <= most and not dropped:
        return _text(head), False
    half = min(half, len(head) // 2) if head is tail else half
    head, tail = (
        trim_partial_characters(head[:half]),
        trim_partial_characters(tail[max(len(tail) - half, 0) :]),
    )
    total = size + dropped
    where = (
        f"of {total} in all, only the start and end are kept in {log}" if dropped else f"full output: {log}"
    )
    return (
        f"{_text(head)}\n[... {total - len(head) - len(tail)} bytes truncated; {where} ...]\n{_text(tail)}",
        True,
    )


def read_status(fs: FileSystem, terminal: Terminal) -> TerminalStatus:
    job = terminal.job
    code = job.wait(0)
    alive = code is None or job.is_alive()  # Asked first: once nothing is alive, the logs are complete.
    out, err = log_tail(fs, job.stdout), log_tail(fs, job.stderr) if job.stderr else ""
    return TerminalStatus(terminal.id, terminal.name, terminal.command, code, join_streams(out, err), alive)


def join_streams(out: str, err: str) -> str:
    out, err = out.removesuffix("\n"), err.removesuffix("\n")
    return "\n".join(part for part in (out, err and f"[stderr]\n{err}") if part)


def list_logs(job: Job) -> tuple[str, ...]:
    return (job.stdout, job.stderr) if job.stderr else (job.stdout,)


def log_tail(fs: FileSystem, log: str) -> str:
    """The last 4 KiB of a job's log, as a terminal would show it. Empty once the log has been removed."""
    try:
        with fs.open(log) as stream:
            stream.seek(max(stream.seek(0, 2) - _WINDOW, 0))
            return _text(trim_partial_characters(clean_output(stream.read(_WINDOW))[-_STATUS_BYTES:]))
    except FileNotFoundError:
        return ""


def _text(data: bytes) -> str:
    return data.decode(errors="replace").replace("\0", "\ufffd")
