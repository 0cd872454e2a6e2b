"""Choosing an engine, and approval. Opening an engine contacts nothing."""

import json
import sys

import pytest

from twinpage.engines import EngineFlags, open_engine
from twinpage.messages.errors import TwinpageError
from twinpage.project.project import Project

THEIRS, MINE = "http://127.0.0.1:1/theirs", "http://127.0.0.1:1/mine"
COMMAND = {"engine": "command", "command": ["python", "fill.py"]}
SERVER = {"engine": "openai", "model": "m", "base-url": THEIRS}


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    for maker in ("OPENAI", "ANTHROPIC"):
        monkeypatch.delenv(f"{maker}_BASE_URL", raising=False)
        monkeypatch.setenv(f"{maker}_API_KEY", "made-up")
    monkeypatch.setenv("OTHER_KEY", "made-up-too")


def opened(root, config, ask=None, **flags):
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in config.items())
    (root / "twinpage.toml").write_text(f"[translate]\n{''.join(lines)}")
    return open_engine(Project.open(root, ()), EngineFlags(**flags), ask)


def refusal(root, config, **flags):
    with pytest.raises(TwinpageError) as caught:
        opened(root, config, **flags)
    return f"{caught.value.message}\n{caught.value.help}"


def test_the_default_is_the_work_packet_and_it_is_always_at_hand(repo):
    assert opened(repo.root, {}) is None
    assert opened(repo.root, COMMAND, engine="packet") is None


@pytest.mark.parametrize(
    ("config", "flags", "shown"),
    [
        (COMMAND, {}, "run `python fill.py`"),
        (COMMAND, {"engine": "command"}, "run `python fill.py`"),
        ({"command": "python fill.py"}, {"engine": "command"}, "run `python fill.py`"),
        ({**COMMAND, "command": ["rm\r\x1b[2Kecho"]}, {}, r"rm\r\x1b[2Kecho"),
        (SERVER, {}, THEIRS),
        (SERVER, {"engine": "openai", "model": "mine"}, THEIRS),
        (SERVER, {"api_key_env": "OTHER_KEY"}, THEIRS),
        ({**SERVER, "api-key-env": "OTHER_KEY"}, {"base_url": MINE}, f"$OTHER_KEY, to {MINE}"),
        ({"engine": "anthropic", "model": "m"}, {}, "$ANTHROPIC_API_KEY, to https://api.anthropic.com"),
    ],
)
def test_what_only_the_repository_names_is_shown_and_refused(repo, config, flags, shown):
    text = refusal(repo.root, config, **flags)
    assert shown in text and "--approve-engine" in text


def test_what_the_user_passes_needs_no_approval_and_approves_nothing(repo, monkeypatch):
    assert opened(repo.root, COMMAND, command="python 'my fill.py'").arguments == ("python", "my fill.py")
    assert opened(repo.root, SERVER, base_url=MINE, approve=True).base_url == MINE
    assert "not approved" in refusal(repo.root, COMMAND)
    assert "not approved" in refusal(repo.root, SERVER)
    monkeypatch.setenv("OPENAI_BASE_URL", MINE)
    assert opened(repo.root, SERVER).base_url == MINE


def test_one_engine_does_not_inherit_the_server_or_key_of_another(repo):
    config = {**SERVER, "api-key-env": "OTHER_KEY"}
    endpoint = opened(repo.root, config, engine="anthropic", model="mine")
    assert (endpoint.base_url, endpoint.key_variable) == ("https://api.anthropic.com", "ANTHROPIC_API_KEY")


@pytest.mark.parametrize(
    ("config", "change"),
    [
        (COMMAND, {"command": ["python", "fill.py", "--more"]}),
        (SERVER, {"base-url": THEIRS + "2"}),
        (SERVER, {"api-key-env": "OTHER_KEY"}),
        (SERVER, {"engine": "anthropic"}),
    ],
)
def test_an_approval_lasts_until_the_setting_changes(repo, config, change):
    opened(repo.root, config, approve=True)
    assert opened(repo.root, config | {"concurrency": 2}) is not None
    assert "not approved" in refusal(repo.root, config | change)


