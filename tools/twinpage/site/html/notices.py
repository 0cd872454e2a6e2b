"""Tell the reader of a page that it is untranslated, stale, generated or unreviewed."""

from collections.abc import Iterator

from twinpage.language import Language
from twinpage.site.model.addresses import get_locale
from twinpage.site.model.groups import Alignment, StaleGroup, list_shown_lines
from twinpage.site.model.pages import SitePage
from twinpage.site.model.site import Site
from twinpage.site.model.words import SiteWords, load_words

TWIN_SCHEME = "tp-twin:"
"""Shields a badge's link to another language while the page's own links are rewritten."""


def write_notice(site: Site, page: SitePage, reader: Language) -> str:
    """Return what goes under a page's title, or "" if there is nothing to say."""
    words = load_words(reader)
    name_of = words.language.name_of
    if not page.is_available_in(reader):
        title = words.untranslated_title.format(language=name_of(reader))
        body = words.untranslated.format(language=name_of(page.choose_language(reader)))
        return _write_box("info", title, body, words)
    stale_box = _write_stale_box(site, page, reader)
    alignment = site.align_translations(page).get(reader)
    if not alignment:  # this is the original
        return stale_box
    remarks = []
    unreviewed_link = _write_unreviewed_link(alignment, words)
    document = site.read_document(page.files[reader])
    is_generated = alignment.pair.mode.owns_target or (document and document.generated)
    if not stale_box and (is_generated or unreviewed_link):  # the box has its own link to the original
        original = alignment.get_other_language(reader)
        text = words.translated.format(language=name_of(original))
        remarks.append(_write_twin_link(site, page, reader, original, text))
    if unreviewed_link:
        remarks.append(unreviewed_link)
    if not remarks:
        return stale_box
    attributes = write_language_attributes(words.language)
    return f'{stale_box}<p class="tp-translated"{attributes}>{" · ".join(remarks)}</p>\n'


def write_stale_badges(site: Site, page: SitePage, language: Language) -> Iterator[tuple[StaleGroup, str]]:
    """Yield each group that is behind, with a badge that leads to its place in the original."""
    words = load_words(language)
    labels = {"changed": words.changed, "added": words.added, "removed": words.removed}
    for alignment in site.list_alignments(page, language):
        twin_url = site.addresses.get_twin_url(page.key, language, alignment.get_other_language(language))
        for group in alignment.find_stale_groups(language):
            fragment = f"#block-{group.twin_line}" if group.twin_line else ""
            badge = (
                f' <a class="tp-badge tp-badge-{group.change}" href="{TWIN_SCHEME}{twin_url}{fragment}"'
                f' data-search-exclude="1">{labels[group.change]}</a>'
            )
            yield group, badge


def write_language_attributes(language: Language) -> str:
    """Return the `lang` and `dir` attributes for an element, after a space."""
    return f' lang="{get_locale(language)}" dir="{language.direction}"'


def _write_stale_box(site: Site, page: SitePage, reader: Language) -> str:
    """Return a warning about the first twin that the page is behind, or ""."""
    words = load_words(reader)
    for alignment in site.list_alignments(page, reader):
        stale_groups = list(alignment.find_stale_groups(reader))
        if not stale_groups:
            continue
        original = alignment.get_other_language(reader)
        singular, plural = words.stale
        template = singular if len(stale_groups) == 1 else plural
        body = template.format(language=words.language.name_of(original), count=len(stale_groups))
        link = _write_twin_link(site, page, reader, original, words.read_original)
        return _write_box("warning", words.stale_title, body + link, words)
    return ""


def _write_unreviewed_link(alignment: Alignment, words: SiteWords) -> str:
    """Return a link to the view that marks the unreviewed passages, or "" if there are none."""
    passages = unreviewed = 0
    for verdict in alignment.verdicts:
        if verdict.is_translation and list_shown_lines(verdict.target):
            passages += 1
            unreviewed += verdict.unreviewed
    if not unreviewed:
        return ""
    return f'<a href="?compare">{words.unreviewed_count.format(count=unreviewed, total=passages)}</a>'


def _write_twin_link(site: Site, page: SitePage, reader: Language, language: Language, text: str) -> str:
    url = site.addresses.get_twin_url(page.key, reader, language)
    return f'<a href="{url}" hreflang="{get_locale(language)}">{text}</a>'


def _write_box(kind: str, title: str, body: str, words: SiteWords) -> str:
    return (
        f'<div class="admonition {kind} tp-notice" role="note"{write_language_attributes(words.language)}>'
        f'<p class="admonition-title">{title}</p><p>{body}</p></div>\n'
    )
