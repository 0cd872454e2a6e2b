"""How often a draft's first group is the one that the maintainer wrote, over merged pull requests.

python benchmarks/changelog_agreement.py [--entries] [REPOSITORY]

With no repository, it clones the sample history from the folder that TWINPAGE_CORPORA names.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support.merged_prs import JUDGEMENT_CALLS, redraft
from twinpage.api.opening import open_project


def report(root: Path, set_aside: set[int], show_entries: bool) -> None:
    results = list(redraft(open_project(root)))
    print(f"{'PR':>5}  {'maintainer':<14}{'draft':<14}")
    for result in results:
        written, drafted = result.groups
        sides = f"{f'{written} ({len(result.written)})':<14}{f'{drafted} ({len(result.draft.entries)})':<14}"
        remark = " (the maintainer's own judgement)" if result.number in set_aside else ""
        print(f"{result.number:>5}  {sides}{'agrees' if result.agrees else 'differs'}{remark}")
        if show_entries:
            for line in [f"{e.group}: {e.text}" for e in result.draft.entries] or [result.draft.reason]:
                print(f"{'':9}{line}")
    print(f"\nall: {sum(result.agrees for result in results)} of {len(results)}")
    if set_aside:
        judged = [result.agrees for result in results if result.number not in set_aside]
        print(f"those that rules can match: {sum(judged)} of {len(judged)} (target: 13)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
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
