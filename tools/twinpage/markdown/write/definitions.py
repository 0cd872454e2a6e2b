"""Link reference definitions, which stand outside the blocks that use them."""

from collections.abc import Callable
from typing import NamedTuple

import pyromark

from twinpage.markdown.parse.events import OPTIONS
from twinpage.markdown.write.addresses import replace_urls
from twinpage.markdown.write.splicing import splice
from twinpage.runtime.regex import lazy_regex

_LABEL = lazy_regex(r"\[([^\[\]]+)\](?!:)")


class Definition(NamedTuple):
    """One `[label]: address` of a page."""

    url: str
    line: str
    """The whole definition, as it is written."""
    start: int
    end: int


def read_definitions(text: str) -> dict[str, Definition]:
    """Return the definitions of a page, by label in lower case."""
    if "]:" not in text:
        return {}
    data = text.encode()
    definitions = {}
    for label, definition in pyromark.reference_definitions(text, options=OPTIONS).items():
        start = definition["span"]["start"]
        end = definition["span"]["end"]
        definitions[label.lower()] = Definition(definition["dest"], data[start:end].decode(), start, end)
    return definitions


def labels_in(markdown: str) -> set[str]:
    """Return every text in square brackets, as a label that a definition might have."""
    return {" ".join(label.lower().split()) for label in _LABEL.findall(markdown)}


def complete_definitions(
    text: str, source: str, target: str, fresh: str, is_same_address: Callable[[str, str], bool]
) -> str:
    """Give the page `text` every definition that it uses.

    Each comes from the old `target`, unless that lacks it, or the newly translated text `fresh` uses it and
    the `source` now has another address for it.
    """
    in_source = read_definitions(source)
    in_target = read_definitions(target)
    if not (in_source or in_target):
        return text
    wanted = in_source | in_target
    for label in labels_in(fresh) & in_source.keys() & in_target.keys():
        if not is_same_address(in_source[label].url, in_target[label].url):
            wanted[label] = in_source[label]

    present = read_definitions(text)
    edits = []
    for label, definition in present.items():
        if label in wanted:
            edits.append((definition.start, definition.end, wanted[label].line))
    missing_labels = labels_in(text) - present.keys()
    missing = [definition.line for label, definition in wanted.items() if label in missing_labels]
    text = splice(text, edits)
    if not missing:
        return text
    return text.rstrip("\n") + "\n\n" + "\n".join(missing) + "\n"


def localise_definitions(text: str, source: str, localise: Callable[[str], str]) -> str:
    """Pass the address of each definition that the page `text` shares with its source through `localise`."""
    in_source = read_definitions(source)
    edits = []
    for label, definition in read_definitions(text).items():
        if label not in in_source or in_source[label].url != definition.url:
            continue
        url = localise(definition.url)
        if url != definition.url:
            new_line = replace_urls(definition.line, {definition.url: url})
            edits.append((definition.start, definition.end, new_line))
    return splice(text, edits)
