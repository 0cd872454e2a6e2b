"""Time the commands against their targets, each as a ratio to a baseline from the same run.

Every figure is the best wall time of several runs of the whole command. Exits 1 when a target is missed.
"""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from sample_docs import append, build, docs_history, git, page_history, paths

SCRIPTS = Path(sys.executable).parent
TWINPAGE = str(SCRIPTS / "twinpage")
ENGINE = """
import json, sys
packet = json.load(sys.stdin)
for segment in packet["segments"]:
    segment["translation"] = segment["source"].replace("说明", "Description")
json.dump(packet, sys.stdout)
"""
missed: list[str] = []


def seconds(command: Sequence[str], root: Path, runs: int = 5, ok: Sequence[int] = (0,)) -> float:
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        done = subprocess.run(command, cwd=root, capture_output=True)
        times.append(time.perf_counter() - began)
        if done.returncode not in ok or b"Traceback" in done.stderr:
            sys.exit(f"{command[:3]} failed:\n{done.stdout.decode()[-2000:]}{done.stderr.decode()}")
    return min(times)


def peak_megabytes(command: Sequence[str], root: Path) -> float:
    """The most memory that the command and its workers held at once (Linux; shared pages count once)."""
    process = subprocess.Popen(command, cwd=root, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        try:
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            reports = [Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in (process.pid, *children)]
            peak = max(peak, sum(int(text.partition("Pss:")[2].split()[0]) for text in reports))
        except (OSError, IndexError):
            pass  # one of them has just ended
        time.sleep(0.1)
    return peak * 1024 / 1e6


def report(work: str, taken: float, baseline: float, of: str, target: float | None = None) -> None:
    ratio = taken / baseline
    verdict = "" if target is None else f"target {target:g}×" + ("" if ratio <= target else "  MISSED")
    print(f"{work:<42}{taken:7.3f} s {ratio:7.1f}× {of:<18}{verdict}", flush=True)
    if target is not None and ratio > target:
        missed.append(work)


def start_up(folder: Path) -> None:
    python = seconds([sys.executable, "-c", "pass"], folder, 20)
    report("python -c pass", python, python, "python")
    report("twinpage --help", seconds([TWINPAGE, "--help"], folder, 20), python, "python", 6)
    importing = [sys.executable, "-c", "from steadyhand import Toolbox"]
    report("from steadyhand import Toolbox", seconds(importing, folder, 20), python, "python", 6)

    past = ((f"fix: mend case {n}", {f"src/m{n % 50}.py": f"case = {n}\n"}) for n in range(10_000))
    root = build(folder / "long", past)
    git(root, "switch", "-qc", "topic")
    for number in range(20):
        (root / f"src/m{number}.py").write_text("case = None\n")
        git(root, "commit", "-qam", f"{'fix' if number % 3 else 'feat'}: handle form {number}")
    draft = seconds([TWINPAGE, "changelog", "draft"], root, 10)
    report("changelog draft, 20 of 10,000 commits", draft, python, "python", round(max(10, 0.3 / python), 1))
    if cliff := shutil.which("git-cliff", path=f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}"):
        report("  git-cliff, the same", seconds([cliff, "--offline", "main..topic"], root), python, "python")


def adopt(root: Path) -> None:
    subprocess.run([TWINPAGE, "init"], cwd=root, check=True, stdout=subprocess.DEVNULL)
    git(root, "add", "-A")
    git(root, "commit", "-qm", "chore: adopt twinpage")


@contextmanager
def one_changed_pair(root: Path) -> Iterator[None]:
    """On a branch that changes one source's title, so that the gate must also look for links to it."""
    git(root, "switch", "-qC", "topic")
    source = root / paths(500)[0]
    source.write_text(source.read_text().replace("笔记", "说明", 1))
    git(root, "commit", "-qam", "docs: retitle a note")
    yield
    git(root, "switch", "-q", "main")


def gating(root: Path, case: str, hashing: float) -> None:
    with one_changed_pair(root):
        report(f"gate, {case}", seconds([TWINPAGE, "land", "--check"], root, ok=[1]), hashing, "sha256sum", 6)


def syncing(root: Path, cold_check: float) -> None:
    """Each run is in a fresh clone, as in CI, of a base on which one block has changed."""
    engine = "--command", shlex.join([sys.executable, "-c", ENGINE])
    remote, clone = root.with_name("remote.git"), root.with_name("clone")
    with one_changed_pair(root):
        git(root, "init", "-q", "--bare", "-b", "main", str(remote))
        git(root, "push", "-q", str(remote), "topic:main")
    times: dict[str, list[float]] = {"translate": [], "sync": []}
    for command in [*times] * 3:
        git(remote, "update-ref", "-d", "refs/heads/twinpage/sync")
        git(root, "clone", "-q", str(remote), str(clone))
        times[command].append(seconds([TWINPAGE, command, *engine], clone, 1))
        shutil.rmtree(clone)
    git(remote, "rev-parse", "--verify", "twinpage/sync")
    baseline = min(times["translate"]) + cold_check
    report("translate in a fresh clone + cold check", baseline, baseline, "those two")
    report("sync, one changed block", min(times["sync"]), baseline, "those two", 2)


def checking(folder: Path) -> float:
    """Returns the time of an uncached check."""
    root = build(folder / "docs", docs_history(1000, edits=1000))
    files = [path for number in range(1000) for path in paths(number)]
    size = sum((root / path).stat().st_size for path in files) / 1e6
    hashing = seconds(["sha256sum", *files], root, 10)
    report(f"sha256sum of 1,000 pairs, {size:.1f} MB", hashing, hashing, "sha256sum")
    uncached = [TWINPAGE, "check", "--strict", "--no-cache"]
    report("check from history alone", seconds(uncached, root, 2), hashing, "sha256sum", 100)
    gating(root, "no configuration", hashing)
    adopt(root)
    cold = seconds(uncached, root, 3)
    report("check with records, nothing cached", cold, hashing, "sha256sum", 50)
    report("check, cached", seconds([TWINPAGE, "check"], root, 10), hashing, "sha256sum", 4)

    gating(root, "records", hashing)
    with one_changed_pair(root):
        report("diff, one changed pair", seconds([TWINPAGE, "diff"], root), hashing, "sha256sum", 8)
        export = [TWINPAGE, "translate", "--export", str(folder / "packet.json")]
        report("translate, one changed pair", seconds(export, root, ok=[0, 1, 3]), hashing, "sha256sum", 8)
    syncing(root, cold)
    append(root, page_history(500, edits=5000))
    gating(root, "records, 5,000 commits", hashing)
    git(root, "rm", "-rq", ".twinpage")
    git(root, "commit", "-qm", "chore: drop the records")
    gating(root, "no records, 5,000 commits", hashing)

    if shutil.which("po4a"):
        lines = (f"[type: text] {paths(n)[0]} en:po4a/{n}.md" for n in range(1000))
        header = '[po4a_paths] po4a/all.pot en:po4a/en.po\n[options] opt:"-o markdown -M UTF-8 -k 0"\n'
        (root / "po4a").mkdir()
        (root / "po4a.cfg").write_text(header + "\n".join(lines) + "\n")
        for work in ("  po4a, at work", "  po4a, nothing changed"):
            report(work, seconds(["po4a", "po4a.cfg"], root, 1), hashing, "sha256sum")
    return cold


def scaling(folder: Path, thousand: float) -> None:
    root = build(folder / "large", docs_history(10_000, edits=0))
    adopt(root)
    uncached = [TWINPAGE, "check", "--strict", "--no-cache"]
    report("check, 10,000 pairs, nothing cached", seconds(uncached, root, 1), thousand, "1,000 pairs", 11)
    if Path("/proc/self/smaps_rollup").exists():
        peak = peak_megabytes(uncached, root)
        print(f"{'  its peak memory':<42}{peak:7.0f} MB{'':27}target 500 MB{'  MISSED' * (peak > 500)}")
        missed.extend(["memory"] * (peak > 500))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="leave out the 10,000 pairs")
    quick = parser.parse_args().quick
    with tempfile.TemporaryDirectory() as name:
        start_up(Path(name))
        thousand = checking(Path(name))
        if not quick:
            scaling(Path(name), thousand)
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
