"""The edit tool."""

import errno
from collections.abc import Callable
from functools import partial
from typing import Protocol, TypeVar

from steadyhand.fs.errors import os_error
from steadyhand.text.encoding import line_number_at, to_editable, to_stored
from steadyhand.text.replace import encode_texts, plan_replace
from steadyhand.tools.call import Call
from steadyhand.tools.result import Result, plural, printable
from steadyhand.tools.schema import PATH, Tool, object_schema

_EXACT = "The match is literal: no regex, trimming or re-indenting."
_FOLDED = f"{_EXACT} Failing that, one match may differ in NFC, curly quotes or no-break spaces."


class _HasData(Protocol):
    @property
    def data(self) -> bytes: ...


Planned = TypeVar("Planned", bound=_HasData)


def build_tool(fold: bool) -> Tool:
    """Define the edit tool. With `fold`, it overlooks some Unicode differences after an exact miss."""
    return Tool(
        "edit",
        "Replace text in one existing file. "
        f"{_FOLDED if fold else _EXACT} old_text must occur once, unless replace_all is set: two to four "
        "lines are usually enough. Never type \\r or a BOM: LF is retried as CRLF, and a BOM is kept, like "
        "every byte outside the match. A failed edit changes nothing.",
        object_schema(
            ["path", "old_text", "new_text"],
            path=PATH,
            old_text={"type": "string", "description": "Copied exactly, without line numbers"},
            new_text={"type": "string", "description": "Empty to delete"},
            replace_all={"type": "boolean"},
        ),
        partial(run, fold=fold),
        changes_file=True,
    )


def run(
    call: Call, path: str, old_text: str, new_text: str, replace_all: bool = False, *, fold: bool
) -> Result:
    """Replace text in the call's file."""
    old, new = encode_texts(old_text, new_text)
    max_bytes = call.workspace.limits.write_bytes
    call.quoted_paths = [call.real_path]
    done = edit_text(
        call, lambda data: plan_replace(data, old, new, every=replace_all, fold=fold, max_bytes=max_bytes)
    )
    line = line_number_at(done.data, done.at)
    where = f" at line {line}" if done.count == 1 else f", first at line {line}"
    how = ", matched after Unicode folding" if done.folded else ""
    text = f"[edited {printable(path)}: replaced {plural(done.count, 'occurrence')}{where}{how}]"
    return Result(text, paths=(call.workspace.name_of(call.real_path),), line=line, count=done.count)


def edit_text(call: Call, planner: Callable[[bytes], Planned]) -> Planned:
    """Change the call's file, which must exist, and return the plan that was carried out.

    The planner gets and gives UTF-8, whatever the file's encoding.
    """
    plans: list[Planned] = []
    encoding = call.workspace.encoding_of(call.real_path)

    def plan(before: bytes | None) -> bytes:
        if before is None:
            raise os_error(errno.ENOENT, call.real_path)
        plans.append(planner(to_editable(before, encoding)))
        return to_stored(plans[-1].data, encoding)

    call.mutate(plan, call.workspace.limits.edit_bytes)
    return plans[-1]
