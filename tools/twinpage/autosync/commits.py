"""The commits of the standing branch: how `sync` marks its own, and what people added."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import quote, unquote

from twinpage.git.history import OwnChanges, read_own_changes
from twinpage.git.repository import Git
from twinpage.git.write import commit_tree, has_identity

SUBJECT = "docs: sync translations"

_NO_ENTRY = "Changelog: none, because it only follows the sources"
_TREE, _USAGE, _KEEPS = "Twinpage-Tree: ", "Twinpage-Usage: ", "Twinpage-Keeps: "


@dataclass(frozen=True)
class BranchLog:
    by_people: Sequence[OwnChanges] = ()
    """The commits that `sync` did not make, oldest first."""
    unrecorded: Sequence[OwnChanges] = ()
    """Those of them that came after its last one."""
    peoples_paths: frozenset[str] = frozenset()
    """The files that hold their work, also under the names that `sync` has moved it to."""
    usage: Sequence[str] = ()
    """The requests and tokens of each run that paid for something."""


def read_log(git: Git, tip: str, *merged: str) -> BranchLog:
    """Read the commits that lead to `tip`, less those in the history of the `merged` ones."""
    by_people: list[OwnChanges] = []
    unrecorded: list[OwnChanges] = []
    paths: set[str] = set()
    usage: list[str] = []
    for commit in read_own_changes(git, tip, merged):
        usage = _trailers(commit.message, _USAGE) or usage
        paths.update(map(unquote, _trailers(commit.message, _KEEPS)))
        # The message names its tree, so a commit that someone has amended counts as theirs.
        if _trailers(commit.message, _TREE) == [commit.tree]:
            unrecorded = []
        elif commit.paths:
            by_people.append(commit)
            unrecorded.append(commit)
            paths.update(commit.paths)
    return BranchLog(by_people, unrecorded, frozenset(paths), usage)


def own_commit(
    git: Git,
    tree: str,
    parents: Sequence[str],
    text: str,
    usage: Sequence[str] = (),
    keeps: Iterable[str] = (),
) -> str:
    """Make a commit that `read_log` knows for one of `sync`. `keeps` are paths that people's work went to."""
    trailers = [_USAGE + line for line in usage] + [_KEEPS + quote(path) for path in sorted(keeps)]
    message = "\n".join([text, "", _NO_ENTRY, *trailers, _TREE + tree, ""])
    return commit_tree(git, tree, parents, message, trial=not has_identity(git))


def _trailers(message: str, key: str) -> list[str]:
    return [line.removeprefix(key) for line in message.split("\n") if line.startswith(key)]
