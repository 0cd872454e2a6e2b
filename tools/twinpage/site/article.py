"""Render one file for one reader: its content, and the notices and controls that go with it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from html import escape

from twinpage.language import Language
from twinpage.markdown.blocks import Kind
from twinpage.site.links import Links
from twinpage.site.paths import Entry
from twinpage.site.render.headings import Heading, anchor_headings, ids_in
from twinpage.site.render.islands import Dialect
from twinpage.site.render.writer import Mark, to_html
from twinpage.site.sections import Passage, originals, twin_anchors
from twinpage.site.site import Site
from twinpage.site.words import WORDS, Words, other

_TITLE = re.compile(r'(?:<span class="tp-spot"[^>]*></span>)*<h1\b.*?</h1>', re.DOTALL)
_TWIN = "tp-twin:"
"""Stands for the other language's address until the page's own links have been rewritten."""


@dataclass(frozen=True, slots=True)
class Article:
    html: str
    tools: str
    notice: str
    """This and the tools are kept apart, so that the search does not index them."""
    headings: list[Heading]
    ids: frozenset[str]
    links: Links
    sections: dict[str, str] | None
    """For each heading's id, its id in the other language. None when both readers get this file."""

    def framed(self, html: str) -> str:
        """`html` with the tools above it, and the notice under its title."""
        title = _TITLE.match(html)
        end = title.end() if title else 0
        return self.tools + html[:end] + self.notice + html[end:]


def render_article(
    site: Site, entry: Entry, reader: Language, text: str, markdown: str, dialect: Dialect
) -> Article:
    """`text` is the file as it is on disk, and `markdown` is what is left to render of it."""
    language, words = entry.written_in(reader), WORDS[reader]
    twin = escape(site.addresses.twin(entry.key, reader))
    mine, theirs = site.passages(entry, language), site.passages(entry, other(language))
    marks = _marks(mine, theirs, words, _moved_lines(text, markdown))
    links = Links(site, entry.files[language], reader)
    html = links.rewrite(to_html(markdown, dialect, WORDS[language].alerts, marks))
    html, headings = anchor_headings(html.replace(f'href="{_TWIN}', f'href="{twin}'), words.permalink)

    notice = ""
    name = reader.names[other(reader).code]
    if language is not reader:
        notice = _notice("info", words, words.untranslated_title, words.untranslated.format(language=name))
    elif count := sum(passage.behind for passage in mine):
        link = f'<a href="{twin}" hreflang="{WORDS[other(reader)].locale}">{words.read_original}</a>'
        body = words.stale.format(language=name, places=words.places[count > 1].format(count=count))
        notice = _notice("warning", words, words.stale_title, body + link)
    sections = twin_anchors(mine) if len(entry.files) == 2 else None
    return Article(
        html, _compare_button(words) if mine else "", notice, headings, ids_in(html), links, sections
    )


def _marks(
    mine: list[Passage], theirs: list[Passage], words: Words, moved: Callable[[int], int]
) -> Iterator[Mark]:
    badges = {passage.number: _badge(passage, original, words) for passage, original in originals(mine)}
    wanted = {original.number for _, original in originals(theirs) if original}
    for passage in mine:
        badge = badges.get(passage.number, "")
        if not passage.here:
            yield Mark(moved(passage.line), None, badge=badge)
        for block in passage.here:
            if block.kind is Kind.META:  # it is not in the article, so the nearest block speaks for it
                yield Mark(1, None, badge=badge)
                continue
            spot = _spot(passage) if passage.number in wanted else ""
            wanted.discard(passage.number)
            yield Mark(moved(block.line), passage.number, passage.behind, badge, spot)


def _spot(passage: Passage) -> str:
    return f"block-{passage.number}"


def _badge(passage: Passage, original: Passage | None, words: Words) -> str:
    label = {"changed": words.changed, "added": words.added, "removed": words.removed}[passage.change]
    url = _TWIN + (f"#{_spot(original)}" if original else "")
    data = f'data-group="{passage.number}" data-search-exclude="1"'
    return f' <a class="tp-badge tp-badge-{passage.change}" href="{url}" {data}>{label}</a>'


def _notice(kind: str, words: Words, title: str, body: str) -> str:
    return (
        f'<div class="admonition {kind} tp-notice" role="note" lang="{words.locale}">'
        f'<p class="admonition-title">{title}</p><p>{body}</p></div>\n'
    )


def _compare_button(words: Words) -> str:
    return (
        '<div class="tp-tools"><button class="tp-compare-button" type="button" aria-pressed="false" hidden>'
        f'{words.compare}</button><span class="tp-compare-failure" role="alert"></span></div>\n'
    )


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
