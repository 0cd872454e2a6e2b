"""Set up the theme, so that a user's mkdocs.yml need not."""

from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError

from twinpage.language import ENGLISH, Language
from twinpage.language.tags import lineage
from twinpage.site.model.paths import locale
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
_STOCK_FONTS = {"text": "Roboto", "code": "Roboto Mono"}


def set_up_theme(config: MkDocsConfig) -> None:
    """Fill in what the user left at Material's defaults."""
    theme = config.theme
    if theme.name not in _THEMES:
        raise PluginError("twinpage needs the Material theme: add `theme: material` to mkdocs.yml")
    theme.dirs.insert(1 if theme.custom_dir else 0, str(Path(__file__).parent / "theme"))
    if theme["font"] == _STOCK_FONTS:  # they would come from Google
        theme["font"] = False
    theme["features"] = theme["features"] or list(_FEATURES)
    config.extra_css.insert(0, "assets/twinpage/site.css")
    config.extra_javascript += [
        f"assets/twinpage/{name}.js" for name in ("compare", "contents", "diagrams", "search")
    ]


def set_theme_language(config: MkDocsConfig, language: Language) -> None:
    """The theme's own words come in the nearest language that it has."""
    files = (Path(folder, "partials/languages") for folder in config.theme.dirs)
    known = {file.stem for folder in files for file in folder.glob("*.html")}
    names = (locale(language), *lineage(language.tag), language.tag.language)
    config.theme["language"] = next((name for name in names if name in known), ENGLISH.code)
    config.theme["direction"] = language.direction


def palette(words: SiteWords) -> list[dict[str, Any]]:
    """Light and dark, starting from the reader's system setting."""
    schemes = (("light", "default", "night", words.dark), ("dark", "slate", "sunny", words.light))
    return [
        {
            "media": f"(prefers-color-scheme: {system})",
            "scheme": scheme,
            "toggle": {"icon": f"material/weather-{icon}", "name": name},
        }
        for system, scheme, icon, name in schemes
    ]
