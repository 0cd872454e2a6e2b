"""The programs that a user names: an engine's command, and a release's."""

import os
import re
import shlex
import signal
import sys
from contextlib import suppress

from twinpage.runtime.regex import lazy_regex

_QUOTING = lazy_regex(
    r"""'[^']*'|"(?:\\.|[^"\\])*"  # In quotes, a shell keeps a path's backslashes too.
    |(?P<path>(?<!\S)\\\\(?=[\w.-]+\\\w)|\\(?=[\w.]|\Z))  # The start of a network path, or a separator.
    |\\.""",
    re.VERBOSE | re.DOTALL,
)


def split_command(line: str) -> tuple[str, ...]:
    """Split a command line into words, by a shell's quoting rules. Raises ValueError for an open quote.

    A backslash that has nothing to escape stays, so a Windows path means the same on every system.
    """
    return tuple(shlex.split(_QUOTING.sub(_double_if_in_path, line)))


def _double_if_in_path(match: re.Match[str]) -> str:
    return match[0] * 2 if match["path"] else match[0]


def kill_group(pid: int) -> None:
    """End a program that was started in its own session, and whatever it started."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)
