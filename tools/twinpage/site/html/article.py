"""Render one file for one reader: its content, and the notices that go with it."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from html import escape, unescape
from typing import Any
from urllib.parse import unquote

from twinpage.language import Language
from twinpage.markdown.blocks import KEEP, Document, Kind, Notice
from twinpage.runtime.regex import lazy_regex
from twinpage.site.content.includes import IncludedFiles
from twinpage.site.html.headings import OutlineEntry, anchor_headings, ids_in
from twinpage.site.html.hero import Hero
from twinpage.site.html.links import replace_addresses
from twinpage.site.html.mkdocs_syntax import Extensions
from twinpage.site.html.templates import ASIDE, Placeholders
from twinpage.site.html.writer import BlockAnnotation, Writer
from twinpage.site.model.groups import Alignment, PageGroup, originals, shown_lines
from twinpage.site.model.links import PageLinks
from twinpage.site.model.paths import SitePage, locale
from twinpage.site.model.site import Site
from twinpage.site.model.words import SiteWords, words_for

_TITLE_END = "</h1>"
_TWIN = "tp-twin:"
"""Shields a link to another language while the page's own links are rewritten."""
_EMPTY_LINK = lazy_regex(r'<a href="([^"#]+)"></a>')
_NOTHING_TO_READ = lazy_regex(
    r"""
    <!--.*?--> | <(?P<name>h[1-6]|script|style)\b .*? </(?P=name)>
    | <a\ class="tp-badge [^<>]*> [^<]* </a>
    | </?(?!img|svg|video|iframe|object) [^<>]*>     # any tag but a picture's
    """,
    re.DOTALL | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class PageSource:
    """A page as MkDocs hands it over."""

    text: str
    """The file as it is on disk."""
    markdown: str
    """What is left to render of it."""
    meta: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Article:
    html: str
    notice: str
    """It is kept out of `html`, so that the search does not index it."""
    headings: list[OutlineEntry]
    ids: frozenset[str]
    links: PageLinks
    placeholders: Placeholders
    diagrams: int
    title_line: int | None
    """The line of the `title` in its front matter."""

    @property
    def is_blank(self) -> bool:
        """Whether it shows no more than headings and placeholders."""
        return not _NOTHING_TO_READ.sub("", ASIDE.sub("", self.html)).strip()

    def framed(self, html: str, title: str) -> str:
        """`html` with the notice under its title. `title` is for a page that has no heading for it."""
        head, end, rest = html.partition(_TITLE_END)
        if not end:
            line = f' data-tp="{self.title_line}"' if self.title_line else ""
            return f"<h1{line}>{title}</h1>\n{self.notice}{html}"
        is_first = not re.sub(r"(?s)<!--.*?-->|<[^<>]*>|\s", "", head.partition("<h1")[0])
        return head + end + self.notice + rest if is_first else self.notice + html


def render_article(
    site: Site, entry: SitePage, reader: Language, source: PageSource, extensions: Extensions
) -> Article:
    language = entry.written_in(reader)
    path, document = entry.files[language], site.document(entry.files[language])
    moved = _moved_lines(source.text, source.markdown)
    links = PageLinks(site, path, reader)
    files = IncludedFiles(site.project.tree, site.project.config.encodings, extensions.snippet_roots)
    writer = Writer(path, files, extensions, words_for(language))
    blocks = document.blocks if document else ()
    stale = list(_stale_groups(site, entry, language)) if language is reader else []
    hero = Hero(source.meta, blocks, {block.line: badge for group, badge in stale for block in group.here})
    html = hero.html()
    marks = _stale_marks(stale, hero.shown, moved)
    if language is reader:
        marks += _block_marks(site, entry, language, moved)
    html += writer.page(_without_banners(source.markdown, document, moved), marks)
    html = _with_link_titles(html, links)
    html = replace_addresses(html, links.follow).replace(f'href="{_TWIN}', 'href="')
    html, headings = anchor_headings(html, words_for(reader).permalink)
    ids = ids_in(html)
    html = _without_dead_fragments(html, ids)
    notice = _notice(site, entry, reader)
    title = next((block.line for block in blocks if block.kind is Kind.META and block.label == "title"), None)
    return Article(html, notice, headings, ids, links, writer.placeholders, writer.diagrams, title)


def _alignments(site: Site, entry: SitePage, language: Language) -> list[Alignment]:
    """Those that this language is a side of."""
    return [each for each in site.alignments(entry).values() if language in each.pair.languages]


def _stale_groups(site: Site, entry: SitePage, language: Language) -> Iterator[tuple[PageGroup, str]]:
    """Each group that is behind, with the badge that leads to its place in the original."""
    words = words_for(language)
    labels = {"changed": words.changed, "added": words.added, "removed": words.removed}
    for alignment in _alignments(site, entry, language):
        other = alignment.other(language)
        for group, line in originals(alignment.groups(language)):
            url = _TWIN + site.addresses.twin(entry.key, language, other) + (f"#block-{line}" if line else "")
            badge = (
                f' <a class="tp-badge tp-badge-{group.change}" href="{url}" data-search-exclude="1">'
                f"{labels[group.change]}</a>"
            )
            yield group, badge


def _stale_marks(
    stale: list[tuple[PageGroup, str]], in_hero: set[int], moved: Callable[[int], int]
) -> list[BlockAnnotation]:
    """`in_hero` holds the lines of front matter that have their badges already."""
    marks: list[BlockAnnotation] = []
    for group, badge in stale:
        if lines := shown_lines(group.here):
            marks += (BlockAnnotation(moved(line), None, True, badge) for line in lines)
        elif not group.here:
            marks.append(BlockAnnotation(moved(group.line), None, badge=badge))
        elif group.here[0].line not in in_hero:  # it is not on the page, so the first block speaks for it
            marks.append(BlockAnnotation(1, None, badge=badge))
    return marks


def _block_marks(
    site: Site, entry: SitePage, language: Language, moved: Callable[[int], int]
) -> Iterator[BlockAnnotation]:
    """Each block's line, and an id for those that another language's badges lead to."""
    alignments, wanted = _alignments(site, entry, language), set[int | None]()
    for alignment in alignments:
        wanted.update(line for _, line in originals(alignment.groups(alignment.other(language))))
    document = site.document(entry.files[language])
    original = own.pair.source_language if (own := site.alignments(entry).get(language)) else None
    for block in document.blocks if document and alignments else ():
        if block.kind is not Kind.META:
            kept = language_attributes(original) if original and block.mark == KEEP else ""
            spot = f"block-{block.line}" if block.line in wanted else ""
            wanted.discard(block.line)
            yield BlockAnnotation(moved(block.line), block.line, spot=spot, attributes=kept)


def language_attributes(language: Language) -> str:
    return f' lang="{locale(language)}" dir="{language.direction}"'


def _notice(site: Site, entry: SitePage, reader: Language) -> str:
    """That the page is not translated, is behind or was generated, and how much of it is unreviewed."""
    words, language = words_for(reader), entry.written_in(reader)
    name = words.language.name_of

    def link(other: Language, text: str) -> str:
        return (
            f'<a href="{site.addresses.twin(entry.key, reader, other)}" hreflang="{locale(other)}">{text}</a>'
        )

    if language is not reader:
        title = words.untranslated_title.format(language=name(reader))
        return _box("info", words, title, words.untranslated.format(language=name(language)))
    own, document = site.alignments(entry).get(reader), site.document(entry.files[reader])
    quiet = _unreviewed(own, words) if own else []
    for alignment in _alignments(site, entry, reader):
        if count := sum(group.behind for group in alignment.groups(reader)):
            other = alignment.other(reader)
            body = words.stale[count > 1].format(language=name(other), count=count)
            box = _box("warning", words, words.stale_title, body + link(other, words.read_original))
            return box + _quiet_line(quiet, words)
    if own and (quiet or own.pair.mode.owns_target or (document and document.generated)):
        quiet.insert(0, link(own.other(reader), words.translated.format(language=name(own.other(reader)))))
    return _quiet_line(quiet, words)


def _unreviewed(alignment: Alignment, words: SiteWords) -> list[str]:
    """If any passage is unreviewed, a link to the view that marks them."""
    shown = [each for each in alignment.verdicts if each.is_translation and shown_lines(each.target)]
    count = sum(each.unreviewed for each in shown)
    text = words.unreviewed_count.format(count=count, total=len(shown))
    return [f'<a href="?compare">{text}</a>'] if count else []


def _quiet_line(parts: list[str], words: SiteWords) -> str:
    line = " · ".join(parts)
    return line and f'<p class="tp-translated"{language_attributes(words.language)}>{line}</p>\n'


def _box(kind: str, words: SiteWords, title: str, body: str) -> str:
    return (
        f'<div class="admonition {kind} tp-notice" role="note"{language_attributes(words.language)}>'
        f'<p class="admonition-title">{title}</p><p>{body}</p></div>\n'
    )


def _without_banners(markdown: str, document: Document | None, moved: Callable[[int], int]) -> str:
    """A banner speaks to those who edit the file. Its lines stay, empty."""
    lines = markdown.split("\n")
    for notice, block in document.notices if document else ():
        first, last = moved(block.line) - 1, moved(block.end_line)
        if notice is not Notice.SWITCH and block.source.partition("\n")[0] in "".join(lines[first:last]):
            lines[first:last] = [""] * (last - first)
    return "\n".join(lines)


def _with_link_titles(html: str, links: PageLinks) -> str:
    """A toctree's entry, or MyST's link without a text, shows the title of its page."""

    def titled(found: re.Match[str]) -> str:
        url = unescape(found[1])
        return f'<a href="{found[1]}">{escape(links.title_of(url) or url)}</a>'

    return _EMPTY_LINK.sub(titled, html)


def _without_dead_fragments(html: str, ids: frozenset[str]) -> str:
    def follow(url: str, _: bool) -> str | None:
        is_dead = url.startswith("#") and url[1:] not in ids and unquote(url[1:]) not in {"", "top", *ids}
        return None if is_dead else url

    return replace_addresses(html, follow)


def _moved_lines(text: str, markdown: str) -> Callable[[int], int]:
    """Where each line of a file is once its front matter is gone and other plugins have had their say."""
    before, after = text.rstrip("\n").split("\n"), markdown.rstrip("\n").split("\n")
    dropped = len(before) - len(after)
    if before[dropped:] == after:
        return lambda line: line - dropped
    places = [0]
    for tag, start, end, new_start, _ in SequenceMatcher(None, before, after).get_opcodes():
        places += (new_start + 1 + (step if tag == "equal" else 0) for step in range(end - start))
    return lambda line: places[min(line, len(places) - 1)]
