"""The `steadyhand` command, run as a user runs it."""

import io
import json
import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from steadyhand import Limits, cli
from steadyhand.cli import main
from support.tools import anchor, patch, plant, survey

A, B = anchor(1, "a"), anchor(2, "b")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            code = main(words)
        except SystemExit as exit:
            code = exit.code
        return (code, *capsys.readouterr())

    return run


def shell(command, **options):
    env = {**os.environ, "PATH": f"{os.path.dirname(sys.executable)}:{os.environ['PATH']}", "LC_ALL": "C"}
    return subprocess.run(command, shell=True, capture_output=True, env=env, **options)


def test_write_takes_standard_input_as_it_is_and_read_gives_utf8_in_any_locale(file, tmp_path):
    done = shell("steadyhand write f && steadyhand read f", input="中\r\n".encode(), cwd=tmp_path)
    assert done.stdout.decode() == "[created f: 5 bytes]\n1\t中\n"
    refused = shell("steadyhand write f", input=b"\xff", cwd=tmp_path)
    assert (refused.returncode, file.read_bytes()) == (1, "中\r\n".encode())


def test_write_stops_reading_an_endless_input_at_its_limit(run, file, monkeypatch):
    monkeypatch.setattr(cli, "_LIMITS", Limits(write_bytes=1000))
    with open("/dev/zero") as endless:
        monkeypatch.setattr(sys, "stdin", endless)
        code, _, err = run("write", "f")
    assert (code, file.exists()) == (1, False) and "over the limit of 1,000 bytes" in err


def test_edit_prints_new_anchors_and_takes_any_word_after_an_anchor_as_text(run, file):
    file.write_text("a\nb\n")
    code, out, _ = run("edit", "f", A, "-q", "--before", B, "--help", "--after", B, "--")
    assert (code, file.read_text()) == (0, "-q\n--help\nb\n--\n")
    assert out == f"{anchor(1, '-q')}:-q\n{anchor(2, '--help')}:--help\n{anchor(4, '--')}:--\n"
    assert run("edit", "-q", "f", "--delete", f"{anchor(1, '-q')}..{anchor(3, 'b')}")[:2] == (0, "")
    assert file.read_text() == "--\n"


@pytest.mark.parametrize(
    ("words", "code"),
    [
        (["edit", "f", A, "x", A, "y"], 2),
        (["edit", "f", "--delete", A, "--after", A, "y"], 2),
        (["edit", "f", A], 2),
        (["edit", "f"], 2),
        (["edit", "f", "nonsense", "x"], 2),
        (["edit", "f", "--nonsense"], 2),
        (["edit", "f", A, "x", "2:0000", "y"], 1),
        (["edit", "missing", A, "x"], 1),
        (["replace", "f", "\n", "x"], 1),
        (["replace", "f", "a"], 2),
        (["read", "f", "--offset", "0"], 2),
        (["trash", "restore", "f"], 1),
        (["mcp", "--root", "missing"], 2),
    ],
)
def test_a_refusal_exits_with_1_and_wrong_usage_with_2(run, file, words, code):
    file.write_text("a\nb\n")
    found, out, err = run(*words)
    assert (found, out, file.read_text()) == (code, "", "a\nb\n") and err


@pytest.mark.parametrize(
    ("words", "after"),
    [
        (["f", "-x", "--y"], "--y --all a a"),
        (["f", "--all", "b"], "-x b a a"),
        (["f", "a a", "--all"], "-x --all --all"),
        (["f", " a", "", "--all"], "-x --all"),
        (["--all", "f", " a", "-"], "-x --all--"),
        (["--", "f", "--all", "b"], "-x b a a"),
    ],
)
def test_replace_takes_text_that_looks_like_an_option(run, file, words, after):
    file.write_text("-x --all a a")
    assert (run("replace", *words)[0], file.read_text()) == (0, after)


