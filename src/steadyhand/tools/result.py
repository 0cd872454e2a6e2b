"""What a tool call returns, and how each failure is put into words."""

import errno
import re
from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass

from steadyhand.errors import Refusal
from steadyhand.fs import Conflict, NotRegularFile

# Control characters but the tab, line separators, changes of writing direction, and lone surrogates.
_UNPRINTABLE = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
LONGEST_PATH = 4096  # Characters of a path that a result lists.
_MAX_NAMED = 5
_MAX_ROWS = 40


@dataclass(frozen=True)
class Match:
    """A line that grep found. A long one is cut."""

    path: str
    line: int
    text: str


@dataclass(frozen=True)
class Result:
    """What a tool call returns: `text` for the model, and the other fields for programs.

    A field that a tool has no use for is empty.
    """

    text: str
    code: str | None = None  # Stable, such as "no_match". None on success.
    exit_code: int | None = None  # Of a shell command that has ended.
    terminal_id: str | None = None  # Of a shell command that went to the background.
    _: KW_ONLY
    stdout: str = ""  # Cleaned and cut as in `text`.
    stderr: str = ""
    duration: float | None = None  # Seconds that a command was waited for.
    timed_out: bool = False  # The wait for a command or a pattern ran out.
    logs: tuple[str, ...] = ()  # The files that still hold a command's output.
    paths: tuple[str, ...] = ()  # Read, changed or found; relative to the working directory where inside it.
    content: str = ""  # What was read, without line numbers.
    line: int | None = None  # The first that was shown or changed.
    total_lines: int | None = None
    count: int | None = None  # Of lines read, bytes written, occurrences replaced, matches or files.
    counts: tuple[int, ...] = ()  # Of the occurrences that `replace` replaced in each of `paths`.
    matches: tuple[Match, ...] = ()
    truncated: bool = False
    next_offset: int | None = None
    mark: str | None = None  # A checkpoint.
    diff: str = ""
    snapshot_id: str | None = None  # Restores all that the call put in the trash.
    notes: tuple[str, ...] = ()  # The remarks at the end of `text`: warnings, and what hooks have added.

    @property
    def is_error(self) -> bool:
        return self.code is not None


_NO_SPACE = ("no_space", "{reason}. Free some space or write less, then try again.")
_DENIED = ("permission_denied", "{reason}. Ask the user whether it should be touched at all.")
_BY_ERRNO = {
    errno.ENOENT: ("not_found", "not found. Check the path; to create a file, use write."),
    errno.EEXIST: ("exists", "it exists. Choose another name, or delete it on purpose."),
    errno.EISDIR: ("is_directory", "it is a directory. Give the path of a file."),
    errno.ENOTDIR: ("not_a_directory", "part of the path is not a directory. Check the path."),
    errno.ELOOP: ("symlink_loop", "its symbolic links form a loop. Mend the links, or use another path."),
    errno.ENAMETOOLONG: ("invalid_path", "the name is too long. Use a shorter one."),
    errno.E2BIG: ("too_large", "the command is too long. Write it to a script, and run that."),
    errno.ETIMEDOUT: ("timeout", "{reason}. Try again later."),
    **dict.fromkeys([errno.EACCES, errno.EPERM, errno.EROFS], _DENIED),
    **dict.fromkeys([errno.ENOSPC, errno.EDQUOT, errno.EFBIG], _NO_SPACE),
}


def to_refusal(error: OSError) -> Refusal:
    """Put an `OSError` into words, under the code for its kind."""
    if isinstance(error, Conflict):
        return Refusal("conflict", "another program changed the file meanwhile. Read it again, then retry.")
    if isinstance(error, NotRegularFile):
        return Refusal("not_regular", "not a regular file (a FIFO, socket or device). Give the path of one.")
    code, message = _BY_ERRNO.get(error.errno or 0, ("io_error", "{reason}. Try again, or tell the user."))
    reason = error.strerror or str(error) or type(error).__name__
    return Refusal(code, message.format(reason=reason[0].lower() + reason[1:]))


def printable(text: str, longest: int = 300) -> str:
    """Return the text as one short line that cannot steer a terminal."""
    if len(text) > longest:
        text = text[: longest - 3] + "..."
    if text.isprintable():
        return text
    return re.sub(_UNPRINTABLE, lambda match: ascii(match[0])[1:-1], text)


def join_names(names: Iterable[str]) -> str:
    """Join the first few names for use within a sentence, and count the rest."""
    ordered = sorted(names)
    rest = f" and {len(ordered) - _MAX_NAMED} more" if len(ordered) > _MAX_NAMED else ""
    return ", ".join(map(printable, ordered[:_MAX_NAMED])) + rest


def limit_rows(rows: list[str], limit: int = _MAX_ROWS) -> list[str]:
    """Return at most `limit` rows, and then one that counts the rest."""
    if len(rows) <= limit:
        return rows
    return [*rows[:limit], f"  ... {plural(len(rows) - limit, 'more line')}"]


def plural(count: int, noun: str) -> str:
    """Return a count with its noun, as in "1 file" or "2 files"."""
    return f"{count} {noun}" + ("" if count == 1 else "s")
