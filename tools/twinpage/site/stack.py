"""Set up Material, its search and static-i18n, so that a user's mkdocs.yml need not."""

import logging
import re
from functools import cache
from pathlib import Path
from typing import Any

import markdown
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import get_plugins

from twinpage.language import Language, language_of
from twinpage.markdown.anchors import github_slug
from twinpage.site.render.islands import Dialect
from twinpage.site.words import WORDS, Words, other

SEARCH, I18N = "material/search", "i18n"

_FEATURES = (
    "content.action.edit",
    "content.code.copy",
    "navigation.footer",
    "navigation.indexes",
    "navigation.top",
    "toc.follow",
)
_STOCK_FONTS = {"text": "Roboto", "code": "Roboto Mono"}
# U+200B is what Material puts between the words that jieba finds.
_SEPARATOR = r"[\s\u200b\u3000-\u303f\uff01-\uff0f\uff1a-\uff20“”‘’…—\-,:;!?=()\[\]\"/]+|\.(?!\d)|&[lg]t;"
_ISLAND_EXTENSIONS = (
    "admonition",
    "pymdownx.details",
    "pymdownx.superfences",
    "pymdownx.tabbed",
    "pymdownx.tilde",
)
_SLASH_EXTENSIONS = ("pymdownx.blocks.admonition", "pymdownx.blocks.details", "pymdownx.blocks.tab")
_PROSE_SYNTAX = {
    "attr_list": r"\{:? *(?:[.#][\w-]|\w+=)[^{}]*\}",
    "def_list": r"^: +\S",
    "mkdocstrings": r"^::: ?\w",
    "pymdownx.caret": r"\^\^\w",
    "pymdownx.critic": r"\{(?:\+\+|--|==|>>)",
    "pymdownx.emoji": r":(?:material|fontawesome|octicons|simple)-[\w-]+:",
    "pymdownx.keys": r"\+\+[a-z][\w+-]*\+\+",
    "pymdownx.mark": r"==[^\s=][^=]*==",
    "pymdownx.snippets": r"-8<-",
}


def set_up_theme(config: MkDocsConfig) -> None:
    """Fill in what the user left at Material's defaults."""
    theme = config.theme
    if theme.name != "material":
        raise PluginError("twinpage needs the Material theme: add `theme: material` to mkdocs.yml")
    theme.dirs.insert(1 if theme.custom_dir else 0, str(Path(__file__).parent / "theme"))
    if theme["font"] == _STOCK_FONTS:  # they would come from Google
        theme["font"] = False
    theme["features"] = theme["features"] or list(_FEATURES)
    config.extra_css.insert(0, "assets/twinpage/site.css")
    config.extra_javascript.append("assets/twinpage/compare.js")


def palette(words: Words) -> list[dict[str, Any]]:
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


def set_up_search(config: MkDocsConfig) -> None:
    settings = _plugin(config, SEARCH, {}).config
    logging.getLogger("jieba").setLevel(logging.WARNING)  # it reports each load of its dictionary
    settings.separator = settings.separator or _SEPARATOR
    settings.lang = settings.lang or ["en"]  # lunr's Chinese support does not run in a browser
    if settings.pipeline is None:
        settings.pipeline = ["stopWordFilter"]


def set_up_languages(config: MkDocsConfig, default: Language) -> Language:
    """Have static-i18n build both languages. Returns the default, which its own settings may name."""
    wanted = [
        {"locale": WORDS[language].locale, "name": WORDS[language].name, "default": language is default}
        for language in (default, other(default))
    ]
    settings = _plugin(config, I18N, {"languages": wanted}).config
    built = [each for each in settings.languages if each.build]
    languages = [language_of(each.locale) for each in built]
    if len(built) != 2 or set(languages) != set(WORDS):
        found = ", ".join(each.locale for each in built)
        raise PluginError(
            f"twinpage builds Chinese and English, but the i18n plugin builds: {found}. "
            "List `zh` and `en` there, or remove that plugin and let twinpage set it up."
        )
    for each, language in zip(built, languages, strict=True):
        assert language
        each.locale = WORDS[language].locale  # the theme has no `zh-CN`
        default = language if each.default else default
    settings.languages = sorted(built, key=lambda each: not each.default)  # or the default is built twice
    settings.docs_structure, settings.reconfigure_search = "suffix", False
    return default


class Islands:
    """Python-Markdown with the user's extensions, for what GitHub's Markdown lacks. It starts on demand."""

    def __init__(self, config: MkDocsConfig, everywhere: bool) -> None:
        self._config, self._everywhere = config, everywhere
        self._on = {name for name in config.markdown_extensions if isinstance(name, str)} | set(
            config.plugins
        )
        self._prose = _any_of([syntax for name, syntax in _PROSE_SYNTAX.items() if name in self._on])
        fences = config.mdx_configs.get("pymdownx.superfences", {}).get("custom_fences", [])
        self._code = _any_of(
            [rf"\A{re.escape(fence['name'])}\s" for fence in fences]
            + (["-8<-"] if "pymdownx.snippets" in self._on else [])
        )

    def dialect(self) -> Dialect:
        """For one page, whose islands share one count of tabs."""
        start = cache(self._start)
        math = "pymdownx.arithmatex" in self._on
        return Dialect(lambda text: start().convert(text), self._prose, self._code, math, self._everywhere)

    def _start(self) -> markdown.Markdown:
        own = self._config.markdown_extensions
        more = [name for name in (*_ISLAND_EXTENSIONS, *_SLASH_EXTENSIONS) if name not in own]
        settings = self._config.mdx_configs
        return markdown.Markdown(
            extensions=[*own, *more],
            extension_configs={
                "pymdownx.tabbed": {"alternate_style": True},
                "pymdownx.blocks.tab": {"alternate_style": True},
                "pymdownx.tilde": {"subscript": False},
                **settings,
                "toc": {"slugify": lambda title, _: github_slug(title)},
            },
        )


def _any_of(patterns: list[str]) -> re.Pattern[str] | None:
    return re.compile("|".join(patterns)) if patterns else None


def _plugin(config: MkDocsConfig, name: str, settings: dict[str, Any]) -> Any:
    """The plugin that the user listed, or else a new one with these settings."""
    if name not in config.plugins:
        if name not in get_plugins():
            raise PluginError(f"twinpage needs the {name} plugin: install twinpage with its `site` extra")
        plugin = get_plugins()[name].load()()
        plugin.load_config(settings, config.config_file_path)
        config.plugins[name] = plugin
    return config.plugins[name]
