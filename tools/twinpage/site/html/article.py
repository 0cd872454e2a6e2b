"""Render one file for one reader: its content, and the notices that go with it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from difflib import SequenceMatcher
from html import escape, unescape
from typing import Any
from urllib.parse import unquote

from twinpage.language import Language
from twinpage.markdown.blocks import KEEP, Block, Document, Kind, Notice
from twinpage.runtime.regex import lazy_regex
from twinpage.site.content.includes import IncludedFiles
from twinpage.site.html.annotations import BlockAnnotation
from twinpage.site.html.headings import OutlineEntry, anchor_headings, find_ids
from twinpage.site.html.hero import write_hero
from twinpage.site.html.links import replace_addresses
from twinpage.site.html.mkdocs_syntax import Extensions
from twinpage.site.html.notices import (
    TWIN_SCHEME,
    write_language_attributes,
    write_notice,
    write_stale_badges,
)
from twinpage.site.html.placeholders import ASIDE, Placeholders
from twinpage.site.html.writer import write_page
from twinpage.site.model.groups import StaleGroup, list_shown_lines
from twinpage.site.model.links import PageLinks
from twinpage.site.model.pages import SitePage
from twinpage.site.model.site import Site
from twinpage.site.model.words import load_words

_LineMap = Callable[[int], int]
"""Turns a line of the file into the line of the Markdown that is rendered."""

_EMPTY_LINK = lazy_regex(r'<a href="([^"#]+)"></a>')
_MARKUP_OR_SPACE = lazy_regex(r"(?s)<!--.*?-->|<[^<>]*>|\s")
_NOTHING_TO_READ = lazy_regex(
    r"""
      <!--.*?-->                                                # a comment
    | <(?P<name>h[1-6]|script|style)\b .*? </(?P=name)>         # a heading, script or style, whole
    | <a\ class="tp-badge [^<>]*> [^<]* </a>                    # a badge
    | </?(?!img|svg|video|iframe|object) [^<>]*>                # any tag but a picture's
    """,
    re.DOTALL | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class PageSource:
    """A page as MkDocs hands it over."""

    text: str
    """The file as it is on disk."""
    markdown: str
    """What is left to render, once the front matter is gone and other plugins have had their say."""
    front_matter: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Article:
    """A rendered page, without the theme around it."""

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

    def add_notice(self, html: str, title: str) -> str:
        """Return `html` with the notice under its title. A page that has no `h1` gets `title` as one."""
        up_to_title, title_end, rest = html.partition("</h1>")
        if not title_end:
            attributes = f' data-tp="{self.title_line}"' if self.title_line else ""
            return f"<h1{attributes}>{title}</h1>\n{self.notice}{html}"
        before_title, _, _ = up_to_title.partition("<h1")
        has_text_before_title = bool(_MARKUP_OR_SPACE.sub("", before_title))
        if has_text_before_title:
            return self.notice + html
        return up_to_title + title_end + self.notice + rest


def render_article(
    site: Site, page: SitePage, reader: Language, source: PageSource, extensions: Extensions
) -> Article:
    """Render the file that a reader gets for a page, with its stale blocks marked and its links rewritten."""
    language = page.choose_language(reader)
    path = page.files[language]
    blocks = site.read_blocks(path)
    map_line = _map_lines(source.text, source.markdown)

    # A page that only stands in for a missing translation is not annotated.
    badges = list(write_stale_badges(site, page, language)) if language is reader else []
    hero = write_hero(source.front_matter, blocks, _index_badges_by_line(badges))
    annotations = list(_annotate_stale_blocks(badges, hero.shown_lines, map_line))
    if language is reader:
        annotations += _annotate_aligned_blocks(site, page, language, map_line)

    written = write_page(
        path,
        _blank_banners(source.markdown, site.read_document(path), map_line),
        annotations,
        files=IncludedFiles(site.project.tree, site.project.config.encodings, extensions.snippet_roots),
        extensions=extensions,
        words=load_words(language),
    )
    links = PageLinks(site, path, reader)
    html = _fill_empty_links(hero.html + written.html, links)
    html = replace_addresses(html, links.rewrite).replace(f'href="{TWIN_SCHEME}', 'href="')
    html, headings = anchor_headings(html, load_words(reader).permalink)
    ids = find_ids(html)
    return Article(
        html=_unlink_dead_fragments(html, ids),
        notice=write_notice(site, page, reader),
        headings=headings,
        ids=ids,
        links=links,
        placeholders=written.placeholders,
        diagrams=written.diagrams,
        title_line=_find_title_line(blocks),
    )


def _find_title_line(blocks: Sequence[Block]) -> int | None:
    return next((block.line for block in blocks if block.kind is Kind.META and block.label == "title"), None)


def _index_badges_by_line(badges: Sequence[tuple[StaleGroup, str]]) -> dict[int, str]:
    by_line = {}
    for group, badge in badges:
        for block in group.blocks:
            by_line[block.line] = badge
    return by_line


def _annotate_stale_blocks(
    badges: Sequence[tuple[StaleGroup, str]], hero_lines: Set[int], map_line: _LineMap
) -> Iterator[BlockAnnotation]:
    """Yield an annotation for each badge. `hero_lines` are lines of front matter that have theirs already."""
    for group, badge in badges:
        if lines := list_shown_lines(group.blocks):
            for line in lines:
                yield BlockAnnotation(map_line(line), stale=True, badge=badge)
        elif not group.blocks:  # the original has gained a block, which would go here
            yield BlockAnnotation(map_line(group.line), badge=badge)
        elif group.blocks[0].line not in hero_lines:  # hidden front matter, so the first block takes it
            yield BlockAnnotation(1, badge=badge)


def _annotate_aligned_blocks(
    site: Site, page: SitePage, language: Language, map_line: _LineMap
) -> Iterator[BlockAnnotation]:
    """Yield each block's line in the file, and an id for those that another language's badges lead to."""
    alignments = site.list_alignments(page, language)
    if not alignments:
        return
    linked_lines: set[int | None] = set()
    for alignment in alignments:
        twin_groups = alignment.find_stale_groups(alignment.get_other_language(language))
        linked_lines.update(group.twin_line for group in twin_groups)
    source_attributes = ""
    if own_alignment := site.align_translations(page).get(language):
        source_attributes = write_language_attributes(own_alignment.pair.source_language)
    for block in site.read_blocks(page.files[language]):
        if block.kind is Kind.META:
            continue
        anchor = f"block-{block.line}" if block.line in linked_lines else ""
        linked_lines.discard(block.line)  # several blocks may start on one line
        attributes = source_attributes if block.mark == KEEP else ""
        yield BlockAnnotation(map_line(block.line), block.line, anchor=anchor, attributes=attributes)


def _blank_banners(markdown: str, document: Document | None, map_line: _LineMap) -> str:
    """Empty the lines of each banner, which speaks to those who edit the file and not to readers."""
    if not document:
        return markdown
    lines = markdown.split("\n")
    for notice, block in document.notices:
        start = map_line(block.line) - 1
        end = map_line(block.end_line)
        first_line, _, _ = block.source.partition("\n")
        is_still_there = first_line in "".join(lines[start:end])  # another plugin may have changed it
        if notice is not Notice.SWITCH and is_still_there:
            lines[start:end] = [""] * (end - start)
    return "\n".join(lines)


def _fill_empty_links(html: str, links: PageLinks) -> str:
    """Give a toctree's entry, or MyST's link without a text, the title of its page."""

    def fill(link: re.Match[str]) -> str:
        url = unescape(link[1])
        return f'<a href="{link[1]}">{escape(links.find_title(url) or url)}</a>'

    return _EMPTY_LINK.sub(fill, html)


def _unlink_dead_fragments(html: str, ids: frozenset[str]) -> str:
    """Remove the address of each link to a part of this page that does not exist."""

    def keep_if_alive(url: str, _: bool) -> str | None:
        if not url.startswith("#"):
            return url
        fragment = url.removeprefix("#")
        is_alive = fragment in ids or unquote(fragment) in ids or unquote(fragment) in ("", "top")
        return url if is_alive else None

    return replace_addresses(html, keep_if_alive)


def _map_lines(text: str, markdown: str) -> _LineMap:
    """Work out where each line of a file's text is in the Markdown that is left to render."""
    old_lines = text.rstrip("\n").split("\n")
    new_lines = markdown.rstrip("\n").split("\n")
    dropped = len(old_lines) - len(new_lines)
    if old_lines[dropped:] == new_lines:  # only the front matter is gone
        return lambda line: line - dropped
    new_numbers = [0]  # lines count from 1
    for change, old_start, old_end, new_start, _ in SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        length = old_end - old_start
        if change == "equal":
            new_numbers += range(new_start + 1, new_start + 1 + length)
        else:
            new_numbers += [new_start + 1] * length
    return lambda line: new_numbers[min(line, len(new_numbers) - 1)]
