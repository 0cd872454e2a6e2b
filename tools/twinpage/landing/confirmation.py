"""The token that ties a confirmation to exactly what the maintainer was shown."""

import hashlib
import json

from twinpage.messages.errors import Refused

_PREFIX = 6


def make_token(head: str, base: str, *shown: str) -> str:
    """A digest, so it needs no storage and no expiry: it lapses when anything in it changes.

    It guards against mistakes; it is no secret. It starts with the two commits only so that a refusal
    can say which of them moved.
    """
    digest = hashlib.sha256(json.dumps([head, base, *shown]).encode()).hexdigest()
    return f"{head[:_PREFIX]}{base[:_PREFIX]}{digest[:16]}"


def require_token(given: str, expected: str, action: str, rest: str) -> None:
    """`rest` names what else the token is bound to."""
    if given == expected:
        return
    head_moved = given[:_PREFIX] != expected[:_PREFIX]
    base_moved = given[_PREFIX : 2 * _PREFIX] != expected[_PREFIX : 2 * _PREFIX]
    if len(given) != len(expected) or (head_moved and base_moved):
        raise void_token_error("it was given for other commits", action)
    if head_moved or base_moved:
        raise void_token_error(f"the {'head' if head_moved else 'base'} has moved", action)
    raise void_token_error(f"{rest} has changed", action)


def void_token_error(cause: str, action: str = "land") -> Refused:
    return Refused(
        f"the confirmation is void: {cause}",
        f"run the same `twinpage {action}` command without --confirm, and confirm what it shows then",
    )
