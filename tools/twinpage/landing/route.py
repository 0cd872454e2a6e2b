"""Which repository a pull request goes to, and from which: the same one, or a fork."""

from dataclasses import dataclass, replace

from twinpage.forge.choice import choose_forge
from twinpage.forge.model import Forge, Overview, PullSource
from twinpage.forge.remotes import remote_address, remote_beside
from twinpage.git.ancestry import read_authors
from twinpage.git.branch import base_branch
from twinpage.git.remote import Remote, push_remote, remote_names
from twinpage.git.repository import Git
from twinpage.landing.checkout import load_config_at
from twinpage.landing.destination import Destination
from twinpage.messages.errors import TwinpageError
from twinpage.project.config import Config
from twinpage.project.project import Project


@dataclass(frozen=True)
class Route:
    destination: Destination
    """For the branch that is checked out."""
    overview: Overview
    asked: str | None
    configured: str | None
    """The base that the command line names, and the one that the configuration does, without a remote."""

    def base_name(self) -> str:
        return self.asked or base_branch(self.destination.git, self.configured, self.destination.remote)


def find_route(project: Project, base: str | None, *, by_number: bool) -> Route:
    """Sign in. A fork's clone leads to the parent, unless the base is named with its remote."""
    git, config = project.repository, _believed(project)
    (named, asked), (usual, configured) = _split(git, base), _split(git, config.base)
    forge, remote = choose_forge(git, config.forge, named or usual)
    overview, source = forge.overview(), PullSource(git.branch() or "")
    if remote and overview.parent and not (named or usual):
        parent = remote_beside(remote, overview.parent)
        # A fork that has gone its own way has pull requests of its own.
        stays = parent.url if by_number else source.ref and forge.open_pull(source)
        if not stays:
            forge, remote = forge.beside(overview.parent), parent
            overview = forge.overview()
    if remote:
        source = replace(source, fork=_fork(forge, overview, remote, source.ref))
    return Route(Destination(git, forge, remote, source), overview, asked, configured)


def _believed(project: Project) -> Config:
    """The work tree may hold someone else's pull request, which must not choose the forge or the base."""
    git, config = project.repository, project.config
    try:
        base = git.remote and git.resolve(f"refs/remotes/{git.remote}/{base_branch(git)}")
        if not base:
            return config
        settled, commits = load_config_at(git, base), read_authors(git, base, git.head())
    except TwinpageError:  # No base is known yet, or its configuration is what this branch mends.
        return config
    if all(commit.is_users for commit in commits):
        return replace(config, forge=settled.forge or config.forge)
    return settled


def _split(git: Git, base: str | None) -> tuple[str | None, str | None]:
    """`upstream/main` as its remote and its branch."""
    remote = next((name for name in remote_names(git) if base.startswith(f"{name}/")), None) if base else None
    return remote, base.removeprefix(f"{remote}/") if base and remote else base


def _fork(forge: Forge, overview: Overview, remote: Remote, branch: str) -> str | None:
    """The repository that the branch is pushed to, if that is not the base's."""
    git = remote.git
    name = push_remote(git, branch)
    if name is None or name == remote.name:
        return None
    ours = remote_address(git, name)
    theirs = ours if remote.url else remote_address(git, remote.name)
    if not (ours and theirs and ours.host == theirs.host):
        return None  # A mirror elsewhere cannot be the head of a pull request.
    full_name = forge.beside(f"{ours.owner}/{ours.name}").overview().full_name
    return None if full_name == overview.full_name else full_name
