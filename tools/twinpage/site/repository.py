"""Where the repository can be read and edited on the web."""

from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from twinpage.errors import TwinpageError
from twinpage.forge.address import parse_address
from twinpage.project.project import Project

_ROUTES = {
    "github": {"file": "blob", "folder": "tree", "edit": "edit"},
    "gitea": {"file": "src/branch", "folder": "src/branch", "edit": "_edit"},
    "gitlab": {"file": "-/blob", "folder": "-/tree", "edit": "-/edit"},
}


@dataclass(frozen=True, slots=True)
class Repository:
    url: str
    branch: str
    forge: str = "github"

    @property
    def name(self) -> str:
        return "/".join(urlsplit(self.url).path.split("/")[-2:]).lstrip("/")

    def link(self, route: str, path: str) -> str:
        """The address of `path` as a "file" or a "folder", or to "edit"."""
        below = "" if path == "." else f"/{quote(path)}"
        return f"{self.url}/{_ROUTES[self.forge][route]}/{quote(self.branch)}{below}"


def find_repository(project: Project, url: str | None) -> Repository | None:
    """The repository at `url`, or else at the remote. None if neither is on the web."""
    git = project.git
    remote = git.remote() if git else None
    try:
        address = parse_address(url or (git.run("remote", "get-url", remote) if git and remote else ""))
    except TwinpageError:
        address = None
    url = url or (address.url if address else None)
    if not url:
        return None
    forge = project.config.forge or (address.forge if address else None)
    if forge not in _ROUTES:
        forge = "gitlab" if "gitlab" in urlsplit(url).netloc else "github"
    return Repository(url.rstrip("/").removesuffix(".git"), _branch(project, remote), forge)


def _branch(project: Project, remote: str | None) -> str:
    """The base branch: links to the branch that happens to be checked out would die with it."""
    git = project.git
    name = project.config.base
    if git and not name:
        name = git.attempt("symbolic-ref", "-q", "--short", f"refs/remotes/{remote}/HEAD")[1]
        name = name or next((each for each in ("main", "master") if git.resolve(each)), git.branch())
    return (name or "main").removeprefix(f"{remote}/")
