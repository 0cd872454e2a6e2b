"""Asking ripgrep, where it is installed, which files are worth reading."""

import os
import re
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator

from steadyhand.fs import LocalFileSystem
from steadyhand.search.sieve import ripgrep_pattern
from steadyhand.search.walk import Walk, timed_out

# The walk alone decides which files count, so ripgrep gets no rules and enters no folder by itself.
_OPTIONS = [
    *("--files-with-matches", "--null", "--no-config", "--encoding=none", "--text", "--no-mmap"),
    *("--hidden", "--no-ignore", "--max-depth=1"),
]
_LONGEST_COMMAND = 30_000 if os.name == "nt" else 120_000  # Bytes of paths.
_NUL = r"(?-u)\x00"
_NOT_UTF8 = r"""(?x-u) ^
    (?: [\x00-\x7f] | [\xc2-\xdf][\x80-\xbf] | [\xe0-\xef][\x80-\xbf]{2} | [\xf0-\xf4][\x80-\xbf]{3} )*
    (?: [\x80-\xc1\xf5-\xff]
      | (?: [\xc2-\xf4] | [\xe0-\xf4][\x80-\xbf] | [\xf0-\xf4][\x80-\xbf]{2} ) (?: [^\x80-\xbf] | $ )
      | \xe0[\x80-\x9f] | \xed[\xa0-\xbf] | \xf0[\x80-\x8f] | \xf4[\x90-\xbf] )
""".replace("\n", "")


def candidates(
    walk: Walk, pattern: re.Pattern[str], wanted: Callable[[str], bool] | None, check_encoding: bool
) -> list[str] | None:
    """The files that may match, in the walk's order, with those that a search will have to report as skipped.

    None when ripgrep is absent, cannot see these files, or met any error.
    """
    program = shutil.which("rg") if type(walk.fs) is LocalFileSystem else None
    if program is None:
        return None
    either = "|".join(
        f"(?:{each})" for each in [ripgrep_pattern(pattern), _NUL, *[_NOT_UTF8] * check_encoding]
    )
    found = []
    for places in _batches(_places(walk, wanted)):
        try:
            done = subprocess.run(
                [os.path.abspath(program), *_OPTIONS, "--regexp", either, *places],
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
        found += [path[2:] for path in os.fsdecode(done.stdout).replace(os.sep, "/").split("\0")[:-1]]
    return sorted(found, key=lambda path: path.replace("/", "\0"))


def _places(walk: Walk, wanted: Callable[[str], bool] | None) -> Iterator[str]:
    """A folder where all its files count, as ripgrep lists them faster, and else each of its files."""
    for listing in walk.listings():
        if not (wanted or listing.hides_files):
            yield from [f"./{listing.prefix}"] * ("file" in listing.entries.values())
            continue
        files = [listing.prefix + name for name, kind in listing.entries.items() if kind == "file"]
        chosen = list(filter(wanted, files))
        is_whole = files and chosen == files and not listing.hides_files
        yield from [f"./{listing.prefix}"] if is_whole else [f"./{path}" for path in chosen]


def _batches(places: Iterator[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for place in places:
        batch.append(place)
        size += len(os.fsencode(place)) + 1
        if size > _LONGEST_COMMAND:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
