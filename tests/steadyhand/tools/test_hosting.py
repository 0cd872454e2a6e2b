"""What a host relies on: the choice of tools, schemas, fields, approval hooks and the order of calls."""

import asyncio
import json
import threading
import typing
from contextvars import ContextVar

import jsonschema
import pytest

from steadyhand import Hooks, Limits, Result, Toolbox, preview
from support.tools import patch, plant

pytestmark = pytest.mark.usefixtures("logs")


def together(box, *calls):
    async def run():
        return await asyncio.gather(*(box.acall(name, arguments) for name, arguments in calls))

    return asyncio.run(run())


def slowly(_):
    threading.Event().wait(0.1)


def test_a_model_gets_only_the_tools_on_offer_and_the_host_gets_all(open_box):
    box = open_box(tools=["grep", "shell"], shell_name="bash")
    assert [tool["name"] for tool in box.schemas()] == ["grep", "bash"]
    assert {box.call(name, {"path": "f"}).code for name in ("delete", "edit_lines", "shell")} == {
        "unknown_tool"
    }
    assert box.write("f", "x").code is None and box.call("bash", {"command": "cat f"}).stdout == "x"
    assert box.shell("true").exit_code == 0


@pytest.mark.parametrize("options", [{"tools": ["rm"]}, {"shell_name": "read"}, {"encodings": {"*": "hex"}}])
def test_a_name_that_means_nothing_is_refused_at_once(options):
    with pytest.raises(ValueError, match=r"rm|read|hex"):
        Toolbox(**options)


def test_strict_schemas_require_everything_and_their_nulls_are_accepted(open_box, file):
    from agents.strict_schema import ensure_strict_json_schema

    box = open_box(tools="all")
    schemas = {tool["name"]: tool["parameters"] for tool in box.schemas("openai-responses", strict=True)}
    assert [tool["function"]["parameters"] for tool in box.schemas("openai", strict=True)] == [
        *schemas.values()
    ]
    assert len(schemas) == 14
    for schema in schemas.values():
        assert ensure_strict_json_schema(json.loads(json.dumps(schema))) == schema
    arguments = dict.fromkeys(schemas["shell"]["properties"]) | {"command": "echo hi"}
    jsonschema.validate(arguments, schemas["shell"])
    assert box.call("shell", json.dumps(arguments)).stdout == "hi\n"


def test_gemini_schemas_hold_nothing_that_it_refuses(open_box):
    tools = {tool["name"]: tool for tool in open_box(tools="all").schemas("gemini")}
    assert "additionalProperties" not in json.dumps(tools) and "parameters" not in tools["checkpoint"]
    assert tools["move"]["parameters"]["required"] == ["source", "destination"]


def test_every_public_method_has_annotations_that_resolve():
    names = [name for name in vars(Toolbox) if not name.startswith("_") or name == "__init__"]
    hints = {name: typing.get_type_hints(getattr(Toolbox, name)) for name in names}
    assert hints["read"]["return"] is Result


def test_results_carry_their_facts_as_fields(open_box):
    box = open_box(limits=Limits(read_lines=2, line_bytes=8))
    text = "a\r\nb\r\n" + "c" * 99
    assert (box.write("./d/f", text).paths, box.edit("d/f", "b", "B").line) == (("d/f",), 2)
    page, whole = box.read("d/f"), box.read("d/f", truncate=False)
    assert (page.content, page.total_lines, page.next_offset, page.truncated) == ("a\nB\n", 3, 3, True)
    assert (whole.content, whole.truncated) == (text.replace("b", "B"), False) and "c" * 99 in whole.text
    done = box.shell("echo out; echo err >&2")
    assert (done.stdout, done.stderr, done.logs) == ("out\n", "err\n", ())


@pytest.mark.parametrize("wrong", ["src/confg.py", "src/Config.py", "srcs/config.py", "config.py"])
def test_a_missing_path_is_answered_with_a_near_one(box, tmp_path, wrong):
    plant(tmp_path, {"src/config.py": ""})
    for result in (box.read(wrong), box.delete(wrong)):
        assert result.code == "not_found" and "Did you mean src/config.py?" in result.text


