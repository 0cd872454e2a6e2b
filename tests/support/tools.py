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
    """Wait until the condition gives a true value, and return that."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)
    return found


def start_python(program, folder, *arguments, **options):
    """Start a fresh interpreter in `folder`, with a Toolbox named `box`."""
    preamble = "import os, signal, sys\nfrom steadyhand import *\nbox = Toolbox()\n"
    command = [sys.executable, "-c", preamble + program, *map(str, arguments)]
    return subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True, **options)


def run_python(program, folder, *arguments):
    """Run a program as `start_python` does, and return its exit code and output."""
    with start_python(program, folder, *arguments) as process:
        output = process.communicate(timeout=60)[0]
    return process.returncode, output.strip()


def is_running(pid):
    """Say whether a process is alive. A zombie that no one has reaped does not count."""
    if Path("/proc/self").exists():
        try:
            return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] not in "ZX"
        except OSError:
            return False
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


def pid_in(path):
    """Wait until a process has written its id into this file, and return the id."""
    return int(until(lambda: path.exists() and path.read_text().strip()))


def plant(folder, files):
    """Write files, given as text or bytes by their relative paths."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(_bytes(content))


def survey(folder, fs=None):
    """Return the kind, mode and content of every entry below a folder, by its relative path."""
    fs = fs or LocalFileSystem()
    entries = {}
    folders = [str(folder)]
    for parent in folders:  # The list grows as folders are found.
        for name in fs.listdir(parent):
            path = f"{parent}/{name}"
            relative = path.removeprefix(f"{folder}/")
            stat = fs.lstat(path)
            if stat.kind == "file":
                entries[relative] = (stat.kind, stat.mode, fs.read(path))
            elif stat.kind == "link":
                entries[relative] = (stat.kind, False, fs.readlink(path))  # A link's mode means nothing.
            else:
                entries[relative] = (stat.kind, stat.mode, None)
            if stat.kind == "directory":
                folders.append(path)
    return entries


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
        """Save a file as someone else would, without the Toolbox."""
        path = f"{self.top}/{name}"
        self.fs.replace(path, _bytes(content), self.fs.read(path) if self.fs.lstat(path) else None)

    def files(self):
        return files_in(self.top, self.fs)


def _bytes(content):
    return content.encode() if isinstance(content, str) else content


def patch(*lines):
    """Wrap these lines as a patch for `apply_patch`."""
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch\n"])
