"""Alerts as Hugo and Obsidian extend GitHub's: any type, a sign that folds it, a title. `> [!TIP]- Title`."""

from collections.abc import Iterator

from twinpage.markdown.extensions.constructs import Construct, Dialect, opener
from twinpage.markdown.extensions.parts import Box
from twinpage.runtime.regex import lazy_regex

_LINE = lazy_regex(rb"\[!(?P<type>[A-Za-z][\w-]*+)\]([+-])?(?:[ \t]++(?P<title>.*\S))?[ \t]*(?![^\n])")
_GITHUB = lazy_regex(rb"(?i)\[!(?:note|tip|important|warning|caution)\][ \t]*")


def _find(data: bytes) -> Iterator[Construct]:
    for match in _LINE.finditer(data):
        margin = data[data.rfind(b"\n", 0, match.start()) + 1 : match.start()]
        if b">" in margin and not margin.strip(b" \t>") and not _GITHUB.fullmatch(match[0]):
            line = opener(match, match.start())
            yield line._replace(box=Box(line.label, folded=match[2] == b"-")) if match[2] else line


DIALECT = Dialect(_find, since=2)
