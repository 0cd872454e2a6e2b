"""Which files are the same page, and where that page lives in each language's half of the site.

A page is known by its key: its path in the docs folder with the language taken out. So
`docs/research/zh-CN/x.md`, `docs/en/research/x.md` and `docs/research/x.zh.md` are all `research/x.md`.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from urllib.parse import quote

from twinpage.language import CHINESE, LANGUAGES, Language, language_of
from twinpage.project.pairs import Pair
from twinpage.site.words import WORDS, other

HOME = "index.md"
NESTED_HOME = "home/index.md"
"""Stands in for a missing `index.md`, since a nested layout has no place for a pair at the top."""

_TAGS = "|".join(tag.replace("-", "[-_]") for language in LANGUAGES for tag in language.tags)
_SUFFIX = re.compile(rf"(?i)(?<=.)[._-]({_TAGS})(?=\.\w+$)")


@dataclass(frozen=True, slots=True, eq=False)
class Entry:
    """One page of the site. A page that the site generates has no files."""

    key: str
    files: dict[Language, str] = field(default_factory=dict)
    pair: Pair | None = None

    def written_in(self, reader: Language) -> Language:
        """The language of the text that this reader gets."""
        return reader if reader in self.files or not self.files else other(reader)

    def file_for(self, reader: Language) -> str | None:
        return self.files.get(self.written_in(reader))


@dataclass(frozen=True, slots=True)
class Addresses:
    """The default language is at the top of the site, and the other in a folder."""

    default: Language
    directory_urls: bool = True

    def prefix(self, language: Language) -> str:
        return "" if language is self.default else f"{WORDS[language].locale}/"

    def output(self, key: str, language: Language) -> str:
        stem = key.removesuffix(".md")
        as_folder = self.directory_urls and posixpath.basename(stem) != "index"
        return self.prefix(language) + stem + ("/index.html" if as_folder else ".html")

    def url(self, key: str, language: Language) -> str:
        output = self.output(key, language)
        return quote(output.removesuffix("index.html") if self.directory_urls else output)

    def twin(self, key: str, reader: Language) -> str:
        """How a page names itself in the other language."""
        return relative(self.url(key, other(reader)), self.url(key, reader))


def usual_source(pairs: Sequence[Pair]) -> Language:
    """The language that most pages are written in first."""
    sources = [pair.source_language for pair in pairs]
    return max((CHINESE, other(CHINESE)), key=sources.count)


def relative(url: str, page: str) -> str:
    """How the page at `page` names `url`. Both start at the top of the site."""
    *folders, name = url.split("/")
    here = page.split("/")[:-1]
    shared = len(list(takewhile(bool, map(str.__eq__, folders, here))))
    return "/".join([*[".."] * (len(here) - shared), *folders[shared:], name]) or "./"


def untagged(path: str) -> tuple[str, Language | None]:
    """A path without the folder or suffix that names its language, and that language."""
    parts = path.split("/")
    for depth, part in enumerate(parts[:-1]):
        if language := language_of(part):
            return "/".join(_without(parts, depth)), language
    found = _SUFFIX.search(parts[-1])
    if found and found[0].startswith("."):  # outside a pair, `setup-cn.md` may be about China
        return "/".join([*parts[:-1], _SUFFIX.sub("", parts[-1])]), language_of(found[1])
    return path, None


def shared_path(pair: Pair) -> str:
    """What the two paths of a pair have in common, whatever their languages are called."""
    source, target = pair.source.split("/"), pair.target.split("/")
    if len(source) != len(target):
        return pair.source if len(source) < len(target) else pair.target
    if source[-1] != target[-1]:
        target[-1] = min(_SUFFIX.sub("", target[-1]), _SUFFIX.sub("", source[-1]), key=len)
    for depth in reversed(range(len(source) - 1)):
        if source[depth] != target[depth]:
            target = _without(target, depth)
    return "/".join(target)


def key_of(path: str, docs: str) -> str:
    """The key for a path that names no language. `docs` is the docs folder."""
    inside = path.removeprefix(untagged(f"{docs}/")[0])
    folder, name = posixpath.split(inside)
    stem = posixpath.splitext(name)[0]
    if stem == "README":  # the repository's own README is not the home page of its docs folder
        stem = "readme" if inside == path and not folder and untagged(f"{docs}/")[0] else "index"
    return posixpath.join(folder, f"{stem}.md")


def find_entries(
    paths: Iterable[str], pairs: Iterable[Pair], docs: str, written_in: Callable[[str], Language]
) -> dict[str, Entry]:
    """The pages that these files make, by key. `written_in` reads a file whose path names no language."""
    left = set(paths)
    entries: dict[str, Entry] = {}
    for pair in pairs:
        sides = {pair.source_language: pair.source, pair.target_language: pair.target}
        if files := {language: path for language, path in sides.items() if path in left}:
            left -= {pair.source, pair.target}
            key = _free(key_of(shared_path(pair), docs), entries)
            entries[key] = Entry(key, files, pair)
    # Tagged files go first, so that `x.md` can take the place that `x.zh.md` leaves.
    for path in sorted(left, key=lambda path: (untagged(path)[1] is None, path)):
        plain, language = untagged(path)
        key = key_of(plain, docs)
        sibling = entries.get(key)
        if sibling and len(sibling.files) == 1 and not sibling.pair and language not in sibling.files:
            entries[key] = Entry(key, {**sibling.files, other(*sibling.files): path})
        else:
            key = _free(key, entries)
            entries[key] = Entry(key, {language or written_in(path): path})
    if HOME not in entries and (home := entries.pop(NESTED_HOME, None)):
        entries[HOME] = Entry(HOME, home.files, home.pair)
    return entries


def _without(parts: list[str], depth: int) -> list[str]:
    """Drop a language folder, and with it the `docs` of a project that keeps one site a language."""
    skip = 2 if parts[depth + 1] == "docs" and depth + 2 < len(parts) else 1
    return parts[:depth] + parts[depth + skip :]


def _free(key: str, taken: dict[str, Entry]) -> str:
    """`key`, or a numbered one if a page already has its address. `a.md` and `a/index.md` have the same."""
    stem = key.removesuffix(".md")
    address = stem.removesuffix("/index")
    number = 1
    while f"{address}.md" in taken or f"{address}/index.md" in taken:
        number += 1
        address = stem = f"{key.removesuffix('.md')}-{number}"
    return f"{stem}.md"
