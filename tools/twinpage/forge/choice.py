"""Choosing the forge, from the remote and the `forge` key."""

from twinpage.errors import TwinpageError
from twinpage.forge.address import Address, parse_address
from twinpage.forge.local import Local
from twinpage.forge.model import Forge
from twinpage.forge.remote import Remote
from twinpage.project.git import Git


def choose_forge(git: Git, configured: str | None) -> tuple[Forge, Remote | None]:
    """The forge, and the remote that it is behind. The local forge has none, and never uses the network."""
    name = None if configured == "local" else git.remote()
    address = _address(git, name) if name else None
    if name is None or address is None:
        if configured in (None, "local"):
            return Local(git), None
        raise TwinpageError(
            f'forge = "{configured}", but no remote names a server',
            'add one with `git remote add origin URL`, or set forge = "local"',
        )
    kind = configured or address.forge
    if kind == "github":
        from twinpage.forge.github import GitHub

        return GitHub(address), Remote(git, name)
    if kind == "gitea":
        from twinpage.forge.gitea import Gitea

        return Gitea(address), Remote(git, name)
    raise TwinpageError(
        f"cannot tell from its name what kind of forge {address.host} is",
        'set forge = "github", "gitea" (for Forgejo too) or "local" in twinpage.toml',
    )


def _address(git: Git, remote: str) -> Address | None:
    """Only the user's own git configuration names the host: no committed file can redirect a token."""
    url = git.attempt("config", "twinpage.url")[1] or git.attempt("config", f"remote.{remote}.url")[1]
    if "://" not in url and "@" not in url:  # Perhaps a shorthand that `insteadOf` expands.
        url = git.run("remote", "get-url", remote)
    return parse_address(url)
