"""The file tools against plain Python doing the least that the job needs, in the same run.

Prints each ratio beside its target, and exits with 1 if one is missed.
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from itertools import cycle
from pathlib import Path

from steadyhand_measure import best, peak_megabytes, report

from steadyhand import Toolbox


def source(size: int, comment: str) -> bytes:
    lines = (f"    value_{n} = compute('item', {n})  # {comment}\n" for n in range(size // 30))
    data = "".join(lines).encode()[:size]
    return data[: data.rindex(b"\n") + 1]


def plain_edit(path: Path, old: str, new: str) -> None:
    with open(f"{path}.tmp", "wb") as file:
        file.write(path.read_bytes().replace(old.encode(), new.encode()))
        file.flush()
        os.fsync(file.fileno())
    os.replace(f"{path}.tmp", path)


def plain_text_edit(path: Path, old: str, new: str) -> None:
    with open(f"{path}.tmp", "w", encoding="utf-8") as file:
        file.write(path.read_text(encoding="utf-8").replace(old, new))
        file.flush()
        os.fsync(file.fileno())
    os.replace(f"{path}.tmp", path)


def plain_count(path: Path) -> int:
    with path.open("rb") as file:
        return sum(chunk.count(b"\n") for chunk in iter(partial(file.read, 1 << 20), b""))


def expect(code: str | None, result) -> None:
    assert result.code == code, result.text


def editing(box: Toolbox, folder: Path):
    path = folder / "big.py"
    swaps = cycle([("MARK = 1", "MARK = 2"), ("MARK = 2", "MARK = 1")])

    def edit() -> None:
        expect(None, box.edit(path, *next(swaps)))

    for label, comment, plain, target in [
        ("ASCII / plain Python on bytes", "a note", plain_edit, 1.5),
        ("Chinese / plain Python on text", "一条注释", plain_text_edit, 1.5),
        ("Chinese / plain Python on bytes, never decoded", "一条注释", plain_edit, None),
    ]:
        path.write_bytes(source(9_000_000, comment) + b"MARK = 1\n")
        ours, baseline = best(edit, lambda plain=plain: plain(path, *next(swaps)), rounds=40)
        yield f"edit 9 MB of {label}", ours / baseline, target

    path.write_bytes(source(1_000_000, "a note") + b"MARK = 1\n")
    misses = {
        "nothing like it": "def absent(value):\n    return compute('other')",
        "a near miss": "\tvalue_15000  = compute(‘item’, 15000)",
    }
    for label, old in misses.items():
        failed, matched = best(lambda old=old: expect("no_match", box.edit(path, old, "x")), edit, rounds=20)
        yield f"failed match on 1 MB, {label} / successful edit", failed / matched, 3


def reading(box: Toolbox, folder: Path):
    path = folder / "huge.log"
    block = source(1_000_000, "a note")
    with path.open("wb") as file:
        file.writelines([block] * 200)
    offset = plain_count(path) - 500
    last, first, baseline = best(
        lambda: expect(None, box.read(path, offset)),
        lambda: expect(None, box.read(path)),
        lambda: plain_count(path),
        rounds=4,
    )
    yield "last page of 200 MB / counting its newlines", last / baseline, 1.5
    yield "first page of 200 MB / counting its newlines", first / baseline, 0.1
    yield "last page of 200 MB, whole process in MB", peak_megabytes(f"box.read({str(path)!r}, {offset})"), 20


def importing(folder: Path):
    cached = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(folder / "cache")}
    programs = ["from steadyhand import Toolbox", "from steadyhand import Toolbox; Toolbox()", "pass"]
    runs = [
        partial(subprocess.run, [sys.executable, "-c", text], env=cached, check=True) for text in programs
    ]
    imported, opened, baseline = best(*runs)
    yield "from steadyhand import Toolbox / python -c pass", imported / baseline, 6
    yield "the same, and Toolbox() / python -c pass", opened / baseline, None


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, Toolbox(name) as box:
        sys.exit(report([*editing(box, Path(name)), *reading(box, Path(name)), *importing(Path(name))]))
