"""The write tool."""

from steadyhand.errors import Refusal
from steadyhand.text.encoding import BOM, encode, is_utf8, to_displayed, to_stored
from steadyhand.text.lines import describe_line_endings
from steadyhand.tools.call import Call
from steadyhand.tools.guards import describe_unseen_change, describe_unseen_part, refuse_lost_characters
from steadyhand.tools.result import Result, plural, printable
from steadyhand.tools.schema import PATH, Tool, object_schema


def build_tool() -> Tool:
    """Define the write tool."""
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
    """Store exactly `content` in the call's file."""
    workspace = call.workspace
    real_path = call.real_path
    encoding = workspace.encoding_of(real_path)
    max_bytes = workspace.limits.write_bytes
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
            problem = describe_unseen_change(workspace, real_path, before)
            if problem is None:
                problem = describe_unseen_part(workspace, real_path, before)
            call.guard(real_path, problem)
        return data

    call.mutate(plan, max_bytes)
    workspace.seen.note_written(real_path, data)
    if replaced and text:
        differences = _describe_format_changes(to_displayed(replaced, encoding), text)
        if differences:
            call.notes.append(f"[the file {'; it '.join(differences)}]")
    verb = "created" if replaced is None else "overwrote"
    report = f"[{verb} {printable(path)}: {plural(len(data), 'byte')}]"
    return Result(report, paths=(workspace.name_of(real_path),), line=1, count=len(data))


def _describe_format_changes(before: bytes, after: bytes) -> list[str]:
    if not is_utf8(before):
        return ["was not UTF-8 text, and now is"] if is_utf8(after) else []
    changes = []
    old = describe_line_endings(before)
    new = describe_line_endings(after)
    if old and new and old != new:
        changes.append(f"had {old} line endings, and now has {new}")
    if before.startswith(BOM) != after.startswith(BOM):
        changes.append("had a BOM, and now has none" if before.startswith(BOM) else "now has a BOM")
    return changes
