"""Which files are the same page, and where that page lives in each language's edition of the site.

A page is known by its key: its path in the docs folder with the language taken out. So
`docs/research/zh-CN/x.md`, `docs/en/research/x.md` and `docs/research/x.zh.md` are all `research/x.md`.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import takewhile
from urllib.parse import quote

from twinpage.language import CHINESE, LANGUAGES, Language, language_of
from twinpage.project.config import Layout
from twinpage.project.discovery import languages_of
from twinpage.project.pairs import Pair, pages_by_path

HOME = "index.md"
README = "readme.md"
NESTED_HOME = "home/index.md"
"""Stands in for a missing `index.md`, since a nested layout has no place for a pair at the top."""


@dataclass(frozen=True, slots=True, eq=False)
class SitePage:
    """One page of the site. A page that the site generates has no files."""

    key: str
    files: dict[Language, str] = field(default_factory=dict)
    """The original comes first."""
    pairs: tuple[Pair, ...] = ()

    def written_in(self, reader: Language) -> Language:
        """The language of the text that this reader gets."""
        return reader if reader in self.files else next(iter(self.files), reader)

    def file_for(self, reader: Language) -> str | None:
        return self.files.get(self.written_in(reader))


@dataclass(frozen=True, slots=True)
class Addresses:
    """The first language is at the top of the site, and each other one in a folder."""

    languages: tuple[Language, ...]
    directory_urls: bool = True

    @property
    def default(self) -> Language:
        return self.languages[0]

    def prefix(self, language: Language) -> str:
        return "" if language is self.default else f"{locale(language)}/"

    def output(self, key: str, language: Language) -> str:
        stem = key.removesuffix(".md")
        as_folder = self.directory_urls and posixpath.basename(stem) != "index"
        return self.prefix(language) + stem + ("/index.html" if as_folder else ".html")

    def url(self, key: str, language: Language) -> str:
        output = self.output(key, language)
        return quote(output.removesuffix("index.html") if self.directory_urls else output)

    def twin(self, key: str, reader: Language, other: Language) -> str:
        """How a page names itself in another language."""
        return relative(self.url(key, other), self.url(key, reader))

    def name(self, language: Language) -> str:
        """As the switch shows it. Chinese names its script only beside another."""
        kinds = sum(each.tag.language == CHINESE.tag.language for each in self.languages)
        return CHINESE.name_of(CHINESE) if language is CHINESE and kinds == 1 else language.own_name


def locale(language: Language) -> str:
    """The language's folder in the site, and its `lang`."""
    return "zh" if language is CHINESE else language.code


def site_languages(layouts: Iterable[Layout], pairs: Sequence[Pair]) -> tuple[Language, ...]:
    """Every configured language, starting with the one that most pages are written in first."""
    languages = (
        dict.fromkeys(language for layout in layouts for language in languages_of(layout)) or LANGUAGES
    )
    sources = [pair.source_language for pair in pairs]
    first = max(languages, key=lambda language: (sources.count(language), language is CHINESE))
    return first, *(language for language in languages if language is not first)


def relative(url: str, page: str) -> str:
    """How the page at `page` names `url`. Both start at the top of the site."""
    *folders, name = url.split("/")
    here = page.split("/")[:-1]
    shared = len(list(takewhile(bool, map(str.__eq__, folders, here))))
    return "/".join([*[".."] * (len(here) - shared), *folders[shared:], name]) or "./"


def untagged(path: str, languages: tuple[Language, ...]) -> tuple[str, Language | None]:
    """A path without the folder or suffix that names its language, and that language."""
    parts = path.split("/")
    for depth, part in enumerate(parts[:-1]):
        if language := language_of(part, languages):
            return "/".join(_without(parts, depth)), language
    found = _suffix(languages).search(parts[-1])
    if found and found[0].startswith("."):  # outside a pair, `setup-cn.md` may be about China
        return "/".join([*parts[:-1], found.re.sub("", parts[-1])]), language_of(found[1], languages)
    return path, None


