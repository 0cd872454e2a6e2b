"""Finding the token for a forge, and keeping it out of everything that is printed."""

import os
import re
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field

from twinpage.errors import TwinpageError

_GITHUB = ("GH_TOKEN", "GITHUB_TOKEN")
_ENTERPRISE = ("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN")
_GITEA = ("GITEA_TOKEN", "FORGEJO_TOKEN")
_ALL = _GITHUB + _ENTERPRISE + _GITEA
_USER_IN_URL = re.compile(r"(?<=://)[^/\s]+@")


@dataclass(frozen=True, slots=True)
class Token:
    secret: str = field(repr=False)
    origin: str
    """Where it came from, which is all that a message may say about it."""

    def __post_init__(self) -> None:
        # An HTTP library's complaint about a bad header would quote the header.
        if not re.fullmatch(r"[!-~]+", self.secret):
            raise TwinpageError(
                f"the token from {self.origin} holds a space or a character that no token has",
                "copy the token again",
            )


def github_token(host: str) -> Token:
    names = _GITHUB if host == "github.com" else _ENTERPRISE + _GITHUB
    if token := _from_environment(names) or _from_gh(host):
        return token
    raise TwinpageError(
        f"no token for {host}",
        "set GH_TOKEN or GITHUB_TOKEN, or run `gh auth login`; `twinpage land --check` needs no token",
    )


def gitea_token(host: str) -> Token:
    if token := _from_environment(_GITEA):
        return token
    raise TwinpageError(
        f"no token for {host}",
        "set GITEA_TOKEN to a token with the scope write:repository; `twinpage land --check` needs no token",
    )


def redact(text: str, *secrets: str) -> str:
    """Another program's words, without any token or the credentials of a URL."""
    known = (os.environ.get(name, "").strip() for name in _ALL)
    for secret in (*secrets, *known):
        if len(secret) >= 6:  # Anything shorter is no token, and would blot out ordinary words.
            text = text.replace(secret, "***")
    return _USER_IN_URL.sub("", text)


def without_tokens(environment: Mapping[str, str]) -> dict[str, str]:
    """The environment for a command that the repository names."""
    return {name: value for name, value in environment.items() if name not in _ALL}


def _from_environment(names: tuple[str, ...]) -> Token | None:
    for name in names:
        if secret := os.environ.get(name, "").strip():
            return Token(secret, name)
    return None


def _from_gh(host: str) -> Token | None:
    command = ["gh", "auth", "token", "--hostname", host]
    try:
        answer = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=30, check=True
        )
    except (OSError, subprocess.SubprocessError):
        return None
    secret = answer.stdout.decode(errors="replace").strip()
    return Token(secret, "`gh auth token`") if secret else None
