"""Make what a server or a program said fit to print: no keys, no control characters, one short line."""

import re
from collections.abc import Mapping, Set

_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)S?(_|$)", re.IGNORECASE)
_SHORTEST_SECRET = 8
_LONGEST_QUOTE = 300


def secrets_in(environment: Mapping[str, str]) -> frozenset[str]:
    """The values of the variables whose names say that they are secret."""
    values = (value.strip() for name, value in environment.items() if _SECRET_NAME.search(name))
    return frozenset(value for value in values if len(value) >= _SHORTEST_SECRET)


def hide(text: str, secrets: Set[str]) -> str:
    for secret in sorted(secrets, key=len, reverse=True):
        text = text.replace(secret, "[hidden]")
    return text


def visible(text: str) -> str:
    """The text with everything that could steer a terminal, or hide from a reader, spelled as an escape."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def quote(text: str, secrets: Set[str]) -> str:
    # Hide before cutting, or the cut could leave the first half of a key.
    line = " ".join(hide(text, secrets).split())
    return visible(line if len(line) <= _LONGEST_QUOTE else line[:_LONGEST_QUOTE] + "...")
