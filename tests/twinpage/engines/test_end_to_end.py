"""`twinpage translate` with an engine that misbehaves: what ends up on disk, and what the user is told."""

import contextlib
import json
import os
import pty
import signal
import subprocess
import sys
import time

import pytest

from support import model_server as faults
from support.model_server import ModelServer, good, hang, rewritten, says, status
from twinpage.translate.send import requester

KEY = "sk-made-up-0123456789abcdef"
ENGLISH = {
    "安装指南": "Installation guide",
    "先创建一个虚拟环境。": "First create a virtual environment.",
    "默认的超时时间是 30 秒。": "The default time-out is 30 seconds.",
    "最后运行 `make test` 确认一切正常。": "Finally, run `make test` to confirm that all is well.",
}
PAIRS = '[[pairs]]\nsource = "zh-CN/*.md"\ntarget = "en/*.md"\nmode = "generated"\n'
TWINPAGE = [sys.executable, "-c", "from twinpage.cli import main; main()"]


@pytest.fixture(autouse=True)
def project(repo, monkeypatch):
    monkeypatch.setattr(requester, "FIRST_BACKOFF", 0.01)
    for maker in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{maker}_API_KEY", KEY)
        monkeypatch.delenv(f"{maker}_BASE_URL", raising=False)
    repo.commit(files={"twinpage.toml": PAIRS, "zh-CN/a.md": "# " + "\n\n".join(ENGLISH) + "\n"})


def configure(repo, **settings):
    lines = (f"{name.replace('_', '-')} = {json.dumps(value)}\n" for name, value in settings.items())
    repo.commit(files={"twinpage.toml": f"[translate]\n{''.join(lines)}\n{PAIRS}"})


def assert_translated(repo):
    title, banner, *paragraphs = repo.read("en/a.md").rstrip("\n").split("\n\n")
    assert [title.removeprefix("# "), *paragraphs] == list(ENGLISH.values())
    assert "Generated from" in banner
    assert repo.findings() == []


def sent(server):
    return [source for request in server.requests for source in request.sources]


@pytest.fixture
def program(repo, tmp_path):
    """Configures a command engine, and gives the file that it leaves behind when it runs."""
    trace = tmp_path / "ran"
    script = f"""
import json, sys
open({str(trace)!r}, "a").close()
packet = json.load(sys.stdin.buffer)
for segment in packet["segments"]:
    segment["translation"] = {ENGLISH!r}[segment["source"]]
json.dump(packet, sys.stdout)
"""
    repo.write("fill.py", script)
    configure(repo, engine="command", command=[sys.executable, "fill.py"])
    return trace


PASSING = {
    "429": status(429, retry_after="0.05"),
    "500": status(500),
    "truncation": faults.truncated,
    "silent truncation": faults.cut_silently,
    "fence": faults.fenced,
    "chatter": faults.chatter,
    "missing id": faults.missing_id,
    "duplicate id": faults.duplicate_id,
    "unknown id": faults.unknown_id,
}
LASTING = {
    "429": (status(429), "429"),
    "500": (status(500), "500"),
    "truncation": (faults.truncated, "truncated"),
    "silent truncation": (faults.cut_silently, "truncated"),
    "fenced answers": (rewritten(lambda text: f"```\n{text}\n```"), "code fence"),
    "chatter alone": (says("Happy to help! What shall I translate?"), "no valid JSON"),
    "chatter before": (rewritten(lambda text: f"Here is the translation: {text}"), "remark"),
    "chatter after": (rewritten(lambda text: f"{text}\n\nI hope this helps!"), "paragraph"),
    "missing id": (faults.missing_id, "no translation with this id"),
    "duplicate id": (faults.duplicate_id, "different translations"),
    "unknown id": (faults.unknown_id, "no translation with this id"),
    "wrong number": (rewritten(lambda text: text.replace("30", "60")), "60"),
    "added script": (rewritten(lambda text: f"{text}<script>go()</script>"), "adds markup"),
}


@pytest.mark.parametrize("api", ["openai", "anthropic"])
@pytest.mark.parametrize("fault", PASSING)
def test_after_a_passing_fault_the_page_is_exactly_right(repo, api, fault):
    with ModelServer(ENGLISH, [PASSING[fault]]) as server:
        run = repo.twinpage("translate", *server.flags(api))
    assert run.code == 0, run
    assert_translated(repo)
    assert "tokens in" in run.out + run.err


@pytest.mark.parametrize("fault", LASTING)
def test_after_a_lasting_fault_nothing_is_written_and_the_reason_is_given(repo, fault):
    step, reason = LASTING[fault]
    before = repo.files()
    with ModelServer(ENGLISH, then=step) as server:
        run = repo.twinpage("translate", *server.flags())
    assert (run.code, repo.files()) == (1, before)
    assert reason in run.out + run.err and "zh-CN/a.md" in run.out + run.err
    with ModelServer(ENGLISH) as server:
        assert repo.twinpage("translate", *server.flags()).code == 0
    assert_translated(repo)  # so nothing bad was kept for later, either


