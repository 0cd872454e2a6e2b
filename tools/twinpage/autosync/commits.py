"""The commits of the standing branch: how `sync` marks its own, and what people added."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import quote, unquote

from twinpage.git.history import OwnChanges, read_own_changes
from twinpage.git.repository import Git
from twinpage.git.write import commit_tree, has_identity

SUBJECT = "docs: sync translations"

_NO_ENTRY = "Changelog: none, because it only follows the sources"
_TREE_TRAILER = "Twinpage-Tree: "
"""Names the commit's own tree. A commit that someone has amended no longer matches, and so is theirs."""
_USAGE_TRAILER = "Twinpage-Usage: "
"""What one run paid. A commit repeats those of the runs before it, since it may replace their commits."""
_KEEPS_TRAILER = "Twinpage-Keeps: "
"""Names a file to which `sync` has moved people's work."""


@dataclass(frozen=True)
class BranchLog:
    """What the commits of the standing branch tell."""

    recorded: Sequence[OwnChanges] = ()
    """People's commits before the last one of `sync`, which has recorded them. The oldest is first."""
    unrecorded: Sequence[OwnChanges] = ()
    """People's commits since then."""
    peoples_paths: frozenset[str] = frozenset()
    """The files that hold their work, also under the names that `sync` has moved it to."""
    usage: Sequence[str] = ()
    """The requests and tokens of each run that paid for something."""


def read_log(git: Git, tip: str, *merged: str) -> BranchLog:
    """Read the commits that lead to `tip`, less those in the history of the `merged` ones."""
    recorded: list[OwnChanges] = []
    unrecorded: list[OwnChanges] = []
    paths: set[str] = set()
    usage: list[str] = []
    for commit in read_own_changes(git, tip, merged):
        usage = _read_trailers(commit.message, _USAGE_TRAILER) or usage
        paths.update(map(unquote, _read_trailers(commit.message, _KEEPS_TRAILER)))
        if _read_trailers(commit.message, _TREE_TRAILER) == [commit.tree]:
            recorded += unrecorded
            unrecorded = []
        elif commit.paths:
            unrecorded.append(commit)
            paths.update(commit.paths)
    return BranchLog(recorded, unrecorded, frozenset(paths), usage)


def write_own_commit(
    git: Git,
    tree: str,
    parents: Sequence[str],
    text: str,
    *,
    usage: Sequence[str] = (),
    keeps: Iterable[str] = (),
) -> str:
    """Make a commit that `read_log` knows for one of `sync`. `keeps` are paths that people's work went to."""
    trailers = [_USAGE_TRAILER + line for line in usage]
    trailers += [_KEEPS_TRAILER + quote(path) for path in sorted(keeps)]
    message = "\n".join([text, "", _NO_ENTRY, *trailers, _TREE_TRAILER + tree, ""])
    return commit_tree(git, tree, parents, message, trial=not has_identity(git))


def _read_trailers(message: str, key: str) -> list[str]:
    return [line.removeprefix(key) for line in message.split("\n") if line.startswith(key)]
