"""Group files into the pages of the site. A page has one key, and at most one file in each language.

The files of a pair are one page. Files that no pair covers share a page if their paths differ only in
the language, as `x.md` and `x.zh.md` do.
"""

import posixpath
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass, field, replace

from twinpage.language import Language
from twinpage.project.pairs import Pair, pages_by_path
from twinpage.site.model.keys import (
    HOME,
    NESTED_HOME,
    README,
    find_shared_path,
    is_readme,
    make_key,
    split_language,
)


@dataclass(frozen=True, slots=True, eq=False)
class SitePage:
    """One page of the site. A page that the site generates has no files."""

    key: str
    files: dict[Language, str] = field(default_factory=dict)
    """The original comes first."""
    pairs: tuple[Pair, ...] = ()

    def choose_language(self, reader: Language) -> Language:
        """Return the language that a reader gets the page in: their own, or else the original's."""
        if reader in self.files:
            return reader
        return next(iter(self.files), reader)

    def choose_file(self, reader: Language) -> str | None:
        """Return the file that a reader gets, or None for a generated page."""
        return self.files.get(self.choose_language(reader))

    def is_available_in(self, language: Language) -> bool:
        """Return whether the page has a file in this language, or is generated in every one."""
        return self.choose_language(language) is language


def group_into_pages(
    paths: Iterable[str],
    pairs: Iterable[Pair],
    docs_folder: str,
    languages: tuple[Language, ...],
    *,
    detect_language: Callable[[str], Language],
    can_be_home: Callable[[SitePage], bool] = lambda _: True,
) -> dict[str, SitePage]:
    """Return the pages that these files make, by key.

    `detect_language` reads a file whose path names no language. `can_be_home` may turn down the page that
    would be the home page.
    """
    ungrouped = set(paths)
    index_keys = _find_index_keys(ungrouped, docs_folder, languages)
    pages: dict[str, SitePage] = {}

    def choose_key(plain_path: str) -> str:
        key = make_key(plain_path, docs_folder, languages)
        if key in index_keys and is_readme(plain_path):  # it stands in only for a missing index
            return posixpath.join(posixpath.dirname(key), README)
        return key

    for page in _take_paired_pages(ungrouped, pairs):
        key = _find_free_key(choose_key(page.key), pages)
        pages[key] = replace(page, key=key)
    # Files that name their language go first, so that `x.md` can take the language that `x.zh.md` leaves.
    for path in sorted(ungrouped, key=lambda path: (split_language(path, languages).language is None, path)):
        plain_path, language = split_language(path, languages)
        key = choose_key(plain_path)
        if key in pages and (joined := _join_page(pages[key], path, language, languages)):
            pages[key] = joined
        else:
            key = _find_free_key(key, pages)
            pages[key] = SitePage(key, {language or detect_language(path): path})
    if HOME in pages and not can_be_home(pages[HOME]):
        _move_page(pages, HOME, _find_free_key(README, pages))
    if HOME not in pages and NESTED_HOME in pages:
        _move_page(pages, NESTED_HOME, HOME)
    return pages


def _find_index_keys(paths: Set[str], docs_folder: str, languages: tuple[Language, ...]) -> set[str]:
    """Return the keys of the files that are called index, and so outrank a README."""
    keys = set()
    for path in paths:
        if "index" in posixpath.basename(path):
            keys.add(make_key(split_language(path, languages).path, docs_folder, languages))
    return keys


def _take_paired_pages(ungrouped: set[str], pairs: Iterable[Pair]) -> list[SitePage]:
    """Remove the files of the pairs from `ungrouped`, and return their pages, keyed by the shared path."""
    by_source = {page.source: page for page in pages_by_path(pairs).values()}
    pages = []
    for page in by_source.values():
        files: dict[Language, str] = {}
        for path in (page.source, *page.languages):
            if path in ungrouped:
                files.setdefault(page.languages[path], path)
        if files:
            ungrouped.difference_update(files.values())
            pages.append(SitePage(find_shared_path(page.pairs[0]), files, page.pairs))
    return pages


def _join_page(
    page: SitePage, path: str, named_language: Language | None, languages: tuple[Language, ...]
) -> SitePage | None:
    """Return the page with one more file, or None if it is a pair's or has no room for that language."""
    vacant = [language for language in languages if language not in page.files]
    if page.pairs or not vacant or named_language in page.files:
        return None
    files = page.files | {named_language or vacant[0]: path}
    return SitePage(page.key, {language: files[language] for language in languages if language in files})


def _move_page(pages: dict[str, SitePage], old_key: str, new_key: str) -> None:
    pages[new_key] = replace(pages.pop(old_key), key=new_key)


def _find_free_key(key: str, pages: dict[str, SitePage]) -> str:
    """Return `key`, numbered if a page already has its address. `a.md` and `a/index.md` have the same one."""

    def is_taken(address: str) -> bool:
        return f"{address}.md" in pages or f"{address}/index.md" in pages

    stem = key.removesuffix(".md")
    if not is_taken(stem.removesuffix("/index")):
        return f"{stem}.md"
    number = 2
    while is_taken(f"{stem}-{number}"):
        number += 1
    return f"{stem}-{number}.md"
