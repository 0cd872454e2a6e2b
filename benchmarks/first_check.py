"""Time the first `check` in a fresh clone of each bundle in TWINPAGE_CORPORA, with no record to go by.

The baseline is a check of the same pages without git, plus `git log -p`. The three commands take turns, and
each figure is the best of its runs. Exits 1 when a target is missed.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from speed import TWINPAGE, Baseline, best_time, missed, report

TARGET = 2


def measure(bundle: Path, scratch: Path, runs: int) -> None:
    clone, pages = scratch / "clone", scratch / "pages"
    subprocess.run(["git", "clone", "-q", bundle, clone], check=True)
    shutil.copytree(clone, pages, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    first, without_git, log = [], [], []
    for _ in range(runs):
        shutil.rmtree(clone / ".git/twinpage", ignore_errors=True)
        first.append(best_time([TWINPAGE, "check"], clone, runs=1, exit_codes=[0, 1]))
        without_git.append(best_time([TWINPAGE, "check"], pages, runs=1, exit_codes=[0, 1]))
        log.append(best_time(["git", "log", "-p"], clone, runs=1))
    baseline = Baseline(f"({min(without_git):.2f} + {min(log):.2f} s) ", min(without_git) + min(log))
    report(f"first check, {bundle.stem}", min(first), baseline, TARGET)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    folder = os.environ.get("TWINPAGE_CORPORA") or sys.exit("set TWINPAGE_CORPORA to the folder of corpora")
    for bundle in sorted(Path(folder).glob("*.bundle")):
        with tempfile.TemporaryDirectory() as scratch:
            measure(bundle, Path(scratch), runs)
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
