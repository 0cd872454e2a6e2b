"""The write tool, and restoring a snapshot, which is a write too."""

from steadyhand.errors import Refusal
from steadyhand.text.encoding import BOM, as_shown, encode, is_utf8, to_stored
from steadyhand.text.lines import line_endings
from steadyhand.tools.call import Call
from steadyhand.tools.result import Result, plural, printable
from steadyhand.tools.schema import PATH, Tool, record


def tool() -> Tool:
    return Tool(
        "write",
        "Create a file, or replace all of one, with exactly this content. Makes missing parent "
        "directories. A failed write leaves the old file whole. To change part of a file, use edit.",
        record(["path", "content"], path=PATH, content={"type": "string"}),
        run,
        changes_file=True,
    )


def restore_tool() -> Tool:
    """For the host alone."""
    return Tool(
        "restore", "", record(["id"], id={"type": "string"}), _restore, changes_file=True, reach="tree"
    )


def run(call: Call, path: str, content: str) -> Result:
    encoding = call.space.encoding_of(call.real)
    text = encode(content, "content")
    before, result = _store(call, path, to_stored(text, encoding), guarded=True)
    if before and text and (differences := _format_changes(as_shown(before, encoding), text)):
        call.notes.append(f"[the file {'; it '.join(differences)}]")
    return result


def _restore(call: Call, id: str) -> Result:
    if call.space.trash is None:
        raise Refusal("no_snapshot", "this Toolbox has no trash. Give it one with trash=.")
    try:
        snapshot, data = call.space.trash.load(id)
    except KeyError:
        problem = f"the trash has no readable snapshot {id!r}. List it, and pick an ID."
        raise Refusal("no_snapshot", problem) from None
    call.real = call.space.locate(snapshot.path, reading=False)
    return _store(call, snapshot.path, data, guarded=False, mode=snapshot.mode)[1]


def _store(
    call: Call, path: str, data: bytes, guarded: bool, mode: int | None = None
) -> tuple[bytes | None, Result]:
    """Also returns what the file held."""
    largest = call.space.limits.write_bytes
    if len(data) > largest:
        raise Refusal(
            "too_large", f"the content is {len(data):,} bytes, over the limit of {largest:,}. Write less."
        )
    replaced: bytes | None = None

    def plan(before: bytes | None) -> bytes:
        nonlocal replaced
        replaced = before
        if guarded and before is not None and before != data:
            call.guard(call.real, before)
        return data

    call.mutate(plan, largest, mode)
    if guarded:
        call.space.seen.add(call.real, data)
    text = (
        f"[{'created' if replaced is None else 'overwrote'} {printable(path)}: {plural(len(data), 'byte')}]"
    )
    return replaced, Result(text, paths=(call.space.name_of(call.real),), line=1, count=len(data))


def _format_changes(before: bytes, after: bytes) -> list[str]:
    if not is_utf8(before):
        return ["was not UTF-8 text, and now is"] if is_utf8(after) else []
    changes = []
    old, new = line_endings(before), line_endings(after)
    if old and new and old != new:
        changes.append(f"had {old} line endings, and now has {new}")
    if before.startswith(BOM) != after.startswith(BOM):
        changes.append("had a BOM, and now has none" if before.startswith(BOM) else "now has a BOM")
    return changes
