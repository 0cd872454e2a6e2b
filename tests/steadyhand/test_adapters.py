"""The adapters, driven by the makers' SDKs against a scripted model."""

import asyncio
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import agents
import anthropic
import openai
import pytest

from steadyhand import Hooks
from steadyhand.adapters import TextEditor, apply_patch_tool, shell_tool
from support.tools import files_in, plant, run_python


@contextmanager
def scripted(replies):
    """A model on the loopback that gives these JSON replies in turn. Yields its address and the requests."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(replies[len(requests) - 1]).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def test_claude_edits_through_the_text_editor_tool(box, tmp_path):
    plant(tmp_path, {"src/app.py": "a = 1\r\nb = 2\r\n"})
    editor = TextEditor(box)
    inputs = [
        {"command": "view", "path": "."},
        {"command": "view", "path": "src/app.py", "view_range": [1, 1]},
        {"command": "str_replace", "path": "src/app.py", "old_str": " = ", "new_str": "="},
        {"command": "str_replace", "path": "src/app.py", "old_str": "1\nb", "new_str": "3\nb"},
        {"command": "insert", "path": "src/app.py", "insert_line": 0, "insert_text": "# top\n"},
        {"command": "create", "path": "new.py", "file_text": "x\n"},
    ]
    uses = [
        {"type": "tool_use", "id": f"u{n}", "name": editor.name, "input": i} for n, i in enumerate(inputs)
    ]
    message = {"type": "message", "role": "assistant", "usage": {"input_tokens": 1, "output_tokens": 1}}
    replies = [
        {**message, "content": uses, "stop_reason": "tool_use"},
        {**message, "content": [{"type": "text", "text": "Done."}], "stop_reason": "end_turn"},
    ]
    with (
        scripted(replies) as (address, requests),
        anthropic.Anthropic(base_url=address, api_key="k") as client,
    ):
        asked = [{"role": "user", "content": "Mend it."}]
        client.beta.messages.tool_runner(
            model="m", max_tokens=9, tools=[editor.as_tool()], messages=asked
        ).until_done()
    assert requests[0]["tools"] == [{"type": "text_editor_20250728", "name": "str_replace_based_edit_tool"}]
    results = requests[1]["messages"][-1]["content"]
    assert [bool(result.get("is_error")) for result in results] == [False, False, True, False, False, False]
    assert results[0]["content"] == "src/\nsrc/app.py" and "view_range=[2, 2]" in results[1]["content"]
    assert "2 matches for old_str" in results[2]["content"] and "replace_all" not in results[2]["content"]
    assert files_in(tmp_path) == {"src/app.py": b"# top\r\na = 3\r\nb = 2\r\n", "new.py": b"x\n"}


@pytest.mark.parametrize("change", [{"command": "create"}, {"command": "insert", "insert_line": 1}])
def test_the_text_editor_guards_writes_whatever_the_toolbox_does(open_box, file, change):
    editor = TextEditor(open_box(guard_writes=False))
    file.write_text("old\n")
    editor.call({"command": "view", "path": "f"})
    file.write_text("theirs\n")
    arguments = {"path": "f", "file_text": "", "new_str": "x", **change}
    answer = editor.respond(anthropic.types.ToolUseBlock(type="tool_use", id="u", name="n", input=arguments))
    assert (answer["tool_use_id"], answer["is_error"], file.read_text()) == ("u", True, "theirs\n")


def test_an_agent_patches_and_runs_commands_through_the_agents_sdk(open_box, tmp_path, logs):
    plant(tmp_path, {"a.sh": "echo 1\n", "twice": "x\nx\n", "old": ""})
    box = open_box(root=tmp_path, hooks=Hooks(before_exec=lambda command: "rm" in command and "not that"))
    operations = [
        {"type": "update_file", "path": "a.sh", "diff": "@@\n-echo 1\n+echo 2\n"},
        {"type": "create_file", "path": "d/new", "diff": "+new\n"},
        {"type": "delete_file", "path": "old"},
        {"type": "update_file", "path": "twice", "diff": "@@\n-x\n+y\n"},
    ]
    actions = [{"commands": ["sh a.sh; exit 3", "rm twice"]}, {"commands": ["sleep 999"], "timeout_ms": 50}]
    said = {"type": "output_text", "text": "Done.", "annotations": []}
    turns = [
        [{"type": "apply_patch_call", "operation": operation} for operation in operations],
        [{"type": "shell_call", "action": action} for action in actions],
        [{"type": "message", "role": "assistant", "content": [said]}],
    ]
    replies = [
        {
            "id": f"r{turn}",
            "status": "completed",
            "output": [
                {**item, "id": f"i{turn}{n}", "call_id": f"c{turn}{n}", "status": "completed"}
                for n, item in enumerate(items)
            ],
        }
        for turn, items in enumerate(turns)
    ]

    async def run(address):
        async with openai.AsyncOpenAI(base_url=address, api_key="k") as client:
            model = agents.OpenAIResponsesModel("m", client)
            agent = agents.Agent("coder", model=model, tools=[apply_patch_tool(box), shell_tool(box)])
            return await agents.Runner.run(
                agent, "Mend it.", run_config=agents.RunConfig(tracing_disabled=True)
            )

    with scripted(replies) as (address, requests):
        assert asyncio.run(run(address)).final_output == "Done."
    *patched, ran, slept = [
        item for item in requests[-1]["input"] if item.get("type", "").endswith("_output")
    ]
    assert [item["status"] for item in patched] == ["completed"] * 3 + ["failed"]
    assert [(each["stdout"], each["outcome"]["exit_code"]) for each in ran["output"]] == [
        ("2\n", 3),
        ("", 126),
    ]
    assert slept["output"][0]["outcome"]["type"] == "timeout" and not box.terminals()
    assert files_in(tmp_path) == {"a.sh": b"echo 2\n", "twice": b"x\nx\n", "d/new": b"new\n"}


@pytest.mark.parametrize(
    "diff", ["@@\n+x\n", "+x\n", "@@\n-a\n+A\n@@\n+x\n", "@@\n+x\n*** End of File\n", "@@ b\n+x"]
)
def test_added_lines_go_where_the_agents_sdk_puts_them(box, file, diff):
    file.write_text("a\nb\nc\n")
    operation = agents.ApplyPatchOperation(type="update_file", path="f", diff=diff)
    asyncio.run(apply_patch_tool(box).editor.update_file(operation))
    assert file.read_text() == agents.apply_diff("a\nb\nc\n", diff)


def test_the_adapters_load_no_sdk_until_it_is_needed(tmp_path):
    program = "import steadyhand.adapters; print({'agents', 'anthropic', 'openai'} & set(sys.modules))"
    assert run_python(program, tmp_path) == (0, "set()")
