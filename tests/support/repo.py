"""A scratch git repository, and twinpage run in it."""

import contextlib
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from click.testing import CliRunner


@dataclass
class Run:
    """The exit code and the output of a command."""

    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


class Repo:
    """A git repository on disk. Paths are relative to its root."""

    def __init__(self, root):
        self.root = Path(root)

    @classmethod
    def create(cls, root, *options):
        root.mkdir(parents=True, exist_ok=True)
        repo = cls(root)
        repo.git("init", "-q", "-b", "main", *options)
        return repo

    def git(self, *args, check=True):
        done = subprocess.run(["git", *args], cwd=self.root, capture_output=True, encoding="utf-8")
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def replace(self, path, old, new):
        """Replace the first `old` in a file, which must have one."""
        text = self.read(path)
        assert old in text
        self.write(path, text.replace(old, new, 1))

    def commit(self, message="docs: change", files=None):
        """Write `files`, commit everything, and return the commit's id."""
        for path, content in (files or {}).items():
            self.write(path, content)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)
        return self.git("rev-parse", "HEAD")

    def clone(self, destination, *options):
        self.git("clone", "-q", *options, self.root.as_uri(), str(destination))
        return Repo(destination)

    def files(self):
        """Read every file outside the git directory, to show that a command changed nothing."""
        contents = {}
        for path in self.root.rglob("*"):
            if path.is_file() and ".git" not in path.relative_to(self.root).parts:
                contents[path] = path.read_bytes()
        return contents

    def twinpage(self, *args, input=None, env=None, cwd="."):
        """Run the command line in this process. An exception that escapes it fails the test."""
        from twinpage.cli import twinpage

        with contextlib.chdir(self.root / cwd):
            result = CliRunner().invoke(
                twinpage, list(map(str, args)), input=input, env=env, catch_exceptions=False
            )
        return Run(result.exit_code, result.stdout, result.stderr)

    def findings(self, *args):
        """Run `check`, and return its findings as in its JSON."""
        return self.twinpage("check", "--format", "json", *args).json["findings"]

    def project(self):
        from twinpage.api.opening import open_project

        return open_project(self.root)
