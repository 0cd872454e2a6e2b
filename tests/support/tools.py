"""Helpers for the steadyhand tests."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from steadyhand import Toolbox
from steadyhand.fs import FileSystem, LocalFileSystem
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


def plant(folder, files):
    """Write files, given as text or bytes by their relative paths."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_bytes(content))


def survey(folder, fs=None):
    """Every entry below a folder: its kind, mode and content."""
    fs, found, pending = fs or LocalFileSystem(), {}, [str(folder)]
    for parent in pending:
        for name in fs.listdir(parent):
            stat = fs.lstat(path := f"{parent}/{name}")
            content = {"file": fs.read, "link": fs.readlink}.get(stat.kind, lambda _: None)(path)
            found[path[len(str(folder)) + 1 :]] = (stat.kind, stat.kind != "link" and stat.mode, content)
            pending += [path] * (stat.kind == "directory")
    return found


def files_in(folder, fs=None):
    return {name: content for name, (kind, _, content) in survey(folder, fs).items() if kind == "file"}


@dataclass
class Place:
    """A folder on any file system, and a Toolbox on it."""

    box: Toolbox
    fs: FileSystem
    lower: FileSystem  # The same, except under an overlay.
    top: str

    def plant(self, files, mode=None):
        for name, content in files.items():
            self.lower.makedirs(os.path.dirname(f"{self.top}/{name}"))
            self.lower.replace(f"{self.top}/{name}", _bytes(content), None, mode)

    def save(self, name, content):
        """Someone else saves a file."""
        path = f"{self.top}/{name}"
        self.fs.replace(path, _bytes(content), self.fs.read(path) if self.fs.lstat(path) else None)

    def files(self):
        return files_in(self.top, self.fs)


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"])
