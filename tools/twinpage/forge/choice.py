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
"""The class of each hosted forge, by its value of the `forge` key."""


def choose_forge(git: Git, configured: str | None, remote: str | None = None) -> tuple[Forge, Remote | None]:
    """Return the forge behind a remote, and that remote. The local forge has none, and uses no network."""
    if configured == "local":
        return Local(git), None
    name = remote or git.remote
    address = remote_address(git, name) if name else None
    if name is None or address is None:
        if configured is None:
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
    """Return the configured kind of forge, or else the one that recognises the host's name."""
    if configured in _KINDS:
        return _KINDS[configured]
    for kind in _KINDS.values():
        if any(fnmatchcase(host, pattern) for pattern in kind.hosts):
            return kind
    return None


def without_tokens(environment: Mapping[str, str]) -> dict[str, str]:
    """Return the environment without any forge's token, for a command that the repository names."""
    token_variables: set[str] = set()
    for kind in _KINDS.values():
        token_variables.update(kind.token_variables)
    return {name: value for name, value in environment.items() if name not in token_variables}
