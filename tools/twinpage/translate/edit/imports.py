"""Turn the path of a new MDX import as the project's translations turn theirs, as from `@en/` to `@zh/`."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

from twinpage.links.paths import file_at
from twinpage.links.substitution import learn_substitution
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.runtime.regex import lazy_regex

_IMPORT = lazy_regex(
    r"""
    ^import\s++ ([^"';]*?)              # the names: import { Tab, Tabs }
    \bfrom\s++ ["']([^"'\n]++)["']      # the path: from '@en/tabs'
    """,
    re.VERBOSE | re.MULTILINE,
)
_IMPORTED_PATH = lazy_regex(r"""(\b(?:from|import)\s++["'])([^"'\n]++)""")
"""`from '` or `import '`, and the path after it."""
_MOST_EXAMPLES_FROM_OTHER_PAGES = 8

_PathExample = tuple[str, str]
"""A path that a source imports, and the one from which its translation imports the same names."""


def localise_import_paths(text: str, pages: PageIndex, pair: Pair, source_text: str, target_text: str) -> str:
    """Return import statements with their paths turned, going by the pair's two pages or else by others."""

    def localise(match: re.Match[str]) -> str:
        opening, path = match.groups()
        if "/" not in path:  # It names a package.
            return match[0]
        own_examples = list(_find_examples(source_text, target_text, path))
        return opening + _localise_path(path, own_examples, pages, pair)

    return _IMPORTED_PATH.sub(localise, text)


def _localise_path(path: str, own_examples: list[_PathExample], pages: PageIndex, pair: Pair) -> str:
    known_paths = dict(own_examples)
    if path in known_paths:
        return known_paths[path]
    if path.startswith("."):  # A guess at a relative path can be checked: its file must be there.
        for source_path, target_path in own_examples:
            guess = learn_substitution(source_path, target_path)(path)
            if guess and file_at(pages, pair.target, guess):
                return guess
        return path
    if own_examples:
        return _vote(path, own_examples)
    return _vote(path, islice(_find_examples_elsewhere(pages, pair, path), _MOST_EXAMPLES_FROM_OTHER_PAGES))


def _vote(path: str, examples: Iterable[_PathExample]) -> str:
    """Return the path that most examples lead to. One that shares more folders with it counts for more."""
    votes: Counter[str] = Counter()
    for source_path, target_path in examples:
        guess = learn_substitution(source_path, target_path)(path)
        if guess is not None:
            votes[guess] += 1 + _count_shared_folders(source_path, path) ** 2
    return max(votes, key=votes.__getitem__, default=path) or path


def _find_examples(source_text: str, target_text: str, path: str) -> Iterator[_PathExample]:
    """Yield the paths of the names that both pages import, where the source's starts as `path` does."""
    target_paths = dict(_IMPORT.findall(target_text))
    for names, source_path in _IMPORT.findall(source_text):
        if names in target_paths and _first_folder(source_path) == _first_folder(path):
            yield source_path, target_paths[names]


def _find_examples_elsewhere(pages: PageIndex, pair: Pair, path: str) -> Iterator[_PathExample]:
    start = f"{_first_folder(path)}/".encode()
    for peer in pages.peers(pair):
        source = pages.data(peer.source)
        if start in source:
            target = pages.data(peer.target)
            yield from _find_examples(source.decode(errors="replace"), target.decode(errors="replace"), path)


def _first_folder(path: str) -> str:
    return path.partition("/")[0]


def _count_shared_folders(first_path: str, second_path: str) -> int:
    folders = zip(first_path.split("/"), second_path.split("/"), strict=False)
    return sum(first == second for first, second in folders)
