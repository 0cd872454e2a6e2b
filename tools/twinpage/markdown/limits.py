"""How much of a page twinpage will read. Each limit is far above real use."""

from twinpage.messages.errors import Unreadable

MAX_BYTES = 10_000_000
MAX_BLOCKS = 50_000
MAX_NESTING = 64
MAX_PARSES = 3
"""How often a page is parsed when a construct or a dollar sign proves to have hidden prose."""


def exceeded(what: str, line: int = 1) -> Unreadable:
    """Return the error for a page that is past a limit. `what` continues a sentence about the page."""
    return Unreadable(what, "split the page, or leave it out with `exclude` in its [[pairs]] table", line)


def check_size(size: int) -> None:
    """Raise `Unreadable` if a page of this many bytes is too large."""
    if size > MAX_BYTES:
        raise exceeded(f"is over the limit of {MAX_BYTES // 10**6} MB")
