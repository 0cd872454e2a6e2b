"""The 404 page. A host serves one for the whole site, at any depth, so it cannot know its language or links.

It is small, and stands alone. Its script finds the top of the site and the reader's edition from the address,
and replaces it with that edition's own page, which the theme has rendered with `TOP` in its links.
"""

from html import escape
from pathlib import Path

from twinpage.site.html.head import write_json_script
from twinpage.site.html.notices import write_language_attributes
from twinpage.site.model.addresses import Addresses, get_locale
from twinpage.site.model.keys import HOME
from twinpage.site.model.words import load_words

TOP = "/__top__/"
"""Stands for the top of the site, until the script knows where that is."""
FOLDER = "assets/twinpage/not-found/"
"""Holds each edition's page, named after its locale."""


def write_not_found_page(addresses: Addresses, site_name: str, site_path: str | None) -> str:
    """Return the site's one `404.html`. `site_path` is the path of the site on its host, if that is known."""
    sections = ""
    for language in addresses.languages:
        words = load_words(language)
        home_url = escape(site_path or "/") + addresses.get_url(HOME, language)
        sections += (
            f"<section{write_language_attributes(words.language)}><h2>{words.not_found}</h2>"
            f'<p><a href="{home_url}">{words.home}</a></p></section>\n'
        )
    locales = [get_locale(language) for language in addresses.languages]
    settings = {"top": site_path, "token": TOP, "folder": FOLDER, "locales": locales}
    script = Path(__file__).with_name("not-found.js").read_text("utf-8")
    return (
        f'<!doctype html>\n<html lang="{get_locale(addresses.default)}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width,initial-scale=1">\n'
        '<link rel="icon" href="data:,">\n'
        f"<title>404 - {escape(site_name)}</title>\n"
        "<style>:root { color-scheme: light dark; font-family: system-ui, sans-serif; } "
        "body { max-width: 40rem; margin: 3rem auto; padding: 0 1rem; }</style>\n"
        f"</head>\n<body>\n<main>\n<h1>404</h1>\n{sections}</main>\n"
        f"{write_json_script('tp-site', settings)}<script>\n{script}</script>\n</body>\n</html>\n"
    )
