"""The shell tool, with real processes."""

import asyncio
import os
import re
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from steadyhand import Environment, Hooks, Limits, Toolbox
from steadyhand.fs import LocalFileSystem
from steadyhand.shell import Command, LocalShell, terminals
from support.tools import is_running, pid_in, run_python, start_python, until

pytestmark = pytest.mark.usefixtures("logs")
SLEEPER = "sh -c 'echo $$ > pid; exec sleep 999'"


def log_files(logs):
    return [path for path in logs.rglob("*") if path.is_file()]


def create(box, command, **options):
    return box.shell(command, action="terminal_create", **options).terminal_id


def finished(box, id, **options):
    until(lambda: box.shell(action="terminal_read", id=id).exit_code is not None)
    return box.shell(action="terminal_read", id=id, **options).text


def test_the_result_gives_command_output_stderr_and_exit_code(box):
    command = "cat; echo out; echo err >&2; exit 3"
    result = box.shell(command, timeout=0)
    assert re.fullmatch(rf"\$ {command}\nout\n\[stderr\]\nerr\nexit_code: 3, duration: \d+ms", result.text)
    assert (result.is_error, result.exit_code) == (False, 3)
    assert re.fullmatch(r"\$ true\nexit_code: 0, duration: \d+ms", box.shell("true", timeout=1e99).text)


def test_a_command_too_long_for_the_system_is_refused(box, logs):
    assert (box.shell("x" * 5_000_000).code, log_files(logs)) == ("too_large", [])


def test_cwd_is_relative_to_the_toolbox_and_must_exist(box, tmp_path):
    (tmp_path / "d").mkdir()
    assert f"\n{tmp_path}/d\n" in box.shell("pwd -P", cwd="d").text
    assert box.shell("true", cwd="missing").code == "not_found"


def test_long_output_is_cut_between_characters_and_spilled_where_only_read_may_go(open_box, tmp_path):
    box = open_box(root=tmp_path, limits=Limits(output_bytes=1001))
    text = box.shell("echo first; yes 中文字 | head -n 9000; echo last").text
    assert "\nfirst\n" in text and "\nlast\n" in text and "\ufffd" not in text and len(text) < 800
    spill = Path(re.search(r"full output: (\S+)", text)[1])
    assert box.read(spill, 9001).text == "9001\t中文字\n9002\tlast"
    assert box.write(spill, "x").code == box.read(spill.with_name("other")).code == "escapes_root"
    assert (spill.stat().st_mode & 0o777, spill.parent.stat().st_mode & 0o777) == (0o600, 0o700)


def test_after_the_timeout_the_command_goes_on_as_a_terminal(open_box, file):
    exits = []
    box = open_box(on_terminal_exit=exits.append, limits=Limits(timeout=0.05))
    result = box.shell("until [ -e f ]; do sleep 0.02; done; echo late; echo oops >&2; exit 4")
    id = re.search(r"Terminal ID: (\S+)", result.text)[1]
    assert not result.is_error and f"[{id}: running]" in box.shell(action="terminal_list").text
    file.touch()
    assert "exit_code: 4]\nlate\n[stderr]\noops\n" in finished(box, id)
    assert [(status.id, status.exit_code) for status in until(lambda: exits)] == [(id, 4)]


def test_a_terminal_is_read_by_lines_from_zero(box):
    id = create(box, "echo 0; echo 1 >&2; echo 2; echo 3", name="count")
    assert finished(box, id, offset=1, limit=2) == (
        f"[{id} (count): exited, exit_code: 0]\n1\n2\n[2 lines, more follows; next offset=3]"
    )
    assert finished(box, id, offset=9).endswith("[0 lines, end of output; next offset=4]")


@pytest.mark.parametrize("ending", ["", "&"])
def test_following_the_next_offset_misses_nothing_of_a_line_still_being_written(box, file, ending):
    id = create(box, f"(printf 'one\\ntests: '; until [ -e f ]; do sleep 0.02; done; printf FAILED) {ending}")

    def read(offset):
        return box.shell(action="terminal_read", id=id, offset=offset).text

    until(lambda: "tests: " in read(0))
    assert all(read(offset).endswith("no more yet; next offset=1]") for offset in (0, 1, 5))
    file.touch()
    assert until(lambda: read(1).endswith("\ntests: FAILED\n[1 line, end of output; next offset=2]"))


