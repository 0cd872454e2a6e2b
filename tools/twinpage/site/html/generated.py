"""What the site writes itself: indexes and the sitemap."""

from collections.abc import Callable
from html import escape

from twinpage.language import Language
from twinpage.site.model.navigation import MenuFolder
from twinpage.site.model.paths import SitePage, locale, relative
from twinpage.site.model.site import Site

Title = Callable[[MenuFolder | str], str]
"""The title of a folder, or of the page with a key, as plain text."""


def index_list(site: Site, folder: MenuFolder, reader: Language, title: Title) -> str:
    """The body of a folder's index page."""
    here = f"{folder.path}index.md"

    def item(member: MenuFolder | str) -> str:
        if isinstance(member, MenuFolder):
            index = f"{member.path}index.md"
            name = page_link(site, index, here, reader, title(member)) if index in site.entries else ""
            return f"<li>{name or escape(title(member))}{listing(member)}</li>\n"
        return f"<li>{page_link(site, member, here, reader, title(member))}</li>\n"

    def listing(parent: MenuFolder) -> str:
        members = (member for member in parent.items if member != f"{parent.path}index.md")
        return f"<ul>\n{''.join(map(item, members))}</ul>\n"

    return listing(folder)


def alternates(site: Site, entry: SitePage, top: str) -> dict[str, str]:
    """For each `hreflang`, the address of the version that is really in that language."""
    languages = {locale(each): each for each in site.languages if entry.written_in(each) is each}
    languages["x-default"] = entry.written_in(site.addresses.default)
    return {name: top + site.addresses.url(entry.key, language) for name, language in languages.items()}


def sitemap(site: Site, entries: list[SitePage], top: str) -> str:
    """Every canonical address with its alternates. A sitemap takes no relative ones, so it needs `top`."""
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:xhtml="http://www.w3.org/1999/xhtml">',
    ]
    for entry in entries if top else ():
        urls = alternates(site, entry, escape(top))
        links = "".join(
            f'<xhtml:link rel="alternate" hreflang="{k}" href="{url}"/>' for k, url in urls.items()
        )
        lines += (f"<url><loc>{url}</loc>{links}</url>" for url in dict.fromkeys(urls.values()))
    return "\n".join([*lines, "</urlset>\n"])


def page_link(site: Site, key: str, here: str, reader: Language, text: str) -> str:
    url = relative(site.addresses.url(key, reader), site.addresses.url(here, reader))
    language = locale(site.entries[key].written_in(reader))
    return f'<a href="{escape(url)}" lang="{language}" dir="auto">{escape(text)}</a>'
