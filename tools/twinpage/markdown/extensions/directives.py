"""The body of a directive, which MyST and reStructuredText write alike."""

from collections.abc import Iterator

from twinpage.runtime.regex import lazy_regex

_OPTION = lazy_regex(r"\s*:([\w-]+):(?: +(.*))?(?:\n|$)")  # `:name: value`
_TOCTREE_ENTRY = lazy_regex(r"(?:(.*?) *<)?([^<>]+)>?")  # `page` or `Title <page>`


def split_options(body: str) -> tuple[dict[str, str], str]:
    """Split a directive's body into the `:name: value` lines that open it, and the rest."""
    options = {}
    position = 0
    while option := _OPTION.match(body, position):
        name, value = option.groups("")
        options[name] = value.strip()
        position = option.end()
    return options, body[position:].lstrip("\n")


def toctree_entries(body: str) -> Iterator[tuple[str, str]]:
    """Yield the title, which may be empty, and the page of each line of a `toctree`."""
    for line in body.split("\n"):
        if entry := _TOCTREE_ENTRY.fullmatch(line.strip()):
            title, page = entry.groups("")
            yield title, page
