"""A branch, the base that it will merge into, and what lies between them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from twinpage.git.ancestry import merge_base
from twinpage.git.remote import Remote
from twinpage.git.repository import Git
from twinpage.messages.errors import TwinpageError

_USUAL_BASES = ("main", "master")


@dataclass(frozen=True, slots=True)
class Branch:
    """A line of commits, seen against the base that it will merge into."""

    name: str | None
    """None on a detached HEAD."""
    base: str
    """The base as a user would type it: `main`, `origin/main`, a commit."""
    base_name: str
    """The same without the name of the remote."""
    base_commit: str
    head: str
    fork: str
    """The merge base."""
    tip: str
    """The branch's own last commit: `head`, unless that is the trial merge that CI checks out."""

    @property
    def is_behind(self) -> bool:
        """Whether the base has commits that the branch lacks."""
        return self.fork != self.base_commit


class ChangedPath(NamedTuple):
    """A file's path before and after: None where it does not exist, and two paths for a rename."""

    before: str | None
    after: str | None

    @property
    def path(self) -> str:
        """Where the file is now, or else where it was."""
        return self.after or self.before or ""


def find_branch(git: Git, base: str | None = None, configured: str | None = None) -> Branch:
    """Describe HEAD against `base` from the command line, else the `configured` one, else the default."""
    head = git.head()
    if base:
        base, base_commit = _resolve_given_base(git, base)
    else:
        base, base_commit = _find_newest_copy(git, configured or base_branch(git))
    fork = _require_merge_base(git, base, base_commit, head)
    name = git.branch()
    may_be_trial_merge = not name and fork != head
    return Branch(
        name=name,
        base=base,
        base_name=base.removeprefix(f"{git.remote}/") if git.remote else base,
        base_commit=base_commit,
        head=head,
        fork=fork,
        tip=_skip_trial_merge(git, head, base_commit) if may_be_trial_merge else head,
    )


def branch_at(git: Git, head: str, base: str, base_commit: str) -> Branch:
    """Describe a commit that need not be checked out, against the branch `base`."""
    fork = _require_merge_base(git, base, base_commit, head)
    return Branch(
        name=None, base=base, base_name=base, base_commit=base_commit, head=head, fork=fork, tip=head
    )


def fork_point(git: Git, tip: str, configured: str | None = None) -> tuple[str | None, str]:
    """Return where `tip` left the base, and the branch's own last commit.

    The first is None if `tip` is on the base, or if the base cannot be found.
    """
    try:
        _, base_commit = _find_newest_copy(git, configured or base_branch(git))
    except TwinpageError:
        return None, tip
    fork = merge_base(git, base_commit, tip)
    commit = git.resolve(tip)
    if not fork or not commit or fork == commit:
        return None, tip
    if git.branch():
        return fork, tip
    return fork, _skip_trial_merge(git, commit, base_commit)


def count_unpushed_commits(git: Git, branch: Branch) -> int:
    """Count the branch's commits that are on the local base, and not yet on the remote's copy of it."""
    if not git.remote or branch.base != branch.base_name:
        return 0
    remote_base = f"refs/remotes/{git.remote}/{branch.base}"
    result = git.attempt("rev-list", "--count", f"{remote_base}..{branch.fork}", "--")
    return 0 if result.failed else int(result.output)


def base_branch(git: Git, configured: str | None = None, ask: Remote | None = None) -> str:
    """Return the name of the branch that work lands on.

    It is the `configured` one, else the remote's default (as `ask` reports it now, or as last fetched),
    else `main` or `master`.
    """
    name = configured
    if not name and ask:
        name = ask.head_branch()
    if name:
        return name.removeprefix(f"{git.remote}/")
    tracking = f"refs/remotes/{git.remote}/"
    if git.remote and (ref := git.attempt("symbolic-ref", "-q", f"{tracking}HEAD").output):
        return ref.removeprefix(tracking)
    for name in _USUAL_BASES:
        if git.resolve(name) or git.resolve(tracking + name):
            return name
    raise TwinpageError(
        "cannot tell which branch is the base: there is no main or master",
        'name it with --base REF, or set base = "…" in twinpage.toml',
    )


def changed_files(git: Git, before: str, after: str | None = None) -> list[ChangedPath]:
    """List what differs between two commits or trees. With no `after`, compare the tracked files on disk."""
    command = ("diff-tree", "-r", before, after) if after else ("diff-index", before)
    fields = iter(git.read_fields(*command, "--name-status", "-z", "-M", "--"))
    changes = []
    for status in fields:
        path = next(fields)
        if status == "A":
            changes.append(ChangedPath(before=None, after=path))
        elif status == "D":
            changes.append(ChangedPath(before=path, after=None))
        elif status.startswith("R"):
            changes.append(ChangedPath(before=path, after=next(fields)))
        else:
            changes.append(ChangedPath(before=path, after=path))
    return changes


def new_names(changes: Iterable[ChangedPath]) -> dict[str, str]:
    """Return the new name of each changed file that is still there."""
    return {change.before: change.after for change in changes if change.before and change.after}


def touched_paths(changes: Iterable[ChangedPath]) -> set[str]:
    """Return every path of the changes, old and new."""
    paths: set[str] = set()
    for change in changes:
        paths.update(filter(None, (change.before, change.after)))
    return paths


def _resolve_given_base(git: Git, base: str) -> tuple[str, str]:
    """Return the name and the commit of a base that the user gave."""
    names = [base]
    if git.remote:  # CI fetches the base without making a local branch of it.
        names.append(f"{git.remote}/{base}")
    for name in names:
        if commit := git.resolve(name):
            return name, commit
    raise _unknown_base(git.remote, base)


def _find_newest_copy(git: Git, name: str) -> tuple[str, str]:
    """Return the name and the commit of the remote's copy of a branch, unless the local one is as new."""
    local = git.resolve(name)
    fetched = git.resolve(f"refs/remotes/{git.remote}/{name}") if git.remote else None
    if local and (fetched is None or fetched == local or git.is_ancestor(fetched, local)):
        return name, local
    if fetched:
        return f"{git.remote}/{name}", fetched
    raise _unknown_base(git.remote, name)


def _skip_trial_merge(git: Git, head: str, base_commit: str) -> str:
    """Return the branch's own last commit if `head` is a merge of it into the base, as CI checks out."""
    _, *parents = git.run("rev-list", "--parents", "-1", head).split()
    if len(parents) != 2:
        return head
    base_side, branch_side = parents
    return branch_side if git.is_ancestor(base_side, base_commit) else head


def _unknown_base(remote: str | None, base: str) -> TwinpageError:
    fetch = f"run `git fetch {remote}`, or " if remote else ""
    return TwinpageError(
        f"the base {base!r} is not a branch, tag or commit of this repository",
        f"{fetch}name another with --base REF (`git branch -a` lists them)",
    )


def _require_merge_base(git: Git, base: str, base_commit: str, head: str) -> str:
    if fork := merge_base(git, base_commit, head):
        return fork
    if git.shallow_commits:
        raise TwinpageError(
            f"this shallow clone does not reach the merge base of HEAD and {base}",
            "deepen it with `git fetch --unshallow` (in GitHub Actions, check out with fetch-depth: 0)",
        )
    raise TwinpageError(f"HEAD and {base} have no commit in common", "name the right base with --base REF")
