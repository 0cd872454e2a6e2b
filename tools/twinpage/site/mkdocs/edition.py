"""One language's edition of the site, as MkDocs builds it.

Here a `page` is MkDocs's own object, and a `site_page` is ours.
"""

from dataclasses import dataclass, field
from html import escape, unescape
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents

from twinpage.language import Language
from twinpage.site.html import generated, head, not_found
from twinpage.site.html.article import Article, PageSource, render_article
from twinpage.site.html.headings import OutlineEntry
from twinpage.site.html.mkdocs_syntax import Extensions
from twinpage.site.html.status import write_status_page
from twinpage.site.mkdocs.files import PageFile
from twinpage.site.mkdocs.menu import Menu
from twinpage.site.model.addresses import get_locale
from twinpage.site.model.keys import HOME, STATUS, is_index
from twinpage.site.model.navigation import MenuFolder
from twinpage.site.model.pages import SitePage
from twinpage.site.model.site import Site
from twinpage.site.model.status import SiteStatus
from twinpage.site.model.words import load_words

_UNTRANSLATED_BOOST = 0.5
"""An untranslated page counts for half as much in the search."""


@dataclass
class Edition:
    """The site for the readers of one language, and what has been rendered of it."""

    site: Site
    reader: Language
    files: dict[str, PageFile]
    """By the key of their page."""
    menu: Menu
    config: MkDocsConfig
    site_url: str
    """The public address with a slash at its end, or "" if it is unknown."""
    articles: dict[str, Article] = field(default_factory=dict)
    search_index: str | None = None
    _blank_indexes: set[str] = field(default_factory=set)
    """The keys of the index pages that have nothing to read, and so get a list of pages."""

    @property
    def prefix(self) -> str:
        """What the addresses of this edition start with."""
        return self.site.addresses.get_prefix(self.reader)

    @property
    def has_diagrams(self) -> bool:
        return any(article.diagrams for article in self.articles.values())

    def render(self, page: Page, markdown: str, extensions: Extensions) -> str:
        """Do for a page all that `Page.render` does, and return its content."""
        site_page = _get_site_page(page)
        key = site_page.key
        path = site_page.choose_file(self.reader)
        if path is None:
            return ""
        source = PageSource(self.files[key].text, markdown, page.meta)
        article = render_article(self.site, site_page, self.reader, source, extensions)
        self.articles[key] = article
        page.markdown = markdown
        page.toc = _build_table_of_contents(article.headings)
        page.present_anchor_ids = set(article.ids)
        # The theme takes these texts for HTML.
        titles = (heading.title for heading in article.headings if heading.level == 1)
        page._title_from_render = escape(next(titles, self.site.read_front_matter(path, "title")))
        for name in page.meta.keys() & {"title", "description", "author"}:
            page.meta[name] = escape(str(page.meta[name]))
        if self.site.repository and not _has_own_edit_links(self.config):
            page.edit_url = self.site.repository.make_link("edit", path)
        if not site_page.is_available_in(self.reader):
            page.meta.setdefault("search", {"boost": _UNTRANSLATED_BOOST})
        if is_index(key) and (article.is_blank or self.site.is_language_switch(key)):
            self._blank_indexes.add(key)
        return article.html

    def generate_pages(self, status: SiteStatus) -> None:
        """Write the pages that have no file. They show the titles of the others, so they come last."""
        pages = {}
        for key, file in self.files.items():
            if file.page and not file.site_page.files:
                pages[key] = file.page
        folders = {key: self._build_folder(key) for key in pages if key != STATUS}
        titles = {key: self.menu.choose_folder_title(folder) for key, folder in folders.items()}
        titles |= {HOME: self.config.site_name, STATUS: load_words(self.reader).status}
        for key, page in pages.items():  # first, since they also show each other's titles
            page._title_from_render = escape(titles[key])
        for key, page in pages.items():
            if key == STATUS:
                body = write_status_page(self.site, status, self.reader, self._get_title)
            else:
                body = generated.write_index(self.site, folders[key], self.reader, self._get_title)
            page.content = f'<h1>{escape(titles[key])}</h1>\n<div data-search-exclude="1">{body}</div>'
            page.edit_url = None

    def prepare_for_theme(self, page: Page, context: dict[str, Any]) -> None:
        """Add what surrounds the content: notices, the canonical address, alternates and the switch."""
        site_page = _get_site_page(page)
        key = site_page.key
        if article := self.articles.get(key):
            content = page.content or ""
            title = str(page.title)
            if key in self._blank_indexes:
                folder = self._build_folder(key)
                content += generated.write_index(self.site, folder, self.reader, self._get_title)
                title = escape(self.config.site_name if key == HOME else self._get_title(folder))
            page.content = article.add_notice(content, title)
        alternates = generated.find_alternates(self.site, site_page, self.site_url)
        self.config.extra["alternate"] = [{"lang": name, "link": url} for name, url in alternates.items()]
        if page.canonical_url:
            page.canonical_url = alternates[get_locale(site_page.choose_language(self.reader))]
        context["twinpage"] = self.build_controls(site_page)

    def build_controls(self, site_page: SitePage, top: str | None = None) -> dict[str, Any]:
        """Return what the header's template shows. With `top`, its links start there and not at the page."""
        addresses = self.site.addresses
        links = []
        for language in self.site.languages:
            if top:
                url = top + addresses.get_url(site_page.key, language)
            else:
                url = addresses.get_twin_url(site_page.key, self.reader, language)
            name = addresses.get_language_name(language)
            is_current = language is self.reader
            links.append({"url": url, "locale": get_locale(language), "name": name, "current": is_current})
        has_partner = bool(head.list_partners(self.site, site_page, self.reader))
        can_compare = has_partner and site_page.key not in self._blank_indexes
        return {"words": load_words(self.reader), "languages": links, "compare": can_compare}

    def finish_page(self, page: Page, html: str, mermaid_url: str | None) -> str:
        """Add the scripts, languages and search to the HTML that the theme has made of a page."""
        site_page = _get_site_page(page)
        page_data = head.build_page_data(self.site, site_page, self.reader) | {"mermaid": mermaid_url}
        html = head.add_scripts(html, page_data)
        if site_page.key == HOME:  # MkDocs takes only the default language's for a home page
            name = self.config.site_name
            html = html.replace(f"<title>{page.title} - {name}</title>", f"<title>{name}</title>", 1)
        html = head.set_languages(html, site_page.choose_language(self.reader), self.reader)
        return head.redirect_search(html, self.prefix)

    def finish_not_found_page(self, html: str) -> str:
        """Do the same for this edition's 404 page, whose links start at a stand-in for the site's top."""
        page_data = head.build_page_data(self.site, SitePage(HOME), self.reader)
        html = head.add_scripts(html, page_data | {"top": not_found.TOP, "entrance": False})
        html = head.set_languages(html, self.reader, self.reader)
        return head.redirect_search(html, self.prefix)

    def write_sitemap(self) -> str:
        """Return the sitemap of all editions."""
        site_pages = [file.site_page for file in self.files.values() if not file.is_draft]
        return generated.write_sitemap(self.site, site_pages, self.site_url)

    def list_search_aliases(self) -> dict[str, str]:
        """Return, by address, the words in the reader's language that find each untranslated page."""
        aliases = {}
        for key, file in self.files.items():
            if not file.site_page.is_available_in(self.reader):
                aliases[self.site.addresses.get_url(key, self.reader)] = self.menu.translate_key(key)
        return aliases

    def _build_folder(self, index_key: str) -> MenuFolder:
        return self.menu.build_folder(index_key.removesuffix(HOME))

    def _get_title(self, item: MenuFolder | str) -> str:
        if isinstance(item, MenuFolder):
            return self.menu.choose_folder_title(item)
        page = self.files[item].page
        return unescape(str(page.title)) if page and page.title else item


def _get_site_page(page: Page) -> SitePage:
    assert isinstance(page.file, PageFile)
    return page.file.site_page


def _has_own_edit_links(config: MkDocsConfig) -> bool:
    """Tell the user's own setting from MkDocs's guess, which is the branch `master` and the folder `docs`."""
    return bool(config.edit_uri_template) or config.edit_uri not in (None, "edit/master/docs/")


def _build_table_of_contents(headings: list[OutlineEntry]) -> TableOfContents:
    top_links: list[AnchorLink] = []
    parents: list[AnchorLink] = []
    for heading in headings:
        link = AnchorLink(heading.label, escape(heading.id), heading.level)
        while parents and parents[-1].level >= heading.level:
            parents.pop()
        siblings = parents[-1].children if parents else top_links
        siblings.append(link)
        parents.append(link)
    return TableOfContents(top_links)
