"""From git's remotes to repositories on a forge, and back."""

import re
import subprocess
from contextlib import suppress
from dataclasses import replace
from functools import partial

from twinpage.forge.address import Address, parse_address
from twinpage.git.remote import Remote, remote_names, remote_url, ssh_command
from twinpage.git.repository import Git
from twinpage.messages.errors import TwinpageError
from twinpage.runtime.regex import lazy_regex

_OWNER_AND_NAME = lazy_regex(r"[^/:]+/[^/]+?(?=(?:\.git)?/*$)")
"""The `owner/name` at the end of a remote's URL."""
_SSH_TIMEOUT = 10  # seconds


def remote_address(git: Git, name: str) -> Address | None:
    """Return the web address of a remote, or None if the remote is a path.

    Only the user's own git and SSH configuration name the host, so no committed file can redirect a token.
    Git's setting `twinpage.url` overrides the address of the usual remote, and of others on the same host.
    """
    url = remote_url(git, name)
    override = git.setting("twinpage.url")
    if not override:
        return parse_address(url, partial(_resolve_ssh_alias, git))
    address = parse_address(override)
    if address is None:
        return None
    if name != git.remote:
        this_remote = parse_address(url)
        usual_remote = parse_address(remote_url(git, str(git.remote)))
        if not (this_remote and usual_remote and this_remote.host == usual_remote.host):
            return parse_address(url, partial(_resolve_ssh_alias, git))
        address = address.beside(f"{this_remote.owner}/{this_remote.name}")
    return replace(address, is_named_by_user=True)


def remote_beside(remote: Remote, full_name: str) -> Remote:
    """Return a remote for another repository of the same forge.

    That is the user's own remote for it, if there is one. Otherwise it is the URL of `remote` with another
    `owner/name`, since the forge's own clone URL would lack the user's protocol, SSH alias and credentials.
    """
    git = remote.git
    known_remote = str(git.remote) if remote.url else remote.name
    known_address = remote_address(git, known_remote)
    if known_address and (name := _find_remote_for(git, known_address.beside(full_name))):
        return Remote(git, name)
    url = git.setting(f"remote.{known_remote}.pushurl") or remote_url(git, known_remote)
    return Remote(git, full_name, _OWNER_AND_NAME.sub(lambda _: full_name, url, count=1))


def _find_remote_for(git: Git, wanted: Address) -> str | None:
    for name in remote_names(git):
        with suppress(TwinpageError):  # A remote that names no repository is not the one.
            address = remote_address(git, name)
            if address and address.is_same(wanted):
                return name
    return None


def _resolve_ssh_alias(git: Git, host: str) -> str:
    """Ask SSH what its configuration makes of a name. It connects to nothing."""
    if host == "github.com":  # Where this is an alias, it stands for a proxy or another port.
        return host
    try:
        command = [*ssh_command(git), "-G", "--", host]
        process = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SSH_TIMEOUT)
    except (OSError, ValueError, subprocess.SubprocessError):
        return host
    hostname = re.search(r"(?m)^hostname (\S+)", process.stdout.decode(errors="replace"))
    return hostname[1].lower() if hostname else host
