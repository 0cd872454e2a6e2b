"""The 404 page. A host serves one for the whole site, at any depth, so it cannot know its language or links.

It is small, and stands alone. Its script finds the top of the site and the reader's edition from the address,
and replaces it with that edition's own page, which the theme has rendered with `TOP` in its links.
"""

from html import escape
from pathlib import Path

from twinpage.site.html.article import language_attributes
from twinpage.site.html.head import json_script
from twinpage.site.model.paths import HOME, Addresses, locale
from twinpage.site.model.words import words_for

TOP = "/__top__/"
FOLDER = "assets/twinpage/not-found/"
"""Holds each edition's page, named after its locale."""


def not_found_page(addresses: Addresses, name: str, top: str | None) -> str:
    """`top` is the path of the site on its host, if that is known."""
    sections = "".join(
        f"<section{language_attributes(words.language)}><h2>{words.not_found}</h2>"
        f'<p><a href="{escape(top or "/")}{addresses.url(HOME, language)}">{words.home}</a></p></section>\n'
        for language in addresses.languages
        for words in [words_for(language)]
    )
    settings = {"top": top, "token": TOP, "folder": FOLDER, "locales": [*map(locale, addresses.languages)]}
    return (
        f'<!doctype html>\n<html lang="{locale(addresses.default)}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width,initial-scale=1">\n'
        '<link rel="icon" href="data:,">\n'
        f"<title>404 - {escape(name)}</title>\n"
        "<style>:root { color-scheme: light dark; font-family: system-ui, sans-serif; } "
        "body { max-width: 40rem; margin: 3rem auto; padding: 0 1rem; }</style>\n"
        f"</head>\n<body>\n<main>\n<h1>404</h1>\n{sections}</main>\n{json_script('tp-site', settings)}"
        f"<script>\n{Path(__file__).with_name('not-found.js').read_text('utf-8')}</script>\n</body>\n</html>\n"
    )
