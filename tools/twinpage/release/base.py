"""The branch that a release is cut from, and whether the work tree is ready on it."""

import shlex
from dataclasses import replace
from typing import NamedTuple

from twinpage.git.branch import base_branch
from twinpage.git.remote import Remote
from twinpage.git.repository import Git
from twinpage.messages.errors import Refused, TwinpageError
from twinpage.messages.wording import listing
from twinpage.project.project import Project
from twinpage.release.request import ReleaseRequest


class ReleaseBranch(NamedTuple):
    """The branch that gets the release commit."""

    name: str
    is_maintenance: bool
    """Whether it was named in place of the branch that work usually lands on."""


def choose_base(project: Project, named: str | None, ask: Remote | None) -> ReleaseBranch:
    """Return the branch `named` by `--base`, or else the one that work usually lands on."""
    git = project.repository
    try:
        usual = base_branch(git, project.config.base, ask)
    except TwinpageError:
        if named is None:
            raise
        usual = None
    name = base_branch(git, named or usual)
    if named and not _has_branch(git, name):
        fetch = f"run `git fetch {shlex.quote(git.remote)}`, or " if git.remote else ""
        raise TwinpageError(
            f"the base {name!r} is not a branch of this repository",
            f"{fetch}start one at the release to mend: `git switch -c BRANCH TAG`",
        )
    return ReleaseBranch(name, is_maintenance=usual not in (None, name))


def require_ready(
    git: Git, base: str, request: ReleaseRequest, remote: Remote | None, *, online: bool
) -> None:
    """Refuse unless `base` is checked out, clean, and equal to the remote's."""
    branch = git.branch()
    if branch != base:
        help = f"run `{shlex.join(['git', 'switch', base])}`"
        if branch and not request.base:
            help += f"; or, for a hotfix from this branch, `{replace(request, base=branch).command}`"
        raise Refused(f"a release is cut from {base}", help)
    if dirty := git.dirty_files():
        raise Refused(f"the work tree is not clean: {listing(dirty)}", "commit, stash or remove these files")
    head = git.head()
    if remote and online:
        remote_tip: str | None = _fetch_base(remote, base)
    else:
        remote_tip = git.resolve(f"refs/remotes/{git.remote}/{base}")
    if remote_tip is None or remote_tip == head:
        return
    if not git.is_ancestor(remote_tip, head):
        raise Refused(f"{base} is behind {git.remote}/{base}", "run `git pull --ff-only`")
    if remote:
        raise Refused(f"{base} has commits that {git.remote} lacks", "land or push them first")


def _has_branch(git: Git, name: str) -> bool:
    return bool(git.resolve(f"refs/heads/{name}") or git.resolve(f"refs/remotes/{git.remote}/{name}"))


def _fetch_base(remote: Remote, base: str) -> str:
    if not remote.tips(f"refs/heads/{base}"):
        push = shlex.join(["git", "push", "--set-upstream", remote.name, base])
        raise Refused(f"{remote.name} has no branch {base}", f"run `{push}`")
    return remote.fetch(base, tags=True)
