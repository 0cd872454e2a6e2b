"""What holds for every tool: paths, arguments, schemas, hooks and order."""

import asyncio
import json
import os
import threading

import jsonschema
import pytest

from steadyhand import Environment, Hooks, Limits, Toolbox, preview
from steadyhand.fs import MemoryFileSystem
from support.tools import run_python


def every_file_tool(box, path):
    return [
        box.read(path),
        box.edit(path, "a", "b"),
        box.edit_lines(path, [{"op": "delete", "at": "1:ec8c"}]),
        box.write(path, "new"),
    ]


def test_write_makes_parents_and_says_whether_it_created_or_overwrote(box, tmp_path):
    assert box.write("a/b/c", "中\r\n").text == "[created a/b/c: 5 bytes]"
    assert (tmp_path / "a/b/c").read_bytes() == "中\r\n".encode()
    assert box.write("a/b/c", "").text == "[overwrote a/b/c: 0 bytes]"
    assert box.write("two\nlines", "x").text == "[created two\\nlines: 1 byte]"


def test_write_makes_more_parents_than_python_could_recurse_through(tmp_path):
    program = "sys.setrecursionlimit(100); print(box.write('a/' * 150 + 'f', '').code)"
    assert run_python(program, tmp_path) == (0, "None")


def test_a_refused_write_leaves_no_file_or_folder(open_box, tmp_path):
    box = open_box(limits=Limits(write_bytes=3))
    results = [box.write("a/b", "\udc80"), box.write("a/b", "long"), box.write("a/" + "x" * 300, "")]
    assert [result.code for result in results] == ["unencodable", "too_large", "invalid_path"]
    assert box.write("a/b/" + "x" * 300 + "/f", "").code == "invalid_path"
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("folder", "is_directory"),
        ("new/", "is_directory"),
        ("fifo", "not_regular"),
        ("link-to-fifo", "not_regular"),
        ("f/below", "not_a_directory"),
        ("loop", "symlink_loop"),
        ("", "invalid_path"),
        ("a\0b", "invalid_path"),
        ("\ud800", "invalid_path"),
    ],
    ids=ascii,
)
def test_what_is_not_a_file_is_refused_without_hanging(box, file, tmp_path, path, code):
    file.touch()
    (tmp_path / "folder").mkdir()
    os.mkfifo(tmp_path / "fifo")
    (tmp_path / "link-to-fifo").symlink_to("fifo")
    (tmp_path / "loop").symlink_to("loop")
    assert [result.code for result in every_file_tool(box, path)] == [code] * 4


def test_only_write_creates_a_file(box):
    assert [result.code for result in every_file_tool(box, "f")] == ["not_found"] * 3 + [None]


def test_a_tilde_is_the_home_folder(box, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    box.write("~/f", "a")
    box.edit("~/f", "a", "b")
    assert box.read("~/f").text == box.read("home/f").text == "1\tb"
    assert f"{tmp_path}/home\n" in box.shell("pwd -P", cwd="~").text


@pytest.mark.parametrize(
    "path", ["../root2/f", "{top}/root2/f", "folder/f", "file", "dangling", "folder/../x"]
)
def test_a_path_that_resolves_outside_the_root_is_refused(tmp_path, path):
    root, outside = tmp_path / "root", tmp_path / "root2"
    root.mkdir(), outside.mkdir()
    (outside / "f").write_text("a")
    for name, target in (("folder", outside), ("file", outside / "f"), ("dangling", outside / "new")):
        (root / name).symlink_to(target)
    box = Toolbox(root=root)
    for result in every_file_tool(box, path.format(top=tmp_path)):
        assert result.code == "escapes_root" and "path escapes root" in result.text
    assert [(path.name, path.read_text()) for path in outside.iterdir()] == [("f", "a")]
    assert not box.write("../root/inside", "").is_error


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("read", {}, "path is required"),
        ("read", None, "must be of type object"),
        ("read", '{"path": ', "not valid JSON"),
        ("read", {"path": 1}, "path must be of type string"),
        ("read", {"path": "f", "offset": 0}, "at least 1"),
        ("read", {"path": "f", "limit": True}, "limit must be of type integer"),
        ("write", {"path": "f", "content": "", "mode": "a"}, "mode is unknown"),
        ("edit", {"path": "f", "old_text": "a", "new_text": None}, "new_text is required"),
        ("edit", {"path": "f", "old_text": "a", "new_text": "", "replace_all": "no"}, "type boolean"),
        ("edit_lines", {"path": "f", "edits": [{"op": "swap", "at": "1:a"}]}, "edits[0].op must be one of"),
        ("shell", {"command": "true", "timeout": float("nan")}, "timeout must be a number"),
        ("shell", {"action": "terminal_read"}, "id is required"),
        ("shell", {}, "command is required"),
        ("shell", {"command": "a\0"}, "NUL"),
    ],
)
def test_a_bad_call_is_an_error_result(open_box, name, arguments, words):
    result = open_box(tools="all").call(name, arguments)
    assert result.code == "invalid_arguments" and words in result.text


def test_an_unknown_tool_is_answered_with_the_known_ones(box):
    result = asyncio.run(box.acall("grep", {}))
    assert result.code == "unknown_tool" and "read, write, edit, shell" in result.text


def test_json_text_nulls_and_whole_floats_are_accepted(box, file):
    file.write_text("a\nb")
    assert box.call("read", '{"path": "f", "offset": 2.0, "limit": null}').text == "2\tb"


