"""What a tool call returns, and how each failure is put into words."""

import errno
import re
from dataclasses import dataclass

from steadyhand.errors import Refusal
from steadyhand.fs import Conflict, NotRegularFile


@dataclass(frozen=True)
class Result:
    text: str
    code: str | None = None  # Stable, such as "no_match". None on success.
    exit_code: int | None = None  # Of a shell command that has ended.
    terminal_id: str | None = None  # Of a shell command that went to the background.

    @property
    def is_error(self) -> bool:
        return self.code is not None


_NO_SPACE = ("no_space", "{reason}. Free some space or write less, then try again.")
_DENIED = ("permission_denied", "{reason}. Ask the user whether it should be touched at all.")
_BY_ERRNO = {
    errno.ENOENT: ("not_found", "not found. Check the path; to create a file, use write."),
    errno.EISDIR: ("is_directory", "it is a directory. Give the path of a file."),
    errno.ENOTDIR: ("not_a_directory", "part of the path is not a directory. Check the path."),
    errno.ELOOP: ("symlink_loop", "its symbolic links form a loop. Mend the links, or use another path."),
    errno.ENAMETOOLONG: ("invalid_path", "the name is too long. Use a shorter one."),
    errno.E2BIG: ("too_large", "the command is too long. Write it to a script, and run that."),
    errno.ETIMEDOUT: ("timeout", "{reason}. Try again later."),
    **dict.fromkeys([errno.EACCES, errno.EPERM, errno.EROFS], _DENIED),
    **dict.fromkeys([errno.ENOSPC, errno.EDQUOT, errno.EFBIG], _NO_SPACE),
}


def refusal_for(error: OSError) -> Refusal:
    if isinstance(error, Conflict):
        return Refusal("conflict", "another program changed the file meanwhile. Read it again, then retry.")
    if isinstance(error, NotRegularFile):
        return Refusal("not_regular", "not a regular file (a FIFO, socket or device). Give the path of one.")
    code, message = _BY_ERRNO.get(error.errno or 0, ("io_error", "{reason}. Try again, or tell the user."))
    reason = error.strerror or str(error) or type(error).__name__
    return Refusal(code, message.format(reason=reason[0].lower() + reason[1:]))


def printable(text: str, longest: int = 300) -> str:
    """One short line that cannot steer a terminal."""
    text = text if len(text) <= longest else text[: longest - 3] + "..."
    unsafe = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
    return text if text.isprintable() else re.sub(unsafe, lambda found: ascii(found[0])[1:-1], text)


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" + ("" if count == 1 else "s")
