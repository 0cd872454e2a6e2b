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


def remote_address(git: Git, name: str) -> Address | None:
    """Only the user's own git and SSH configuration name the host: no committed file can redirect a token."""
    url = remote_url(git, name)
    if not (given := git.setting("twinpage.url")):
        return parse_address(url, partial(_real_host, git))
    address = parse_address(given)
    if address and name != git.remote:
        other, usual = parse_address(url), parse_address(remote_url(git, str(git.remote)))
        if not (other and usual and other.host == usual.host):
            return parse_address(url, partial(_real_host, git))
        address = address.beside(f"{other.owner}/{other.name}")
    return address and replace(address, is_vouched_for=True)


def remote_beside(remote: Remote, full_name: str) -> Remote:
    """Another repository of the same forge: through the user's remote for it, or else the way `remote` goes.

    The forge's own clone URL would lack the user's protocol, SSH alias and credentials.
    """
    git = remote.git
    model = str(git.remote) if remote.url else remote.name
    here = remote_address(git, model)
    for name in remote_names(git):
        with suppress(TwinpageError):  # A remote that names no repository is not the one.
            if here and (address := remote_address(git, name)) and address.is_same(here.beside(full_name)):
                return Remote(git, name)
    url = git.setting(f"remote.{model}.pushurl") or remote_url(git, model)
    return Remote(git, full_name, _OWNER_AND_NAME.sub(lambda _: full_name, url, count=1))


def _real_host(git: Git, host: str) -> str:
    """Ask SSH what its configuration makes of a name. It connects to nothing."""
    if host == "github.com":  # Where this is an alias, it stands for a proxy or another port.
        return host
    try:
        done = subprocess.run(
            [*ssh_command(git), "-G", "--", host], stdin=subprocess.DEVNULL, capture_output=True, timeout=10
        )
    except (OSError, ValueError, subprocess.SubprocessError):
        return host
    found = re.search(r"(?m)^hostname (\S+)", done.stdout.decode(errors="replace"))
    return found[1].lower() if found else host
