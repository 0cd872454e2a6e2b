"""Waiting on terminals, reading and feeding them, and what is cut from a command's output."""

import shlex
import sys

import pytest

from steadyhand import Hooks, Limits
from support.tools import until

pytestmark = pytest.mark.usefixtures("logs")


def act(box, action, id="it", **arguments):
    return box.shell(action=f"terminal_{action}", id=id, **arguments)


def start(box, command, **arguments):
    return box.shell(command, action="terminal_create", name="it", **arguments).terminal_id


def test_a_python_server_is_heard_at_once_and_answers_to_its_name(box, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    start(box, shlex.join([sys.executable, "-S", "-c", "import time; print('port 80'); time.sleep(999)"]))
    ready = act(box, "wait", pattern=r"port \d+")
    assert (ready.content, ready.exit_code, ready.timed_out) == ("port 80", None, False)
    late = act(box, "wait", pattern="port", offset=ready.next_offset, timeout=0.1)
    assert late.timed_out and "no match after 0.1s" in late.text


def test_waiting_for_the_exit_gives_the_code_and_the_tail(box):
    start(box, "sleep 0.1; seq 100; exit 3")
    done = act(box, "wait")
    assert (done.exit_code, done.stdout.split()[0], done.next_offset) == (3, "81", 100)
    assert act(box, "read", tail=2).stdout == "99\n100\n"
    assert "exited with no match" in act(box, "wait", pattern="never").text


def test_a_tail_too_long_for_a_page_keeps_its_end(open_box):
    box = open_box(limits=Limits(read_bytes=100))
    start(box, "seq 1000")
    assert act(box, "wait", tail=500).stdout.endswith("\n1000\n")


def test_input_reaches_a_terminal_that_asked_for_it_once_the_host_approves(open_box):
    box = open_box(hooks=Hooks(before_exec=lambda text: "secret" in text and "no"))
    start(box, "printf 'name? '; read name; echo hello $name; cat", stdin=True)
    assert act(box, "wait", pattern=r"name\?").content == "name? "
    assert [act(box, "send", input=text).code for text in ("secret\n", "世界\n", "")] == [
        "refused",
        None,
        None,
    ]
    assert act(box, "wait").stdout == "name? hello 世界\n"
    start(box, "sleep 999")
    assert act(box, "send", input="x").code == "no_input"
    start(box, "sleep 999")
    assert act(box, "destroy").code == "ambiguous"


def test_one_offset_pages_both_streams_of_a_command_that_timed_out(box, file):
    command = "seq 3000 >&2; echo out; until [ -e f ]; do sleep 0.02; done; echo late; echo last >&2"
    box.shell(command, timeout=0.01, name="it")
    act(box, "wait", pattern="out")
    out, err, offset = "", "", 0
    for turn in range(4):
        if turn == 3:
            file.touch(), act(box, "wait")
        page = act(box, "read", offset=offset)
        out, err, offset = out + page.stdout, err + page.stderr, page.next_offset
    assert (out, err.split()) == ("out\nlate\n", [*map(str, range(1, 3001)), "last"])


def test_colours_and_redrawn_lines_are_not_shown(box):
    command = r"printf '\033[1;31mred\033[0m\r\n'; seq -s $'\r' 9000; printf '\033]0;title\007end'"
    start(box, command)
    assert box.shell(command).stdout == "red\n9000\nend" and act(box, "wait").stdout == "red\n9000\nend\n"


def test_a_long_command_is_not_echoed(box):
    assert box.shell("cat <<EOF >/dev/null\n" + "text\n" * 99 + "EOF").text.startswith(
        "$ cat <<EOF >/dev/null [...]\nexit_code: 0"
    )


def test_a_terminal_is_alive_until_the_child_that_outlasts_its_shell_has_ended(box, file):
    start(box, "(until [ -e f ]; do sleep 0.02; done; echo late) &")
    act(box, "wait")
    assert [(status.exit_code, status.alive) for status in box.terminals()] == [(0, True)]
    file.touch()
    until(lambda: not box.terminals()[0].alive)
    assert box.terminals()[0].output == "late"
