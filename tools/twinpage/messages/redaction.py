"""Make what a server or a program said fit to print: no secrets, no control characters, one short line."""

import os
import re
from collections.abc import Iterable, Mapping

from twinpage.runtime.regex import lazy_regex

_SECRET_NAME = lazy_regex(r"(KEY|TOKEN|SECRET|PASSWORD)S?(_|$)", re.IGNORECASE)
_USER_IN_URL = lazy_regex(r"(?<=://)[^/\s]+@")
_SHORTEST_SECRET = 6
"""A shorter value in the environment is no secret, and hiding it would blot out ordinary words."""
_LONGEST_QUOTE = 300


def secrets_in(environment: Mapping[str, str]) -> frozenset[str]:
    """Return the values of the variables whose names say that they are secret."""
    values = (value.strip() for name, value in environment.items() if _SECRET_NAME.search(name))
    return frozenset(value for value in values if len(value) >= _SHORTEST_SECRET)


def redact(text: str, secrets: Iterable[str] = ()) -> str:
    """Return the text without these secrets, those of the environment, and the credentials of any URL."""
    for secret in sorted({*secrets, *secrets_in(os.environ)}, key=len, reverse=True):
        text = text.replace(secret, "[hidden]")
    return _USER_IN_URL.sub("", text)


def visible(text: str) -> str:
    """Spell as an escape everything that could steer a terminal, or hide from a reader."""
    shown = []
    for character in text:
        shown.append(character if character.isprintable() else character.encode("unicode_escape").decode())
    return "".join(shown)


def quote(text: str, secrets: Iterable[str] = ()) -> str:
    """Return what a server or a program said as one short line that is safe to print."""
    # Hide before cutting, or the cut could leave the first half of a key.
    line = " ".join(redact(text, secrets).split())
    return visible(line if len(line) <= _LONGEST_QUOTE else line[:_LONGEST_QUOTE] + "...")
