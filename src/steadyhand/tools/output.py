"""A command's logs, cut down to what a result can hold."""

from steadyhand.fs import FileSystem
from steadyhand.shell.terminals import Terminal, TerminalStatus
from steadyhand.text.encoding import whole_characters

_STATUS_BYTES = 4096


def excerpt(fs: FileSystem, log: str | None, most: int) -> tuple[str, bool]:
    """The head and tail of a log, and whether anything between them was left out."""
    if log is None:
        return "", False
    try:
        with fs.open(log) as stream:
            data = stream.read(most + 1)
            if len(data) <= most:
                return _text(data), False
            size = stream.seek(0, 2)
            stream.seek(max(size - most // 2, 0))
            head, tail = whole_characters(data[: most // 2]), whole_characters(stream.read(most // 2))
    except FileNotFoundError:
        return "[the log was removed]", False
    gap = f"[... {size - len(head) - len(tail)} bytes truncated; full output: {log} ...]"
    return f"{_text(head)}\n{gap}\n{_text(tail)}", True


def status_of(fs: FileSystem, terminal: Terminal) -> TerminalStatus:
    job = terminal.job
    code = job.wait(0)
    out, err = _tail(fs, job.stdout), _tail(fs, job.stderr) if job.stderr else ""
    return TerminalStatus(terminal.id, terminal.name, terminal.command, code, both_streams(out, err))


def both_streams(out: str, err: str) -> str:
    return "\n".join(part for part in (out, err and f"[stderr]\n{err}") if part)


def _tail(fs: FileSystem, log: str) -> str:
    try:
        with fs.open(log) as stream:
            stream.seek(max(stream.seek(0, 2) - _STATUS_BYTES, 0))
            return _text(whole_characters(stream.read(_STATUS_BYTES)))
    except FileNotFoundError:
        return ""


def _text(data: bytes) -> str:
    return data.decode(errors="replace").replace("\0", "\ufffd").removesuffix("\n")
