"""The tools as an MCP server on standard input and output. It needs the MCP SDK."""

import asyncio
import json
import os
import signal
from dataclasses import asdict
from typing import Any

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from steadyhand.tools.result import Result
from steadyhand.tools.toolbox import Toolbox
from steadyhand.version import version

_TEXT = {"type": "string"}
_INTEGER = {"type": "integer"}
_FLAG = {"type": "boolean"}
_MATCH = {"type": "object", "properties": {"path": _TEXT, "line": _INTEGER, "text": _TEXT}}
# Some clients show a model only the structured result. So it has `text`, and not `content` or `diff`,
# which would be the same pages again.
_FIELDS: dict[str, dict[str, Any]] = {
    **dict.fromkeys(["text", "code", "terminal_id", "stdout", "stderr", "mark", "snapshot_id"], _TEXT),
    **dict.fromkeys(["exit_code", "line", "total_lines", "count", "next_offset"], _INTEGER),
    **dict.fromkeys(["timed_out", "truncated"], _FLAG),
    **{name: {"type": "array", "items": _TEXT} for name in ("paths", "logs", "notes")},
    "duration": {"type": "number"},
    "counts": {"type": "array", "items": _INTEGER},
    "matches": {"type": "array", "items": _MATCH},
}
_OUTPUT = {"type": "object", "properties": _FIELDS, "required": ["text"]}


def serve(box: Toolbox) -> None:
    """Serve a Toolbox's tools until the client closes standard input."""
    asyncio.run(_serve(box))


async def _serve(box: Toolbox) -> None:
    tools = []
    for schema in box.schemas("mcp"):
        tools.append(types.Tool.model_validate({**schema, "outputSchema": _OUTPUT}))

    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=tools)

    async def call_tool(
        _: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        # The SDK runs calls concurrently and hides an exception's message. `acall` keeps the calls
        # on one file in order, and gives every failure as a result.
        result = await box.acall(call.name, call.arguments or {})
        content: list[types.ContentBlock] = [types.TextContent(type="text", text=result.text)]
        return types.CallToolResult(
            content=content, structured_content=_to_structured_content(result), is_error=result.is_error
        )

    _close_on_signals(box)
    server = Server("steadyhand", version=version(), on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _to_structured_content(result: Result) -> Any:
    """Return the fields that the call has filled in. The bad bytes of a file name become `?`."""
    blank = Result("")
    fields = {}
    for name, value in asdict(result).items():
        is_filled_in = name in _FIELDS and value != getattr(blank, name)
        if is_filled_in or name == "text":
            fields[name] = value
    return json.loads(json.dumps(fields, ensure_ascii=False).encode(errors="replace"))


def _close_on_signals(box: Toolbox) -> None:
    """Close the Toolbox when a client ends the server with a signal, or its terminals would run on."""

    def leave(number: int) -> None:
        box.close()
        os._exit(128 + number)  # An orderly exit would wait for the thread that is reading standard input.

    if os.name == "posix":
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            asyncio.get_running_loop().add_signal_handler(number, leave, number)
