"""The body of a directive, which MyST and reStructuredText write alike."""

from collections.abc import Iterator

from twinpage.runtime.regex import lazy_regex

_OPTION = lazy_regex(r"\s*:([\w-]+):(?: +(.*))?(?:\n|$)")
_TOCTREE_ENTRY = lazy_regex(r"(?:(.*?) *<)?([^<>]+)>?")


def split_options(body: str) -> tuple[dict[str, str], str]:
    """The `:name: value` lines that open a directive's body, and the rest."""
    options, position = {}, 0
    while option := _OPTION.match(body, position):
        options[option[1]], position = (option[2] or "").strip(), option.end()
    return options, body[position:].lstrip("\n")


def toctree_entries(body: str) -> Iterator[tuple[str, str]]:
    """The title, which may be empty, and the page of each line."""
    for line in body.split("\n"):
        if entry := _TOCTREE_ENTRY.fullmatch(line.strip()):
            yield entry[1] or "", entry[2]
