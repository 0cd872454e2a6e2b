"""Where the repository can be read and edited on the web."""

from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from twinpage.forge.address import parse_address
from twinpage.forge.choice import forge_kind
from twinpage.forge.hosted import Routes
from twinpage.forge.hosts.github import GitHub
from twinpage.git.branch import base_branch
from twinpage.messages.errors import TwinpageError
from twinpage.project.project import Project

_GITLAB_ROUTES = Routes(file="-/blob", folder="-/tree", edit="-/edit", tagged="-/blob")


@dataclass(frozen=True, slots=True)
class RepositoryLinks:
    url: str
    branch: str
    routes: Routes

    @property
    def name(self) -> str:
        return "/".join(urlsplit(self.url).path.split("/")[-2:]).lstrip("/")

    def link(self, route: str, path: str) -> str:
        """The address of `path` as a "file" or a "folder", or to "edit"."""
        below = "" if path == "." else f"/{quote(path)}"
        return f"{self.url}/{getattr(self.routes, route)}/{quote(self.branch)}{below}"


def find_repository(project: Project, url: str | None) -> RepositoryLinks | None:
    """The repository at `url`, or else at the remote. None if neither is on the web."""
    git = project.git
    try:
        address = parse_address(url or (git.remote_url() if git else ""))
    except TwinpageError:
        address = None
    url = url or (address.url if address else None)
    if not url:
        return None
    kind = forge_kind(address.host if address else "", project.config.forge)
    routes = _GITLAB_ROUTES if kind is None and "gitlab" in urlsplit(url).netloc else (kind or GitHub).routes
    return RepositoryLinks(url.rstrip("/").removesuffix(".git"), _branch(project), routes)


def _branch(project: Project) -> str:
    """The base branch: links to the branch that happens to be checked out would die with it."""
    try:
        return base_branch(project.repository, project.config.base)
    except TwinpageError:
        return project.config.base or (project.git and project.git.branch()) or "main"
