"""Timing, memory and printing for the steadyhand benchmarks."""

import subprocess
import sys
import time
from collections.abc import Callable

# On Linux, ru_maxrss starts from the size of the parent, so the kernel's own count is read instead.
_PEAK = """
from steadyhand import Toolbox
with Toolbox() as box:
    result = {call}
assert not result.is_error and not result.exit_code, result.text
try:
    print(next(int(line.split()[1]) * 1024 for line in open("/proc/self/status") if "VmHWM" in line))
except FileNotFoundError:
    import resource
    print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def best(*jobs: Callable[[], object], rounds: int = 10) -> list[float]:
    """Each job's shortest wall time. They take turns, so that a busy machine slows them alike."""
    times = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            times[index] = min(times[index], time.perf_counter() - start)
    return times


def peak_megabytes(call: str) -> float:
    """The peak resident memory of a fresh interpreter that makes one call on a Toolbox named `box`."""
    return int(subprocess.check_output([sys.executable, "-c", _PEAK.format(call=call)])) / 1e6


def report(figures: list[tuple[str, float, float | None]]) -> int:
    missed = [label for label, value, target in figures if target and value > target]
    for label, value, target in figures:
        verdict = f"target {target:g}{'  MISSED' if label in missed else ''}" if target else ""
        print(f"{label:<64}{value:8.2f}  {verdict}")
    return 1 if missed else 0
