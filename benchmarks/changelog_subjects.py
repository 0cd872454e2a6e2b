"""Measure how often a commit subject, with its type taken off, gets the group that its type stands for.

The subjects are the `feat`, `fix` and `perf` commits of two corpora, which were not used to write the rules.
The corpora hold only the docs, so each commit is taken to edit one product file: this measures the words
alone, with no branch name and no diff to help. Needs TWINPAGE_CORPORA.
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
PRODUCT_EDIT = FileEdit(path="app.py", old_path="app.py", before="old", after="new")


def read_subjects(bundle: Path) -> list[str]:
    """Return the subject of every commit in a git bundle."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["git", "clone", "-q", "--bare", bundle, folder], check=True)
        return subprocess.check_output(["git", "log", "--format=%s"], cwd=folder, text=True).splitlines()


def guess_group(subject: str) -> str | None:
    """Return the changelog group that a draft gives a commit with this subject, if it gives it an entry."""
    entries = classify(Commit("", subject, "", (PRODUCT_EDIT,))).entries
    return entries[0].group if entries else None


def main() -> None:
    for name in ("rslib", "vitepress"):
        total: Counter[str] = Counter()
        agreed: Counter[str] = Counter()
        for line in read_subjects(Path(os.environ["TWINPAGE_CORPORA"], f"{name}-docs.bundle")):
            subject = parse_subject(line)
            if subject and subject.type in GROUPS:
                total[subject.type] += 1
                agreed[subject.type] += guess_group(subject.description) == GROUPS[subject.type]
        kinds = ", ".join(f"{kind} {agreed[kind]} of {count}" for kind, count in total.items())
        print(f"{name}: {agreed.total()} of {total.total()} ({kinds})")


if __name__ == "__main__":
    main()
