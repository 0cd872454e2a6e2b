"""The write tool."""

from steadyhand.errors import Refusal
from steadyhand.text.encoding import BOM, encode, is_utf8, to_displayed, to_stored
from steadyhand.text.lines import describe_line_endings
from steadyhand.tools.call import Call
from steadyhand.tools.guards import describe_unseen_change, describe_unseen_part, refuse_lost_characters
from steadyhand.tools.result import Result, plural, printable
from steadyhand.tools.schema import PATH, Tool, object_schema


def build_tool() -> Tool:
    return Tool(
        "write",
        "Create a file, or replace all of one, with exactly this content. Makes missing parent "
        "directories. A failed write leaves the old file whole. To change part of a file, or one that you "
        "have not read in full, use edit.",
        object_schema(["path", "content"], path=PATH, content={"type": "string"}),
        run,
        changes_file=True,
    )


def run(call: Call, path: str, content: str) -> Result:
    workspace, real_path = call.workspace, call.real_path
    encoding, max_bytes = workspace.encoding_of(real_path), workspace.limits.write_bytes
    text = encode(content, "content")
    data = to_stored(text, encoding)
    if len(data) > max_bytes:
        raise Refusal(
            "too_large", f"the content is {len(data):,} bytes, over the limit of {max_bytes:,}. Write less."
        )
    replaced: bytes | None = None

    def plan(before: bytes | None) -> bytes:
        nonlocal replaced
        replaced = before
        if before is not None and before != data:
            refuse_lost_characters(workspace, real_path, before, content, call.guard_writes)
            call.guard(
                real_path,
                describe_unseen_change(workspace, real_path, before)
                or describe_unseen_part(workspace, real_path, before),
            )
        return data

    call.mutate(plan, max_bytes)
    workspace.seen.note_written(real_path, data)
    if replaced and text and (differences := _format_changes(to_displayed(replaced, encoding), text)):
        call.notes.append(f"[the file {'; it '.join(differences)}]")
    done = f"{'created' if replaced is None else 'overwrote'} {printable(path)}: {plural(len(data), 'byte')}"
    return Result(f"[{done}]", paths=(workspace.name_of(real_path),), line=1, count=len(data))


def _format_changes(before: bytes, after: bytes) -> list[str]:
    if not is_utf8(before):
        return ["was not UTF-8 text, and now is"] if is_utf8(after) else []
    changes = []
    old, new = describe_line_endings(before), describe_line_endings(after)
    if old and new and old != new:
        changes.append(f"had {old} line endings, and now has {new}")
    if before.startswith(BOM) != after.startswith(BOM):
        changes.append("had a BOM, and now has none" if before.startswith(BOM) else "now has a BOM")
    return changes
