"""Learn from one address and its translation how others like it are translated.

The two addresses are split at each `/` and `.`, and what they share at both ends is set aside. The rest is
the part that translation replaces. It may be a folder, as from `@en/a.md` to `@zh/a.md`, or a piece of the
ending, as from `a.en.md` to `a.zh.md`.
"""

import re
from collections.abc import Callable


def learn_substitution(original: str, localised: str) -> Callable[[str], str | None]:
    """Return a function that changes an address as `original` was changed, or gives None if it cannot."""
    old_parts = re.split(r"([/.])", original)
    new_parts = re.split(r"([/.])", localised)
    head_length = _count_shared_start(old_parts, new_parts)
    tail_length = _count_shared_start(old_parts[head_length:][::-1], new_parts[head_length:][::-1])
    old_end = len(old_parts) - tail_length
    new_end = len(new_parts) - tail_length

    head = "".join(old_parts[:head_length])
    old = "".join(old_parts[head_length:old_end])
    new = "".join(new_parts[head_length:new_end])
    tail = "".join(old_parts[old_end:])
    is_folder = "/" in tail or new.endswith("/")

    def substitute(address: str) -> str | None:
        if address == original:
            return localised
        if original == localised:
            return address
        if is_folder:
            slash = "/" if tail.startswith("/") else ""
            if address.startswith(head + old + slash):
                return head + new + address.removeprefix(head + old)
        elif head.endswith(".") and tail and address.endswith(f".{old}{tail}"):
            return address.removesuffix(old + tail) + new + tail
        return None

    return substitute


def _count_shared_start(first: list[str], second: list[str]) -> int:
    shared = 0
    while shared < min(len(first), len(second)) and first[shared] == second[shared]:
        shared += 1
    return shared
