"""Where a page lives in each language's edition of the site."""

import posixpath
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from urllib.parse import quote

from twinpage.language import CHINESE, LANGUAGES, Language
from twinpage.project.config import Layout
from twinpage.project.discovery import languages_of
from twinpage.project.pairs import Pair


@dataclass(frozen=True, slots=True)
class Addresses:
    """The addresses of a site. The first language is at its top, and every other one is in a folder."""

    languages: tuple[Language, ...]
    directory_urls: bool = True
    """Whether `x.md` becomes `x/index.html` and not `x.html`."""

    @property
    def default(self) -> Language:
        return self.languages[0]

    def get_prefix(self, language: Language) -> str:
        """Return what the addresses of a language's edition start with, such as `zh/`."""
        return "" if language is self.default else f"{get_locale(language)}/"

    def get_output_path(self, key: str, language: Language) -> str:
        """Return the path of the HTML file that a page is built into."""
        stem = key.removesuffix(".md")
        needs_own_folder = self.directory_urls and posixpath.basename(stem) != "index"
        ending = "/index.html" if needs_own_folder else ".html"
        return self.get_prefix(language) + stem + ending

    def get_url(self, key: str, language: Language) -> str:
        """Return the address of a page, from the top of the site."""
        path = self.get_output_path(key, language)
        return quote(path.removesuffix("index.html") if self.directory_urls else path)

    def get_twin_url(self, key: str, reader: Language, language: Language) -> str:
        """Return the relative address that leads from a page in the reader's edition to it in `language`."""
        return make_relative(self.get_url(key, language), self.get_url(key, reader))

    def get_language_name(self, language: Language) -> str:
        """Return the name that the language switch shows. Chinese names its script only beside another."""
        chinese_editions = sum(edition.tag.language == CHINESE.tag.language for edition in self.languages)
        if language is CHINESE and chinese_editions == 1:
            return CHINESE.name_of(CHINESE)
        return language.own_name


def get_locale(language: Language) -> str:
    """Return the name of a language's folder in the site, which is also its `lang` attribute."""
    return "zh" if language is CHINESE else language.code


def list_site_languages(layouts: Iterable[Layout], pairs: Sequence[Pair]) -> tuple[Language, ...]:
    """Return every configured language, starting with the source language of most pairs."""
    configured: list[Language] = []
    for layout in layouts:
        configured += languages_of(layout)
    languages = tuple(dict.fromkeys(configured or LANGUAGES))
    sources = [pair.source_language for pair in pairs]
    usual_source = max(languages, key=lambda language: (sources.count(language), language is CHINESE))
    return put_first(usual_source, languages)


def put_first(first: Language, languages: Iterable[Language]) -> tuple[Language, ...]:
    """Return the languages with `first` moved to the front."""
    return first, *(language for language in languages if language is not first)


def make_relative(url: str, page_url: str) -> str:
    """Return `url` as a link from the page at `page_url`. Both start at the top of the site."""
    *folders, name = url.split("/")
    *page_folders, _ = page_url.split("/")
    shared = 0
    for folder, page_folder in zip(folders, page_folders, strict=False):
        if folder != page_folder:
            break
        shared += 1
    steps_up = [".."] * (len(page_folders) - shared)
    return "/".join([*steps_up, *folders[shared:], name]) or "./"
