"""The `command` engine, with real programs."""

import os
import sys
import time

import pytest

from twinpage.engines.command import CommandEngine
from twinpage.messages.errors import TwinpageError
from twinpage.messages.redaction import secrets_in
from twinpage.project.config.translate import TranslateSettings
from twinpage.translate.segment import WorkSegment
from twinpage.translate.send import dispatch

FILL = """
packet = json.load(sys.stdin.buffer)
for segment in packet["segments"]:
    segment["translation"] = {}
print(json.dumps(packet))
"""


def run(folder, arguments, source="好。", **settings):
    kept = {}
    outcome = dispatch.send_to_engine(
        CommandEngine(tuple(arguments), folder, secrets_in(os.environ)),
        [WorkSegment("a", "a.md", source)],
        lambda segment, answer: kept.update({segment.id: answer}) or [],
        TranslateSettings(**settings),
    )
    return kept, " ".join(reason for failure in outcome.failures for reason in failure.reasons)


def python(code, *arguments):
    return [sys.executable, "-S", "-c", f"import json, os, sys\n{code}", *arguments]


def test_the_program_runs_in_the_root_and_no_shell_touches_its_arguments(tmp_path):
    program = python(FILL.format("f'{os.getcwd()} {sys.argv[1]}'"), "$HOME; echo * > out")
    assert run(tmp_path, program) == ({"a": f"{tmp_path} $HOME; echo * > out"}, "")
    assert list(tmp_path.iterdir()) == []


def test_a_packet_larger_than_a_pipe_goes_through(tmp_path):
    program = python(FILL.format("segment['source']"))
    assert run(tmp_path, program, source="长" * 200_000) == ({"a": "长" * 200_000}, "")


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        (FILL.format("'Good.'") + "sys.exit('out of credit')", "exited with status 1: out of credit"),
        ("os.kill(os.getpid(), 9)", "was ended by signal 9"),
        ("pass", "no valid JSON"),
        (FILL.format("None"), "no translation with this id"),
        ("sys.stdout.buffer.write('好'.encode('gbk'))", "not UTF-8"),
        ("while True: print('y' * 65536)", "printed more than 16 MB"),
        ("sys.exit('bad key ' + os.environ['SOME_API_KEY'])", "bad key [hidden]"),
        (FILL.format("os.environ['SOME_API_KEY']"), "holds a key"),
    ],
    ids=lambda value: "" if "\n" in value else value,
)
def test_a_program_that_fails_gives_its_reason_and_no_answer(tmp_path, monkeypatch, code, reason):
    monkeypatch.setenv("SOME_API_KEY", "made-up-0123456789")
    kept, reasons = run(tmp_path, python(code))
    assert kept == {}
    assert reason in reasons


def test_a_missing_program_ends_the_run(tmp_path):
    with pytest.raises(TwinpageError, match=r"cannot run \./absent: No such file"):
        run(tmp_path, ["./absent"])


def test_a_time_out_ends_the_program_and_its_children(tmp_path):
    script = "(while :; do echo >> pulse; sleep 0.02; done) & wait"
    kept, reasons = run(tmp_path, ["sh", "-c", script], timeout=1, retries=0)
    assert kept == {} and "timed out" in reasons
    beats = (tmp_path / "pulse").read_text()
    time.sleep(0.2)
    assert (tmp_path / "pulse").read_text() == beats


def test_a_helper_that_outlives_the_program_does_not_hold_up_its_answer(tmp_path):
    program = ["sh", "-c", 'sleep 600 & exec "$@"', "sh", *python(FILL.format("'Good.'"))]
    assert run(tmp_path, program, timeout=30, retries=0) == ({"a": "Good."}, "")