def test_a_command_and_a_search_wait_for_the_file_calls_before_them(open_box, file):
    file.write_text("old")
    box = open_box(tools="all", hooks=Hooks(before_mutate=slowly))
    edit = ("edit", {"path": "f", "old_text": "old", "new_text": "new"})
    _, shown, found = together(box, edit, ("shell", {"command": "cat f"}), ("grep", {"pattern": "."}))
    assert (shown.stdout, found.text) == ("new", "f:1:new")


def test_a_path_is_resolved_after_the_moves_before_it(tmp_path):
    (tmp_path / "root").mkdir(), (tmp_path / "root/out").symlink_to(tmp_path)
    box = Toolbox(root=tmp_path / "root", tools="all", hooks=Hooks(before_mutate=slowly))
    move = ("move", {"source": "out", "destination": "d"})
    results = together(box, move, ("write", {"path": "d/f", "content": ""}))
    assert [result.code for result in results] == [None, "escapes_root"]


def test_a_hook_sees_the_callers_context_and_may_run_a_command(open_box):
    user = ContextVar("user")
    box = open_box(hooks=Hooks(before_mutate=lambda _: box.shell(f"printf {user.get()}").stdout))
    user.set("someone")
    assert together(box, ("write", {"path": "f", "content": ""}))[0].text.endswith("change: someone")


def test_async_approval_works_under_both_kinds_of_call_and_may_use_the_tools(open_box, file):
    async def approve(subject):
        await box.acall("read", {"path": "f"})
        return "not that" if "secret" in str(subject) else None

    box = open_box(hooks=Hooks(before_mutate=approve, before_exec=approve))
    calls = [("write", {"path": "f", "content": "secret"}), ("shell", {"command": "echo secret > f"})]
    calls += [("shell", {"command": "echo secret > f", "action": "terminal_create"})]
    results = [*together(box, *calls), *(box.call(*call) for call in calls)]
    assert {result.code for result in results} == {"refused"} and not file.exists()
    assert together(box, ("write", {"path": "f", "content": "fine"}))[0].code is None


def test_a_call_cancelled_while_it_waits_for_approval_changes_nothing(open_box):
    box = open_box(hooks=Hooks(before_mutate=lambda _: asyncio.sleep(600)))

    async def run():
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(box.acall("write", {"path": "f", "content": ""}), 0.1)
        return await box.acall("read", {"path": "f"})

    assert asyncio.run(run()).code == "not_found"


def test_secrets_are_withheld_from_commands_unless_the_host_passes_them(open_box, monkeypatch):
    secrets = "OPENAI_API_KEY GH_TOKEN PGPASSWORD AWS_SECRET_ACCESS_KEY npm_config__authToken MYSQL_PWD"
    secrets += " DB_PASS apiKey GITHUB_PAT SSH_PASSPHRASE API_KEY2 GOOGLE_APPLICATION_CREDENTIALS"
    harmless = "SSH_AUTH_SOCK GIT_CONFIG_KEY_0 TOKENIZERS_PARALLELISM KEYBOARD GIT_ASKPASS MAX_TOKENS"
    for name in [*secrets.split(), *harmless.split()]:
        monkeypatch.setenv(name, "planted")

    def passed(box):
        return set(box.shell("env | grep =planted | cut -d = -f 1").stdout.split())

    assert passed(open_box()) == set(harmless.split())
    hooks = Hooks(resolve_env=lambda _: {"GH_TOKEN": "planted", "KEYBOARD": None})
    assert passed(open_box(hooks=hooks)) == set(harmless.split()) ^ {"GH_TOKEN", "KEYBOARD"}


def test_previews_title_the_new_tools_and_a_commented_command():
    assert preview("shell", {"command": "# Run the tests\nmake test"}) == "[shell] Run the tests\n$ make test"
    assert preview("move", {"source": "a", "destination": "b"}) == "[move] a -> b"
    assert preview("grep", {"pattern": "x", "path": "src"}) == "[grep] x src"
    assert preview("apply_patch", {"patch": patch("*** Update File: f\n a\n-b")}) == "[apply_patch] f\n- b"
