"""What the site writes itself: indexes, the translation status and the sitemap."""

from collections.abc import Callable
from html import escape

from twinpage.language import Language
from twinpage.site.navigation import Folder
from twinpage.site.paths import Entry, relative
from twinpage.site.sections import blocks_in_sync
from twinpage.site.site import STATUS, Site
from twinpage.site.words import WORDS, Words
from twinpage.sync.comparison import Comparison

Title = Callable[[Folder | str], str]
"""The title of a folder, or of the page with a key, as plain text."""


def index_list(site: Site, folder: Folder, reader: Language, title: Title) -> str:
    """The body of a folder's index page."""
    here = f"{folder.path}index.md"

    def item(member: Folder | str) -> str:
        if isinstance(member, Folder):
            index = f"{member.path}index.md"
            name = _link(site, index, here, reader, title(member)) if index in site.entries else ""
            return f"<li>{name or escape(title(member))}{listing(member)}</li>\n"
        return f"<li>{_link(site, member, here, reader, title(member))}</li>\n"

    def listing(parent: Folder) -> str:
        members = (member for member in parent.items if member != f"{parent.path}index.md")
        return f"<ul>\n{''.join(map(item, members))}</ul>\n"

    return listing(folder)


def status_table(site: Site, reader: Language, title: Title) -> str:
    """The body of the status page. Pairs that need work come first."""
    words = WORDS[reader]
    comparisons = sorted(site.comparisons.values(), key=lambda each: each.state == "synced")
    if not comparisons:
        return f"<p>{words.no_pairs}</p>"
    counts = [blocks_in_sync(each.pair, each.verdicts) for each in comparisons]
    rows = (
        f"<tr><td>{_pair_name(site, each, reader, title)}</td>"
        f'<td><span class="tp-state" data-state="{each.state}">{words.states[each.state]}</span></td>'
        f"<td>{_bar(*count, words) if count[1] else '—'}</td></tr>\n"
        for each, count in zip(comparisons, counts, strict=True)
    )
    synced = sum(each.state == "synced" for each in comparisons)
    head = "".join(f'<th scope="col">{name}</th>' for name in (words.page, words.state, words.in_sync))
    return (
        f"<p>{words.summary.format(pairs=len(comparisons), synced=synced)}</p>\n"
        f"<p>{_bar(sum(done for done, _ in counts), sum(total for _, total in counts), words)}</p>\n"
        f'<table class="tp-status"><thead><tr>{head}</tr></thead><tbody>\n{"".join(rows)}</tbody></table>\n'
    )


def alternates(site: Site, entry: Entry, top: str) -> dict[str, str]:
    """For each `hreflang`, the address of the version that is really in that language."""
    default = site.addresses.default
    languages = {
        WORDS[language].locale: language for language in WORDS if entry.written_in(language) is language
    }
    languages["x-default"] = entry.written_in(default)
    return {name: top + site.addresses.url(entry.key, language) for name, language in languages.items()}


def sitemap(site: Site, entries: list[Entry], top: str) -> str:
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


def _pair_name(site: Site, comparison: Comparison, reader: Language, title: Title) -> str:
    pair = comparison.pair
    paths = [pair.source, pair.target][:: 1 if reader is pair.source_language else -1]
    path = next((path for path in paths if path in site.project.tree.paths), pair.source)
    if path in site.by_path:
        key = site.by_path[path][0].key
        breakable = escape(path).replace("/", "/<wbr>")
        return f"{_link(site, key, STATUS, reader, title(key))}<small>{breakable}</small>"
    if site.repository:
        return f'<a href="{escape(site.repository.link("file", path))}">{escape(path)}</a>'
    return escape(path)


def _link(site: Site, key: str, here: str, reader: Language, text: str) -> str:
    url = relative(site.addresses.url(key, reader), site.addresses.url(here, reader))
    language = WORDS[site.entries[key].written_in(reader)].locale
    return f'<a href="{escape(url)}" lang="{language}">{escape(text)}</a>'


def _bar(done: int, total: int, words: Words) -> str:
    bar = f'<progress value="{done}" max="{total or 1}" aria-label="{words.in_sync}"></progress>'
    return f'<span class="tp-bar">{bar}<span>{done} / {total}</span></span>'
