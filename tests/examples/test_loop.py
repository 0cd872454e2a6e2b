"""The loop that the examples share, in this process and against a scripted model."""

import asyncio
import json
import os
import re
import threading
from argparse import Namespace
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import pytest

from support.agent_model import EXAMPLES, Reply, keyless_environment, scripted_model
from support.tools import pid_in, until

both_providers = pytest.mark.parametrize("provider", ["anthropic", "openai"])
WRITE = ("write", {"path": "a.txt", "content": "the model's\n"})
READ = ("read", {"path": "a.txt"})


@pytest.fixture
def new_agent(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(EXAMPLES)

    async def make(provider, base_url, emit=print):
        options = Namespace(provider=provider, model="m", base_url=base_url, root=str(tmp_path))
        return import_module("loop").Agent(options, emit)

    with patch.dict(os.environ, keyless_environment(tmp_path), clear=True):
        yield make


class Session:
    """An agent that runs in a thread of its own, and what it has reported."""

    def __init__(self, new_agent, provider, model):
        self.model = model
        self.events = []
        self.agent = None

        async def run():
            self.agent = await new_agent(provider, model.url, self.events.append)
            await self.agent.run()

        self._thread = threading.Thread(target=asyncio.run, args=(run(),), daemon=True)
        self._thread.start()
        until(lambda: self.agent)

    def events_of(self, type):
        return [event for event in self.events if event["type"] == type]

    def ask(self, text):
        """Send a message, and wait for the end of its turn."""
        turns = len(self.events_of("idle"))
        self.agent.submit(text)
        until(lambda: len(self.events_of("idle")) > turns)

    def last_messages(self):
        """Return the messages of the last request, without the system prompt."""
        messages = self.model.requests[-1]["messages"]
        return [message for message in messages if message["role"] != "system"]

    def close(self):
        self.agent.cancel()
        self.agent.finish()
        self._thread.join(30)


@pytest.fixture
def start(new_agent):
    """Give a function that starts a Session against a script of replies."""
    with ExitStack() as stack:

        def start(provider, *script):
            session = Session(new_agent, provider, stack.enter_context(scripted_model(script)))
            stack.callback(session.close)
            return session

        yield start


def user(text):
    return {"role": "user", "content": text}


@both_providers
@pytest.mark.parametrize("ending", ["dropped", "limit", "filtered"])
def test_a_reply_that_ends_early_runs_no_call_and_keeps_its_text(start, tmp_path, provider, ending):
    session = start(provider, Reply("So far", [WRITE], ending=ending), ("Done.",))
    session.ask("one")
    session.ask("two")
    assert "cut short" in session.events_of("error")[0]["text"] and not (tmp_path / "a.txt").exists()
    assert session.last_messages() == [user("one"), {"role": "assistant", "content": "So far"}, user("two")]


@both_providers
def test_text_that_was_stopped_stays_in_the_conversation(start, provider):
    session = start(provider, Reply("Step one", ending="stalled"), ("Done.",))
    session.agent.submit("one")
    until(lambda: len(session.events_of("text")) == 2)
    session.agent.cancel()
    until(lambda: session.events_of("idle"))
    session.ask("two")
    assert session.last_messages() == [user("one"), {"role": "assistant", "content": "Step one"}, user("two")]


@both_providers
def test_a_refused_message_is_not_sent_again_and_the_answer_before_it_is(start, provider):
    session = start(provider, ("Hello.",), 400, ("Done.",))
    for text in ("one", "refused", "two"):
        session.ask(text)
    assert "the script says no" in session.events_of("error")[0]["text"]
    first, answer, last = session.last_messages()
    assert (first, last) == (user("one"), user("two")) and "Hello." in json.dumps(answer)


@both_providers
def test_refused_results_go_with_their_calls_and_the_model_is_told(start, provider):
    session = start(provider, ("", WRITE), 400, ("Done.",))
    session.ask("one")
    session.ask("two")
    first, note, last = session.last_messages()
    assert (first, last) == (user("one"), user("two")) and "tool calls ran" in note["content"]


@both_providers
def test_a_wrong_key_is_named_and_costs_no_message(start, provider):
    session = start(provider, 401, ("Done.",))
    session.ask("one")
    session.ask("two")
    assert f"Check {provider.upper()}_API_KEY" in session.events_of("error")[0]["text"]
    assert session.last_messages() == [user("one"), user("two")]


@both_providers
def test_a_missing_key_is_named_at_the_start(new_agent, provider):
    with pytest.raises(SystemExit, match=f"{provider.upper()}_API_KEY is not set"):
        asyncio.run(new_agent(provider, None))


def test_reasoning_content_is_reported_and_sent_back_even_when_empty(start):
    script = [Reply(calls=[WRITE], reasoning="Write it."), ("", READ), Reply("Done.", reasoning="Good.")]
    session = start("openai", *script, ("Again.",))
    session.ask("one")
    session.ask("two")
    assert "".join(event["text"] for event in session.events_of("reasoning")) == "Write it.Good."
    replies = [message for message in session.last_messages() if message["role"] == "assistant"]
    assert [reply["reasoning_content"] for reply in replies] == ["Write it.", "", "Good."]


def test_calls_without_an_index_stay_apart_and_keep_their_thought_signatures(start):
    session = start("openai", Reply(calls=[WRITE, READ], gemini=True), ("Done.",))
    session.ask("one")
    assert [result["code"] for result in session.events_of("result")] == [None, None]
    signatures = [call["extra_content"]["google"] for call in session.last_messages()[1]["tool_calls"]]
    assert signatures == [{"thought_signature": "call1x0"}, {"thought_signature": "call1x1"}]


def test_the_whole_toolbox_is_offered_and_a_write_keeps_someone_elses_change(start, tmp_path):
    (tmp_path / "a.txt").write_text("old\n")
    session = start("anthropic", ("", READ), ("Seen.",), ("", WRITE), ("Oh.",))
    session.ask("read")
    (tmp_path / "a.txt").write_text("the user's\n")
    session.ask("write")
    assert session.events_of("result")[-1]["code"] == "conflict"
    assert (tmp_path / "a.txt").read_text() == "the user's\n"
    offered = {tool["name"] for tool in session.model.requests[0]["tools"]}
    changing = {"write", "edit", "replace", "apply_patch", "move", "delete"}
    assert offered == {"read", "glob", "grep", "shell", *changing}


def test_each_result_points_at_the_file_and_line_that_it_touched(start):
    patch = "*** Begin Patch\n*** Add File: a\n+new\n*** Update File: b\n@@\n-2\n+two\n*** End Patch"
    calls = [
        ("write", {"path": "b", "content": "1\n2\n3\n"}),
        ("apply_patch", {"patch": patch}),
        ("write", {"path": "b", "content": "1\ntwo\nthree\n"}),
        ("move", {"source": "b", "destination": "c"}),
        ("read", {"path": "c", "offset": 2}),
        ("grep", {"pattern": "two"}),
        ("delete", {"path": "c"}),
    ]
    session = start("openai", ("", *calls), ("Done.",))
    session.ask("one")
    assert not any(result["is_error"] for result in session.events_of("result"))
    places = [(result.get("path"), result.get("line")) for result in session.events_of("result")]
    assert places == [("b", None), ("b", 2), ("b", 3), ("c", None), ("c", 2), (None, None), (None, None)]


def test_a_terminal_that_exits_after_a_stop_waits_for_the_next_message(start, tmp_path):
    terminal = {"action": "terminal_create", "command": "until [ -e go ]; do sleep 0.02; done; exit 7"}
    session = start("openai", ("", ("shell", terminal)), Reply("Then", ending="stalled"), ("Done.",))
    session.agent.submit("one")
    until(lambda: session.events_of("text"))
    session.agent.cancel()
    until(lambda: session.events_of("idle"))
    (tmp_path / "go").touch()
    until(lambda: session.events_of("exit"))
    session.ask("two")
    assert not session.events_of("wake") and len(session.model.requests) == 3
    assert "exited with code 7" in session.last_messages()[-2]["content"] and session.last_messages()[
        -1
    ] == user("two")


def test_a_terminal_of_an_earlier_chat_is_told_to_the_new_one_only_if_that_has_used_it(start, tmp_path):
    def create(name):
        command = f"until [ -e {name} ]; do sleep 0.02; done; echo {name} has ended"
        return "shell", {"action": "terminal_create", "name": name, "command": command}

    look = ("shell", {"action": "terminal_read", "id": "used"})
    script = [("", create("ignored"), create("used")), ("Started.",), ("", look), ("Seen.",), ("Noted.",)]
    session = start("openai", *script)
    session.ask("old")
    session.agent.submit("/new")
    session.ask("new")
    (tmp_path / "ignored").touch()
    until(lambda: session.agent.box.terminals()[0].exit_code == 0)
    (tmp_path / "used").touch()
    until(lambda: len(session.events_of("idle")) == 3)
    assert [event["name"] for event in session.events_of("exit")] == ["used"]
    assert "used has ended" in session.last_messages()[-1]["content"] and "ignored" not in str(
        session.last_messages()
    )


def test_the_model_is_told_what_a_stopped_command_had_printed(start, tmp_path):
    command = "echo first; seq 50000; echo last >&2; echo $$ > pid; sleep 999; touch never"
    session = start("openai", ("", ("shell", {"command": command, "timeout": 999})), ("I see.",))
    session.agent.submit("run")
    pid_in(tmp_path / "pid")
    until(lambda: session.agent.read_output().endswith("50000\nlast\n"))
    session.agent.cancel()
    until(lambda: session.events_of("idle"))
    session.ask("well?")
    told = session.last_messages()[-2]["content"]
    assert told.startswith("first\n1\n") and told.endswith("50000\nlast\n[cancelled by the user]")
    assert session.agent.read_output() == "" and not (tmp_path / "never").exists()


def test_a_command_that_leaves_a_process_running_names_its_one_log(start):
    session = start("openai", ("", ("shell", {"command": "echo up >&2; sleep 999 &"})), ("Done.",))
    session.ask("run")
    logs = re.search(r"running; (.*) will get", session.events_of("result")[0]["text"])[1]
    assert Path(logs).read_text() == "up\n"
