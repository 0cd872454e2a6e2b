"""Time `grep` on 10,000 files: against ripgrep where that is installed, and against plain Python without it.

Each ratio compares the best wall times of the two sides, which take turns in one run. So it is for a Toolbox
that has searched before. No pattern has a look-around or a back-reference, which ripgrep cannot narrow by.

Prints each ratio beside its target, and exits with 1 if one is missed.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from steadyhand_measure import Figure, best_times, report

from steadyhand import Toolbox

TARGET = 1.5
# A label, a pattern, and the number of matches that the first page of its result holds.
SEARCHES = [
    ("a rare word", "needle_", 20),
    ("a rare expression", r"def \w+_rare\(", 20),
    ("a whole word that begins a common one", r"\bcomp\b", 20),
    ("no fixed text", r"[A-Z]{4}\d|\d{9}", 20),
    ("a match in every file", r"def \w+", 100),
]


def write_files(root: Path) -> None:
    """Write 10,000 Python files, of which one in 500 ends with a line that the rare patterns match."""
    (root / ".gitignore").write_text("*.pyc\n__pycache__/\n/build\n.venv/\n*.egg-info/\n")
    for number in range(10_000):
        text = ""
        for function in range(60):
            text += f"def handle_{number}_{function}(item):\n"
            text += f"    return compute(item, {function})  # a note\n"
        if number % 500 == 499:
            text += "def needle_rare(item):  # TODO1 comp\n"
        path = root / f"package{number // 500}/part{number // 25 % 20}/module{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def search_plainly(root: Path, pattern: str) -> list[tuple[str, int, str]]:
    """Search in plain Python: read each file once, and look at its lines only if the whole has a match."""
    search = re.compile(pattern).search
    matches = []
    for folder, _, names in os.walk(root):
        for name in names:
            with open(os.path.join(folder, name), encoding="utf-8") as file:
                text = file.read()
            if search(text):
                lines = enumerate(text.split("\n"), 1)
                matches += [(name, number, line) for number, line in lines if search(line)]
    return matches


def search_with_ripgrep(root: Path, pattern: str) -> None:
    """Run ripgrep alone, and read its output."""
    subprocess.check_output(["rg", "--line-number", "--no-require-git", pattern, "."], cwd=root)


def search_with_tool(box: Toolbox, pattern: str, expected_count: int) -> None:
    """Run the `grep` tool, and stop the benchmark unless it finds what it should."""
    result = box.grep(pattern)
    assert result.count == expected_count, result.text


def measure_searches(box: Toolbox, root: Path) -> Iterator[Figure]:
    """Measure each search with ripgrep on the PATH, if there is one, and then with an empty PATH."""
    for label, pattern, count in SEARCHES:
        grep = partial(search_with_tool, box, pattern, count)
        if shutil.which("rg"):
            ours, baseline = best_times(grep, partial(search_with_ripgrep, root, pattern), rounds=7)
            yield Figure(f"{label} / ripgrep", ours / baseline, TARGET)
        with patch.dict(os.environ, PATH=""):
            ours, baseline = best_times(grep, partial(search_plainly, root, pattern), rounds=3)
        yield Figure(f"{label}, without ripgrep / plain Python", ours / baseline, TARGET)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, Toolbox(root=name) as box:
        write_files(Path(name))
        sys.exit(report(measure_searches(box, Path(name))))
