"""Start git and read its answer. Only this folder passes git a command line.

GitPython carries what writes to the repository or reaches a remote. Reads start git directly, because
loading GitPython alone would take a third of a cached check.
"""

import os
import subprocess
import weakref
from pathlib import Path
from subprocess import PIPE
from typing import NamedTuple

from twinpage.messages.errors import TwinpageError, Unreadable

_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",  # `git status` would otherwise rewrite the index
    "LANGUAGE": "C",  # some of git's messages are read, so they must be in English
}
_PLAIN_OUTPUT = ("-c", "core.quotePath=false", "-c", "color.ui=false", "-c", "log.showSignature=false")
_PARTIAL_CLONE_HELP = "try again when the remote can be reached, or work in a clone made without --filter"


class NoRepository(TwinpageError):
    """There is no git, or no repository here. Commands that can do without history catch it."""


class GitResult(NamedTuple):
    """How a git command ended."""

    status: int
    output: str
    """Without its last newline."""
    errors: str

    @property
    def failed(self) -> bool:
        return self.status != 0


class GitRunner:
    """Runs git commands in the folder `root`."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._blob_readers: dict[int, subprocess.Popen[bytes]] = {}  # by process id, as workers are forked

    def attempt(self, *args: str, input: str = "") -> GitResult:
        """Run a command that only reads, and return its result whether or not it fails."""
        with self._start(*args) as process:
            output, errors = process.communicate(_encode(input))
        return GitResult(process.returncode, _decode(output).removesuffix("\n"), _decode(errors).strip())

    def attempt_write(self, *args: str, input: str = "", env: dict[str, str] | None = None) -> GitResult:
        """Run a command that writes or reaches a remote, and return its result whether or not it fails."""
        import tempfile

        import git

        # GitPython would set LC_ALL=C, which the user's hooks would inherit.
        env = {"LC_ALL": os.environ.get("LC_ALL", "")} | (env or {})
        command, *arguments = args
        method = getattr(git.Git(self.root), command.replace("-", "_"))
        with tempfile.TemporaryFile() as stdin:
            stdin.write(_encode(input))
            stdin.seek(0)
            status, output, errors = method(
                *arguments, istream=stdin, env=env, with_extended_output=True, with_exceptions=False
            )
        return GitResult(status, output, errors.strip())

    def run(self, *args: str, input: str = "") -> str:
        """Run a command that only reads, and return its output. Raise TwinpageError if it fails."""
        result = self.attempt(*args, input=input)
        if result.failed:
            raise explain_failure(args[0], result)
        return result.output

    def write(self, *args: str, input: str = "", env: dict[str, str] | None = None) -> str:
        """Run a command that writes, and return its output. Raise TwinpageError if it fails."""
        result = self.attempt_write(*args, input=input, env=env)
        if result.failed:
            raise explain_failure(args[0], result)
        return result.output

    def read_fields(self, *args: str, input: str = "") -> list[str]:
        """Run a command that was given `-z`, and split its output at each NUL."""
        output = self.run(*args, input=input).removesuffix("\0")
        return output.split("\0") if output else []

    def blob(self, name: str) -> bytes | None:
        """Read a file's content, by id or as `commit:path`. Return None if there is no such file.

        The id of any other object, such as a commit, gives that object's bytes.
        """
        reader = self._get_blob_reader()
        requests, replies = reader.stdin, reader.stdout
        assert requests and replies
        requests.write(_encode(name) + b"\n")
        requests.flush()
        header = replies.readline()  # "<id> blob <size>", or "<name> missing"
        if not header:  # git gives up when a partial clone's remote does not answer
            del self._blob_readers[os.getpid()]
            raise _not_in_clone()
        size = header.rpartition(b" ")[2].strip()
        if not size.isdigit():
            return None
        return replies.read(int(size) + 1)[:-1]  # A newline follows the content.

    def content(self, blob: str) -> bytes:
        """Read a blob that a commit is known to hold. Raise Unreadable if the clone lacks it."""
        data = self.blob(blob)
        if data is None:
            raise _not_in_clone()
        return data

    def _get_blob_reader(self) -> subprocess.Popen[bytes]:
        """Return the one `cat-file` that serves all the calls of this process."""
        reader = self._blob_readers.get(os.getpid())
        if reader is None:
            reader = self._blob_readers[os.getpid()] = self._start("cat-file", "--batch")
            weakref.finalize(self, _stop_blob_reader, reader)
        return reader

    def _start(self, *args: str) -> subprocess.Popen[bytes]:
        command = ["git", *_PLAIN_OUTPUT, *args]
        try:
            return subprocess.Popen(
                command, cwd=self.root, env=os.environ | _ENVIRONMENT, stdin=PIPE, stdout=PIPE, stderr=PIPE
            )
        except FileNotFoundError:
            raise NoRepository("git was not found", "install git 2.38 or later and put it on PATH") from None


def explain_failure(command: str, result: GitResult) -> TwinpageError:
    """Build the error for a git command that failed."""
    if "promisor remote" in result.errors:
        message = f"git {command} needs files that this partial clone cannot fetch"
        return TwinpageError(message, _PARTIAL_CLONE_HELP)
    message = f"git {command} failed: {result.errors or result.output}"
    return TwinpageError(message, "mend what git reports, then try again")


def _stop_blob_reader(reader: subprocess.Popen[bytes]) -> None:
    # Closing its input would not end it while a forked worker holds a copy of the pipe.
    with reader:
        reader.kill()


def _not_in_clone() -> Unreadable:
    return Unreadable("has a version that this clone lacks, and git cannot fetch it", _PARTIAL_CLONE_HELP)


def _encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _decode(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")
