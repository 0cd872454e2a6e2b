"""Finding the token for a forge."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from twinpage.messages.errors import TwinpageError


@dataclass(frozen=True, slots=True)
class Token:
    """An access token, which is never printed."""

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


def read_token(variables: Iterable[str]) -> Token | None:
    """Return the token in the first of these environment variables that is set."""
    for name in variables:
        if secret := os.environ.get(name, "").strip():
            return Token(secret, name)
    return None
