"""What changes when there are enough pairs for workers and a progress bar."""

import os
import subprocess
import sys

from support.pages import pair_files

CHECK = [sys.executable, "-m", "twinpage", "check", "--no-cache"]


def add_pairs(repo, numbers):
    files = {}
    for number in numbers:
        files |= pair_files(False, f"docs/zh/{number}.md", f"docs/en/{number}.md")
    repo.commit("docs: add", files)


def test_more_pairs_and_commits_start_no_more_git_processes(repo):
    def processes():
        done = subprocess.run(
            CHECK, cwd=repo.root, env=os.environ | {"GIT_TRACE": str(trace)}, capture_output=True
        )
        assert done.returncode == 0
        started = trace.read_text().count("built-in: git")
        trace.unlink()
        return started

    trace = repo.root.parent / "trace"
    add_pairs(repo, [0])
    few = processes()
    for first in range(1, 40, 10):
        add_pairs(repo, range(first, first + 10))
    assert processes() == few


def test_progress_shows_on_a_terminal_and_not_in_a_pipe(repo):
    add_pairs(repo, range(100))
    assert b"/100" not in subprocess.run(CHECK, cwd=repo.root, capture_output=True).stderr
    ours, theirs = os.openpty()
    with subprocess.Popen(CHECK, cwd=repo.root, stdout=subprocess.DEVNULL, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        while b"100/100" not in shown:
            shown += os.read(ours, 4096)  # raises once the process has ended without it
    os.close(ours)
    assert b"Checking" in shown and process.returncode == 0


def test_workers_end_when_their_parent_is_killed():
    program = """
import os, time
from twinpage.check.workers import in_parallel
os.sched_getaffinity = lambda _: {0, 1}
for _ in in_parallel(lambda job: time.sleep(0.01), 1000):
    os.kill(os.getpid(), 9)
"""
    # The output pipes close only when the last worker has gone.
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60).returncode == -9
