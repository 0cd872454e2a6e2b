"""The pages that detection looks at: where they are, and what language they are in."""

import math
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

OPENING_LENGTH = 6000
"""How many characters of a page are read: enough to get past a README's badges."""

_SAMPLE_SIZE = 7
_SKIPPED_FOLDER = lazy_regex(
    r"""(?x)
    (?:^|/)
    (?: node_modules | vendor | third[-_]?party    # other people's code
      | testdata | (?:__)?fixtures_*               # fixtures/, __fixtures__/
    ) /
    """
)


def sample(items: Sequence[T], most: int = _SAMPLE_SIZE) -> Sequence[T]:
    """Return at most `most` of the items, evenly spread."""
    step = max(math.ceil(len(items) / most), 1)
    return items[::step]


class PageSurvey:
    """A set of pages, without those of vendored code and test data. Each is read once at most."""

    def __init__(self, paths: Iterable[str], read: Callable[[str], str]) -> None:
        self.ordered = sorted(path for path in paths if not _SKIPPED_FOLDER.search(path))
        self.paths = frozenset(self.ordered)
        self._read = read
        self._openings: dict[str, str] = {}

    def under(self, start: str) -> list[str]:
        """Return the pages whose path begins with `start`, in order."""
        first = bisect_left(self.ordered, start)
        after_last = bisect_left(self.ordered, f"{start}\U0010ffff")
        return self.ordered[first:after_last]

    @cached_property
    def by_name(self) -> dict[str, list[str]]:
        """The paths of the pages that have each file name."""
        paths = defaultdict(list)
        for path in self.ordered:
            paths[posixpath.basename(path)].append(path)
        return dict(paths)

    def opening(self, path: str) -> str:
        """Return the start of a page's text, or "" if it is absent or cannot be read."""
        if path not in self._openings:
            self._openings[path] = ""
            with suppress(Unreadable):  # `check` reports it
                self._openings[path] = self._read(path)[:OPENING_LENGTH]
        return self._openings[path]

    def guess_language(self, paths: Sequence[str]) -> Language | None:
        """Return the language of most of these pages, or None if they have too little text to tell."""
        votes: Counter[Language] = Counter()
        for path in sample(paths):
            if language := likeliest_language(self.opening(path)):
                votes[language] += 1
        return max(votes, key=lambda language: votes[language], default=None)

    def confirms(self, affix: LanguageAffix, paths: Sequence[str]) -> bool:
        """Tell whether these pages are in the language that their tag names.

        Some may be untranslated copies, and some have too little text to tell.
        """
        answers = [is_written_in(self.opening(path), affix.language) for path in sample(paths)]
        agreeing = answers.count(True)
        disagreeing = answers.count(False)
        if affix.is_ambiguous:
            return 2 * agreeing > disagreeing
        return agreeing > 0 or disagreeing == 0
