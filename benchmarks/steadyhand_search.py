"""grep on 10,000 files: against ripgrep where that is installed, and against plain Python without it.

Prints each ratio beside its target, and exits with 1 if one is missed.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

from steadyhand_measure import best, report

from steadyhand import Toolbox

# Each with the number of matches that the first page holds.
PATTERNS = {
    "a rare word": ("needle_", 20),
    "a rare expression": (r"def \w+_rare\(", 20),
    "a whole word that begins a common one": (r"\bcomp\b", 20),
    "no fixed text": (r"[A-Z]{4}\d|\d{9}", 20),
    "a match in every file": (r"def \w+", 100),
}


def plant(top: Path) -> None:
    (top / ".gitignore").write_text("*.pyc\n__pycache__/\n/build\n.venv/\n*.egg-info/\n")
    for number in range(10_000):
        lines = [
            f"def handle_{number}_{n}(item):\n    return compute(item, {n})  # a note\n" for n in range(60)
        ]
        if number % 500 == 499:
            lines.append("def needle_rare(item):  # TODO1 comp\n")
        path = top / f"package{number // 500}/part{number // 25 % 20}/module{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(lines))


def plain_search(top: Path, pattern: str) -> list[tuple[str, int, str]]:
    """Reads each file once, and looks at its lines only if the whole of it has a match."""
    search, found = re.compile(pattern).search, []
    for folder, _, names in os.walk(top):
        for name in names:
            with open(os.path.join(folder, name), encoding="utf-8") as file:
                text = file.read()
            if search(text):
                found += [(name, n, line) for n, line in enumerate(text.split("\n"), 1) if search(line)]
    return found


def figures(box: Toolbox, top: Path):
    for label, (pattern, count) in PATTERNS.items():

        def grep(pattern=pattern, count=count) -> None:
            result = box.grep(pattern)
            assert result.count == count, result.text

        if shutil.which("rg"):
            words = ["rg", "--line-number", "--no-require-git", pattern, "."]
            ours, baseline = best(grep, lambda words=words: subprocess.check_output(words, cwd=top), rounds=7)
            yield f"{label} / ripgrep", ours / baseline, 1.5
        with patch.dict(os.environ, PATH=""):
            ours, baseline = best(grep, lambda pattern=pattern: plain_search(top, pattern), rounds=3)
        yield f"{label}, without ripgrep / plain Python", ours / baseline, 1.5


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, Toolbox(root=name) as box:
        plant(Path(name))
        sys.exit(report(list(figures(box, Path(name)))))
