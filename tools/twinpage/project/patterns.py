"""Path patterns, whose wildcards carry over from one side of a pair to the other."""

import re
from collections.abc import Iterator, Set
from functools import cached_property

from twinpage.runtime.regex import lazy_regex

MARKDOWN_ENDINGS = (".md", ".markdown", ".mdx")

_WILDCARD = lazy_regex(r"(\*\*/|\*\*|\*|\?)")
_MEANING = {"**/": "((?:[^/]+/)*)", "**": "(.*)", "*": "([^/]*)", "?": "([^/])"}
_ANY_ENDING = rf"((?i:{'|'.join(map(re.escape, MARKDOWN_ENDINGS))}))"


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_ENDINGS)


class Pattern:
    """A path with wildcards. After a wildcard, a final `.md` stands for any Markdown ending."""

    def __init__(self, text: str) -> None:
        parts = _WILDCARD.split(text)
        self.text = text
        self.wildcards = parts[1::2]
        self._literals = parts[::2]
        self._any_ending = bool(self.wildcards) and text.endswith(".md")
        if self._any_ending:
            self._literals[-1] = self._literals[-1].removesuffix(".md")

    @property
    def specificity(self) -> int:
        """Of two patterns that match one path, the one that spells out more of it is meant."""
        return sum(map(len, self._literals))

    def match(self, path: str) -> tuple[str, ...] | None:
        """What each wildcard stands for in `path`, and last the ending where that is free ("" otherwise)."""
        found = self._regex.fullmatch(path)
        return found.groups() if found else None

    def find(self, paths: Set[str]) -> Iterator[tuple[str, tuple[str, ...]]]:
        """The Markdown files that match, each with what `match` says of it."""
        if not self.wildcards:
            return iter([(self.text, ("",))] if self.text in paths else [])
        matches = filter(None, map(self._regex.fullmatch, paths))
        return ((m.string, m.groups()) for m in matches if self._any_ending or is_markdown(m.string))

    def fill(self, values: tuple[str, ...]) -> str:
        """The path that has these values for its wildcards."""
        ending = (values[-1] or ".md") if self._any_ending else ""
        return "".join(map(str.__add__, self._literals, (*values[:-1], ending)))

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        groups = [
            *(_MEANING[wildcard] for wildcard in self.wildcards),
            _ANY_ENDING if self._any_ending else "()",
        ]
        return re.compile("".join(map(str.__add__, map(re.escape, self._literals), groups)))