@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGTERM", 143), ("SIGKILL", 137)])
def test_a_signal_gives_its_exit_code_and_the_next_command_never_runs(box, file, tmp_path, name, code):
    id = create(box, f"{SLEEPER}; touch f")
    pid = pid_in(tmp_path / "pid")
    box.shell(action="terminal_signal", id=id, signal=name)
    assert f"exit_code: {code}" in finished(box, id)
    until(lambda: not is_running(pid))
    assert not file.exists()


def test_sigint_works_when_the_host_ignores_it(tmp_path):
    program = """
signal.signal(signal.SIGINT, signal.SIG_IGN)
print(box.shell("kill -INT $$; exit 1").exit_code)
"""
    assert run_python(program, tmp_path) == (0, "130")


def test_on_terminal_exit_fires_once_and_never_on_destroy_close_or_request(open_box):
    exits, before = [], set(threading.enumerate())
    box = open_box(on_terminal_exit=exits.append)
    loud, quiet = create(box, "echo done", name="loud"), create(box, "true", notify_on_exit=False)
    destroyed, _ = create(box, "sleep 999"), create(box, "sleep 999")
    finished(box, quiet), until(lambda: exits)
    box.shell(action="terminal_signal", id=loud)
    box.shell(action="terminal_destroy", id=destroyed)
    assert box.shell(action="terminal_read", id=destroyed).code == "unknown_terminal"
    box.close()
    until(lambda: set(threading.enumerate()) <= before)
    assert [(status.id, status.name, status.output) for status in exits] == [(loud, "loud", "done")]


def test_a_call_returns_when_the_shell_exits_and_a_child_keeps_its_log(box, file):
    result = box.shell("(until [ -e f ]; do sleep 0.02; done; echo late; sleep 999) &")
    assert result.exit_code == 0
    file.touch()
    log = re.search(r"running; (\S+)", result.text)[1]
    assert until(lambda: box.read(log).text == "1\tlate")


@pytest.mark.parametrize("command", [f"{SLEEPER} &", f"{SLEEPER}; touch f", f"set -m; {SLEEPER}; touch f"])
def test_closing_kills_every_process_and_removes_the_logs(box, file, tmp_path, logs, command):
    if "set -m" in command and not Path("/proc/self").exists():
        pytest.skip("only Linux lists the other groups of a session")
    box.shell(command, timeout=0.05)
    pid = pid_in(tmp_path / "pid")
    box.close()
    until(lambda: not is_running(pid))
    assert not os.listdir(logs) and not file.exists()


def test_the_exit_of_the_interpreter_does_the_same_but_that_of_a_fork_does_not(tmp_path, logs):
    program = f"""
id = box.shell({SLEEPER!r}, action="terminal_create").terminal_id
if os.fork() == 0:
    sys.exit()
os.wait()
print(box.terminals()[0].exit_code, flush=True)
sys.stdin.read()
"""
    with start_python(program, tmp_path, stdin=-1) as host:
        pid = pid_in(tmp_path / "pid")
        assert host.stdout.readline() == "None\n" and is_running(pid)
    until(lambda: not is_running(pid))
    assert not os.listdir(logs)


def test_threads_that_ask_whether_a_job_is_alive_are_not_taken_for_its_processes(tmp_path):
    with closing(LocalShell().start(Command("true", str(tmp_path)))) as job, ThreadPoolExecutor(8) as pool:
        job.wait(None)
        assert not any(pool.map(lambda _: job.is_alive(), range(3000)))


def test_cancelling_acall_ends_the_command(box, tmp_path, logs):
    async def run():
        task = asyncio.create_task(box.acall("shell", {"command": f"{SLEEPER}; touch f"}))
        pid = await asyncio.to_thread(pid_in, tmp_path / "pid")
        task.cancel()
        await asyncio.wait([task])
        return pid

    pid = asyncio.run(run())
    until(lambda: not is_running(pid))
    assert (box.terminals(), log_files(logs), os.listdir(tmp_path)) == ([], [], ["pid"])


def test_ctrl_c_during_a_call_ends_the_command(tmp_path):
    program = f"""
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    box.shell({SLEEPER!r})
except KeyboardInterrupt:
    sys.stdin.read()
"""
    with start_python(program, tmp_path, stdin=-1) as host:
        pid = pid_in(tmp_path / "pid")
        host.send_signal(signal.SIGINT)
        assert until(lambda: not is_running(pid))


