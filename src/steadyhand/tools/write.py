"""The write tool."""

from steadyhand.errors import Refusal
from steadyhand.text.encoding import encode
from steadyhand.tools.call import Call
from steadyhand.tools.result import Result, plural, printable
from steadyhand.tools.schema import PATH, Tool, record


def tool() -> Tool:
    return Tool(
        "write",
        "Create a file, or replace all of one, with exactly this content in UTF-8. Makes missing parent "
        "directories. A failed write leaves the old file whole. To change part of a file, use edit.",
        record(["path", "content"], path=PATH, content={"type": "string"}),
        run,
        changes_file=True,
    )


def run(call: Call, path: str, content: str) -> Result:
    return store(call, path, encode(content, "content"))


def store(call: Call, path: str, data: bytes) -> Result:
    largest = call.space.limits.write_bytes
    if len(data) > largest:
        raise Refusal(
            "too_large", f"the content is {len(data):,} bytes, over the limit of {largest:,}. Write less."
        )
    verb = ""

    def plan(before: bytes | None) -> bytes:
        nonlocal verb
        verb = "created" if before is None else "overwrote"
        return data

    call.mutate(plan, largest)
    return Result(f"[{verb} {printable(path)}: {plural(len(data), 'byte')}]")
