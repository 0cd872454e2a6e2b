"""Whole runs against a loopback server, and runs that are killed."""

import signal
import subprocess
import sys
import threading

import pytest

from support import model_server as model
from support.model_server import ModelServer
from support.translating import ANSWERS, EN, RECORD, TARGET, ZH, round_trip, sent, start

# Dies, as under `kill -9`, just before or after the given file is put in place.
KILLED = """
import os, signal, sys
from twinpage.cli import main

ending, moment = sys.argv.pop(1), sys.argv.pop(1)

def fatal(move):
    def moved(source, target, **options):
        if moment == "after" or not os.fsdecode(target).endswith(ending):
            move(source, target, **options)
        if os.fsdecode(target).endswith(ending):
            os.kill(os.getpid(), signal.SIGKILL)
    return moved

os.replace, os.rename, os.link = map(fatal, (os.replace, os.rename, os.link))
main()
"""


def test_a_misbehaving_server_still_ends_in_the_right_page(repo):
    start(repo, target=None)
    script = [
        model.status(429, retry_after="0"),
        model.truncated,
        model.fenced,
        model.missing_id,
        model.chatter,
    ]
    with ModelServer(ANSWERS, script) as server:
        run = repo.twinpage("translate", *server.flags())
    assert run.code == 0, run.err
    assert "Sent 6 blocks" in run.out and "tokens" in run.out
    assert repo.read(EN) == TARGET


def test_an_engine_gets_the_findings_and_two_more_tries_and_nothing_bad_is_written(repo):
    start(repo, target=None)
    with ModelServer(ANSWERS, then=model.rewritten(lambda text: text.replace("30", "60"))) as server:
        run = repo.twinpage("translate", *server.flags())
    assert run.code == 1 and f"{ZH}:3" in run.err
    assert [len(request.segments) for request in server.requests] == [6, 1, 1]
    assert "60" in server.requests[1].segments[0]["problems"][0]
    assert repo.git("status", "--porcelain") == ""
    assert sent(repo) == ["超时为 30 秒。"]


def test_a_warning_earns_one_more_try_and_is_then_shown(repo):
    start(repo, target=None, extra='[glossary]\n"缓存" = "store"\n')
    with ModelServer(ANSWERS) as server:
        run = repo.twinpage("translate", *server.flags())
    assert (run.code, len(server.requests)) == (0, 2)
    assert "glossary" in run.err


def test_a_source_that_changes_while_the_engine_works_is_not_recorded(repo):
    def meddle(entries):
        repo.replace(ZH, "30", "45")
        return model.good(entries)

    start(repo, target=None)
    with ModelServer(ANSWERS, [meddle]) as server:
        run = repo.twinpage("translate", *server.flags())
    assert run.code == 1 and not (repo.root / EN).exists()
    assert sent(repo) == ["超时为 45 秒。"]


def test_a_kill_while_the_engine_works_costs_nothing_already_answered(repo):
    start(repo, target=None, extra="[translate]\nbatch-size = 1\nconcurrency = 1\n")
    third = threading.Event()

    def hang(entries):
        third.set()
        return model.hang(entries)

    with ModelServer(ANSWERS, [model.good, model.good], then=hang) as server:
        command = [sys.executable, "-m", "twinpage", "translate", *server.flags()]
        with subprocess.Popen(command, cwd=repo.root) as process:
            try:
                assert third.wait(120)
            finally:
                process.kill()
    assert repo.git("status", "--porcelain") == ""
    assert len(sent(repo)) == 4


@pytest.mark.parametrize(("ending", "moment"), [(EN, "before"), (EN, "after"), (RECORD, "after")])
def test_a_kill_while_writing_is_mended_by_the_next_run(repo, ending, moment):
    start(repo)
    repo.replace(ZH, "30", "45")
    repo.replace(EN, "may be", "can be")
    assert round_trip(repo).code == 1  # the hand edit holds the answer back for the run below
    repo.write(EN, TARGET)
    killed = subprocess.run([sys.executable, "-c", KILLED, ending, moment, "translate"], cwd=repo.root)
    assert killed.returncode == -signal.SIGKILL
    assert repo.read(EN) == (TARGET if moment == "before" else TARGET.replace("30", "45"))
    assert repo.twinpage("translate").code == 0
    assert repo.read(EN) == TARGET.replace("30", "45")
    assert repo.findings() == []
    assert repo.git("ls-files", "--others") == ""
