"""Every call to git."""

import os
import subprocess
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from twinpage.errors import TwinpageError

OLDEST = (2, 38)  # the first with `merge-tree --write-tree`

_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",  # `git status` would otherwise rewrite the index
    "GIT_LITERAL_PATHSPECS": "1",
}
_PLAIN_OUTPUT = ("-c", "core.quotePath=false", "-c", "color.ui=false", "-c", "log.showSignature=false")


class NoRepository(TwinpageError):
    """There is no git, or no repository here. Commands that can do without history catch it."""


class Git:
    """The repository whose work tree starts at `root`."""

    def __init__(self, root: Path) -> None:
        try:
            import git
        except ImportError as error:  # GitPython looks for the program as it loads
            raise NoRepository("git was not found", "install git 2.38 or later and put it on PATH") from error
        self.root = root
        self._git = git.Git(root)
        self._readers: dict[int, Any] = {}

    @classmethod
    def find(cls, start: Path) -> "Git":
        """The repository that holds the folder `start`."""
        status, out, err = cls(start).attempt("rev-parse", "--show-toplevel")
        if status == 0:
            return cls(Path(out))
        if "not a git repository" in err:
            raise NoRepository(
                f"{start} is not in a git repository", "run `git init`, or name one with -C DIR"
            )
        raise TwinpageError(f"git cannot use {start}: {err}", "run twinpage in a work tree that git can read")

    def attempt(self, *args: str, input: str = "", env: dict[str, str] | None = None) -> tuple[int, str, str]:
        """Run git, and return its exit status, output (less the last newline) and error text."""
        handle = self._start(*args, env=env)
        out, err = handle.proc.communicate(input.encode("utf-8", "surrogateescape"))
        return handle.proc.returncode, _text(out).removesuffix("\n"), _text(err).strip()

    def run(self, *args: str, input: str = "", env: dict[str, str] | None = None) -> str:
        status, out, err = self.attempt(*args, input=input, env=env)
        if status:
            raise TwinpageError(
                f"git {args[0]} failed: {err or out}", "mend what git reports, then try again"
            )
        return out

    def fields(self, *args: str) -> list[str]:
        """The output of a command that was given `-z`."""
        out = self.run(*args).removesuffix("\0")
        return out.split("\0") if out else []

    def blob(self, name: str) -> bytes | None:
        """A file's content, by id or as `commit:path`. One `cat-file` serves all the calls of a process."""
        if os.getpid() not in self._readers:
            self._readers[os.getpid()] = self._start("cat-file", "--batch")
        reader = self._readers[os.getpid()].proc
        requests: IO[bytes] = reader.stdin
        replies: IO[bytes] = reader.stdout
        requests.write(name.encode("utf-8", "surrogateescape") + b"\n")
        requests.flush()
        size = replies.readline().rpartition(b" ")[2].strip()
        return replies.read(int(size) + 1)[:-1] if size.isdigit() else None

    def resolve(self, revision: str) -> str | None:
        """The id of the commit that `revision` names."""
        status, out, _ = self.attempt(
            "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}"
        )
        return None if status else out

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.attempt("merge-base", "--is-ancestor", older, newer)[0] == 0

    def branch(self) -> str | None:
        """The branch that is checked out, or None on a detached HEAD."""
        status, out, _ = self.attempt("symbolic-ref", "-q", "HEAD")
        return None if status else out.removeprefix("refs/heads/")

    def remote(self) -> str | None:
        """`origin`, else the first remote, else None."""
        names = self.run("remote").split()
        return "origin" if "origin" in names else next(iter(names), None)

    def require_recent(self) -> None:
        found = self._git.version_info
        if found < OLDEST:
            version = ".".join(map(str, found))
            raise TwinpageError(f"git {version} is too old to merge in memory", "install git 2.38 or later")

    @property
    def directory(self) -> Path:
        """twinpage's own folder in the git directory of this work tree. It may not exist yet."""
        return self._folders[0] / "twinpage"

    @property
    def shallow_commits(self) -> frozenset[str]:
        """The commits whose parents a shallow clone left out."""
        listing = self._folders[1] / "shallow"
        return frozenset(listing.read_text().split()) if listing.exists() else frozenset()

    @cached_property
    def _folders(self) -> list[Path]:
        out = self.run("rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir")
        return [Path(line) for line in out.split("\n")]

    def _start(self, *args: str, env: dict[str, str] | None = None) -> Any:
        """A running git. GitPython ends the process when the handle is dropped."""
        command = [self._git.GIT_PYTHON_GIT_EXECUTABLE or "git", *_PLAIN_OUTPUT, *args]
        execute: Any = self._git.execute
        return execute(command, as_process=True, istream=subprocess.PIPE, env=_ENVIRONMENT | (env or {}))


def _text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")