def test_ctrl_c_in_the_instant_that_a_command_starts_ends_it_too(tmp_path):
    class Interrupted(LocalShell):
        def start(self, command):
            job = super().start(command)
            self.pid = pid_in(tmp_path / "pid")
            signal.raise_signal(signal.SIGINT)
            return job

    shell = Interrupted()
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with Toolbox(cwd=tmp_path, env=Environment(LocalFileSystem(), shell)) as box:
            with pytest.raises(KeyboardInterrupt):
                box.shell(SLEEPER)
            assert until(lambda: not is_running(shell.pid))
    finally:
        signal.signal(signal.SIGINT, before)


def test_yes_in_the_background_cannot_fill_the_disk(open_box, logs):
    box = open_box(limits=Limits(log_bytes=1 << 20))
    log = Path(re.search(r"running; (\S+)", box.shell("echo first; yes &").text)[1])
    sizes = []

    def dropped():
        sizes.append(log.stat().st_size)
        with log.open("rb") as file:
            found = re.search(rb"^first\n[y\n]*\[\.\.\. (\d+) bytes dropped", file.read(300_000))
        return found and int(found[1]) > 400_000_000

    until(dropped)
    assert max(sizes) < 300_000_000


def test_a_trimmed_log_ends_with_an_unbroken_tail_and_counts_what_it_dropped(open_box):
    box = open_box(limits=Limits(log_bytes=1 << 16))
    result = box.shell("seq -f %.0f 600000")
    log = Path(result.logs[0]).read_text()
    head, dropped, tail = re.split(r"\n\[\.\.\. (\d+) bytes dropped from this log \.\.\.\]\n", log)
    whole = "".join(f"{number}\n" for number in range(1, 600_001))
    assert whole.startswith(head) and whole.endswith("\n" + tail)
    assert len(head) + int(dropped) + len(tail) == len(whole)
    head, left_out, tail = re.split(r"\n\[\.\.\. (\d+) bytes truncated.*\n", result.stdout)
    assert len(head) + int(left_out) + len(tail) == len(whole) and "full output" not in result.text


def test_running_terminals_are_limited(open_box):
    box = open_box(limits=Limits(terminals=1))
    id = create(box, "sleep 999")
    assert box.shell("true", action="terminal_create").code == "too_many_terminals"
    assert box.shell("sleep 999", timeout=0.01).code == "timeout"
    box.shell(action="terminal_destroy", id=id)
    assert create(box, "true")


def test_only_the_newest_spill_files_are_kept(open_box, logs):
    box = open_box(limits=Limits(output_bytes=4))
    for _ in range(terminals.MAX_FINISHED + 5):
        box.shell("echo too long")
    assert len(log_files(logs)) == 2 * terminals.MAX_FINISHED


def test_foreground_only_mode_hides_terminals_and_kills_at_the_timeout(open_box, tmp_path):
    box = open_box(background=False)
    assert "terminal" not in str(box.schemas())
    assert box.shell(action="terminal_list").code == "invalid_arguments"
    result = box.shell(f"{SLEEPER} & wait", timeout=1)
    assert (result.code, result.exit_code) == ("timeout", 137)
    until(lambda: not is_running(pid_in(tmp_path / "pid")))


def test_hooks_set_variables_and_follow_a_success(open_box):
    box = open_box(hooks=Hooks(resolve_env=lambda _: {"A": "set"}, after_exec=lambda command, _: "well done"))
    assert re.search(r"\nset /.*\nexit_code: 0.*\nwell done$", box.shell('echo "$A $TMPDIR"').text)
    assert "well done" not in box.shell("false").text


def test_no_program_but_the_shell_is_needed(open_box, monkeypatch):
    monkeypatch.setenv("PATH", "/nonexistent")
    box = open_box(env=Environment(LocalFileSystem(), LocalShell()))
    assert "\n/bin/sh\n" in finished(box, create(box, "echo $0"))


def test_200_commands_leave_no_process_descriptor_or_log(tmp_path, logs):
    program = """
import glob
descriptors = len(os.listdir("/dev/fd"))
for number in range(200):
    if number % 10:
        assert box.shell("echo out; echo err >&2").exit_code == 0
    else:
        box.shell(action="terminal_destroy", id=box.shell("sleep 999", timeout=0.001).terminal_id)
print(len(os.listdir("/dev/fd")) - descriptors, glob.glob(os.environ["TMPDIR"] + "/*/*"))
try:
    os.waitpid(-1, os.WNOHANG)
except ChildProcessError:
    print("no children")
"""
    assert run_python(program, tmp_path) == (0, "0 []\nno children")
    assert not os.listdir(logs)
