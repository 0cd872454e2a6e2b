"""A branch, the base that it will merge into, and what lies between them."""

from collections.abc import Iterable
from dataclasses import dataclass

from twinpage.errors import TwinpageError
from twinpage.project.git import Git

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
class FileChange:
    """A file's path before and after: None where it does not exist, and two paths for a rename."""

    before: str | None
    after: str | None


def find_branch(git: Git, base: str | None = None, configured: str | None = None) -> Branch:
    """HEAD against `base` (from the command line), else the `configured` base, else the default branch."""
    head = git.resolve("HEAD")
    if head is None:
        raise TwinpageError("the repository has no commits yet", "commit your files, then try again")
    remote = git.remote()
    base, base_commit = _given_base(git, remote, base) if base else _default_base(git, remote, configured)
    status, fork, _ = git.attempt("merge-base", base_commit, head)
    if status:
        raise _no_merge_base(git, base)
    name = git.branch()
    tip = head if name or fork == head else _own_tip(git, head, base_commit)
    base_name = base.removeprefix(f"{remote}/") if remote else base
    return Branch(name, base, base_name, base_commit, head, fork, tip)


def changed_files(git: Git, before: str, after: str | None = None) -> list[FileChange]:
    """What differs between two commits or trees. With no `after`, up to the tracked files on disk."""
    command = ("diff-tree", "-r", before, after) if after else ("diff-index", before)
    fields = iter(git.fields(*command, "--name-status", "-z", "-M", "--"))
    changes = []
    for status in fields:
        path = next(fields)
        renamed = next(fields) if status.startswith("R") else path
        changes.append(FileChange(None if status == "A" else path, None if status == "D" else renamed))
    return changes


def touched_paths(changes: Iterable[FileChange]) -> set[str]:
    return {path for change in changes for path in (change.before, change.after) if path}


def _given_base(git: Git, remote: str | None, base: str) -> tuple[str, str]:
    # CI fetches the base without making a local branch of it.
    for name in (base, f"{remote}/{base}") if remote else (base,):
        if commit := git.resolve(name):
            return name, commit
    raise _unknown_base(remote, base)


def _default_base(git: Git, remote: str | None, configured: str | None) -> tuple[str, str]:
    """The remote's copy of the base branch, unless the local one has moved past it."""
    name = configured or _remote_default(git, remote)
    for candidate in (name,) if name else _USUAL_BASES:
        local = git.resolve(candidate)
        fetched = git.resolve(f"refs/remotes/{remote}/{candidate}") if remote else None
        if local and (fetched in (None, local) or git.is_ancestor(str(fetched), local)):
            return candidate, local
        if fetched:
            return f"{remote}/{candidate}", fetched
    if name:
        raise _unknown_base(remote, name)
    raise TwinpageError(
        "cannot tell which branch is the base: there is no main or master",
        'name it with --base REF, or set base = "…" in twinpage.toml',
    )


def _remote_default(git: Git, remote: str | None) -> str | None:
    if remote is None:
        return None
    status, out, _ = git.attempt("symbolic-ref", "-q", f"refs/remotes/{remote}/HEAD")
    return None if status else out.removeprefix(f"refs/remotes/{remote}/")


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
