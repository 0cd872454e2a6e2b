"""A repository: starting git in it, and the questions that need only one short call.

GitPython carries what writes to the repository or reaches a remote. Reads start git directly, because
loading GitPython alone would take a third of a cached check. Only this folder passes git a command line.
"""

import os
import subprocess
import weakref
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from subprocess import PIPE

from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.runtime.regex import lazy_regex

_OLDEST = (2, 38)  # the first with `merge-tree --write-tree`
_OBJECT_ID = lazy_regex("[0-9a-f]{40,64}")
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",  # `git status` would otherwise rewrite the index
    "LANGUAGE": "C",  # some of git's messages are read, so they must be in English
}
_PLAIN_OUTPUT = ("-c", "core.quotePath=false", "-c", "color.ui=false", "-c", "log.showSignature=false")
_FETCH = "try again when the remote can be reached, or work in a clone made without --filter"


class NoRepository(TwinpageError):
    """There is no git, or no repository here. Commands that can do without history catch it."""


class Git:
    """The repository whose work tree starts at `root`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._readers: dict[int, subprocess.Popen[bytes]] = {}
        self._trees: dict[str, dict[str, str]] = {}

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

    def attempt(self, *args: str, input: str = "") -> tuple[int, str, str]:
        """Run a command that only reads. Return its status, output (less the last newline) and errors."""
        with self._start(*args) as process:
            outputs = process.communicate(input.encode("utf-8", "surrogateescape"))
        out, err = (data.decode("utf-8", "surrogateescape") for data in outputs)
        return process.returncode, out.removesuffix("\n"), err.strip()

    def attempt_write(
        self, *args: str, input: str = "", env: dict[str, str] | None = None
    ) -> tuple[int, str, str]:
        """The same, through GitPython, for a command that writes or reaches a remote."""
        import tempfile

        import git

        # GitPython would set LC_ALL=C, which the user's hooks would inherit.
        env = {"LC_ALL": os.environ.get("LC_ALL", "")} | (env or {})
        call = getattr(git.Git(self.root), args[0].replace("-", "_"))
        with tempfile.TemporaryFile() as stdin:
            stdin.write(input.encode("utf-8", "surrogateescape"))
            stdin.seek(0)
            status, out, err = call(
                *args[1:], istream=stdin, env=env, with_extended_output=True, with_exceptions=False
            )
        return status, out, err.strip()

    def run(self, *args: str, input: str = "") -> str:
        return _output(args[0], *self.attempt(*args, input=input))

    def write(self, *args: str, input: str = "", env: dict[str, str] | None = None) -> str:
        return _output(args[0], *self.attempt_write(*args, input=input, env=env))

    def fields(self, *args: str, input: str = "") -> list[str]:
        """The output of a command that was given `-z`."""
        out = self.run(*args, input=input).removesuffix("\0")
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
        if not (header := replies.readline()):  # git gives up when a partial clone's remote does not answer
            del self._readers[os.getpid()]
            raise _not_in_clone()
        size = header.rpartition(b" ")[2].strip()
        return replies.read(int(size) + 1)[:-1] if size.isdigit() else None

    def content(self, blob: str) -> bytes:
        """The same for a blob that a commit is known to hold. Raises Unreadable."""
        if (data := self.blob(blob)) is None:
            raise _not_in_clone()
        return data

    def resolve(self, revision: str, kind: str = "commit") -> str | None:
        """The id of the commit, or of the "tree", that `revision` names."""
        status, out, _ = self.attempt(
            "rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{{kind}}}"
        )
        return None if status else out

    def head(self) -> str:
        if head := self.resolve("HEAD"):
            return head
        raise TwinpageError("the repository has no commits yet", "commit your files, then try again")

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.attempt("merge-base", "--is-ancestor", older, newer)[0] == 0

    def branch(self) -> str | None:
        """The branch that is checked out, or None on a detached HEAD."""
        status, out, _ = self.attempt("symbolic-ref", "-q", "HEAD")
        return None if status else out.removeprefix("refs/heads/")

    def tags(self, merged: str | None = None) -> list[str]:
        """All tags, or those in the history of the commit `merged`."""
        only = [f"--merged={merged}"] if merged else []
        return self.run("for-each-ref", "--format=%(refname:strip=2)", *only, "refs/tags").split()

    def setting(self, key: str, kind: str | None = None) -> str:
        """A value of git's own configuration, or "" if it is not set."""
        return self.attempt("config", f"--type={kind}" if kind else "--no-type", key)[1]

    def tracked_files(self) -> list[str]:
        return self.fields("ls-files", "-z")

    def files_on_disk(self) -> set[str]:
        """The files of the work tree, tracked or not, and those `left_out`, but none that is ignored."""
        listing = self.fields("ls-files", "-z", "-t", "-c", "-d", "-o", "--exclude-standard")
        if not any(entry[0] == "S" for entry in listing):
            self.left_out = {}  # which saves asking
        return {entry[2:] for entry in listing} - {entry[2:] for entry in listing if entry[0] == "R"}

    @cached_property
    def left_out(self) -> dict[str, str]:
        """The files that a sparse checkout leaves off the disk, each with its blob."""
        entries = (entry.partition("\t") for entry in self.fields("ls-files", "-z", "-t", "-s"))
        skipped = ((path, entry.split()[2]) for entry, _, path in entries if entry[0] == "S")
        return {path: blob for path, blob in skipped if not os.path.lexists(self.root / path)}

    def first_ignored(self, paths: Sequence[str]) -> tuple[str, str] | None:
        """One of these paths that git ignores, and the "file:line" that says so."""
        out = self.attempt("check-ignore", "-z", "-v", "--stdin", input="\0".join(paths))[1] if paths else ""
        matches = zip(*[iter(out.split("\0"))] * 4, strict=False)
        return next(((path, f"{file}:{line}") for file, line, rule, path in matches if rule[0] != "!"), None)

    def dirty_files(self) -> list[str]:
        status = self.fields("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
        return [entry[3:] for entry in status]

    def tree_entries(self, revision: str) -> dict[str, str]:
        """For each path of a commit or tree, "<mode> <type> <id>"."""
        if (entries := self._trees.get(revision)) is None:
            listing = self.fields("ls-tree", "-r", "-z", "--full-tree", revision)
            entries = {path: entry for entry, _, path in (line.partition("\t") for line in listing)}
            if _OBJECT_ID.fullmatch(revision):  # a name may come to mean another commit
                self._trees[revision] = entries
        return entries

    def blob_at(self, revision: str, path: str) -> str | None:
        """The id of a file's content in a commit or tree, or None if there is no such file."""
        _, kind, blob = self.tree_entries(revision).get(path, "- - -").split()
        return blob if kind == "blob" else None

    def files_mentioning(self, tree: str | None, words: Iterable[str]) -> set[str]:
        """The text files of a commit or tree, or else on disk, that hold any of these words in any case."""
        where = [tree] if tree else []
        status, out, err = self.attempt("grep", "-lziIF", "-f", "-", *where, "--", input="\n".join(words))
        found = _output("grep", status > 1, out, err).split("\0")
        return {name.removeprefix(f"{tree}:") if tree else name for name in found if name}

    def merge_trees(self, ours: str, theirs: str) -> tuple[str, list[str] | None]:
        """Merge two commits in memory. Return the tree, and the conflicting paths or None if it is clean."""
        options = "--write-tree", "--name-only", "--no-messages", "-z"
        status, out, err = self.attempt("merge-tree", *options, ours, theirs)
        if not out:
            version = self.run("version").split()[2]
            if tuple(map(int, version.split(".")[:2])) < _OLDEST:
                raise TwinpageError(
                    f"git {version} is too old to merge in memory", "install git 2.38 or later"
                )
        tree, *conflicts = _output("merge-tree", not out, out, err).rstrip("\0").split("\0")
        return tree, conflicts if status else None

    @cached_property
    def remote(self) -> str | None:
        """`origin`, else the first remote, else None."""
        names = self.run("remote").split()
        return "origin" if "origin" in names else next(iter(names), None)

    def remote_url(self) -> str:
        """That remote's URL after git has applied `insteadOf`, or "" if there is none."""
        return self.run("remote", "get-url", self.remote) if self.remote else ""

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

    def _start(self, *args: str) -> subprocess.Popen[bytes]:
        command, environment = ["git", *_PLAIN_OUTPUT, *args], os.environ | _ENVIRONMENT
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


def _not_in_clone() -> Unreadable:
    return Unreadable("has a version that this clone lacks, and git cannot fetch it", _FETCH)


def _output(command: str, status: int, out: str, err: str) -> str:
    if status and "promisor remote" in err:
        raise TwinpageError(f"git {command} needs files that this partial clone cannot fetch", _FETCH)
    if status:
        raise TwinpageError(f"git {command} failed: {err or out}", "mend what git reports, then try again")
    return out