@pytest.mark.parametrize("name", ["-my $file's name"])
def test_suggested_commands_run_as_printed(run, tmp_path, name):
    (tmp_path / name).write_text("alpha\n")
    stale = run("edit", "--", name, A, "x")[2]
    assert shell(stale.rpartition("Read it again: ")[2]).stdout == b"1:202b:alpha\n"
    summary = run("edit", "--", name, "--after", "1:202b", "\n" * 41)[1]
    assert summary.count("\n") == 1
    assert shell(summary.rpartition("To view them: ")[2]).stdout.endswith(b"\n42:2325:\n")
    page = run("read", "--limit", "41", "--", name)[1]
    assert shell(page.rpartition("to continue: ")[2].removesuffix("]\n")).stdout == b"42\t\n"


def test_the_trash_is_listed_and_restored_by_id_or_file(run, file, tmp_path, monkeypatch):
    monkeypatch.setenv("STEADYHAND_TRASH", str(tmp_path / "trash"))
    file.write_text("one")
    run("replace", "f", "one", "two")
    id, *_, path = run("trash", "list")[1].split()
    assert (path, run("trash", "restore", id)[0], file.read_text()) == (str(file), 0, "one")
    assert (run("trash", "restore", "f")[0], file.read_text()) == (0, "two")


def test_a_deleted_folder_comes_back_by_the_printed_command_unless_the_trash_is_off(
    run, tmp_path, monkeypatch
):
    plant(tmp_path, {"d/a.png": b"\x89PNG\0", "d/e/b": "b"})
    before = survey(tmp_path)
    note = run("delete", "d")[2]
    assert shell(note.rpartition("to restore: ")[2].removesuffix("]\n")).returncode == 0
    assert survey(tmp_path) == before
    monkeypatch.setenv("STEADYHAND_TRASH", "off")
    assert run("delete", "d")[2] == "" and run("trash", "list")[1].count("\n") == 2


def test_a_closed_pipe_ends_the_command_quietly(file, tmp_path):
    file.write_text("line\n")
    assert shell("steadyhand read f | true", cwd=tmp_path).stderr == b""


def test_a_missing_sdk_names_the_command_that_installs_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    monkeypatch.delitem(sys.modules, "steadyhand.mcp", raising=False)
    code, _, err = run("mcp")
    assert code == 2 and "pip install" in err


def test_files_are_found_moved_patched_and_deleted(run, tmp_path, monkeypatch):
    (tmp_path / "a.py").write_text("x = 1\n")
    assert run("move", "a.py", "d/b.py")[0] == 0 and run("glob", "**/*.py")[1] == "d/b.py\n"
    text = patch("*** Update File: d/b.py\n-x = 1\n+x = 2")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode("utf-8-sig"))))
    assert run("patch")[0] == 0 and run("grep", "-i", "X")[1] == "d/b.py:1:x = 2\n"
    assert run("replace-all", "-wE", "(x) =", r"\1s =")[1] == "[replaced 1 occurrence in 1 file]\nd/b.py: 1\n"
    assert [run(*words)[0] for words in (["grep", "("], ["delete", "d"], ["delete", "d"])] == [2, 0, 1]


@pytest.mark.parametrize(
    ("words", "exit_code", "code"),
    [
        (["--json", "replace", "f", "a", "--json"], 0, None),
        (["replace", "f", "x", "y", "--all", "--json"], 1, "no_match"),
        (["edit", "f", A, "new", "--json"], 0, None),
        (["read", "missing", "--json"], 1, "not_found"),
        (["--json", "trash", "list"], 0, None),
    ],
)
def test_json_gives_one_object_for_a_success_or_a_failure(run, file, words, exit_code, code):
    file.write_text("a\n")
    done = run(*words)
    assert (done[0], json.loads(done[1])["code"], done[2]) == (exit_code, code, "")


def test_the_version_is_that_of_the_distribution(run):
    assert run("--version")[:2] == (0, f"steadyhand {version('twinpage')}\n")
