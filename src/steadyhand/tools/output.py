"""A command's logs, cleaned and cut down to what a result can hold."""

from os import SEEK_END

from steadyhand.fs import FileSystem
from steadyhand.shell import Job
from steadyhand.shell.terminals import Terminal, TerminalStatus
from steadyhand.text.encoding import trim_partial_characters
from steadyhand.text.terminal import clean_output

_STATUS_BYTES = 4096
_WINDOW = 1 << 18  # How much of each end is cleaned, so that progress bars do not crowd out the rest.


def read_excerpt(fs: FileSystem, job: Job, log: str | None, max_bytes: int) -> tuple[str, bool]:
    """Return the head and tail of a log, and whether anything between them was left out."""
    if log is None:
        return "", False
    window = max(_WINDOW, max_bytes)
    try:
        with fs.open(log) as stream:
            size = stream.seek(0, SEEK_END)
            is_read_whole = size <= 2 * window
            stream.seek(0)
            head = tail = clean_output(stream.read(size if is_read_whole else window))
            if not is_read_whole:
                stream.seek(size - window)
                tail = clean_output(stream.read(window))
    except FileNotFoundError:
        return "[the log was removed]", False
    dropped = job.dropped(log)
    if is_read_whole and len(head) <= max_bytes and not dropped:
        return _decode(head), False
    half = max_bytes // 2
    if head is tail:  # The two halves must not overlap.
        half = min(half, len(head) // 2)
    head = trim_partial_characters(head[:half])
    tail = trim_partial_characters(tail[max(len(tail) - half, 0) :])
    total = size + dropped
    where = f"full output: {log}"
    if dropped:
        where = f"of {total} in all, only the start and end are kept in {log}"
    marker = f"[... {total - len(head) - len(tail)} bytes truncated; {where} ...]"
    return f"{_decode(head)}\n{marker}\n{_decode(tail)}", True


def read_status(fs: FileSystem, terminal: Terminal) -> TerminalStatus:
    """Return a terminal's state, with the end of its output."""
    job = terminal.job
    code = job.wait(0)
    alive = code is None or job.is_alive()  # Asked first: once nothing is alive, the logs are complete.
    out = log_tail(fs, job.stdout)
    err = log_tail(fs, job.stderr) if job.stderr else ""
    return TerminalStatus(
        id=terminal.id,
        name=terminal.name,
        command=terminal.command,
        exit_code=code,
        output=join_streams(out, err),
        alive=alive,
    )


def join_streams(out: str, err: str) -> str:
    """Join standard output and standard error into one text, with `[stderr]` above the second."""
    parts = []
    if out := out.removesuffix("\n"):
        parts.append(out)
    if err := err.removesuffix("\n"):
        parts.append(f"[stderr]\n{err}")
    return "\n".join(parts)


def list_logs(job: Job) -> tuple[str, ...]:
    """Return the paths of a job's one or two logs."""
    return (job.stdout, job.stderr) if job.stderr else (job.stdout,)


def log_tail(fs: FileSystem, log: str) -> str:
    """Return the last 4 KiB of a job's log, as a terminal would show it, or "" once the log is removed."""
    try:
        with fs.open(log) as stream:
            stream.seek(max(stream.seek(0, SEEK_END) - _WINDOW, 0))
            return _decode(trim_partial_characters(clean_output(stream.read(_WINDOW))[-_STATUS_BYTES:]))
    except FileNotFoundError:
        return ""


def _decode(data: bytes) -> str:
    return data.decode(errors="replace").replace("\0", "\ufffd")