def test_an_approval_lapses_when_the_script_that_it_names_changes(repo):
    repo.commit(files={"fill.py": "pass\n"})
    opened(repo.root, COMMAND, approve=True)
    repo.commit(files={"other.py": "pass\n"})
    assert opened(repo.root, COMMAND) is not None
    repo.commit(files={"fill.py": "print()\n"})
    assert "not approved" in refusal(repo.root, COMMAND)


def test_an_approval_stays_out_of_the_tree_and_of_clones(repo, tmp_path):
    opened(repo.root, COMMAND, ask=lambda _: True)
    assert repo.git("status", "--porcelain", "--ignored") == "?? twinpage.toml"
    repo.commit()
    assert opened(repo.root, COMMAND) is not None
    assert "not approved" in refusal(repo.clone(tmp_path / "clone").root, COMMAND)


def test_a_no_at_the_prompt_is_a_refusal(repo):
    assert "not approved" in refusal(repo.root, COMMAND, ask=lambda _: False)
    assert "not approved" in refusal(repo.root, COMMAND)


def test_outside_git_an_approval_holds_for_one_run(tmp_path):
    assert opened(tmp_path, COMMAND, approve=True) is not None
    assert "not approved" in refusal(tmp_path, COMMAND)


def test_a_maker_needs_a_key_and_a_local_server_does_not(repo, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert "OPENAI_API_KEY is not set" in refusal(repo.root, {}, engine="openai", model="m")
    assert opened(repo.root, {}, base_url=MINE, model="m").key == ""


@pytest.mark.parametrize(
    ("config", "flags", "message"),
    [
        ({}, {"engine": "openai"}, "pass --model"),
        ({}, {"engine": "command"}, "has no command"),
        ({}, {"command": "fill 'open"}, "no closing quotation"),
        (COMMAND, {"command": ""}, "--command is empty"),
        ({}, {"model": "m"}, "--model means nothing to the packet engine"),
        ({}, {"base_url": "localhost:8080", "model": "m"}, "not an http or https address"),
        ({}, {"base_url": "http://127.0.0.1:99999", "model": "m"}, "not an http or https address"),
        ({"concurrency": 0}, {}, "`translate.concurrency` cannot be 0\nuse 1 to 32"),
        ({"batch-size": -1}, {}, "`translate.batch-size` cannot be -1"),
    ],
)
def test_a_mistaken_setting_is_named(repo, config, flags, message):
    assert message in refusal(repo.root, config, **flags)


@pytest.mark.parametrize(
    "flags",
    [
        {"base_url": "http://me:sk_Secret@127.0.0.1:1"},
        {"base_url": "http://127.0.0.1:1?key=sk_Secret"},
        {"base_url": MINE, "api_key_env": "sk_Secret"},
        {"base_url": MINE, "api_key_env": "sk_Secret-1"},
        {"base_url": MINE, "api_key_env": "BROKEN"},
    ],
)
def test_a_key_in_the_wrong_place_or_shape_is_refused_without_being_shown(repo, monkeypatch, flags):
    monkeypatch.setenv("BROKEN", "sk_Secret\nmore")
    assert "sk_Secret" not in refusal(repo.root, {}, model="m", **flags)


def test_a_missing_sdk_names_the_command_that_installs_it(repo, monkeypatch):
    monkeypatch.setitem(sys.modules, "openai", None)
    message, command = refusal(repo.root, {}, base_url=MINE, model="m").splitlines()
    assert "`llm` extra" in message
    assert "pip install" in command and "[llm]" in command


@pytest.mark.parametrize(
    ("config", "asks_again"),
    [(COMMAND, True), ({**SERVER, "extra-body.tools": ["search"]}, True), (SERVER, False)],
)
def test_new_instructions_need_approval_where_the_engine_could_act_on_them(repo, config, asks_again):
    opened(repo.root, {**config, "instructions.en": "Be brief."}, approve=True)
    asked = []
    for text in ("Be brief.", "Be thorough."):
        opened(repo.root, {**config, "instructions.en": text}, lambda request: not asked.append(request))
    assert ["[translate.instructions]" in request for request in asked] == [True] * asks_again
