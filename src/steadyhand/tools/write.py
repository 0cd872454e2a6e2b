"""The write tool."""

from steadyhand.errors import Refusal
from steadyhand.text.encoding import BOM, as_shown, encode, is_utf8, to_stored
from steadyhand.text.lines import line_endings
from steadyhand.tools.call import Call
from steadyhand.tools.guards import refuse_lost_characters, unseen_change, unseen_part
from steadyhand.tools.result import Result, plural, printable
from steadyhand.tools.schema import PATH, Tool, record


def tool() -> Tool:
    return Tool(
        "write",
        "Create a file, or replace all of one, with exactly this content. Makes missing parent "
        "directories. A failed write leaves the old file whole. To change part of a file, or one that you "
        "have not read in full, use edit.",
        record(["path", "content"], path=PATH, content={"type": "string"}),
        run,
        changes_file=True,
    )


def run(call: Call, path: str, content: str) -> Result:
    space, real = call.space, call.real
    encoding, largest = space.encoding_of(real), space.limits.write_bytes
    text = encode(content, "content")
    data = to_stored(text, encoding)
    if len(data) > largest:
        raise Refusal(
            "too_large", f"the content is {len(data):,} bytes, over the limit of {largest:,}. Write less."
        )
    replaced: bytes | None = None

    def plan(before: bytes | None) -> bytes:
        nonlocal replaced
        replaced = before
        if before is not None and before != data:
            refuse_lost_characters(space, real, before, content, call.guard_writes)
            call.guard(real, unseen_change(space, real, before) or unseen_part(space, real, before))
        return data

    call.mutate(plan, largest)
    space.seen.note_written(real, data)
    if replaced and text and (differences := _format_changes(as_shown(replaced, encoding), text)):
        call.notes.append(f"[the file {'; it '.join(differences)}]")
    done = f"{'created' if replaced is None else 'overwrote'} {printable(path)}: {plural(len(data), 'byte')}"
    return Result(f"[{done}]", paths=(space.name_of(real),), line=1, count=len(data))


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
