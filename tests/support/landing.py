"""A project to land and release, and ways to interfere with it."""

import contextlib
import json
import os
import pty
import shlex
import subprocess
import sys

import pytest

from support.pages import CHINESE, ENGLISH, page, pair_files

CHANGELOG = "docs/changelogs/0.2.x.md"
NOTE_ZH, NOTE_EN = "docs/dev_notes/zh-CN/0.2.x.md", "docs/dev_notes/en/0.2.x.md"
PAIRS = """
[[pairs]]
source = "docs/*/zh-CN/*.md"
target = "docs/*/en/*.md"
mode = "generated"

[[pairs]]
source = "README.zh-CN.md"
target = "README.md"
mode = "mirrored"
"""
FILES = {
    "README.zh-CN.md": page(CHINESE),
    "README.md": page(ENGLISH),
    NOTE_ZH: "# 开发笔记\n\n## 0.2.0 - YYYY.MM.DD\n\n超时为 30 秒。\n",
    NOTE_EN: "# Development notes\n\n> Generated from the Chinese source [0.2.x.md](../zh-CN/0.2.x.md). "
    "Do not edit by hand.\n\n## 0.2.0 - YYYY.MM.DD\n\nThe time-out is 30 seconds.\n",
    "docs/changelogs/0.1.x.md": "# Changelog\n\n## [Unreleased]\n\n## [0.1.0] - 2020-01-01\n",
    CHANGELOG: "# Changelog\n\n## [Unreleased]\n\n### Added\n\n- A cache.\n",
    "pyproject.toml": '[project]\nname = "app"\nversion = "0.1.0"\n',
    "src/app.py": "retries = 0\n",
}
ANSWERS = {
    "超时为 45 秒。": "The time-out is 45 seconds.",
    "缓存保存在磁盘上，重启之后仍然有效。": "The cache is kept on disk and stays valid after a restart.",
}
_ENGINE = """
import json, sys
packet = json.load(sys.stdin)
for segment in packet["segments"]:
    segment["translation"] = json.loads(sys.argv[1]).get(segment["source"], segment["source"])
open(sys.argv[2], "a").write("called\\n")
json.dump(packet, sys.stdout)
"""


def start(repo, settings=""):
    """Commit a project on main that is in sync, and has one entry under Unreleased."""
    for path, text in (FILES | pair_files() | {"twinpage.toml": settings + PAIRS}).items():
        repo.write(path, text)
    assert repo.twinpage("accept", ".").code == 0
    repo.commit("chore: begin")
    return repo


def feature(repo, name="topic"):
    """Switch to a new branch with one `feat` commit."""
    repo.git("switch", "-qc", name)
    repo.commit("feat: add retries\n\nNetworks fail.\n\nCloses #7", {"src/app.py": "retries = 3\n"})
    return repo


def as_contributor(repo):
    """Have someone else write this clone's commits. The environment names the usual author."""
    plain_git = repo.git

    def git(*args, **options):
        if args[0] == "commit":
            args = (*args, "--author=Contributor <contributor@example.com>")
        return plain_git(*args, **options)

    repo.git = git
    return repo


def engine(repo, answers=ANSWERS):
    """Return the options for an engine that looks its answers up, and the file where it notes each call."""
    calls = repo.root.parent / "calls"
    return ("--command", shlex.join([sys.executable, "-c", _ENGINE, json.dumps(answers), str(calls)])), calls


def run(repo, *args, code):
    """Run a command that must exit with `code`, and return its JSON report, with its steps by name."""
    done = repo.twinpage(*args, "--format", "json")
    assert done.code == code, done.out + done.err
    report = done.json
    assert bool(report["token"]) == (code == 3)
    return report | {step["name"]: f"{step['status']}: {step['detail']}" for step in report["steps"]}


def gate(repo, *args):
    """Run a command up to its request for confirmation, and return the token."""
    return run(repo, *args, code=3)["token"]


def refs(repo):
    return repo.git("for-each-ref")


def subjects(repo, revision="HEAD"):
    return repo.git("log", "--format=%s", "--topo-order", revision).splitlines()


def elsewhere(repo, branch, remote=None):
    """Add a commit to `branch`, here or on the remote, as someone else would."""
    parent = f"{remote}/{branch}" if remote else branch
    commit = repo.git("commit-tree", f"{parent}^{{tree}}", "-p", parent, "-m", "chore: meanwhile")
    if remote:
        repo.git("push", "-q", repo.git("config", f"remote.{remote}.url"), f"{commit}:refs/heads/{branch}")
    else:
        repo.git("update-ref", f"refs/heads/{branch}", commit)
    return commit


def hook(folder, name, script):
    """Install a git hook in this git directory."""
    file = folder / "hooks" / name
    file.parent.mkdir(exist_ok=True)
    file.write_text(f"#!/bin/sh\n{script}\n")
    file.chmod(0o755)
    return file


class Killed(BaseException):
    """Like a kill, this runs none of twinpage's error handling."""


def killed_after(repo, owner, name, *args):
    """Run a command that dies just after `owner.name` has done its work."""
    real = getattr(owner, name)

    def dying(*arguments, **options):
        real(*arguments, **options)
        raise Killed

    with pytest.MonkeyPatch.context() as patch, pytest.raises(Killed):
        patch.setattr(owner, name, dying)
        done = repo.twinpage(*args)
        pytest.fail(f"the command ended before {name} had done its work:\n{done.out}{done.err}")


def on_a_terminal(repo, command, answer, meanwhile=lambda: None, prompt=b"to stop: "):
    """Run a command on a terminal and answer its prompt. Return the exit code and the screen."""
    ours, theirs = pty.openpty()
    program = [sys.executable, "-c", "from twinpage.cli import main; main()", command]
    process = subprocess.Popen(program, cwd=repo.root, stdin=theirs, stdout=theirs, stderr=theirs)
    os.close(theirs)
    screen = b""
    with contextlib.suppress(OSError):  # Linux reports the end of a terminal as an error.
        while chunk := os.read(ours, 65536):
            screen += chunk
            if screen.endswith(prompt):
                meanwhile()
                os.write(ours, f"{answer}\n".encode())
    os.close(ours)
    return process.wait(), screen.decode()


@pytest.fixture(params=["github", pytest.param("gitea", marks=pytest.mark.gitea)])
def hosted(request, repo):
    """`repo`, started and pushed to each forge in turn. The test needs the fixtures of both in reach."""
    return request.getfixturevalue(request.param).host(start(repo, f'forge = "{request.param}"\n'))
