"""Asking ripgrep, where it is installed, which files are worth reading."""

import os
import re
import shutil
import subprocess
import time

from steadyhand.fs import LocalFileSystem
from steadyhand.search.sieve import ripgrep_pattern
from steadyhand.search.walk import Walk, timed_out

# It may skip only what the walk skips too: no configuration, and no rules but those in .gitignore files.
_OPTIONS = [
    *("--files-with-matches", "--null", "--no-config", "--encoding=none", "--hidden", "--glob=!.git"),
    *("--no-require-git", "--no-ignore-dot", "--no-ignore-global", "--no-ignore-exclude"),
    *("--no-ignore-parent", "--no-ignore-messages"),
]


def candidates(walk: Walk, pattern: re.Pattern[str], glob: str | None) -> list[str] | None:
    """The files that may match. None when ripgrep is absent, cannot see these files, or met any error."""
    program = shutil.which("rg") if type(walk.fs) is LocalFileSystem else None
    if program is None:
        return None
    options = _OPTIONS if walk.ignoring else [*_OPTIONS, "--no-ignore"]
    if glob and re.fullmatch(r"\*\.\w+", glob):  # As a type, unlike a glob, it does not undo .gitignore.
        options = [*options, f"--type-add=wanted:{glob}", "--type=wanted"]
    try:
        done = subprocess.run(
            [os.path.abspath(program), *options, "--regexp", ripgrep_pattern(pattern), "."],
            cwd=walk.top,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=min(max(walk.deadline - time.monotonic(), 0), 1 << 20),
        )
    except subprocess.TimeoutExpired:
        raise timed_out() from None
    except OSError:
        return None
    if done.returncode not in (0, 1):
        return None
    return [path[2:] for path in os.fsdecode(done.stdout).replace(os.sep, "/").split("\0")[:-1]]
