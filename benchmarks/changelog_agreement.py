"""Measure how often a changelog draft picks the group that the maintainer picked.

    python benchmarks/changelog_agreement.py               the sample history in TWINPAGE_CORPORA
    python benchmarks/changelog_agreement.py REPOSITORY    any repository whose merges name their pull request

Each merged pull request is drafted again with the maintainer's entries hidden. The two agree if their first
groups (Added, Fixed and so on) are the same, or if neither has an entry. The rules were written with the
sample history in view, so expect less agreement on another one.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support.merged_prs import JUDGEMENT_CALLS, Redraft, redraft
from twinpage.api.opening import open_project


def report(root: Path, judgement_calls: set[int], show_entries: bool) -> None:
    """Print a row for each pull request, and the totals.

    `judgement_calls` are the pull requests whose group cannot be told from their commits.
    """
    results = list(redraft(open_project(root)))
    print(f"{'PR':>5}  {'maintainer':<14}{'draft':<14}")
    for result in results:
        written_group, drafted_group = result.groups
        written = f"{written_group} ({len(result.written)})"
        drafted = f"{drafted_group} ({len(result.draft.entries)})"
        outcome = "agrees" if result.agrees else "differs"
        if result.number in judgement_calls:
            outcome += " (the maintainer's own judgement)"
        print(f"{result.number:>5}  {written:<14}{drafted:<14}{outcome}")
        if show_entries:
            _print_entries(result)
    print(f"\nall: {sum(result.agrees for result in results)} of {len(results)}")
    if judgement_calls:
        outcomes = [result.agrees for result in results if result.number not in judgement_calls]
        print(f"those that rules can match: {sum(outcomes)} of {len(outcomes)} (target: 13)")


def _print_entries(result: Redraft) -> None:
    indent = " " * 9
    for entry in result.draft.entries:
        print(f"{indent}{entry.group}: {entry.text}")
    if not result.draft.entries:
        print(f"{indent}{result.draft.reason}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", nargs="?", type=Path)
    parser.add_argument("--entries", action="store_true", help="print each draft")
    options = parser.parse_args()
    if options.repository:
        report(options.repository, set(), options.entries)
    elif corpora := os.environ.get("TWINPAGE_CORPORA"):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["git", "clone", "-q", Path(corpora, "nano-docs.bundle"), folder], check=True)
            report(Path(folder), JUDGEMENT_CALLS, options.entries)
    else:
        print("skipped: TWINPAGE_CORPORA is not set")


if __name__ == "__main__":
    main()
