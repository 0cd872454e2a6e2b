"""The token that ties a confirmation to exactly what the maintainer was shown."""

import hashlib
import json

from twinpage.messages.errors import Refused

_COMMIT_DIGITS = 6
_DIGEST_DIGITS = 16
_HEAD_PART = slice(0, _COMMIT_DIGITS)
_BASE_PART = slice(_COMMIT_DIGITS, 2 * _COMMIT_DIGITS)


def make_token(head: str, base: str, *shown: str) -> str:
    """Return the token for two commits and for whatever else was shown.

    It is a digest, so it needs no storage and no expiry: it lapses when anything in it changes. It guards
    against mistakes, and is no secret. It starts with the two commits only so that a refusal can say which
    of them moved.
    """
    digest = hashlib.sha256(json.dumps([head, base, *shown]).encode()).hexdigest()
    return f"{head[:_COMMIT_DIGITS]}{base[:_COMMIT_DIGITS]}{digest[:_DIGEST_DIGITS]}"


def require_token(given: str, expected: str, action: str, also_bound: str) -> None:
    """Refuse a token that is not the expected one, and say what has changed.

    `action` is the command, and `also_bound` names what the token holds besides the two commits.
    """
    if given == expected:
        return
    head_moved = given[_HEAD_PART] != expected[_HEAD_PART]
    base_moved = given[_BASE_PART] != expected[_BASE_PART]
    if len(given) != len(expected) or (head_moved and base_moved):
        raise void_token_error("it was given for other commits", action)
    if head_moved or base_moved:
        raise void_token_error(f"the {'head' if head_moved else 'base'} has moved", action)
    raise void_token_error(f"{also_bound} has changed", action)


def void_token_error(cause: str, action: str = "land") -> Refused:
    """Return the refusal for a confirmation that no longer holds."""
    return Refused(
        f"the confirmation is void: {cause}",
        f"run the same `twinpage {action}` command without --confirm, and confirm what it shows then",
    )
