"""Finish a page that the theme has rendered: its languages, our script, and its own search index."""

import json
import re
from typing import Any

from twinpage.language import Language
from twinpage.markdown.blocks import LOCAL
from twinpage.runtime.regex import lazy_regex
from twinpage.site.model.addresses import get_locale, make_relative
from twinpage.site.model.groups import Alignment
from twinpage.site.model.keys import HOME
from twinpage.site.model.pages import SitePage
from twinpage.site.model.site import Site
from twinpage.site.model.words import load_words
from twinpage.sync.verdicts import stale_states

# How the addresses of the two search workers start.
THEME_WORKER = "assets/javascripts/workers/search."
OUR_WORKER = "assets/javascripts/workers/twinpage-search."

_THEME_SETTINGS = lazy_regex(
    r"""
    (?P<tag> <script\ id="__config"\ type="application/json"> )
    (?P<json> .*? ) (?=</script>)
    """,
    re.DOTALL | re.VERBOSE,
)


def build_page_data(site: Site, page: SitePage, reader: Language) -> dict[str, Any]:
    """Return what the site's scripts need to know about a page."""
    addresses = site.addresses
    words = load_words(reader)
    languages = {}
    for language in site.languages:
        languages[get_locale(language)] = {
            "url": addresses.get_twin_url(page.key, reader, language),
            "name": addresses.get_language_name(language),
            "direction": language.direction,
            "sections": _pair_sections(site, page, reader, language),
        }
    alignment = site.align_translations(page).get(reader)
    return {
        "top": make_relative("", addresses.get_url(page.key, reader)),
        "locale": get_locale(reader),
        # Only this page may send a reader on to their own language.
        "entrance": page.key == HOME and reader is addresses.default,
        "languages": languages,
        "partners": [get_locale(partner) for partner in list_partners(site, page, reader)],
        "rows": _build_rows(alignment) if alignment else None,
        "words": {
            "original": words.original,
            "translation": words.translation,
            "choose": words.choose_language,
            "nothing": words.no_counterpart,
            "local": words.local,
            "unreviewed": words.unreviewed,
            "failed": words.compare_failed,
        },
    }


def list_partners(site: Site, page: SitePage, reader: Language) -> list[Language]:
    """Return the languages that a page can be set beside: its source's, or else its translations'."""
    alignments = site.align_translations(page)
    if reader in alignments:
        return [alignments[reader].pair.source_language]
    translations = []
    for language, alignment in alignments.items():
        if alignment.pair.source_language is reader:
            translations.append(language)
    return translations


def _pair_sections(
    site: Site, page: SitePage, reader: Language, edition: Language
) -> list[tuple[str, str]] | None:
    """Pair each heading's id with its id in another edition. Return None if the ids are the same there."""
    own_language = page.choose_language(reader)
    twin_language = page.choose_language(edition)
    if own_language is twin_language or not page.files:
        return None
    return list(site.map_anchors(page, own_language, twin_language).items())


def _build_rows(alignment: Alignment) -> list[list[Any]]:
    """Return a row of the side-by-side view for each group, such as `[[12], [12, 14], "stale"]`.

    It holds the lines in the source, the lines in the translation, and then any flags.
    """
    stale = stale_states(alignment.pair.mode)
    rows = []
    for verdict in alignment.verdicts:
        source_lines = [block.line for block in verdict.source]
        target_lines = [block.line for block in verdict.target]
        row: list[Any] = [source_lines, target_lines]
        if verdict.state in stale:
            row.append("stale")
        if verdict.blocks[0].mark == LOCAL:
            row.append(LOCAL)
        if verdict.unreviewed:
            row.append("unreviewed")
        rows.append(row)
    return rows


def add_scripts(html: str, page_data: dict[str, Any]) -> str:
    """Put the page's data and the language script in the head, so that a redirect precedes any drawing."""
    script = f'<script src="{page_data["top"]}assets/twinpage/language.js"></script>\n'
    return html.replace("</head>", f"{write_json_script('tp-page', page_data)}{script}</head>", 1)


def write_json_script(element_id: str, data: object) -> str:
    """Return a script element that only holds data."""
    return f'<script id="{element_id}" type="application/json">{_write_json(data)}</script>\n'


def set_languages(html: str, content: Language, reader: Language) -> str:
    """Set a page's `lang` and `dir`. An untranslated page is in one language, with menus in the reader's."""
    html = re.sub('<html lang="[^"]*"', f'<html lang="{get_locale(content)}"', html, count=1)
    if content is reader:
        return html
    html = html.replace("<body ", f'<body lang="{get_locale(reader)}" ', 1)
    if content.direction != reader.direction:
        content_class = 'class="md-content"'
        html = html.replace(f"<div {content_class}", f'<div dir="{content.direction}" {content_class}', 1)
    article_class = 'class="md-content__inner'
    return html.replace(
        f"<article {article_class}", f'<article lang="{get_locale(content)}" {article_class}', 1
    )


def redirect_search(html: str, prefix: str) -> str:
    """Point the theme at our search worker, and at the index under `prefix`."""

    def change_settings(script: re.Match[str]) -> str:
        settings = json.loads(script["json"])
        settings["base"] = f"{settings['base'].rstrip('/')}/{prefix}"
        if isinstance(settings["search"], dict):  # MaterialX names the index itself
            settings["search"]["options"]["indexUrl"] = f"{settings['base']}search/search_index.json"
        return script["tag"] + _write_json(settings).replace(THEME_WORKER, OUR_WORKER)

    return _THEME_SETTINGS.sub(change_settings, html)


def _write_json(data: object) -> str:
    """Return JSON that cannot end the script element that holds it."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
