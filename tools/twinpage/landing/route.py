"""Which repository a pull request goes to, and from which: the same one, or a fork."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from twinpage.forge.choice import choose_forge
from twinpage.forge.model import Forge, Overview, PullSource
from twinpage.forge.remotes import remote_address, remote_beside
from twinpage.git.ancestry import read_authors
from twinpage.git.branch import base_branch
from twinpage.git.remote import Remote, push_remote, remote_names
from twinpage.git.repository import Git
from twinpage.landing.checkout import load_config_at
from twinpage.landing.destination import BaseBranch, Destination
from twinpage.messages.errors import TwinpageError
from twinpage.project.config import Config
from twinpage.project.project import Project


@dataclass(frozen=True)
class Route:
    """The way from this clone to the repository that takes its pull requests. It lasts for one run."""

    destination: Destination
    """For the branch that is checked out."""
    overview: Overview
    requested_base: str | None
    """The base that the command line names, without its remote."""
    configured_base: str | None
    """The base that the configuration names, without its remote."""
    _fetched_bases: dict[str, BaseBranch] = field(default_factory=dict, init=False)

    def choose_base_name(self) -> str:
        """Return the branch that a new pull request would merge into."""
        git, remote = self.destination.git, self.destination.remote
        return self.requested_base or base_branch(git, self.configured_base, remote)

    def fetch_base(self, name: str) -> BaseBranch:
        """Return the base of this name. It is fetched once, however many pull requests merge into it."""
        if name not in self._fetched_bases:
            self._fetched_bases[name] = self.destination.fetch_base(name)
        return self._fetched_bases[name]


class _NamedBase(NamedTuple):
    """A base as the user names it: `main`, or with a remote, `upstream/main`."""

    remote: str | None
    branch: str | None


def find_route(project: Project, base: str | None, *, by_number: bool) -> Route:
    """Sign in to the forge, and find the repository that takes the pull request.

    A fork's clone leads to the parent, unless the base is named with its remote. `by_number` says that the
    user has named a pull request, and does not mean the branch that is checked out.
    """
    git = project.repository
    config = _choose_trusted_config(project)
    requested = _parse_base(git, base)
    configured = _parse_base(git, config.base)
    named_remote = requested.remote or configured.remote
    forge, remote = choose_forge(git, config.forge, named_remote)
    overview = forge.overview()
    source = PullSource(git.branch() or "")
    if remote and overview.parent and not named_remote:
        parent = remote_beside(remote, overview.parent)
        if not _stays_in_fork(forge, parent, source, by_number=by_number):
            forge = forge.beside(overview.parent)
            remote = parent
            overview = forge.overview()
    if remote:
        source = replace(source, fork=_find_head_fork(forge, overview, remote, source.ref))
    return Route(Destination(git, forge, remote, source), overview, requested.branch, configured.branch)


def _stays_in_fork(fork: Forge, parent: Remote, source: PullSource, *, by_number: bool) -> bool:
    """Return whether the pull request is the fork's own, as in a fork that has gone its own way."""
    if by_number:
        return bool(parent.url)  # The user has no remote for the parent.
    return bool(source.ref and fork.find_open_pull(source))


def _choose_trusted_config(project: Project) -> Config:
    """Return the configuration that may choose the forge and the base.

    The work tree may hold someone else's pull request, and then only the base's configuration is trusted.
    """
    git, config = project.repository, project.config
    if not git.remote:
        return config
    try:
        base_commit = git.resolve(f"refs/remotes/{git.remote}/{base_branch(git)}")
        if not base_commit:
            return config
        base_config = load_config_at(git, base_commit)
        commits = read_authors(git, base_commit, git.head())
    except TwinpageError:  # No base is known yet, or its configuration is what this branch mends.
        return config
    if all(commit.is_users for commit in commits):
        return replace(config, forge=base_config.forge or config.forge)
    return base_config


def _parse_base(git: Git, base: str | None) -> _NamedBase:
    if base:
        for remote in remote_names(git):
            if base.startswith(f"{remote}/"):
                return _NamedBase(remote, base.removeprefix(f"{remote}/"))
    return _NamedBase(None, base)


def _find_head_fork(forge: Forge, overview: Overview, base_remote: Remote, branch: str) -> str | None:
    """Return the `owner/name` of the repository that the branch is pushed to, unless it is the base's."""
    git = base_remote.git
    head_remote_name = push_remote(git, branch)
    if head_remote_name is None or head_remote_name == base_remote.name:
        return None
    head_address = remote_address(git, head_remote_name)
    # A base that git has no remote for is the fork's parent, and so on the same host.
    base_address = head_address if base_remote.url else remote_address(git, base_remote.name)
    if not (head_address and base_address and head_address.host == base_address.host):
        return None  # A mirror elsewhere cannot be the head of a pull request.
    full_name = forge.beside(f"{head_address.owner}/{head_address.name}").overview().full_name
    return None if full_name == overview.full_name else full_name
