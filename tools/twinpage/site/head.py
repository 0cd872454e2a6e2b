"""Finish a page that the theme has rendered: its languages, our script, and its own search index."""

import json
import re
from typing import Any

from twinpage.language import Language
from twinpage.site.paths import HOME, Entry, relative
from twinpage.site.site import Site
from twinpage.site.words import WORDS, other

_SETTINGS = re.compile(r'(<script id="__config" type="application/json">)(.*?)(?=</script>)', re.DOTALL)


def page_data(site: Site, entry: Entry, reader: Language, sections: dict[str, str] | None) -> dict[str, Any]:
    """What language.js and compare.js know about a page."""
    words, here = WORDS[reader], site.addresses.url(entry.key, reader)
    source = entry.pair.source_language if entry.pair else site.addresses.default
    return {
        "top": relative("", here),
        "twin": site.addresses.twin(entry.key, reader),
        "locale": words.locale,
        "other": WORDS[other(reader)].locale,
        "entrance": entry.key == HOME and reader is site.addresses.default,
        "sections": None if sections is None else list(sections.items()),
        "compare": {
            "isOriginal": reader is source,
            "columns": [
                f"{words.original} · {WORDS[source].name}",
                f"{words.translation} · {WORDS[other(source)].name}",
            ],
            "nothing": words.no_counterpart,
            "failed": words.compare_failed,
        },
    }


def with_script(html: str, data: dict[str, Any]) -> str:
    """The script goes in the head, so that a redirect comes before anything is drawn."""
    tags = (
        f'<script id="tp-page" type="application/json">{_json(data)}</script>\n'
        f'<script src="{data["top"]}assets/twinpage/language.js"></script>\n'
    )
    return html.replace("</head>", f"{tags}</head>", 1)


def with_languages(html: str, content: Language, reader: Language) -> str:
    """An untranslated page is a document in one language, with menus in the reader's."""
    if content is reader:
        return html
    text, menus = WORDS[content].locale, WORDS[reader].locale
    html = html.replace(f'<html lang="{menus}"', f'<html lang="{text}"', 1)
    html = html.replace("<body ", f'<body lang="{menus}" ', 1)
    return html.replace(
        '<article class="md-content__inner', f'<article lang="{text}" class="md-content__inner', 1
    )


def with_search(html: str, prefix: str, workers: tuple[str, str]) -> str:
    """Point Material at the index under `prefix`, and from the first of these workers to the second."""

    def change(found: re.Match[str]) -> str:
        settings = json.loads(found[2])
        settings["base"] = f"{settings['base'].rstrip('/')}/{prefix}"
        settings["search"] = settings["search"].replace(*workers)
        return found[1] + _json(settings)

    return _SETTINGS.sub(change, html)


def _json(data: object) -> str:
    """JSON that cannot end the script element that holds it."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
