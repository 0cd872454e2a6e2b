"""The MCP server, through the official client."""

import asyncio
import os
import signal
import subprocess
import sys

from mcp import Client, StdioServerParameters

from support.tools import is_running, patch, pid_in, plant, survey, until


def session(use, *words, cwd):
    server = StdioServerParameters(
        command=sys.executable, args=["-m", "steadyhand", "mcp", *words], cwd=cwd, env=dict(os.environ)
    )

    async def run():
        async with Client(server) as client:
            await use(client)

    asyncio.run(run())


def test_a_client_edits_a_file_in_order_and_is_refused_outside_the_root(tmp_path):
    (tmp_path / "root").mkdir()
    (tmp_path / "root/f").write_text("<0>")

    async def use(client):
        hints = {tool.name: tool.annotations for tool in (await client.list_tools()).tools}
        assert {name: (hint.read_only_hint, hint.destructive_hint) for name, hint in hints.items()} == {
            "read": (True, False),
            "write": (False, True),
            "edit": (False, True),
            "glob": (True, False),
            "grep": (True, False),
        }
        steps = [{"path": "f", "old_text": f"<{n}>", "new_text": f"<{n + 1}>"} for n in range(20)]
        results = await asyncio.gather(*(client.call_tool("edit", step) for step in steps))
        assert {result.content[0].text for result in results} == {
            "[edited f: replaced 1 occurrence at line 1]"
        }
        for name, arguments, words in [
            ("write", {"path": "../outside", "content": ""}, "path escapes root"),
            ("read", {}, "path is required"),
            ("delete", {"path": "f"}, "unknown tool"),
            ("shell", {"command": "touch ../outside"}, "unknown tool"),
        ]:
            result = await client.call_tool(name, arguments)
            assert result.is_error and words in result.content[0].text

    session(use, "--root", "root", cwd=tmp_path)
    assert (tmp_path / "root/f").read_text() == "<20>" and os.listdir(tmp_path) == ["root"]


def test_the_shell_is_opt_in_and_a_terminated_server_leaves_nothing_running(tmp_path, logs, monkeypatch):
    monkeypatch.setenv("A_KEY", "a"), monkeypatch.setenv("B_KEY", "b")

    async def use(client):
        assert (await client.call_tool("read", {"path": "../x"})).content[0].text.count("escapes root") == 1
        command = "echo $A_KEY$B_KEY > keys; echo $PPID > server; echo $$ > pid; exec sleep 999"
        await client.call_tool("shell", {"action": "terminal_create", "command": command})
        pid, server = pid_in(tmp_path / "pid"), pid_in(tmp_path / "server")
        os.kill(server, signal.SIGTERM)
        until(lambda: not is_running(pid) and not is_running(server))

    session(use, "--shell", "--pass-env", "B_KEY", cwd=tmp_path)
    assert not os.listdir(logs) and (tmp_path / "keys").read_text() == "b\n"


def test_with_no_shell_a_client_renames_a_function_moves_and_deletes_files_and_undoes_it_all(tmp_path):
    plant(
        tmp_path,
        {
            "pkg/maths.py": "def add_up(a, b):\r\n    return a + b\r\n",
            "main.py": "from pkg.maths import add_up\n\nprint(add_up(1, 2))\n",
            "old/notes.txt": "notes\n",
            "build/main.py": "add_up\n",
            ".gitignore": "build/\n",
        },
    )
    (tmp_path / "main.py").chmod(0o755)
    before = survey(tmp_path)

    async def use(client):
        async def call(name, **arguments):
            result = await client.call_tool(name, arguments)
            assert not result.is_error, result.content[0].text
            return result.content[0].text

        assert "shell" not in {tool.name for tool in (await client.list_tools()).tools}
        mark = (await call("checkpoint")).strip("[]").split()[-1]
        assert await call("glob", pattern="**/*.py") == "main.py\npkg/maths.py"
        found = (await client.call_tool("grep", {"pattern": "def "})).structured_content
        assert found["matches"] == [{"path": "pkg/maths.py", "line": 1, "text": "def add_up(a, b):"}]
        renamed = await client.call_tool("replace", {"old_text": "add_up", "new_text": "total"})
        fields = renamed.structured_content
        assert (fields["text"], fields["count"], fields["counts"]) == (renamed.content[0].text, 3, [2, 1])
        lines = "-from pkg.maths import total\n+from pkg.sums import total"
        await call("apply_patch", patch=patch("*** Update File: main.py", lines))
        await call("move", source="pkg/maths.py", destination="pkg/sums.py")
        await call("delete", path="old")
        assert subprocess.check_output([sys.executable, "-B", "main.py"], cwd=tmp_path) == b"3\n"
        assert "M main.py\nD old/notes.txt\nR pkg/maths.py -> pkg/sums.py" in await call("changes", mark=mark)
        await call("undo", mark=mark)
        assert survey(tmp_path) == before

        plant(tmp_path, {"main.py": "theirs"})
        refused = await client.call_tool("write", {"path": "main.py", "content": ""})
        assert refused.is_error and refused.structured_content["code"] == "conflict"

    session(use, "--all", cwd=tmp_path)
