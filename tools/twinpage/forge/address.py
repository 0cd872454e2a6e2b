"""From a remote's URL to the repository's address on the web."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from urllib.parse import quote, unquote, urlsplit

from twinpage.messages.errors import TwinpageError
from twinpage.runtime.regex import lazy_regex

_SCP = lazy_regex(
    r"""(?x)
    (?: [^@/]+ @ )?                # git@
    (?P<host> \[ [^\]/]+ \]        # [::1]
            | [^:/]{2,} )          # example.com, but not C, which is a Windows drive
    : (?!//) (?P<path> .+ )        # :owner/name.git
    """
)
"""Git reads host:path as SSH, unless a slash comes before the colon."""
_WEB_HOSTS = {"ssh.github.com": "github.com", "www.github.com": "github.com"}


@dataclass(frozen=True, slots=True)
class Address:
    """A repository on a forge. It holds none of the credentials that a remote's URL may."""

    host: str
    site: str
    """Scheme, host, port, and the folders above the owner: where the forge is served from, or groups."""
    owner: str
    name: str
    is_named_by_user: bool = False
    """Whether the user typed this host into their git configuration as the forge's."""

    @property
    def slug(self) -> str:
        """`owner/name`, quoted for a URL."""
        return f"{quote(self.owner, safe='')}/{quote(self.name, safe='')}"

    @property
    def url(self) -> str:
        """The repository's web page."""
        return f"{self.site}/{self.slug}"

    def beside(self, full_name: str) -> "Address":
        """Return the address of the repository `owner/name` on the same forge."""
        owner, _, name = full_name.partition("/")
        return replace(self, owner=owner, name=name)

    def is_same(self, other: "Address") -> bool:
        """Return whether both are one repository. Scheme and port may differ, as between SSH and HTTP."""
        return (self.host, self.slug.lower()) == (other.host, other.slug.lower())


def parse_address(url: str, resolve_alias: Callable[[str], str] = str) -> Address | None:
    """Return the address that a remote's URL names, or None for a path on this machine.

    `resolve_alias` gives the real name of an SSH host.
    """
    if scp := _SCP.fullmatch(url):
        url = f"ssh://{scp['host']}/{scp['path']}"
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise _bad_url_error() from None
    if parts.scheme == "file" or not parts.hostname:
        return None
    folders = [folder for folder in parts.path.split("/") if folder]
    if len(folders) < 2:
        raise _bad_url_error()
    host = resolve_alias(parts.hostname) if "ssh" in parts.scheme else parts.hostname
    host = _WEB_HOSTS.get(host, host)
    authority = f"[{host}]" if ":" in host else host
    if parts.scheme in ("http", "https"):
        scheme = "https" if host == "github.com" else parts.scheme
        origin = f"{scheme}://{authority}:{port}" if port else f"{scheme}://{authority}"
    else:
        origin = f"https://{authority}"  # An SSH port says nothing about the web server's.
    *groups, owner, name = folders
    return Address(host, "/".join([origin, *groups]), unquote(owner), unquote(name).removesuffix(".git"))


def _bad_url_error() -> TwinpageError:
    # The URL is left out because it may hold a password.
    return TwinpageError(
        "the remote's URL does not have the form HOST/OWNER/REPOSITORY",
        'correct it with `git remote set-url`, or set forge = "local" to work without a forge',
    )
