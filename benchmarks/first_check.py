"""Time the first `check` in a fresh clone of each bundle in TWINPAGE_CORPORA, with no record and no cache.

The baseline is a check of the same pages without git, plus `git log -p`. The three commands take turns, and
each figure is the best wall time of its runs. Exits 1 when a target is missed.
"""

import argparse
import math
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from speed import TWINPAGE, Baseline, best_time, missed, report

TARGET = 2


def measure(bundle: Path, scratch: Path, runs: int) -> None:
    """Time the first check of one history, and print it as a ratio to the baseline."""
    clone = scratch / "clone"
    pages = scratch / "pages"
    subprocess.run(["git", "clone", "-q", bundle, clone], check=True)
    shutil.copytree(clone, pages, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    first_check = without_git = git_log = math.inf
    for _ in range(runs):
        shutil.rmtree(clone / ".git/twinpage", ignore_errors=True)  # The cache of the last run.
        first_check = min(first_check, _time_check(clone))
        without_git = min(without_git, _time_check(pages))
        git_log = min(git_log, best_time(["git", "log", "-p"], clone, runs=1))
    baseline = Baseline(f"({without_git:.2f} + {git_log:.2f} s) ", without_git + git_log)
    report(f"first check, {bundle.stem}", first_check, baseline, TARGET)


def _time_check(root: Path) -> float:
    return best_time([TWINPAGE, "check"], root, runs=1, exit_codes=[0, 1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    runs = parser.parse_args().runs
    folder = os.environ.get("TWINPAGE_CORPORA")
    if not folder:
        sys.exit("set TWINPAGE_CORPORA to the folder of corpora")
    for bundle in sorted(Path(folder).glob("*.bundle")):
        with tempfile.TemporaryDirectory() as scratch:
            measure(bundle, Path(scratch), runs)
    sys.exit(1 if missed else 0)


if __name__ == "__main__":
    main()
