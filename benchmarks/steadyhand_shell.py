"""Time the shell tool against `subprocess.run`, and measure its memory under a flood of output.

The ratio compares the best wall times of the two sides, which take turns in one run. Memory is the peak of a
whole fresh interpreter. Prints each figure beside its target, and exits with 1 if one is missed.
"""

import subprocess
import sys
from collections.abc import Iterator

from steadyhand_measure import Figure, best_times, measure_peak_megabytes, report

from steadyhand import Toolbox
from steadyhand.shell import LocalShell

FLOOD = "box.shell('yes 0123456789012345678901234567890123456789 | head -c 1000000000', timeout=300)"


def measure_shell(box: Toolbox) -> Iterator[Figure]:
    """Measure the cost of a command that does nothing, and the memory that 1 GB of output takes."""
    plain_command = [LocalShell().program, "-c", "true"]
    ours, baseline = best_times(
        lambda: [box.shell("true") for _ in range(20)],
        lambda: [subprocess.run(plain_command, check=True) for _ in range(20)],
        rounds=20,
    )
    yield Figure('shell("true") / subprocess.run on the same shell', ours / baseline, 2)
    yield Figure("1 GB of output, whole process in MB", measure_peak_megabytes(FLOOD), 30)


if __name__ == "__main__":
    with Toolbox() as box:
        sys.exit(report(measure_shell(box)))
