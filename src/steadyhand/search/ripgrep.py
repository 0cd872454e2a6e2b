"""Asking ripgrep, where it is installed, which files are worth reading."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from subprocess import DEVNULL, PIPE

from steadyhand.fs import LocalFileSystem
from steadyhand.search.sieve import build_ripgrep_patterns
from steadyhand.search.walk import FolderWalk, timeout_refusal

# The walk alone decides which files count, so ripgrep gets no rules and enters no folder by itself.
_OPTIONS = [
    *("--files-with-matches", "--null", "--no-config", "--encoding=none", "--text", "--no-mmap"),
    *("--hidden", "--no-ignore", "--max-depth=1"),
]
_FIRST_COMMAND = 2_000  # Bytes of paths. It is short, so that ripgrep starts early in the walk.
_LONGEST_COMMAND = 30_000 if os.name == "nt" else 120_000
_LONGEST_WAIT = 1 << 20  # Seconds.
_FEW_FILES = 300  # Files that are not worth narrowing down further.
_NUL = r"(?-u)\x00"
# Whole characters, and then a byte that can begin none, a character cut short, or one that UTF-8 forbids.
_NOT_UTF8 = r"""(?x-u) ^
    (?: [\x00-\x7f] | [\xc2-\xdf][\x80-\xbf] | [\xe0-\xef][\x80-\xbf]{2} | [\xf0-\xf4][\x80-\xbf]{3} )*
    (?: [\x80-\xc1\xf5-\xff]
      | (?: [\xc2-\xf4] | [\xe0-\xf4][\x80-\xbf] | [\xf0-\xf4][\x80-\xbf]{2} ) (?: [^\x80-\xbf] | $ )
      | \xe0[\x80-\x9f] | \xed[\xa0-\xbf] | \xf0[\x80-\x8f] | \xf4[\x90-\xbf] )
""".replace("\n", "")


def find_candidates(
    walk: FolderWalk, pattern: re.Pattern[str], wanted: Callable[[str], bool] | None, check_encoding: bool
) -> list[str] | None:
    """Return the files that may match, in the walk's order, with those to report as skipped.

    Return None when ripgrep is absent, cannot see these files, or met any error.
    """
    program = shutil.which("rg") if type(walk.fs) is LocalFileSystem else None
    if program is None:
        return None
    unsearchable = [_NUL, _NOT_UTF8] if check_encoding else [_NUL]
    places: Iterable[str] = _list_places(walk, wanted)
    for sieve in build_ripgrep_patterns(pattern):
        either = "|".join(f"(?:{regex})" for regex in [sieve, *unsearchable])
        try:
            places = _run_ripgrep([os.path.abspath(program), *_OPTIONS, "--regexp", either], walk, places)
        except subprocess.TimeoutExpired:
            raise timeout_refusal() from None
        except (OSError, subprocess.CalledProcessError):
            return None
        if len(places) < _FEW_FILES:  # Otherwise the next pattern narrows these files down.
            break
    paths = [path.removeprefix("./") for path in places]
    return sorted(paths, key=lambda path: path.replace("/", "\0"))  # By each name in turn, as the walk goes.


def _run_ripgrep(command: list[str], walk: FolderWalk, places: Iterable[str]) -> list[str]:
    """Return the files that ripgrep lists. The walk gathers each batch while the one before is searched."""
    paths = []
    batches = _split_into_batches(places)
    batch = next(batches, None)
    while batch:
        with subprocess.Popen(
            [*command, *batch], cwd=walk.top, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL
        ) as process:
            try:
                batch = next(batches, None)
                seconds = min(max(walk.deadline - time.monotonic(), 0), _LONGEST_WAIT)
                output, _ = process.communicate(timeout=seconds)
            finally:
                process.kill()
        if process.returncode not in (0, 1):
            raise subprocess.CalledProcessError(process.returncode, command)
        paths += os.fsdecode(output).replace(os.sep, "/").split("\0")[:-1]
    return paths


def _list_places(walk: FolderWalk, wanted: Callable[[str], bool] | None) -> Iterator[str]:
    """Yield what ripgrep is to search: each folder in which all files count, and else single files.

    ripgrep lists a folder faster than it takes its files by name.
    """
    for listing in walk.listings():
        if wanted or listing.hides_files:
            files = [listing.prefix + name for name, kind in listing.entries.items() if kind == "file"]
            chosen = list(filter(wanted, files))
            if listing.hides_files or chosen != files:
                yield from (f"./{path}" for path in chosen)
                continue
        if "file" in listing.entries.values():
            yield f"./{listing.prefix}"


def _split_into_batches(places: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    batch_bytes = _FIRST_COMMAND
    for place in places:
        batch.append(place)
        size += len(os.fsencode(place)) + 1
        if size > batch_bytes:
            yield batch
            batch = []
            size = 0
            batch_bytes = min(8 * batch_bytes, _LONGEST_COMMAND)
    if batch:
        yield batch
