"""Set up the theme, so that a user's mkdocs.yml need not."""

from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError

from twinpage.language import ENGLISH, Language
from twinpage.language.tags import lineage
from twinpage.site.model.addresses import get_locale
from twinpage.site.model.words import SiteWords

_THEMES = ("material", "materialx")
_FEATURES = (
    "content.action.edit",
    "content.code.copy",
    "navigation.footer",
    "navigation.indexes",
    "navigation.top",
    "toc.follow",
)
_SCRIPTS = ("compare", "contents", "diagrams", "search")
_STOCK_FONTS = {"text": "Roboto", "code": "Roboto Mono"}


def set_up_theme(config: MkDocsConfig) -> None:
    """Add our templates, styles and scripts, and fill in what the user left at Material's defaults."""
    theme = config.theme
    if theme.name not in _THEMES:
        raise PluginError("twinpage needs the Material theme: add `theme: material` to mkdocs.yml")
    position = 1 if theme.custom_dir else 0  # the user's templates outrank ours, and ours the theme's
    theme.dirs.insert(position, str(Path(__file__).parent / "theme"))
    if theme["font"] == _STOCK_FONTS:  # they would come from Google
        theme["font"] = False
    theme["features"] = theme["features"] or list(_FEATURES)
    config.extra_css.insert(0, "assets/twinpage/site.css")
    config.extra_javascript += [f"assets/twinpage/{name}.js" for name in _SCRIPTS]


def set_theme_language(config: MkDocsConfig, language: Language) -> None:
    """Have the theme use its own words in the nearest language that it has."""
    available: set[str] = set()
    for folder in config.theme.dirs:
        available.update(file.stem for file in Path(folder, "partials/languages").glob("*.html"))
    candidates = (get_locale(language), *lineage(language.tag), language.tag.language)
    config.theme["language"] = next((name for name in candidates if name in available), ENGLISH.code)
    config.theme["direction"] = language.direction


def build_palette(words: SiteWords) -> list[dict[str, Any]]:
    """Return a light and a dark scheme. The reader's system setting picks the one to start with."""
    return [
        {
            "media": "(prefers-color-scheme: light)",
            "scheme": "default",
            "toggle": {"icon": "material/weather-night", "name": words.dark},
        },
        {
            "media": "(prefers-color-scheme: dark)",
            "scheme": "slate",
            "toggle": {"icon": "material/weather-sunny", "name": words.light},
        },
    ]