@pytest.mark.parametrize("api", ["anthropic", "openai", "mcp"])
def test_the_four_schemas_fit_in_4400_characters(open_box, api):
    schemas = open_box(match="unicode").schemas(api)
    assert len(schemas) == 4
    assert len(json.dumps(schemas, separators=(",", ":"))) <= 4400


def test_each_api_gets_the_same_valid_schemas(open_box):
    box = open_box(tools=["read", "write", "edit", "edit_lines", "shell"])
    schemas = {tool["name"]: tool["input_schema"] for tool in box.schemas("anthropic")}
    assert list(schemas) == ["read", "write", "edit", "edit_lines", "shell"]
    assert [tool["function"]["parameters"] for tool in box.schemas("openai")] == list(schemas.values())
    assert [tool["inputSchema"] for tool in box.schemas("mcp")] == list(schemas.values())
    for schema in schemas.values():
        jsonschema.Draft202012Validator.check_schema(schema)


def test_an_environment_with_no_shell_offers_none():
    box = Toolbox(env=Environment(MemoryFileSystem()))
    assert [tool["name"] for tool in box.schemas()] == ["read", "write", "edit"]
    assert box.shell("true").code == "unknown_tool"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"env": {"CI": "1"}}, "resolve_env"),
        ({"env": MemoryFileSystem()}, "Environment"),
        ({"hooks": {"after_read": print}}, "Hooks"),
        ({"limits": {"read_lines": 5}}, "Limits"),
        ({"on_terminal_exit": []}, "function"),
        ({"on_terminal_exit": asyncio.sleep}, "not async"),
        ({"hasher": "md5"}, "function"),
    ],
)
def test_a_setting_of_the_wrong_kind_is_refused_at_once_with_what_to_give(options, words):
    with pytest.raises(TypeError, match=words):
        Toolbox(**options)


def test_a_hook_that_could_never_run_is_refused_at_once():
    with pytest.raises(TypeError, match=r"after_read .* not async"):
        Hooks(after_read=asyncio.sleep)


def test_a_closed_toolbox_refuses_calls(box, file):
    box.close()
    assert {box.write("f", "").code, box.shell("touch f").code} == {"closed"}
    assert not file.exists()


def test_before_mutate_sees_the_diff_and_may_refuse(open_box, file):
    box = open_box(hooks=Hooks(before_mutate=lambda change: "+secret\n" in change.diff and "no secrets"))
    assert not box.write("f", "a\n").is_error
    result = box.edit("f", "a", "secret")
    assert (result.code, file.read_text()) == ("refused", "a\n") and "no secrets" in result.text


def test_hooks_add_guidance_and_may_call_the_tools(open_box):
    hooks = Hooks(
        before_mutate=lambda change: box.read(change.path) and None,
        after_mutate=lambda change: box.read(change.path).text,
        after_read=lambda path, result: f"note on {os.path.basename(path)}",
    )
    box = open_box(hooks=hooks)
    assert box.write("f", "a").text == "[created f: 1 byte]\n1\ta\nnote on f"
    assert "note on" not in box.edit("f", "x", "y").text


def test_a_hook_that_raises_stops_a_change_but_does_not_disown_one(open_box, file):
    assert open_box(hooks=Hooks(before_mutate=lambda _: 1 / 0)).write("f", "a").code == "hook_failed"
    assert not file.exists()
    result = open_box(hooks=Hooks(after_mutate=lambda _: 1 / 0)).write("f", "a")
    assert not result.is_error and "ZeroDivisionError" in result.text


def test_async_calls_on_one_file_apply_in_order_under_any_of_its_names(box, tmp_path):
    (tmp_path / "link").symlink_to("f")
    calls = [("write", {"path": "f", "content": "<0>"})]
    for step in range(100):
        calls.append(
            ("edit", {"path": ("f", "link")[step % 2], "old_text": f"<{step}>", "new_text": f"<{step + 1}>"})
        )

    async def run():
        return await asyncio.gather(*(box.acall(*call) for call in [*calls, ("read", {"path": "f"})]))

    assert asyncio.run(run())[-1].text == "1\t<100>"


def test_other_files_go_on_while_calls_wait_and_a_cancelled_one_never_runs(open_box, file):
    release = threading.Event()
    box = open_box(hooks=Hooks(before_mutate=lambda change: change.after == b"slow" and not release.wait(30)))

    async def run():
        writes = [box.acall("write", {"path": "f", "content": text}) for text in ["slow"] + ["dropped"] * 40]
        slow, *waiting = map(asyncio.create_task, writes)
        other = await asyncio.create_task(box.acall("write", {"path": "g", "content": ""}))
        assert not other.is_error and not slow.done()
        for task in waiting:
            task.cancel()
        await asyncio.wait(waiting)
        release.set()
        return await box.acall("read", {"path": "f"})

    assert asyncio.run(run()).text == "1\tslow"


def test_a_preview_is_folded_and_cannot_steer_the_terminal():
    arguments = {"path": "a.py", "old_text": "same\nold\nend", "new_text": "same\n\x1b[2J\n2\n3\nend"}
    assert preview("edit", arguments, lines=2) == "[edit] a.py\n- old\n+ \\x1b[2J\n+ 2\n  ... 1 more line"
    assert preview("shell", {"command": "ls"}) == "[shell] ls"
    assert preview("edit_lines", {"path": "f", "edits": [{"op": "delete", "at": "1:a"}, 7]}).endswith(
        "@ delete 1:a"
    )
    assert preview("read", "not an object") == "[read]"
