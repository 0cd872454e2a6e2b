"""The terminal agent, against a scripted model."""

import json
import signal

import pytest

from support.agent_model import BUGGY, FIX, Reply, example
from support.tools import is_running, pid_in, until


def wait_for(agent, words):
    assert any(words in line for line in agent.stdout), f"the agent never said {words!r}"


@pytest.mark.parametrize("provider", ["anthropic", "openai"])
def test_it_reads_edits_and_runs_and_drops_a_reply_that_was_cut_short(tmp_path, provider):
    (tmp_path / "answer.sh").write_text(BUGGY)
    cut = Reply("\x1b[2JNow", [("write", {"path": "answer.sh", "content": "half"})], "Hm.", ending="limit")
    with example("agent.py", provider, [*FIX, cut], tmp_path) as (agent, model):
        output = agent.communicate("mend it\ngo on\n")[0]
    assert agent.returncode == 0
    assert (tmp_path / "answer.sh").read_text() == "echo $((6 * 7))\n"
    assert "Looking.\n[read] answer.sh\n" in output and "[edit] answer.sh\n- 6 + 7\n+ 6 * 7\n" in output
    assert "It is mended." in output and "cut short" in output and "\x1b" not in output
    assert "(thinking) Hm.\n?[2JNow\n" in output
    assert "42\\nexit_code: 0" in json.dumps(model.requests[3]["messages"][-1])


def test_it_wakes_for_a_terminal_cancels_on_ctrl_c_and_quits_on_a_second(tmp_path):
    script = [
        (
            "",
            (
                "shell",
                {"action": "terminal_create", "command": "until [ -e go ]; do sleep 0.02; done; exit 7"},
            ),
        ),
        ("Waiting.",),
        (
            "",
            ("shell", {"command": "echo $$ > pid; exec sleep 999"}),
            ("write", {"path": "never", "content": ""}),
        ),
        ("Still here.",),
    ]
    with example("agent.py", "openai", script, tmp_path) as (agent, model):
        agent.stdin.write("start\n")
        wait_for(agent, "Waiting.")
        (tmp_path / "go").touch()
        wait_for(agent, "The agent goes on, as a terminal has exited.")
        pid = pid_in(tmp_path / "pid")
        assert "exited with code 7" in model.requests[2]["messages"][-1]["content"]

        agent.stdin.write("hello?\n")
        wait_for(agent, "(waiting) hello?")
        agent.send_signal(signal.SIGINT)
        wait_for(agent, "(not sent; an empty line sends it) hello?")
        wait_for(agent, "Cancelled.")
        until(lambda: not is_running(pid))
        assert len(model.requests) == 3
        agent.stdin.write("\n")
        wait_for(agent, "Still here.")
        assert [message["role"] for message in model.requests[3]["messages"][-4:]] == [
            "assistant",
            "tool",
            "tool",
            "user",
        ]

        agent.send_signal(signal.SIGINT)
        wait_for(agent, "again to quit")
        agent.send_signal(signal.SIGINT)
        assert agent.wait() == 0
    assert not (tmp_path / "never").exists()
