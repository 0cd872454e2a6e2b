"""The edit tool."""

import errno
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Protocol, TypeVar

from steadyhand.errors import Refusal
from steadyhand.fs.errors import os_error
from steadyhand.text.encoding import encode, encode_text, require_text
from steadyhand.text.replace import Replaced, plan_replace
from steadyhand.tools.call import Call
from steadyhand.tools.result import Result, plural, printable
from steadyhand.tools.schema import PATH, Tool, record

_EXACT = "The match is literal: no regex, trimming or re-indenting."
_FOLDED = (
    "The match is literal: no regex, trimming or re-indenting. After an exact miss, one unique match is "
    "accepted that differs only in Unicode composition (NFC), curly quotes or no-break spaces."
)


class _HasData(Protocol):
    @property
    def data(self) -> bytes: ...


Planned = TypeVar("Planned", bound=_HasData)


def tool(fold: bool) -> Tool:
    return Tool(
        "edit",
        "Replace text in an existing UTF-8 file; prefer it to write or sed for changing part of one. "
        f"{_FOLDED if fold else _EXACT} old_text must occur exactly once, unless replace_all is set. "
        "LF in old_text is retried as CRLF. Every byte outside the match is kept, and a failed edit "
        "changes nothing.",
        record(
            ["path", "old_text", "new_text"],
            path=PATH,
            old_text={"type": "string", "description": "Copied exactly, without line numbers"},
            new_text={"type": "string", "description": "Empty to delete the match"},
            replace_all={"type": "boolean", "description": "Replace every non-overlapping match"},
        ),
        partial(run, fold=fold),
        changes_file=True,
    )


def run(
    call: Call, path: str, old_text: str, new_text: str, replace_all: bool = False, *, fold: bool
) -> Result:
    if not old_text:
        raise Refusal("empty_old_text", "old_text is empty. To create or replace a whole file, use write.")
    if old_text == new_text:
        raise Refusal("identical", "old_text and new_text are identical. Put the changed text in new_text.")
    old, new = encode(old_text, "old_text"), encode_text(new_text, "new_text")
    largest = call.space.limits.write_bytes
    line = _LineFinder()

    def plan(data: bytes) -> Replaced:
        planned = plan_replace(data, old, new, every=replace_all, fold=fold, largest=largest)
        line.start(data, planned.at)
        return planned

    done = edit_text(call, plan)
    where = f"{'' if done.count == 1 else ', first'} at line {line.result()}"
    how = ", matched after Unicode folding" if done.folded else ""
    return Result(f"[edited {printable(path)}: replaced {plural(done.count, 'occurrence')}{where}{how}]")


def edit_text(call: Call, planner: Callable[[bytes], Planned]) -> Planned:
    """Change a text file that exists. Returns the plan that was carried out."""
    plans: list[Planned] = []

    def plan(before: bytes | None) -> bytes:
        if before is None:
            raise os_error(errno.ENOENT, call.real)
        require_text(before)
        plans.append(planner(before))
        return plans[-1].data

    call.mutate(plan, call.space.limits.edit_bytes)
    return plans[-1]


class _LineFinder:
    """Counting the lines of megabytes costs as much as searching them, so it is done while the disk works."""

    _PIECE = 1 << 18

    def start(self, data: bytes, at: int) -> None:
        self._line = 1 + data.count(b"\n", 0, min(at, self._PIECE))
        self._thread = threading.Thread(target=self._count_the_rest, args=(data, at))
        if at > self._PIECE:
            self._thread.start()

    def result(self) -> int:
        if self._thread.is_alive():
            self._thread.join()
        return self._line

    def _count_the_rest(self, data: bytes, at: int) -> None:
        for start in range(self._PIECE, at, self._PIECE):
            time.sleep(0)  # Hands the interpreter back to the thread that is writing.
            self._line += data.count(b"\n", start, min(start + self._PIECE, at))
