"""Anthropic's text editor tool, whose schema is built into Claude."""

from dataclasses import dataclass, replace
from typing import Any

from steadyhand.errors import Refusal
from steadyhand.text.encoding import body_start, encode_text
from steadyhand.text.splice import StaleLine, parse_edit, plan_splice
from steadyhand.tools import edit, glob, read, write
from steadyhand.tools.call import Call
from steadyhand.tools.result import LONGEST_PATH, Result, plural, printable
from steadyhand.tools.schema import Schema, Tool, object_schema
from steadyhand.tools.toolbox import Toolbox
from steadyhand.tools.workspace import SuggestedRead

_TEXT: Schema = {"type": "string"}
_PARAMETERS = object_schema(
    ["command", "path"],
    command={"type": "string", "enum": ["view", "create", "str_replace", "insert"]},
    path=_TEXT,
    view_range={"type": "array", "items": {"type": "integer"}},
    file_text=_TEXT,
    old_str=_TEXT,
    new_str=_TEXT,
    insert_line={"type": "integer", "minimum": 0},
    insert_text=_TEXT,
)
_LAST_LINE_NUMBER = 10**17  # An anchor can hold no higher one.
# The tools' messages, in this protocol's words.
_WORDS = {
    "old_text": "old_str",
    "new_text": "new_str",
    ", or set replace_all": "",
    "use write": "use create",
}


class TextEditor:
    """Anthropic's text editor tool, backed by a Toolbox.

    Give `definition` to the Messages API, and each of its `tool_use` blocks to `respond`.
    """

    name = "str_replace_based_edit_tool"

    def __init__(self, box: Toolbox) -> None:
        self._runner = box._runner
        self._tool = Tool(self.name, "", _PARAMETERS, _run, reach="tree")

    @property
    def definition(self) -> dict[str, Any]:
        return {"type": "text_editor_20250728", "name": self.name}

    def call(self, arguments: object) -> Result:
        """Run one command. `arguments` is the input of a `tool_use` block."""
        return self._runner.run(self._tool, arguments)

    async def acall(self, arguments: object) -> Result:
        """Run one command under asyncio."""
        return await self._runner.arun(self._tool, arguments)

    def respond(self, tool_use: Any) -> dict[str, Any]:
        """Run a `tool_use` block, which is the SDK's object or a dictionary, and return its `tool_result`."""
        block = dict(tool_use)
        result = self.call(block["input"])
        answer = {"content": result.text, "is_error": result.is_error}
        return {"type": "tool_result", "tool_use_id": block["id"], **answer}

    def as_tool(self) -> Any:
        """Return the editor as a tool for `client.beta.messages.tool_runner(tools=[...])`."""
        from anthropic.lib.tools import BetaBuiltinFunctionTool, ToolError

        editor = self

        class Runnable(BetaBuiltinFunctionTool):
            def to_dict(self) -> Any:
                return editor.definition

            def call(self, input: object) -> str:
                result = editor.call(input)
                if result.is_error:
                    raise ToolError(result.text)
                return result.text

        return Runnable()


def _run(call: Call, command: str, path: str, **arguments: Any) -> Result:
    call.guard_writes = True
    call.workspace = replace(call.workspace, suggest=_suggest)
    if command == "view":
        return _view(call, path, arguments.get("view_range", [1, -1]))
    call.real_path = call.workspace.locate(path, reading=False)
    if command == "create":
        return write.run(call, path, _get_required(arguments, "file_text"))
    if command == "insert":  # Claude sends the text under either name.
        text = _get_required(arguments, "new_str" if "new_str" in arguments else "insert_text")
        return _insert(call, path, _get_required(arguments, "insert_line"), text)
    try:
        return edit.run(
            call, path, _get_required(arguments, "old_str"), arguments.get("new_str", ""), fold=False
        )
    except Refusal as refusal:
        message = refusal.message
        for ours, theirs in _WORDS.items():
            message = message.replace(ours, theirs)
        raise Refusal(refusal.code, message) from None


def _view(call: Call, path: str, view_range: list[int]) -> Result:
    call.real_path = call.workspace.locate_any(path, reading=True)
    if call.workspace.require(call.real_path).kind == "directory":
        return _list_folder(call, path)
    first, last = view_range if len(view_range) == 2 else (0, 0)
    if first < 1 or (last != -1 and last < first):
        raise Refusal("invalid_arguments", "view_range must be [first, last], from 1; -1 as last is the end.")
    return read.run(call, path, first, None if last == -1 else last - first + 1)


def _list_folder(call: Call, path: str) -> Result:
    """List a folder to a depth of two, as the protocol has it."""
    walk = call.workspace.walk(call.real_path)
    names = []
    for entry, kind in walk.entries(depth=2):
        name = call.workspace.name_of(walk.real_path(entry))
        names.append(f"{name}/" if kind == "directory" else name)
    rows = [printable(name, LONGEST_PATH) for name in names[: glob.DEFAULT_LIMIT]]
    if len(names) > len(rows):
        rows.append(f"[{len(names) - len(rows)} more; view a folder inside {printable(path)}]")
    return Result("\n".join(rows) or "[empty folder]", paths=tuple(names), count=len(names))


@dataclass(frozen=True)
class _Inserted:
    data: bytes


def _insert(call: Call, path: str, after: int, text: str) -> Result:
    # The protocol has line numbers and no hashes, so every line's hash is taken to be "any".
    anchor = f"{min(max(after, 1), _LAST_LINE_NUMBER)}:any"
    change = parse_edit("after" if after else "before", anchor, text)

    def plan(data: bytes) -> _Inserted:
        # A line number means nothing in a file that has changed.
        seen = call.workspace.seen
        if seen.get(call.real_path) and seen.is_stale(call.real_path, call.workspace.fs.read(call.real_path)):
            raise Refusal("conflict", "the file has changed since it was last viewed. View it again.")
        if not after and len(data) == body_start(data):
            return _Inserted(data + encode_text(text, "insert_text"))
        try:
            result = plan_splice(data, [change], hasher=lambda _: "any", was_shown=lambda *_: True)
            return _Inserted(result.data)
        except StaleLine as stale:
            problem = f"insert_line {after} is past the end: the file has {plural(stale.total, 'line')}."
            raise Refusal("offset_past_end", f"{problem} Use a lower one.") from None

    call.quoted_paths = [call.real_path]  # It removes nothing.
    edit.edit_text(call, plan)
    done = f"[edited {printable(path)}: inserted {plural(len(change.lines), 'line')} after line {after}]"
    return Result(
        done, paths=(call.workspace.name_of(call.real_path),), line=after + 1, count=len(change.lines)
    )


def _suggest(view: SuggestedRead) -> str:
    last = view.offset + view.limit - 1 if view.limit else -1
    return f"view with view_range=[{view.offset}, {last}]"


def _get_required(arguments: dict[str, Any], name: str) -> Any:
    if name not in arguments:
        raise Refusal("invalid_arguments", f"{name} is required for this command. Give it and call again.")
    return arguments[name]
