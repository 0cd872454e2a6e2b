"""Where a run works: the base, the standing branch, and the forge and remote that hold them."""

from dataclasses import dataclass

from twinpage.forge.choice import choose_forge
from twinpage.forge.model import Forge, PullSource
from twinpage.git.ancestry import merge_base
from twinpage.git.branch import base_branch
from twinpage.git.remote import Remote
from twinpage.git.repository import Git
from twinpage.git.write import set_ref
from twinpage.landing.checkout import load_config_at
from twinpage.messages.errors import TwinpageError
from twinpage.project.config import Config
from twinpage.project.project import Project
from twinpage.project.tree import CommitTree

BRANCH = "twinpage/sync"
BRANCH_REF = f"refs/heads/{BRANCH}"


@dataclass(frozen=True)
class SyncPlace:
    """The base and the standing branch as they were when the run began, and the way to change them."""

    git: Git
    remote: Remote | None
    forge: Forge | None
    """None with plain git, and when the run commits to the base."""
    config: Config
    """The base's own settings. Neither the branch nor the user's checkout can change them."""
    base_name: str
    base: str
    """The base's last commit."""
    tip: str | None
    """The branch's last commit, if there is such a branch."""
    fork: str | None
    """The commit from which the branch's open work starts. None if it has none."""

    def project_at(self, commit: str) -> Project:
        """Return the files of a commit, under the base's settings."""
        tree = CommitTree(self.git, commit)
        return Project(self.git.root, self.git, tree, self.config, tip=commit, base=self.base)

    def read_tip(self, ref: str) -> str | None:
        """Return the commit that a ref names now."""
        return self.remote.tips(ref).get(ref) if self.remote else self.git.resolve(ref)

    def move(self, ref: str, old: str | None, new: str | None) -> None:
        """Set a ref, or delete it. Raises Refused unless it still names `old`."""
        if self.remote:
            self.remote.replace(ref, old, new)
        else:
            set_ref(self.git, ref, old, new)


def find_place(git: Git, configured_base: str | None, direct: bool) -> SyncPlace:
    """Fetch the base and the branch, with their whole history."""
    remote = Remote(git, git.remote) if git.remote else None
    name = base_branch(git, configured_base, ask=remote)
    if remote:
        remote.unshallow()
        base = remote.fetch(name)
        tip = remote.download_if_present(BRANCH_REF)
    else:
        base = _resolve_local_base(git, name)
        tip = git.resolve(BRANCH_REF)
    config = load_config_at(git, base)
    forge = None if direct else _sign_in(git, config)
    fork = _find_start_of_open_work(git, forge, base, tip) if tip else None
    return SyncPlace(
        git=git, remote=remote, forge=forge, config=config, base_name=name, base=base, tip=tip, fork=fork
    )


def _resolve_local_base(git: Git, name: str) -> str:
    if git.branch() == BRANCH:
        raise TwinpageError(f"{BRANCH} is checked out, and `sync` would move it", f"git switch {name}")
    if commit := git.resolve(f"refs/heads/{name}"):
        return commit
    raise TwinpageError(f"there is no branch {name}", 'name the right one with base = "…" in twinpage.toml')


def _sign_in(git: Git, config: Config) -> Forge | None:
    """Sign in to the hosted forge and return it, before any answer is paid for. Plain git gives None."""
    forge, remote = choose_forge(git, config.forge)
    if remote is None:
        return None
    forge.sign_in()
    return forge


def _find_start_of_open_work(git: Git, forge: Forge | None, base: str, tip: str) -> str | None:
    """Return the branch's last commit that is merged already, or None if all of it is."""
    fork = merge_base(git, base, tip)
    if not fork:
        raise TwinpageError(f"{BRANCH} has no commit in common with the base", "rename or delete that branch")
    if forge and fork != tip:
        # A squash or a rebase leaves no trace in git, so the forge is asked what it has merged.
        merged = next(forge.merged_pulls(PullSource(BRANCH)), None)
        if merged and git.is_ancestor(fork, merged.head) and git.is_ancestor(merged.head, tip):
            fork = merged.head
    return None if fork == tip else fork
