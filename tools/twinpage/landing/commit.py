"""Committing planned changes and nothing else, so that a later run can finish or undo what a failure left."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from steadyhand.fs.flock import try_flock
from twinpage.errors import TwinpageError
from twinpage.forge.model import Refused
from twinpage.project import state
from twinpage.project.changes import Change, apply
from twinpage.project.git import Git
from twinpage.project.tree import WorkTree

_JOURNAL = "uncommitted.json"
# Hooks would inherit `--literal-pathspecs`, and their own patterns would then match nothing.
_LITERAL = ":(literal)"
_LISTED = ("--pathspec-from-file=-", "--pathspec-file-nul")


@dataclass(frozen=True)
class Edits:
    """Changes on top of the commit `parent`. Some may be on disk already."""

    parent: str
    message: str
    changes: Sequence[Change]


@contextmanager
def exclusively(git: Git) -> Iterator[None]:
    """A second run would take the first one's work in progress for the remains of a failure."""
    git.directory.mkdir(exist_ok=True)
    with (git.directory / "landing.lock").open("a") as lock:
        if not try_flock(lock.fileno()):
            raise TwinpageError("another `land` or `release` is running here", "wait for it to end")
        yield


def announce(git: Git, edits: Edits) -> None:
    """Note edits before any is written, so that `left_over` knows them for twinpage's own."""
    stored = [change.packed() for change in _through_links(git, edits.changes)]
    state.save(
        git.directory / _JOURNAL, {"parent": edits.parent, "message": edits.message, "changes": stored}
    )


def commit_edits(git: Git, edits: Edits) -> str:
    """Write and commit, with the user's hooks. Until that has worked, `left_over` returns these edits."""
    announce(git, edits)
    changes = _through_links(git, edits.changes)
    if git.resolve("HEAD") != edits.parent:
        raise Refused("HEAD moved while twinpage was working", "run the same command again")
    files = WorkTree(git.root, git)
    apply(git.root, [change for change in changes if files.read(change.path) != change.after])
    git.run("update-index", "--add", "--remove", "-z", "--stdin", input=_paths(changes))
    status, out, err = git.attempt(
        "commit", "-q", "--only", "-m", edits.message, *_LISTED, input=_paths(changes, _LITERAL)
    )
    if status:
        raise Refused(
            f"git did not commit: {err or out or 'a hook refused'}",
            "mend that, then run the same command again",
        )
    (git.directory / _JOURNAL).unlink()
    return git.run("rev-parse", "HEAD")


def left_over(git: Git, message: str) -> Edits | None:
    """What a run wrote for a commit whose message starts so, and did not commit.

    Once anyone has touched it, it is theirs.
    """
    edits = state.load(git.directory / _JOURNAL, _unpack)
    if edits is None or edits.parent != git.resolve("HEAD") or not edits.message.startswith(message):
        return None
    files = WorkTree(git.root, git)
    found = [(files.read(change.path), change) for change in edits.changes]
    untouched = all(content in (change.before, change.after) for content, change in found)
    return edits if untouched and any(content == change.after for content, change in found) else None


def take_back(git: Git, edits: Edits) -> None:
    files = WorkTree(git.root, git)
    git.run("reset", "-q", *_LISTED, input=_paths(edits.changes, _LITERAL))
    written = [change for change in edits.changes if files.read(change.path) == change.after]
    apply(git.root, [Change(change.path, change.after, change.before) for change in written])
    (git.directory / _JOURNAL).unlink()


def tree_with(git: Git, edits: Edits) -> str:
    """The id of the tree that these edits would commit. No file, index or ref is touched."""
    modes = {line.partition("\t")[2]: line[:6] for line in git.fields("ls-tree", "-r", "-z", edits.parent)}
    entries = []
    for change in _through_links(git, edits.changes):
        content = (change.after or b"").decode("utf-8", "surrogateescape")
        options = [f"--path={change.path}"]
        if b"\r\n" in (git.blob(f"{edits.parent}:{change.path}") or b""):
            options = ["--no-filters"]  # `git add` leaves the endings of a file committed with CRLF.
        blob = git.run("hash-object", "-w", "--stdin", *options, input=content)
        mode = "0" if change.after is None else modes.get(change.path, "100644")
        entries.append(f"{mode} {blob}\t{change.path}\0")
    with tempfile.TemporaryDirectory() as folder:
        scratch = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
        git.run("read-tree", edits.parent, env=scratch)
        git.run("update-index", "-z", "--index-info", input="".join(entries), env=scratch)
        return git.run("write-tree", env=scratch)


def _paths(changes: Sequence[Change], magic: str = "") -> str:
    return "".join(f"{magic}{change.path}\0" for change in changes)


def _through_links(git: Git, changes: Sequence[Change]) -> list[Change]:
    """Writing to a symbolic link changes the file behind it, and that is the path git must be given."""
    root = os.path.realpath(git.root)
    resolved = []
    for change in changes:
        real = Path(os.path.realpath(Path(root, change.path)))
        if not real.is_relative_to(root):
            raise TwinpageError(
                f"{change.path} leads outside the repository", "replace the link with a real file"
            )
        resolved.append(
            change if change.after is None else replace(change, path=real.relative_to(root).as_posix())
        )
    return resolved


def _unpack(stored: Any) -> Edits:
    return Edits(stored["parent"], stored["message"], [Change.unpack(*each) for each in stored["changes"]])
