"""Link reference definitions, which stand outside the blocks that use them."""

import re
from collections.abc import Callable
from typing import NamedTuple

import pyromark

from twinpage.markdown.parse.inline import OPTIONS
from twinpage.markdown.write.addresses import replace_urls
from twinpage.markdown.write.splicing import splice


class Definition(NamedTuple):
    url: str
    line: str
    start: int
    end: int


def read_definitions(text: str) -> dict[str, Definition]:
    """The definitions of a page, by label in lower case."""
    if "]:" not in text:
        return {}
    data = text.encode()
    found = {}
    for label, definition in pyromark.reference_definitions(text, options=OPTIONS).items():
        start, end = definition["span"]["start"], definition["span"]["end"]
        found[label.lower()] = Definition(definition["dest"], data[start:end].decode(), start, end)
    return found


def labels_in(markdown: str) -> set[str]:
    return {" ".join(label.lower().split()) for label in re.findall(r"\[([^\[\]]+)\](?!:)", markdown)}


def complete_definitions(
    text: str, source: str, target: str, fresh: str, same: Callable[[str, str], bool]
) -> str:
    """The page with every definition that it uses: the source's for `fresh` text, else the old target's."""
    ours, theirs = read_definitions(source), read_definitions(target)
    if not (ours or theirs):
        return text
    wanted = ours | theirs
    for label in labels_in(fresh) & ours.keys() & theirs.keys():
        if not same(ours[label].url, theirs[label].url):
            wanted[label] = ours[label]
    present, used = read_definitions(text), labels_in(text)
    text = splice(text, ((d.start, d.end, wanted.get(label, d).line) for label, d in present.items()))
    missing = [d.line for label, d in wanted.items() if label in used and label not in present]
    return "\n".join([text.rstrip("\n"), "", *missing, ""]) if missing else text


def localise_definitions(text: str, source: str, localised: Callable[[str], str]) -> str:
    """The page with the definitions that came from the source turned to the target's language."""
    ours = read_definitions(source)
    copied = (d for label, d in read_definitions(text).items() if label in ours and ours[label].url == d.url)
    urls = ((d, localised(d.url)) for d in copied)
    edits = ((d.start, d.end, replace_urls(d.line, {d.url: url})) for d, url in urls if url != d.url)
    return splice(text, edits)
