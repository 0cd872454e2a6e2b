"""Where the repository can be read and edited on the web."""

from dataclasses import dataclass
from typing import Literal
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
    """A repository's web address, and the branch that the site links to."""

    url: str
    branch: str
    routes: Routes

    @property
    def name(self) -> str:
        """The last two parts of the address: `owner/repository`."""
        return "/".join(urlsplit(self.url).path.split("/")[-2:]).lstrip("/")

    def make_link(self, route: Literal["file", "folder", "edit"], path: str) -> str:
        """Return the address that shows a file or folder, or edits a file."""
        below = "" if path == "." else f"/{quote(path)}"
        return f"{self.url}/{getattr(self.routes, route)}/{quote(self.branch)}{below}"


def find_repository(project: Project, url: str | None) -> RepositoryLinks | None:
    """Return the repository at `url`, or else at the git remote. Return None if neither is on the web."""
    try:
        remote_url = url
        if not remote_url and project.git:
            remote_url = project.git.remote_url()
        address = parse_address(remote_url or "")
    except TwinpageError:
        address = None
    if not url and address:
        url = address.url
    if not url:
        return None
    forge = forge_kind(address.host if address else "", project.config.forge)
    if forge:
        routes = forge.routes
    elif "gitlab" in urlsplit(url).netloc:
        routes = _GITLAB_ROUTES
    else:
        routes = GitHub.routes
    return RepositoryLinks(url.rstrip("/").removesuffix(".git"), _choose_branch(project), routes)


def _choose_branch(project: Project) -> str:
    """Prefer the base branch, since links to the branch that happens to be checked out would die with it."""
    try:
        return base_branch(project.repository, project.config.base)
    except TwinpageError:
        if project.config.base:
            return project.config.base
        checked_out = project.git.branch() if project.git else None
        return checked_out or "main"
