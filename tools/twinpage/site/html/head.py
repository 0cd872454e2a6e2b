"""Finish a page that the theme has rendered: its languages, our script, and its own search index."""

import json
import re
from typing import Any

from twinpage.language import Language
from twinpage.markdown.blocks import LOCAL
from twinpage.runtime.regex import lazy_regex
from twinpage.site.model.groups import Alignment
from twinpage.site.model.paths import HOME, SitePage, locale, relative
from twinpage.site.model.site import Site
from twinpage.site.model.words import words_for
from twinpage.sync.verdicts import stale_states

STOCK_WORKER, OUR_WORKER = "assets/javascripts/workers/search.", "assets/javascripts/workers/twinpage-search."
"""How the addresses of the two search workers start."""

_SETTINGS = lazy_regex(r'(<script id="__config" type="application/json">)(.*?)(?=</script>)', re.DOTALL)


def page_data(site: Site, entry: SitePage, reader: Language) -> dict[str, Any]:
    """What the site's scripts know about a page."""
    addresses, shown, words = site.addresses, entry.written_in(reader), words_for(reader)
    languages = {
        locale(language): {
            "url": addresses.twin(entry.key, reader, language),
            "name": addresses.name(language),
            "direction": language.direction,
            "sections": _sections(site, entry, shown, entry.written_in(language)),
        }
        for language in site.languages
    }
    own = site.alignments(entry).get(reader)
    return {
        "top": relative("", addresses.url(entry.key, reader)),
        "locale": locale(reader),
        "entrance": entry.key == HOME and reader is addresses.default,
        "languages": languages,
        "partners": [*map(locale, partners(site, entry, reader))],
        "rows": _rows(own) if own else None,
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


def partners(site: Site, entry: SitePage, reader: Language) -> list[Language]:
    """What a page can be set side by side with: its source, or else each of its translations."""
    alignments = site.alignments(entry)
    if reader in alignments:
        return [alignments[reader].pair.source_language]
    return [language for language, each in alignments.items() if each.pair.source_language is reader]


def _sections(site: Site, entry: SitePage, shown: Language, other: Language) -> list[tuple[str, str]] | None:
    """For each heading's id, its id in the other language. None where both readers get one file."""
    return (
        None if shown is other or not entry.files else [*site.translated_anchors(entry, shown, other).items()]
    )


def _rows(alignment: Alignment) -> list[list[Any]]:
    """For each group: its lines in the source and in the translation, then the flags that it has."""
    stale, rows = stale_states(alignment.pair.mode), []
    for each in alignment.verdicts:
        flags = {
            "stale": each.state in stale,
            LOCAL: each.blocks[0].mark == LOCAL,
            "unreviewed": each.unreviewed,
        }
        lines = [[block.line for block in side] for side in (each.source, each.target)]
        rows.append([*lines, *(name for name in flags if flags[name])])
    return rows


def with_script(html: str, data: dict[str, Any]) -> str:
    """The script goes in the head, so that a redirect comes before anything is drawn."""
    script = f'<script src="{data["top"]}assets/twinpage/language.js"></script>\n'
    return html.replace("</head>", f"{json_script('tp-page', data)}{script}</head>", 1)


def json_script(name: str, data: object) -> str:
    return f'<script id="{name}" type="application/json">{_json(data)}</script>\n'


def with_languages(html: str, content: Language, reader: Language) -> str:
    """An untranslated page is a document in one language, with menus in the reader's."""
    html = re.sub('<html lang="[^"]*"', f'<html lang="{locale(content)}"', html, count=1)
    if content is reader:
        return html
    html = html.replace("<body ", f'<body lang="{locale(reader)}" ', 1)
    if content.direction != reader.direction:
        html = html.replace(
            '<div class="md-content"', f'<div dir="{content.direction}" class="md-content"', 1
        )
    article = 'class="md-content__inner'
    return html.replace(f"<article {article}", f'<article lang="{locale(content)}" {article}', 1)


def with_search(html: str, prefix: str) -> str:
    """Point the theme at our worker, and at the index under `prefix`."""

    def change(found: re.Match[str]) -> str:
        settings = json.loads(found[2])
        settings["base"] = f"{settings['base'].rstrip('/')}/{prefix}"
        if isinstance(settings["search"], dict):  # MaterialX names the index itself
            settings["search"]["options"]["indexUrl"] = f"{settings['base']}search/search_index.json"
        return found[1] + _json(settings).replace(STOCK_WORKER, OUR_WORKER)

    return _SETTINGS.sub(change, html)


def _json(data: object) -> str:
    """JSON that cannot end the script element that holds it."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
