"""Helpers for the steadyhand tests."""

import subprocess
import sys
import time
from pathlib import Path

from steadyhand.text.anchors import fnv1a


def anchor(line, text):
    return f"{line}:{fnv1a(text.encode())}"


def until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return found


def start_python(program, folder, *arguments, **options):
    """A fresh interpreter in `folder`, with a Toolbox named `box`."""
    preamble = "import os, signal, sys\nfrom steadyhand import *\nbox = Toolbox()\n"
    command = [sys.executable, "-c", preamble + program, *map(str, arguments)]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True, **options)


def run_python(program, folder, *arguments):
    """Its exit code and output."""
    with start_python(program, folder, *arguments) as process:
        output = process.communicate(timeout=60)[0]
    return process.returncode, output.strip()


def is_running(pid):
    """A zombie that no one has reaped does not count."""
    if Path("/proc/self").exists():
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
        except OSError:
            return False
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def pid_in(path):
    return int(until(lambda: path.exists() and path.read_text().strip()))
