"""What the site writes itself: indexes and the sitemap."""

from collections.abc import Callable
from html import escape

from twinpage.language import Language
from twinpage.site.model.addresses import get_locale, make_relative
from twinpage.site.model.navigation import MenuFolder
from twinpage.site.model.pages import SitePage
from twinpage.site.model.site import Site

GetTitle = Callable[[MenuFolder | str], str]
"""Returns the title of a folder, or of the page with a key, as plain text."""


def write_index(site: Site, folder: MenuFolder, reader: Language, get_title: GetTitle) -> str:
    """Return the body of a folder's index page: nested lists of the pages in it."""

    def write_link(key: str, title: str) -> str:
        return write_page_link(site, key, reader, text=title, from_key=folder.index_key)

    def write_item(item: MenuFolder | str) -> str:
        title = get_title(item)
        if isinstance(item, str):
            return f"<li>{write_link(item, title)}</li>\n"
        name = write_link(item.index_key, title) if item.index_key in site.pages else escape(title)
        return f"<li>{name}{write_list(item)}</li>\n"

    def write_list(parent: MenuFolder) -> str:
        items = "".join(write_item(item) for item in parent.items if item != parent.index_key)
        return f"<ul>\n{items}</ul>\n"

    return write_list(folder)


def write_page_link(site: Site, key: str, reader: Language, *, text: str, from_key: str) -> str:
    """Return a link from one page of the reader's edition to another."""
    url = make_relative(site.addresses.get_url(key, reader), site.addresses.get_url(from_key, reader))
    locale = get_locale(site.pages[key].choose_language(reader))
    return f'<a href="{escape(url)}" lang="{locale}" dir="auto">{escape(text)}</a>'


def find_alternates(site: Site, page: SitePage, site_url: str) -> dict[str, str]:
    """Return, for each `hreflang`, the address of the version that is really in that language."""
    languages = {}
    for language in site.languages:
        if page.is_available_in(language):
            languages[get_locale(language)] = language
    languages["x-default"] = page.choose_language(site.addresses.default)
    urls = {}
    for hreflang, language in languages.items():
        urls[hreflang] = site_url + site.addresses.get_url(page.key, language)
    return urls


def write_sitemap(site: Site, pages: list[SitePage], site_url: str) -> str:
    """List every canonical address with its alternates. Without `site_url` the sitemap is empty."""
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml">',
    ]
    if site_url:  # a sitemap takes no relative addresses
        for page in pages:
            lines += _write_sitemap_entries(find_alternates(site, page, escape(site_url)))
    return "\n".join([*lines, "</urlset>\n"])


def _write_sitemap_entries(alternates: dict[str, str]) -> list[str]:
    links = ""
    for hreflang, url in alternates.items():
        links += f'<xhtml:link rel="alternate" hreflang="{hreflang}" href="{url}"/>'
    return [f"<url><loc>{url}</loc>{links}</url>" for url in dict.fromkeys(alternates.values())]
