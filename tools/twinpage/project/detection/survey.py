"""The pages that detection looks at: where they are, and what language they are in."""

import posixpath
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TypeVar

from twinpage.language import Language, is_written_in, likeliest_language
from twinpage.messages.errors import Unreadable
from twinpage.project.detection.tags import LanguageAffix
from twinpage.runtime.regex import lazy_regex

T = TypeVar("T")

_OPENING = 6000  # characters; enough to get past a README's badges
_SAMPLE = 7
_NOT_THE_PROJECTS = lazy_regex(r"(?:^|/)(?:node_modules|vendor|third[-_]?party|testdata|(?:__)?fixtures_*)/")


def sample(items: Sequence[T], most: int = _SAMPLE) -> Sequence[T]:
    """At most `most` of the items, evenly spread."""
    return items[:: -(-len(items) // most) or 1]


class PageSurvey:
    """A set of pages, without those of vendored code and test data. Each is read once at most."""

    def __init__(self, paths: Iterable[str], read: Callable[[str], str]) -> None:
        self.ordered = sorted(path for path in paths if not _NOT_THE_PROJECTS.search(path))
        self.paths = frozenset(self.ordered)
        self._read = read
        self._openings: dict[str, str] = {}

    def under(self, folder: str) -> list[str]:
        """The pages whose path starts with `folder`."""
        start, end = (bisect_left(self.ordered, bound) for bound in (folder, f"{folder}\U0010ffff"))
        return self.ordered[start:end]

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        named = defaultdict(list)
        for path in self.ordered:
            named[posixpath.basename(path)].append(path)
        return dict(named)

    def opening(self, path: str) -> str:
        if path not in self._openings:
            self._openings[path] = ""
            with suppress(Unreadable):  # `check` reports it
                self._openings[path] = self._read(path)[:_OPENING]
        return self._openings[path]

    def language_in(self, paths: Sequence[str]) -> Language | None:
        """The language of most of these pages. None if they have too little text to tell."""
        votes = Counter(filter(None, (likeliest_language(self.opening(path)) for path in sample(paths))))
        return max(votes, key=votes.__getitem__, default=None)

    def confirms(self, mark: LanguageAffix, paths: Sequence[str]) -> bool:
        """Whether the text of these pages bears their tag out. Some may be untranslated copies."""
        answers = Counter(is_written_in(self.opening(path), mark.language) for path in sample(paths))
        if mark.is_ambiguous:
            return 2 * answers[True] > answers[False]
        return bool(answers[True]) or not answers[False]
