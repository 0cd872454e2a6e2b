"""How often a subject with its type taken off gets the group that its author's type stands for.

The subjects are the `feat`, `fix` and `perf` commits of two corpora. Those hold only the docs, so each commit
is taken to edit one product file: this measures the words alone, with no branch name and no diff to help.
"""

import os
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from twinpage.changelog.classify import classify
from twinpage.changelog.commits import Commit, parse_subject
from twinpage.git.history import FileEdit

GROUPS = {"feat": "Added", "fix": "Fixed", "perf": "Changed"}
EDIT = FileEdit(path="app.py", old_path="app.py", before="old", after="new")


def subjects(bundle: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "-q", "--bare", bundle, folder], check=True)
        return subprocess.check_output(["git", "log", "--format=%s"], cwd=folder, text=True).splitlines()


def group(subject: str) -> str | None:
    entries = classify(Commit("", subject, "", (EDIT,))).entries
    return entries[0].group if entries else None


def main() -> None:
    for name in ("rslib", "vitepress"):
        total, agreed = Counter[str](), Counter[str]()
        for subject in map(
            parse_subject, subjects(Path(os.environ["TWINPAGE_CORPORA"], f"{name}-docs.bundle"))
        ):
            if subject and subject.type in GROUPS:
                total[subject.type] += 1
                agreed[subject.type] += group(subject.description) == GROUPS[subject.type]
        kinds = ", ".join(f"{kind} {agreed[kind]} of {number}" for kind, number in total.items())
        print(f"{name}: {agreed.total()} of {total.total()} ({kinds})")


if __name__ == "__main__":
    main()
