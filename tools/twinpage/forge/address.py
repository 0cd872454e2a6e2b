"""From a remote's URL to the repository's address on the web."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from urllib.parse import quote, unquote, urlsplit

from twinpage.messages.errors import TwinpageError
from twinpage.runtime.regex import lazy_regex

# git reads host:path as SSH unless a slash comes first. One letter is a Windows drive.
_SCP = lazy_regex(r"(?:[^@/]+@)?(?P<host>\[[^\]/]+\]|[^:/]{2,}):(?!//)(?P<path>.+)")
_WEB_HOSTS = {"ssh.github.com": "github.com", "www.github.com": "github.com"}


@dataclass(frozen=True, slots=True)
class Address:
    """A repository on a forge. It holds none of the credentials that a remote's URL may."""

    host: str
    site: str
    """Scheme, host, port, and the folders above the owner: where the forge is served from, or groups."""
    owner: str
    name: str
    is_vouched_for: bool = False
    """Whether the user typed this host into their git configuration as the forge's."""

    @property
    def slug(self) -> str:
        return f"{quote(self.owner, safe='')}/{quote(self.name, safe='')}"

    @property
    def url(self) -> str:
        return f"{self.site}/{self.slug}"

    def beside(self, full_name: str) -> "Address":
        """The repository `owner/name` on the same forge."""
        owner, _, name = full_name.partition("/")
        return replace(self, owner=owner, name=name)

    def is_same(self, other: "Address") -> bool:
        """The scheme and port may differ, as between the SSH and HTTP addresses of one repository."""
        return (self.host, self.slug.lower()) == (other.host, other.slug.lower())


def parse_address(url: str, unalias: Callable[[str], str] = str) -> Address | None:
    """The address that a remote's URL names, or None for a path on this machine.

    `unalias` gives the real name of an SSH host.
    """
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
    host = parts.hostname if "ssh" not in parts.scheme else unalias(parts.hostname)
    host = _WEB_HOSTS.get(host, host)
    authority = f"[{host}]" if ":" in host else host
    if parts.scheme in ("http", "https"):
        scheme = "https" if host == "github.com" else parts.scheme
        origin = f"{scheme}://{authority}{f':{port}' if port else ''}"
    else:
        origin = f"https://{authority}"  # An SSH port says nothing about the web server's.
    site = "/".join([origin, *folders[:-2]])
    return Address(host, site, unquote(folders[-2]), unquote(folders[-1]).removesuffix(".git"))


def _no_repository() -> TwinpageError:
    # The URL is left out because it may hold a password.
    return TwinpageError(
        "the remote's URL does not have the form HOST/OWNER/REPOSITORY",
        'correct it with `git remote set-url`, or set forge = "local" to work without a forge',
    )
