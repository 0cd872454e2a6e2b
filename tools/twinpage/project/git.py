"""Every call to git.

GitPython runs the calls that reach a remote. Local ones start git directly, because loading GitPython alone
would take a third of a cached check.
"""

import os
import subprocess
import weakref
from functools import cached_property
from pathlib import Path
from subprocess import PIPE

from twinpage.errors import TwinpageError

OLDEST = (2, 38)  # the first with `merge-tree --write-tree`

_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",  # `git status` would otherwise rewrite the index
    "LANGUAGE": "C",  # some of git's messages are read, so they must be in English
}
_PLAIN_OUTPUT = ("-c", "core.quotePath=false", "-c", "color.ui=false", "-c", "log.showSignature=false")


class NoRepository(TwinpageError):
    """There is no git, or no repository here. Commands that can do without history catch it."""


class Git:
    """The repository whose work tree starts at `root`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._readers: dict[int, subprocess.Popen[bytes]] = {}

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
        with self._start(*args, env=env) as process:
            out, err = process.communicate(input.encode("utf-8", "surrogateescape"))
        return process.returncode, _text(out).removesuffix("\n"), _text(err).strip()

    def attempt_remote(self, *args: str) -> tuple[int, str, str]:
        """The same for `fetch`, `push` and `ls-remote`. Unlike `remote.push()`, it shows a rejection."""
        import git

        call = getattr(git.Git(self.root), args[0].replace("-", "_"))
        status, out, err = call(*args[1:], with_extended_output=True, with_exceptions=False)
        return status, out, err.strip()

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
        reader = self._readers.get(os.getpid())
        if reader is None:
            reader = self._readers[os.getpid()] = self._start("cat-file", "--batch")
            weakref.finalize(self, _stop, reader)
        requests, replies = reader.stdin, reader.stdout
        assert requests and replies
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
        version = self.run("version").split()[2]
        if tuple(map(int, version.split(".")[:2])) < OLDEST:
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

    def _start(self, *args: str, env: dict[str, str] | None = None) -> subprocess.Popen[bytes]:
        command, environment = ["git", *_PLAIN_OUTPUT, *args], os.environ | _ENVIRONMENT | (env or {})
        try:
            return subprocess.Popen(
                command, cwd=self.root, env=environment, stdin=PIPE, stdout=PIPE, stderr=PIPE
            )
        except FileNotFoundError:
            raise NoRepository("git was not found", "install git 2.38 or later and put it on PATH") from None


def _stop(reader: subprocess.Popen[bytes]) -> None:
    """Closing its input would not end it while a forked worker holds a copy of the pipe."""
    with reader:
        reader.kill()


def _text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")
