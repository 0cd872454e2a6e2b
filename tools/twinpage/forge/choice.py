"""Choosing the forge, from the remote and the `forge` key."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from importlib import import_module

from twinpage.forge.hosted import Hosted
from twinpage.forge.local import Local
from twinpage.forge.model import Forge
from twinpage.forge.remotes import remote_address
from twinpage.git.remote import Remote
from twinpage.git.repository import Git
from twinpage.messages.errors import TwinpageError
from twinpage.project.config.landing import HOSTED_FORGES

_KINDS: dict[str, type[Hosted]] = {
    name: import_module(f"twinpage.forge.hosts.{name}").FORGE for name in HOSTED_FORGES
}


def choose_forge(git: Git, configured: str | None, remote: str | None = None) -> tuple[Forge, Remote | None]:
    """The forge behind a remote, and that remote. The local forge has none, and never uses the network."""
    name = None if configured == "local" else remote or git.remote
    address = remote_address(git, name) if name else None
    if name is None or address is None:
        if configured in (None, "local"):
            return Local(git), None
        raise TwinpageError(
            f'forge = "{configured}", but no remote names a server',
            'add one with `git remote add origin URL`, or set forge = "local"',
        )
    if kind := forge_kind(address.host, configured):
        return kind(address), Remote(git, name)
    names = ", ".join(f'"{name}"' for name in _KINDS)
    raise TwinpageError(
        f"cannot tell from its name what kind of forge {address.host} is",
        f'set forge = {names} or "local" in twinpage.toml; Forgejo counts as "gitea"',
    )


def forge_kind(host: str, configured: str | None = None) -> type[Hosted] | None:
    """The configured kind of forge, else the one that recognises the host's name."""
    known = (kind for kind in _KINDS.values() if any(fnmatchcase(host, each) for each in kind.hosts))
    return _KINDS.get(configured or "") or next(known, None)


def without_tokens(environment: Mapping[str, str]) -> dict[str, str]:
    """The environment for a command that the repository names."""
    secret = {name for kind in _KINDS.values() for name in kind.token_variables}
    return {name: value for name, value in environment.items() if name not in secret}