def test_time_outs_leave_the_old_translation_as_it_was(repo):
    with ModelServer(ENGLISH) as server:
        repo.twinpage("translate", *server.flags())
    repo.replace("zh-CN/a.md", "30", "45")
    configure(repo, timeout=0.2, retries=1)
    before = repo.files()
    with ModelServer(str, then=hang) as server:
        run = repo.twinpage("translate", *server.flags())
    assert (run.code, repo.files()) == (1, before)
    assert "timed out" in run.out + run.err


def test_the_next_run_pays_only_for_the_block_that_failed(repo):
    with ModelServer(ENGLISH, then=rewritten(lambda text: text.replace("30", "60"))) as server:
        assert repo.twinpage("translate", *server.flags()).code == 1
    assert "60" in str(server.requests[-1].segments[0]["problems"])
    with ModelServer(ENGLISH) as server:
        assert repo.twinpage("translate", *server.flags()).code == 0
    assert sent(server) == ["默认的超时时间是 30 秒。"]


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_ctrl_c_or_a_kill_costs_no_answer_that_had_arrived(repo, ending):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job passes it on ignored
    configure(repo, batch_size=1, concurrency=1)
    before = repo.files()
    with ModelServer(ENGLISH, [good, good], then=hang) as server:
        command = [*TWINPAGE, "translate", *server.flags()]
        with subprocess.Popen(command, cwd=repo.root, stderr=subprocess.PIPE, text=True) as process:
            try:
                while len(server.requests) < 3:
                    assert process.poll() is None, process.stderr.read()
                    time.sleep(0.05)
                process.send_signal(ending)
                _, errors = process.communicate(timeout=30)
            finally:
                process.kill()
    assert process.returncode != 0 and "Traceback" not in errors
    assert repo.files() == before
    with ModelServer(ENGLISH) as server:
        assert repo.twinpage("translate", *server.flags()).code == 0
    assert sent(server) == list(ENGLISH)[2:]
    assert_translated(repo)


@pytest.mark.parametrize(
    ("step", "code"),
    [(good, 0), (status(401, KEY), 2), (status(500, KEY), 1), (rewritten(lambda text: f"{text} {KEY}"), 1)],
)
def test_the_key_reaches_no_output_and_no_file(repo, step, code):
    with ModelServer(ENGLISH, then=step) as server:
        run = repo.twinpage("translate", *server.flags())
    assert run.code == code
    assert KEY in str(server.requests[0].headers) and KEY not in run.out + run.err
    assert [
        path for path in repo.root.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()
    ] == []


def test_a_configured_server_hears_nothing_until_it_is_approved(repo):
    with ModelServer(ENGLISH) as server:
        configure(repo, engine="openai", model="m", base_url=server.url())
        for flags in ([], ["--engine", "openai"]):
            run = repo.twinpage("translate", *flags, input="y\n")
            assert run.code == 2 and server.url() in run.err
        assert server.requests == []
        assert repo.twinpage("translate", "--approve-engine").code == 0
    assert_translated(repo)


@pytest.mark.parametrize(("answer", "code"), [(b"y\n", 0), (b"\n", 2)])
def test_a_terminal_is_asked_for_approval_and_shown_progress(repo, program, answer, code):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    streams = {"stdin": terminal, "stdout": terminal, "stderr": terminal}
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen([*TWINPAGE, "translate"], cwd=repo.root, env=environment, **streams) as process:
        os.close(terminal)
        screen = read_to_end(keyboard)
    assert process.returncode == code
    assert "fill.py" in screen and "[y/N]" in screen
    assert program.exists() == ("4/4" in screen) == (code == 0)


def read_to_end(descriptor):
    data = b""
    with open(descriptor, "rb", buffering=0) as file, contextlib.suppress(OSError):  # Linux ends with EIO
        while chunk := file.read(4096):
            data += chunk
    return data.decode()


def test_the_read_only_commands_never_start_even_an_approved_engine(repo, program):
    assert repo.twinpage("translate", "--approve-engine").code == 0
    repo.commit()
    program.unlink()
    repo.git("switch", "-c", "change")
    repo.replace("zh-CN/a.md", "30", "45")
    repo.commit()

    assert repo.twinpage("check").code == 1
    assert repo.twinpage("land", "--check").code == 1
    assert repo.twinpage("translate", "--dry-run").code == 0
    assert not program.exists()
    repo.twinpage("translate")
    assert program.exists()
