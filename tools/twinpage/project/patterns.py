"""Path patterns, whose wildcards carry over from one side of a pair to the other.

`zh/**/*.md` matches `zh/guide/a.mdx` with the values `("guide/", "a", ".mdx")`. Filling `en/**/*.md` with
those gives `en/guide/a.mdx`.
"""

import re
from collections.abc import Iterator, Sequence, Set
from functools import cached_property

from twinpage.runtime.regex import lazy_regex

MARKDOWN_ENDINGS = (".md", ".markdown", ".mdx")

WildcardValues = tuple[str, ...]
"""What each wildcard stands for in a path. The last value is the ending, or "" if the pattern fixes that."""

_WILDCARD = lazy_regex(r"(\*\*/|\*\*|\*|\?)")
_WILDCARD_GROUPS = {"**/": "((?:[^/]+/)*)", "**": "(.*)", "*": "([^/]*)", "?": "([^/])"}
_ENDING_GROUP = rf"((?i:{'|'.join(map(re.escape, MARKDOWN_ENDINGS))}))"
_EMPTY_GROUP = "()"


def is_markdown(path: str) -> bool:
    """Tell whether a path has one of Markdown's endings, in any case."""
    return path.lower().endswith(MARKDOWN_ENDINGS)


class Pattern:
    """A path with wildcards. After a wildcard, a final `.md` stands for any Markdown ending."""

    def __init__(self, text: str) -> None:
        parts = _WILDCARD.split(text)
        self.text = text
        self.wildcards = parts[1::2]
        self._literals = parts[::2]
        self._allows_any_ending = bool(self.wildcards) and text.endswith(".md")
        if self._allows_any_ending:
            self._literals[-1] = self._literals[-1].removesuffix(".md")

    @property
    def specificity(self) -> int:
        """How many characters it spells out. Of two patterns that match a path, the more specific wins."""
        return sum(map(len, self._literals))

    def match(self, path: str) -> WildcardValues | None:
        """Return what each wildcard stands for in `path`, or None if it does not match."""
        match = self._regex.fullmatch(path)
        return match.groups() if match else None

    def find(self, paths: Set[str]) -> Iterator[tuple[str, WildcardValues]]:
        """Yield the Markdown files that match, each with its values. A plain path may be of any file."""
        if not self.wildcards:
            if self.text in paths:
                yield self.text, ("",)
            return
        for match in filter(None, map(self._regex.fullmatch, paths)):
            if self._allows_any_ending or is_markdown(match.string):
                yield match.string, match.groups()

    def fill(self, values: WildcardValues) -> str:
        """Return the path that has these values for its wildcards."""
        *wildcard_values, ending = values
        if not self._allows_any_ending:
            ending = ""
        elif not ending:
            ending = ".md"
        return _interleave(self._literals, [*wildcard_values, ending])

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        groups = [_WILDCARD_GROUPS[wildcard] for wildcard in self.wildcards]
        groups.append(_ENDING_GROUP if self._allows_any_ending else _EMPTY_GROUP)
        return re.compile(_interleave([re.escape(literal) for literal in self._literals], groups))


def _interleave(literals: Sequence[str], values: Sequence[str]) -> str:
    return "".join([literal + value for literal, value in zip(literals, values, strict=False)])
