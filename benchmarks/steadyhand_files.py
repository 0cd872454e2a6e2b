"""Time the file tools against plain Python doing the least that the job needs.

Each ratio compares the best wall times of the two sides, which take turns in one run. Memory is the peak of a
whole fresh interpreter.

A plain edit reads, replaces, writes a temporary file, fsyncs and renames. The tool also validates the UTF-8,
finds the line number and compares the file once more. That is processor time, so the ratio of an edit rises
as the disk gets faster.

Prints each figure beside its target, and exits with 1 if one is missed.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

from steadyhand_measure import Figure, best_times, measure_peak_megabytes, report

from steadyhand import Result, Toolbox

MEGABYTE = 1_000_000
MARK = b"MARK = 1\n"
SWAPS = [("MARK = 1", "MARK = 2"), ("MARK = 2", "MARK = 1")]
"""Edits of the `MARK` line. Each undoes the other, so they can take turns for ever."""


def make_source(size: int, comment: str) -> bytes:
    """Return whole lines of Python, up to `size` bytes, each ending in this comment."""
    lines = (f"    value_{n} = compute('item', {n})  # {comment}\n" for n in range(size // 30))
    data = "".join(lines).encode()[:size]
    return data[: data.rindex(b"\n") + 1]


def edit_as_bytes(path: Path, old: str, new: str) -> None:
    """Edit a file in plain Python, without decoding it."""
    with open(f"{path}.tmp", "wb") as file:
        file.write(path.read_bytes().replace(old.encode(), new.encode()))
        file.flush()
        os.fsync(file.fileno())
    os.replace(f"{path}.tmp", path)


def edit_as_text(path: Path, old: str, new: str) -> None:
    """Edit a file in plain Python, decoding and encoding it."""
    with open(f"{path}.tmp", "w", encoding="utf-8") as file:
        file.write(path.read_text(encoding="utf-8").replace(old, new))
        file.flush()
        os.fsync(file.fileno())
    os.replace(f"{path}.tmp", path)


def count_newlines(path: Path) -> int:
    """Count a file's lines in plain Python, which is the least that finding its last page needs."""
    count = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            count += chunk.count(b"\n")
    return count


def expect(result: Result, code: str | None = None) -> None:
    """Stop the benchmark unless the call ended with this error code, or by default with none."""
    assert result.code == code, result.text


def compare_edits(
    box: Toolbox, path: Path, comment: str, plain_edit: Callable[[Path, str, str], None]
) -> float:
    """Return the time of the tool's edit of a 9 MB file, as a ratio to that of `plain_edit`."""
    path.write_bytes(make_source(9 * MEGABYTE, comment) + MARK)
    swaps = cycle(SWAPS)
    ours, baseline = best_times(
        lambda: expect(box.edit(path, *next(swaps))),
        lambda: plain_edit(path, *next(swaps)),
        rounds=40,
    )
    return ours / baseline


def compare_failed_match(box: Toolbox, path: Path, missing_text: str) -> float:
    """Return the time of an edit that finds no match in a 1 MB file, as a ratio to one that succeeds."""
    path.write_bytes(make_source(MEGABYTE, "a note") + MARK)
    swaps = cycle(SWAPS)
    failed, succeeded = best_times(
        lambda: expect(box.edit(path, missing_text, "x"), "no_match"),
        lambda: expect(box.edit(path, *next(swaps))),
        rounds=20,
    )
    return failed / succeeded


def measure_editing(box: Toolbox, folder: Path) -> Iterator[Figure]:
    """Measure edits of large files, and edits that find no match."""
    path = folder / "big.py"
    for label, comment, plain_edit, target in [
        ("ASCII / plain Python on bytes", "a note", edit_as_bytes, 1.5),
        ("Chinese / plain Python on text", "一条注释", edit_as_text, 1.5),
        ("Chinese / plain Python on bytes, never decoded", "一条注释", edit_as_bytes, None),
    ]:
        yield Figure(f"edit 9 MB of {label}", compare_edits(box, path, comment, plain_edit), target)
    for label, missing_text in [
        ("nothing like it", "def absent(value):\n    return compute('other')"),
        ("a near miss", "\tvalue_15000  = compute(‘item’, 15000)"),
    ]:
        ratio = compare_failed_match(box, path, missing_text)
        yield Figure(f"failed match on 1 MB, {label} / successful edit", ratio, 3)


def measure_reading(box: Toolbox, folder: Path) -> Iterator[Figure]:
    """Measure reading the first and the last page of a 200 MB file."""
    path = folder / "huge.log"
    with path.open("wb") as file:
        file.writelines([make_source(MEGABYTE, "a note")] * 200)
    offset = count_newlines(path) - 500
    last_page, first_page, baseline = best_times(
        lambda: expect(box.read(path, offset)),
        lambda: expect(box.read(path)),
        lambda: count_newlines(path),
        rounds=4,
    )
    yield Figure("last page of 200 MB / counting its newlines", last_page / baseline, 1.5)
    yield Figure("first page of 200 MB / counting its newlines", first_page / baseline, 0.1)
    megabytes = measure_peak_megabytes(f"box.read({str(path)!r}, {offset})")
    yield Figure("last page of 200 MB, whole process in MB", megabytes, 20)


def measure_importing(folder: Path) -> Iterator[Figure]:
    """Measure the start of a program that uses steadyhand, once its bytecode is cached."""
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "cache")}

    def run(program: str) -> None:
        subprocess.run([sys.executable, "-c", program], env=environment, check=True)

    imported, opened, baseline = best_times(
        partial(run, "from steadyhand import Toolbox"),
        partial(run, "from steadyhand import Toolbox; Toolbox()"),
        partial(run, "pass"),
    )
    yield Figure("from steadyhand import Toolbox / python -c pass", imported / baseline, 6)
    yield Figure("the same, and Toolbox() / python -c pass", opened / baseline)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, Toolbox(name) as box:
        folder = Path(name)
        figures = [*measure_editing(box, folder), *measure_reading(box, folder), *measure_importing(folder)]
    sys.exit(report(figures))