def shared_path(pair: Pair) -> str:
    """What the two paths of a pair have in common, whatever their languages are called."""
    source, target = pair.source.split("/"), pair.target.split("/")
    if len(source) != len(target):
        return pair.source if len(source) < len(target) else pair.target
    if source[-1] != target[-1]:
        target[-1] = min((_suffix(pair.languages).sub("", side[-1]) for side in (target, source)), key=len)
    for depth in reversed(range(len(source) - 1)):
        if source[depth] != target[depth]:
            target = _without(target, depth)
    return "/".join(target)


def key_of(path: str, docs: str, languages: tuple[Language, ...]) -> str:
    """The key for a path that names no language. `docs` is the docs folder."""
    top = untagged(f"{docs}/", languages)[0]
    inside = path.removeprefix(top)
    folder, name = posixpath.split(inside)
    stem = posixpath.splitext(name)[0]
    if stem in ("README", "_index"):  # the repository's own README is not the home page of its docs folder
        stem = "readme" if inside == path and not folder and top else "index"
    return posixpath.join(folder, f"{stem}.md")


def is_readme(path: str) -> bool:
    return posixpath.basename(path).startswith("README")


def find_entries(
    paths: Iterable[str],
    pairs: Iterable[Pair],
    docs: str,
    languages: tuple[Language, ...],
    written_in: Callable[[str], Language],
    is_home: Callable[[SitePage], bool] = lambda _: True,
) -> dict[str, SitePage]:
    """The pages that these files make, by key. `written_in` reads a file whose path names no language.

    `is_home` may turn down the page that would be the home page.
    """
    left = set(paths)
    entries: dict[str, SitePage] = {}
    plain_paths = (untagged(path, languages)[0] for path in left if "index" in posixpath.basename(path))
    indexes = {key_of(path, docs, languages) for path in plain_paths}

    def key_for(path: str) -> str:
        """A README stands in for its folder's index only where there is none."""
        key = key_of(path, docs, languages)
        gives_way = key in indexes and is_readme(path)
        return posixpath.join(posixpath.dirname(key), README) if gives_way else key

    for page in {page.source: page for page in pages_by_path(pairs).values()}.values():
        files: dict[Language, str] = {}
        for path in filter(left.__contains__, (page.source, *page.languages)):
            files.setdefault(page.languages[path], path)
        if files:
            left -= set(files.values())
            key = _free(key_for(shared_path(page.pairs[0])), entries)
            entries[key] = SitePage(key, files, page.pairs)
    # Tagged files go first, so that `x.md` can take the place that `x.zh.md` leaves.
    for path in sorted(left, key=lambda path: (untagged(path, languages)[1] is None, path)):
        plain, language = untagged(path, languages)
        key = key_for(plain)
        sibling = entries.get(key)
        vacant = [each for each in languages if each not in sibling.files] if sibling else []
        if sibling and vacant and not sibling.pairs and language not in sibling.files:
            files = sibling.files | {language or vacant[0]: path}
            entries[key] = SitePage(key, {each: files[each] for each in languages if each in files})
        else:
            key = _free(key, entries)
            entries[key] = SitePage(key, {language or written_in(path): path})
    if HOME in entries and not is_home(entries[HOME]):
        readme = _free(README, entries)
        entries[readme] = replace(entries.pop(HOME), key=readme)
    if HOME not in entries and (home := entries.pop(NESTED_HOME, None)):
        entries[HOME] = SitePage(HOME, home.files, home.pairs)
    return entries


@cache
def _suffix(languages: tuple[Language, ...]) -> re.Pattern[str]:
    tags = "|".join(tag.replace("-", "[-_]") for language in languages for tag in language.tags)
    return re.compile(rf"(?i)(?<=.)[._-]({tags})(?=\.\w+$)")


def _without(parts: list[str], depth: int) -> list[str]:
    """Drop a language folder, and with it the `docs` of a project that keeps one site a language."""
    skip = 2 if parts[depth + 1] == "docs" and depth + 2 < len(parts) else 1
    return parts[:depth] + parts[depth + skip :]


def _free(key: str, taken: dict[str, SitePage]) -> str:
    """`key`, or a numbered one if a page already has its address. `a.md` and `a/index.md` have the same."""
    stem = key.removesuffix(".md")
    address = stem.removesuffix("/index")
    number = 1
    while f"{address}.md" in taken or f"{address}/index.md" in taken:
        number += 1
        address = stem = f"{key.removesuffix('.md')}-{number}"
    return f"{stem}.md"
