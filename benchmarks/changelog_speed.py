"""`twinpage changelog draft` on a 20-commit branch over 10,000 commits, against `python -c pass`."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

HISTORY, BRANCH, FILES, RUNS = 10_000, 20, 200, 9


def commit(ref: str, number: int, subject: str, files: dict[str, str], parent: str = "") -> str:
    def data(text: str) -> str:
        return f"data {len(text.encode())}\n{text}\n"

    author = f"committer Test <test@example.com> {1_700_000_000 + number} +0000\n"
    edits = "".join(f"M 644 inline {path}\n{data(text)}" for path, text in files.items())
    return f"commit refs/heads/{ref}\nmark :{number + 1}\n{author}{data(subject)}{parent}{edits}"


def history() -> Iterator[str]:
    """A release every 500 commits, each with its series file; then features, fixes and a research note."""
    for number in range(HISTORY):
        files = {f"src/module{number % FILES}.py": f"value = {number}\n"}
        minor, since = divmod(number, 500)
        if since == 0:
            section = f"## [0.{minor}.0] - 2026-01-01\n\n### Added\n" + "- An entry.\n" * 30
            files[f"docs/changelogs/0.{minor}.x.md"] = f"## [Unreleased]\n\n{section}"
        yield commit("main", number, f"fix: change {number}", files)
        if since == 0:
            yield f"reset refs/tags/v0.{minor}.0\nfrom :{number + 1}\n"
    for step in range(BRANCH):
        files = {f"src/module{step // 4}.py": f"step = {step}\n"}
        if step == 0:
            files |= {"docs/research/zh-CN/a.md": "# 调研\n", "docs/research/en/a.md": "# A survey\n"}
        subject = f"{'fix' if step % 4 else 'feat'}: step {step}"
        yield commit("topic", HISTORY + step, subject, files, "" if step else f"from :{HISTORY}\n")


def best_time(command: list[str], folder: str) -> float:
    # An installed program runs from bytecode, whatever this shell's settings.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{folder}/.git/bytecode"}
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        subprocess.run(command, cwd=folder, env=env, check=True, stdout=subprocess.DEVNULL)
        times.append(time.perf_counter() - start)
    return min(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        git = ["git", "-C", folder]
        subprocess.run([*git, "init", "-q", "-b", "main"], check=True)
        subprocess.run([*git, "fast-import", "--quiet"], input="".join(history()).encode(), check=True)
        subprocess.run([*git, "switch", "-q", "topic"], check=True)
        baseline = best_time([sys.executable, "-c", "pass"], folder)
        drafting = best_time([sys.executable, "-m", "twinpage", "changelog", "draft"], folder)
    print(f"python -c pass    {baseline:.3f} s")
    target = max(0.3, 10 * baseline)
    print(f"changelog draft   {drafting:.3f} s  {drafting / baseline:.1f}×  (target: {target:.2f} s)")


if __name__ == "__main__":
    main()
