"""Learn from one address and its translation how others like it are translated."""

import re
from collections.abc import Callable
from itertools import takewhile
from operator import eq


def learn_substitution(original: str, localised: str) -> Callable[[str], str | None]:
    """Return a function that turns an address as `original` was turned, or gives None if that does not fit.

    A folder may differ, as from `@en/a.md` to `@zh/a.md`, or the ending, as from `a.en.md` to `a.zh.md`.
    """
    ours, theirs = (re.split(r"([/.])", address) for address in (original, localised))
    start = _shared_length(ours, theirs)
    end = _shared_length(ours[start:][::-1], theirs[start:][::-1])
    head, tail = "".join(ours[:start]), "".join(ours[len(ours) - end :])
    before, after = "".join(ours[start : len(ours) - end]), "".join(theirs[start : len(theirs) - end])
    is_folder = "/" in tail or after.endswith("/")

    def turned(address: str) -> str | None:
        if address == original:
            return localised
        if original == localised:
            return address
        if is_folder:
            folder = head + before + "/" * tail.startswith("/")
            return head + after + address.removeprefix(head + before) if address.startswith(folder) else None
        if head.endswith(".") and tail and address.endswith(f".{before}{tail}"):
            return address.removesuffix(before + tail) + after + tail
        return None

    return turned


def _shared_length(one: list[str], other: list[str]) -> int:
    return len(list(takewhile(bool, map(eq, one, other))))
