"""Timing, memory and printing for the steadyhand benchmarks."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

# On Linux, ru_maxrss starts from the size of the parent, so the kernel's own count is read instead.
_PEAK_MEMORY_PROGRAM = """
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


class Figure(NamedTuple):
    """A measured ratio or size, and the most that it may be."""

    label: str
    value: float
    target: float | None = None


def best_times(*jobs: Callable[[], object], rounds: int = 10) -> list[float]:
    """Return each job's shortest wall time. They take turns, so that a busy machine slows them alike."""
    times = [float("inf")] * len(jobs)
    for _ in range(rounds):
        for index, job in enumerate(jobs):
            start = time.perf_counter()
            job()
            times[index] = min(times[index], time.perf_counter() - start)
    return times


def measure_peak_megabytes(call: str) -> float:
    """Return the peak resident memory of a fresh interpreter that makes one call on a Toolbox named `box`."""
    return int(subprocess.check_output([sys.executable, "-c", _PEAK_MEMORY_PROGRAM.format(call=call)])) / 1e6


def report(figures: Iterable[Figure]) -> int:
    """Print each figure beside its target, and return the exit code: 1 if any is missed."""
    exit_code = 0
    for label, value, target in figures:
        verdict = f"target {target:g}" if target else ""
        if target and value > target:
            verdict += "  MISSED"
            exit_code = 1
        print(f"{label:<64}{value:8.2f}  {verdict}")
    return exit_code
