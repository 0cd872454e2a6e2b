"""From a remote's URL to the repository's address on the web, and the kind of forge there."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit

from twinpage.errors import TwinpageError

# git reads host:path as SSH unless a slash comes first. One letter is a Windows drive.
_SCP = re.compile(r"(?:[^@/]+@)?(?P<host>\[[^\]/]+\]|[^:/]{2,}):(?!//)(?P<path>.+)")
_WEB_HOSTS = {"ssh.github.com": "github.com", "www.github.com": "github.com"}


@dataclass(frozen=True, slots=True)
class Address:
    """A repository on a forge. It holds none of the credentials that a remote's URL may."""

    host: str
    site: str
    """Scheme, host, port, and the folder that the forge is served from."""
    owner: str
    name: str

    @property
    def slug(self) -> str:
        return f"{quote(self.owner, safe='')}/{quote(self.name, safe='')}"

    @property
    def url(self) -> str:
        return f"{self.site}/{self.slug}"

    @property
    def forge(self) -> str | None:
        """The kind of forge, where the host's name tells."""
        label = self.host.partition(".")[0]
        if label == "github" or self.host.endswith(".ghe.com"):
            return "github"
        if label in ("gitea", "forgejo") or self.host == "codeberg.org":
            return "gitea"
        return None


def parse_address(url: str) -> Address | None:
    """The address that a remote's URL names, or None for a path on this machine."""
    if scp := _SCP.fullmatch(url):
        url = f"ssh://{scp['host']}/{scp['path']}"
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise _no_repository() from None
    if parts.scheme == "file" or not parts.hostname:
        return None
    folders = [folder for folder in parts.path.split("/") if folder]
    if len(folders) < 2:
        raise _no_repository()
    host = _WEB_HOSTS.get(parts.hostname, parts.hostname)
    authority = f"[{host}]" if ":" in host else host
    if parts.scheme in ("http", "https"):
        scheme = "https" if host == "github.com" else parts.scheme
        site = "/".join([f"{scheme}://{authority}{f':{port}' if port else ''}", *folders[:-2]])
    else:
        site = f"https://{authority}"  # An SSH port says nothing about the web server's.
    return Address(host, site, unquote(folders[-2]), unquote(folders[-1]).removesuffix(".git"))


def _no_repository() -> TwinpageError:
    # The URL is left out because it may hold a password.
    return TwinpageError(
        "the remote's URL does not have the form HOST/OWNER/REPOSITORY",
        'correct it with `git remote set-url`, or set forge = "local" to work without a forge',
    )
