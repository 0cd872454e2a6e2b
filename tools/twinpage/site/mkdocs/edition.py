"""One language's edition of the site, as MkDocs builds it."""

import posixpath
from html import escape, unescape
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents

from twinpage.language import Language
from twinpage.site.html import generated, head, status
from twinpage.site.html.article import Article, PageSource, render_article
from twinpage.site.html.headings import OutlineEntry
from twinpage.site.html.mkdocs_syntax import Extensions
from twinpage.site.mkdocs.files import PageFile
from twinpage.site.mkdocs.menu import Menu
from twinpage.site.model.navigation import MenuFolder, MenuOrder, Titles
from twinpage.site.model.paths import HOME, SitePage, locale
from twinpage.site.model.site import STATUS, Site
from twinpage.site.model.status import StatusRow
from twinpage.site.model.words import words_for


class Edition:
    def __init__(
        self,
        site: Site,
        reader: Language,
        found: dict[str, File],
        titles: Titles,
        order: MenuOrder,
        config: MkDocsConfig,
    ) -> None:
        """`found` holds the files that MkDocs found, by their path in the project."""
        self.site, self.reader, self._config = site, reader, config
        self.prefix = site.addresses.prefix(reader)
        self._top = f"{config.site_url.rstrip('/')}/" if config.site_url else ""
        self.pages = {
            key: PageFile(site, entry, reader, found.get(entry.file_for(reader) or ""), config)
            for key, entry in site.entries.items()
        }
        self.menu = Menu(site, reader, self.pages, titles, order)
        self.articles: dict[str, Article] = {}
        self._listed: set[str] = set()
        """The keys of the index pages that have nothing to read, and so get a list of pages."""
        self.search_index: str | None = None

    def render(self, page: Page, markdown: str, extensions: Extensions) -> str:
        """Do for a page all that `Page.render` does, and return its content."""
        entry = _entry(page)
        path = entry.file_for(self.reader)
        if path is None:
            return ""
        source = PageSource(self.pages[entry.key].text, markdown, page.meta)
        article = render_article(self.site, entry, self.reader, source, extensions)
        self.articles[entry.key] = article
        page.markdown = markdown
        page.toc = _table_of_contents(article.headings)
        page.present_anchor_ids = set(article.ids)
        # The theme takes a title for HTML.
        first = (heading.title for heading in article.headings if heading.level == 1)
        page._title_from_render = escape(next(first, self.site.setting(path, "title")))
        for name in page.meta.keys() & {"title", "description", "author"}:
            page.meta[name] = escape(str(page.meta[name]))
        if self.site.repository and not _has_own_edit_links(self._config):
            page.edit_url = self.site.repository.link("edit", path)
        if entry.written_in(self.reader) is not self.reader:
            page.meta.setdefault("search", {"boost": 0.5})
        if posixpath.basename(entry.key) == HOME and (article.is_blank or self.site.is_switch(entry.key)):
            self._listed.add(entry.key)
        return article.html

    def generate(self, rows: dict[Language, list[StatusRow]]) -> None:
        """Write the pages that have no file. They show the titles of the others, so they come last."""
        made = {key: file.page for key, file in self.pages.items() if file.page and not file.entry.files}
        folders = {key: self.menu.folder(key.removesuffix(HOME)) for key in made if key != STATUS}
        titles = {key: self._title(folder) for key, folder in folders.items()}
        titles |= {HOME: self._config.site_name, STATUS: words_for(self.reader).status}
        for key, page in made.items():
            page._title_from_render = escape(titles[key])
        for key, page in made.items():
            if key == STATUS:
                body = status.status_page(self.site, rows, self.reader, self._title)
            else:
                body = generated.index_list(self.site, folders[key], self.reader, self._title)
            page.content = f'<h1>{escape(titles[key])}</h1>\n<div data-search-exclude="1">{body}</div>'
            page.edit_url = None

    def frame(self, page: Page, context: dict[str, Any]) -> None:
        """Add what surrounds the content: notices, the canonical address, alternates and the switch."""
        entry, reader = _entry(page), self.reader
        if article := self.articles.get(entry.key):
            content, title = page.content or "", str(page.title)
            if entry.key in self._listed:
                folder = self.menu.folder(entry.key.removesuffix(HOME))
                content += generated.index_list(self.site, folder, reader, self._title)
                title = escape(self._config.site_name if entry.key == HOME else self._title(folder))
            page.content = article.framed(content, title)
        urls = generated.alternates(self.site, entry, self._top)
        self._config.extra["alternate"] = [{"lang": name, "link": url} for name, url in urls.items()]
        if page.canonical_url:
            page.canonical_url = urls[locale(entry.written_in(reader))]
        context["twinpage"] = self.controls(entry, None)

    def controls(self, entry: SitePage, top: str | None) -> dict[str, Any]:
        """What the header shows. With `top`, its links start there and not at the page."""
        addresses, reader = self.site.addresses, self.reader
        links = [
            {
                "url": top + addresses.url(entry.key, each)
                if top
                else addresses.twin(entry.key, reader, each),
                "locale": locale(each),
                "name": addresses.name(each),
                "current": each is reader,
            }
            for each in self.site.languages
        ]
        can_compare = bool(head.partners(self.site, entry, reader)) and entry.key not in self._listed
        return {"words": words_for(reader), "languages": links, "compare": can_compare}

    def search_names(self) -> dict[str, str]:
        untranslated = (
            key for key, file in self.pages.items() if file.entry.written_in(self.reader) is not self.reader
        )
        return {self.site.addresses.url(key, self.reader): self.menu.other_names(key) for key in untranslated}

    def finish(self, page: Page, html: str, mermaid: str | None) -> str:
        """`mermaid` is the address of the site's copy of that script, if it has one."""
        entry = _entry(page)
        html = head.with_script(html, head.page_data(self.site, entry, self.reader) | {"mermaid": mermaid})
        if entry.key == HOME:  # MkDocs knows only the default language's for a home page
            name = self._config.site_name
            html = html.replace(f"<title>{page.title} - {name}</title>", f"<title>{name}</title>", 1)
        return head.with_languages(html, entry.written_in(self.reader), self.reader)

    def sitemap(self) -> str:
        entries = [file.entry for file in self.pages.values() if not file.is_draft]
        return generated.sitemap(self.site, entries, self._top)

    def _title(self, item: MenuFolder | str) -> str:
        if isinstance(item, MenuFolder):
            return self.menu.title(item)
        page = self.pages[item].page
        return unescape(str(page.title)) if page and page.title else item


def _entry(page: Page) -> SitePage:
    assert isinstance(page.file, PageFile)
    return page.file.entry


def _has_own_edit_links(config: MkDocsConfig) -> bool:
    """MkDocs's own guess is the branch `master` and the folder `docs`."""
    return bool(config.edit_uri_template) or config.edit_uri not in (None, "edit/master/docs/")


def _table_of_contents(headings: list[OutlineEntry]) -> TableOfContents:
    top: list[AnchorLink] = []
    parents: list[AnchorLink] = []
    for heading in headings:
        link = AnchorLink(heading.label, escape(heading.id), heading.level)
        while parents and parents[-1].level >= heading.level:
            parents.pop()
        (parents[-1].children if parents else top).append(link)
        parents.append(link)
    return TableOfContents(top)
