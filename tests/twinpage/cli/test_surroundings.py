"""Odd repositories, paths and consoles: a result or one clear message, and never a traceback."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from support.pages import RECORD, SOURCE, TARGET, change_source, pair_files, places, rules, start
from support.repo import Repo

SCRIPTS = Path(sys.executable).parent


def run(repo, *args, program="twinpage", **env):
    return subprocess.run(
        [SCRIPTS / program, *args], cwd=repo.root, env=os.environ | env, capture_output=True
    )


def plain_folder(tmp_path):
    folder = Repo(tmp_path / "plain")
    for path, text in pair_files().items():
        folder.write(path, text)
    return folder


def state(repo):
    return repo.twinpage("check", "--format", "json").json["pairs"][0]["state"]


def test_without_a_repository_pairs_are_unverified_until_accepted(tmp_path):
    folder = plain_folder(tmp_path)
    assert state(folder) == "unverified"
    folder.twinpage("accept", SOURCE)
    assert state(folder) == "synced"
    for args in (["land", "--check"], ["check", "--base", "main"]):
        refused = folder.twinpage(*args)
        assert refused.code == 2 and "not in a git repository" in refused.err


def test_without_git_check_works_and_the_gate_says_what_is_missing(repo):
    start(repo)
    assert run(repo, "check", PATH=str(SCRIPTS)).returncode == 0
    refused = run(repo, "--check", program="land-pr", PATH=str(SCRIPTS))
    assert refused.returncode == 2 and refused.stderr.startswith(b"error: git was not found")


def test_without_commits_pairs_are_unverified_and_the_gate_says_why(tmp_path):
    repo = Repo.create(plain_folder(tmp_path).root)
    assert state(repo) == "unverified"
    refused = repo.twinpage("land", "--check")
    assert refused.code == 2 and "no commits" in refused.err


def test_a_repository_with_no_pairs_is_told_what_one_looks_like(repo):
    refused = repo.twinpage("check")
    assert refused.code == 2 and "docs/zh-CN/x.md" in refused.err


@pytest.mark.parametrize("base", ["nope", "--output=x"])
def test_an_unknown_base_is_named(repo, base):
    refused = start(repo).twinpage("check", f"--base={base}")
    assert refused.code == 2 and repr(base) in refused.err


def test_a_shallow_clone_is_told_how_to_deepen(repo, tmp_path):
    start(repo).git("switch", "-qc", "topic")
    repo.commit()
    clone = repo.clone(tmp_path / "shallow", "--depth=1", "--no-single-branch")
    refused = clone.twinpage("land", "--check", "--base", "main")
    assert refused.code == 2 and "git fetch --unshallow" in refused.err


def test_a_path_that_is_in_no_pair_is_named(repo):
    refused = start(repo).twinpage("check", "twinpage.toml")
    assert refused.code == 2 and "twinpage.toml is not part of any pair" in refused.err


@pytest.mark.parametrize("path", [TARGET, RECORD])
def test_a_link_out_of_the_repository_is_neither_read_nor_written(repo, tmp_path, path):
    secret = tmp_path / "secret.md"
    secret.write_text("# Secret\n")
    (start(repo).root / path).unlink()
    (repo.root / path).symlink_to(secret)
    report = repo.twinpage("check")
    assert report.code == 1 and "leaves the repository" in report.out and "Secret" not in report.out
    assert repo.twinpage("accept", SOURCE).code == 2
    assert secret.read_text() == "# Secret\n"


@pytest.mark.parametrize(
    "content", [b"\xff\xff\x81\x00", b"a\n\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> topic\n"]
)
def test_a_file_that_is_no_page_is_unreadable(repo, content):
    start(repo).write(TARGET, content)
    assert (rules(repo.findings()), state(repo)) == (["unreadable"], "unreadable")


def test_a_fifo_in_place_of_a_page_does_not_hang(repo):
    (start(repo).root / TARGET).unlink()
    os.mkfifo(repo.root / TARGET)
    assert rules(repo.findings()) == ["unreadable"]


def test_a_worktree_a_subfolder_and_the_c_option_all_work(repo, tmp_path):
    start(repo).git("worktree", "add", "-qb", "topic", str(tmp_path / "工作 tree"))
    tree = Repo(tmp_path / "工作 tree")
    change_source(tree)
    inside = tree.twinpage("check", "zh-CN/cache.md", "--format", "json", cwd="docs/research")
    assert places(inside.json["findings"]) == [("stale", SOURCE, 3)]
    assert repo.twinpage("-C", tree.root / "docs", "check", "--format", "json") == inside
    assert b"preflight" in run(repo, "-C", tree.root, "--check", program="land-pr").stdout


@pytest.mark.parametrize("cwd", [".", "docs/zh"])
def test_the_command_in_a_finding_runs_as_printed(repo, cwd):
    source = "docs/zh/it's 缓存 $x.md"
    repo.commit("docs: add", pair_files(False, source, source.replace("zh", "en")))
    repo.replace(source, "随时", "以后")
    for command in repo.twinpage("check", cwd=cwd).out.split("help:")[1].split("`")[1::2]:
        assert repo.twinpage(*shlex.split(command)[1:], cwd=cwd).code == 0
    assert repo.findings() == []


@pytest.mark.parametrize("env", [{"PYTHONIOENCODING": "gbk"}, {"LC_ALL": "C", "PYTHONUTF8": "0"}])
def test_a_console_that_is_not_utf8_still_gets_the_report(repo, env):
    repo.commit("docs: add", pair_files(False, "docs/zh/缓存.md", "docs/en/缓存.md"))
    repo.replace("docs/zh/缓存.md", "随时", "🚀")
    text = run(repo, "check", **env)
    assert b"warning[stale]" in text.stdout and text.returncode == 0
    assert (
        json.loads(run(repo, "check", "--format", "json", **env).stdout)["pairs"][0]["source"]
        == "docs/zh/缓存.md"
    )


def test_a_closed_pipe_ends_quietly(repo):
    change_source(start(repo))
    read, write = os.pipe()
    os.close(read)
    done = subprocess.run(
        [SCRIPTS / "twinpage", "check"], cwd=repo.root, stdout=write, stderr=subprocess.PIPE
    )
    os.close(write)
    assert done.stderr == b""


def test_ctrl_c_ends_with_130_and_no_traceback(repo, tmp_path):
    waiting = tmp_path / "waiting"
    repo.write(".git/slow", f"#!/bin/sh\ntouch {shlex.quote(str(waiting))}\nsleep 30\n")
    (repo.root / ".git/slow").chmod(0o755)
    start(repo).git("config", "core.fsmonitor", ".git/slow")
    process = subprocess.Popen(
        [SCRIPTS / "twinpage", "check"],
        cwd=repo.root,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not waiting.exists() and process.poll() is None:
        time.sleep(0.02)
    os.killpg(process.pid, signal.SIGINT)
    assert (process.communicate()[1].strip(), process.returncode) == (b"interrupted", 130)


@pytest.mark.parametrize(("env", "coloured"), [({"NO_COLOR": ""}, True), ({"NO_COLOR": "1"}, False)])
def test_a_terminal_gets_colour_unless_no_color_is_set(repo, env, coloured):
    change_source(start(repo))
    ours, theirs = os.openpty()
    subprocess.run([SCRIPTS / "twinpage", "check"], cwd=repo.root, env=os.environ | env, stdout=theirs)
    output = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert (b"\x1b[" in output) is coloured


def test_version_and_shell_completion(repo):
    assert run(repo, "--version", program="land-pr").stdout.startswith(b"twinpage 0.")
    words = {"_TWINPAGE_COMPLETE": "bash_complete", "COMP_WORDS": "twinpage check --no", "COMP_CWORD": "2"}
    assert run(repo, **words).stdout.split() == [b"plain,--no-cache"]
