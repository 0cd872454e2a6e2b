"""The shell tool against `subprocess.run`, and under a flood of output.

Prints each figure beside its target, and exits with 1 if one is missed.
"""

import subprocess
import sys

from steadyhand_measure import best, peak_megabytes, report

from steadyhand import Toolbox
from steadyhand.shell import LocalShell

FLOOD = "box.shell('yes 0123456789012345678901234567890123456789 | head -c 1000000000', timeout=300)"


def figures(box: Toolbox):
    bare = [LocalShell().program, "-c", "true"]
    ours, baseline = best(
        lambda: [box.shell("true") for _ in range(20)],
        lambda: [subprocess.run(bare, check=True) for _ in range(20)],
        rounds=20,
    )
    yield 'shell("true") / subprocess.run on the same shell', ours / baseline, 2
    yield "1 GB of output, whole process in MB", peak_megabytes(FLOOD), 30


if __name__ == "__main__":
    with Toolbox() as box:
        sys.exit(report(list(figures(box))))
