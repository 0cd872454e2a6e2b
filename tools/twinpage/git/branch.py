"""A branch, the base that it will merge into, and what lies between them."""

from collections.abc import Iterable
from dataclasses import dataclass

from twinpage.git.ancestry import merge_base
from twinpage.git.remote import Remote
from twinpage.git.repository import Git
from twinpage.messages.errors import TwinpageError

_USUAL_BASES = ("main", "master")


@dataclass(frozen=True, slots=True)
class Branch:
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


@dataclass(frozen=True, slots=True)
class ChangedPath:
    """A file's path before and after: None where it does not exist, and two paths for a rename."""

    before: str | None
    after: str | None

    @property
    def path(self) -> str:
        """Where the file is now, or else where it was."""
        return self.after or self.before or ""


def find_branch(git: Git, base: str | None = None, configured: str | None = None) -> Branch:
    """HEAD against `base` (from the command line), else the `configured` base, else the default branch."""
    head, remote = git.head(), git.remote
    base, base_commit = _given_base(git, base) if base else _newest_copy(git, configured or base_branch(git))
    if not (fork := merge_base(git, base_commit, head)):
        raise _no_merge_base(git, base)
    name = git.branch()
    tip = head if name or fork == head else _own_tip(git, head, base_commit)
    base_name = base.removeprefix(f"{remote}/") if remote else base
    return Branch(name, base, base_name, base_commit, head, fork, tip)


def branch_at(git: Git, head: str, base: str, base_commit: str) -> Branch:
    """A commit that need not be checked out, against the branch `base`."""
    if not (fork := merge_base(git, base_commit, head)):
        raise _no_merge_base(git, base)
    return Branch(None, base, base, base_commit, head, fork, tip=head)


def fork_point(git: Git, tip: str, configured: str | None = None) -> tuple[str | None, str]:
    """Return where `tip` left the base, and the branch's own last commit.

    The first is None if `tip` is on the base, or if there is no telling.
    """
    try:
        base = _newest_copy(git, configured or base_branch(git))[1]
    except TwinpageError:
        return None, tip
    fork, commit = merge_base(git, base, tip), git.resolve(tip)
    if not (fork and commit) or fork == commit:
        return None, tip
    return fork, tip if git.branch() else _own_tip(git, commit, base)


def count_unpushed_commits(git: Git, branch: Branch) -> int:
    """How many of the branch's commits are on the local base, and not yet on the remote's copy of it."""
    if not git.remote or branch.base != branch.base_name:
        return 0
    status, out, _ = git.attempt(
        "rev-list", "--count", f"refs/remotes/{git.remote}/{branch.base}..{branch.fork}", "--"
    )
    return 0 if status else int(out)


def base_branch(git: Git, configured: str | None = None, ask: Remote | None = None) -> str:
    """The name of the branch that work lands on.

    It is the `configured` one, else the remote's default (as `ask` reports it now, or as last fetched),
    else `main` or `master`.
    """
    tracking = f"refs/remotes/{git.remote}/"
    if name := configured or (ask and ask.head_branch()):
        return name.removeprefix(f"{git.remote}/")
    if git.remote and (ref := git.attempt("symbolic-ref", "-q", f"{tracking}HEAD")[1]):
        return ref.removeprefix(tracking)
    for name in _USUAL_BASES:
        if git.resolve(name) or git.resolve(tracking + name):
            return name
    raise TwinpageError(
        "cannot tell which branch is the base: there is no main or master",
        'name it with --base REF, or set base = "…" in twinpage.toml',
    )


def changed_files(git: Git, before: str, after: str | None = None) -> list[ChangedPath]:
    """What differs between two commits or trees. With no `after`, up to the tracked files on disk."""
    command = ("diff-tree", "-r", before, after) if after else ("diff-index", before)
    fields = iter(git.fields(*command, "--name-status", "-z", "-M", "--"))
    changes = []
    for status in fields:
        path = next(fields)
        renamed = next(fields) if status.startswith("R") else path
        changes.append(ChangedPath(None if status == "A" else path, None if status == "D" else renamed))
    return changes


def new_names(changes: Iterable[ChangedPath]) -> dict[str, str]:
    """Return the new name of each changed file that is still there."""
    return {change.before: change.after for change in changes if change.before and change.after}


def touched_paths(changes: Iterable[ChangedPath]) -> set[str]:
    return {path for change in changes for path in (change.before, change.after) if path}


def _given_base(git: Git, base: str) -> tuple[str, str]:
    # CI fetches the base without making a local branch of it.
    for name in (base, f"{git.remote}/{base}") if git.remote else (base,):
        if commit := git.resolve(name):
            return name, commit
    raise _unknown_base(git.remote, base)


def _newest_copy(git: Git, name: str) -> tuple[str, str]:
    """The remote's copy of a branch, unless the local one has moved past it."""
    local = git.resolve(name)
    fetched = git.resolve(f"refs/remotes/{git.remote}/{name}") if git.remote else None
    if local and (fetched in (None, local) or git.is_ancestor(str(fetched), local)):
        return name, local
    if fetched:
        return f"{git.remote}/{name}", fetched
    raise _unknown_base(git.remote, name)


def _own_tip(git: Git, head: str, base_commit: str) -> str:
    parents = git.run("rev-list", "--parents", "-1", head).split()[1:]
    return parents[1] if len(parents) == 2 and git.is_ancestor(parents[0], base_commit) else head


def _unknown_base(remote: str | None, base: str) -> TwinpageError:
    fetch = f"run `git fetch {remote}`, or " if remote else ""
    return TwinpageError(
        f"the base {base!r} is not a branch, tag or commit of this repository",
        f"{fetch}name another with --base REF (`git branch -a` lists them)",
    )


def _no_merge_base(git: Git, base: str) -> TwinpageError:
    if git.shallow_commits:
        return TwinpageError(
            f"this shallow clone does not reach the merge base of HEAD and {base}",
            "deepen it with `git fetch --unshallow` (in GitHub Actions, check out with fetch-depth: 0)",
        )
    return TwinpageError(f"HEAD and {base} have no commit in common", "name the right base with --base REF")
