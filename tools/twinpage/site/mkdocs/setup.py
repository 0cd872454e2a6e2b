"""Set up Material, its search and static-i18n, so that a user's mkdocs.yml need not."""

import logging
import os
import re
from functools import cache
from pathlib import Path
from typing import Any

import markdown
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import get_plugins

from twinpage.language import ENGLISH, Language, language_for, language_of
from twinpage.language.tags import lineage
from twinpage.markdown.anchors import github_slug
from twinpage.project.project import Project
from twinpage.site.html.mkdocs_syntax import Extensions
from twinpage.site.mkdocs.symlinks import confine_snippets
from twinpage.site.model.paths import locale
from twinpage.site.model.words import Words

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
_BLOCK_EXTENSIONS = (
    *("admonition", "pymdownx.details", "pymdownx.superfences", "pymdownx.tabbed", "pymdownx.tilde"),
    *("pymdownx.blocks.admonition", "pymdownx.blocks.details", "pymdownx.blocks.tab"),
)
_PROSE_SYNTAX = {
    "attr_list": r"\{:? *(?:[.#][\w-]|\w+=)[^{}]*\}",
    "def_list": r"^: +\S",
    "mkdocstrings": r"^::: ?\w",
    "pymdownx.caret": r"\^\^\w",
    "pymdownx.critic": r"\{(?:\+\+|--|==|>>)",
    "pymdownx.emoji": r":(?:material|fontawesome|octicons|simple)-[\w-]+:",
    "pymdownx.keys": r"\+\+[a-z][\w+-]*\+\+",
    "pymdownx.mark": r"==[^\s=][^=]*==",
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
    config.extra_javascript += ["assets/twinpage/compare.js", "assets/twinpage/diagrams.js"]


def set_theme_language(config: MkDocsConfig, language: Language) -> None:
    """The theme's own words come in the nearest language that it has."""
    files = (Path(folder, "partials/languages") for folder in config.theme.dirs)
    known = {file.stem for folder in files for file in folder.glob("*.html")}
    names = (locale(language), *lineage(language.tag), language.tag.language)
    config.theme["language"] = next((name for name in names if name in known), ENGLISH.code)
    config.theme["direction"] = language.direction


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


def named_language(tag: str, languages: tuple[Language, ...], where: str) -> Language:
    """The project's language that a setting names."""
    language = language_for(tag) if language_for(tag) in languages else language_of(tag, languages)
    if language is None:
        raise PluginError(
            f"{where} {tag}, but this project's languages are {', '.join(map(locale, languages))}. "
            "Name one of those, or add the language to `target-languages` in twinpage.toml."
        )
    return language


def set_up_languages(config: MkDocsConfig, languages: tuple[Language, ...]) -> tuple[Language, ...]:
    """Have static-i18n build each language. Returns them with the default first, which it may name itself."""
    is_listed = I18N in config.plugins
    settings = _plugin(config, I18N, {"languages": [{"locale": "en", "name": "", "default": True}]}).config
    listed = [each for each in settings.languages if is_listed and each.locale != "null"]
    own = {named_language(each.locale, languages, "the i18n plugin builds:"): each for each in listed}
    if not all(each.build for each in listed):
        raise PluginError(
            "twinpage builds every language: remove `build: false` and `build_only_locale` from i18n"
        )
    default = next((language for language, each in own.items() if each.default), languages[0])
    languages = default, *(language for language in languages if language is not default)
    for language in languages:
        if language not in own:
            own[language] = type(settings.languages[0])()
            own[language].load_dict({"name": language.own_name, "link": "/"})
        # Set after static-i18n's own check, which refuses tags such as `fil` and `es-419`.
        own[language].update(locale=locale(language), default=language is default, build=True)
    settings.languages = [own[language] for language in languages]
    settings.docs_structure, settings.reconfigure_search = "suffix", False
    return languages


class PythonMarkdown:
    """Python-Markdown with the user's extensions, for what GitHub's Markdown lacks. It starts on demand."""

    def __init__(self, config: MkDocsConfig, everywhere: bool, project: Project) -> None:
        self._config, self._everywhere, self._project = config, everywhere, project
        self._on = {name for name in config.markdown_extensions if isinstance(name, str)} | set(
            config.plugins
        )
        self._prose = _any_of([syntax for name, syntax in _PROSE_SYNTAX.items() if name in self._on])
        fences = config.mdx_configs.get("pymdownx.superfences", {}).get("custom_fences", [])
        # The theme would fetch Mermaid from another host for such a fence.
        names = [re.escape(fence["name"]) for fence in fences if fence["name"] != "mermaid"]
        self._code = _any_of([rf"\A{name}(?:\s|$)" for name in names])
        bases = config.mdx_configs.get("pymdownx.snippets", {}).get("base_path", [])
        folders = (
            Path(config.config_file_path).parent / base
            for base in (bases if isinstance(bases, list) else [bases])
        )
        self._roots = tuple(
            Path(os.path.relpath(folder.resolve(), project.root)).as_posix() for folder in folders
        )

    def extensions(self) -> Extensions:
        """For one page. Its blocks share one converter, so that their tabs get distinct ids."""
        start = cache(self._start)
        math = "pymdownx.arithmatex" in self._on
        return Extensions(
            lambda text: start().convert(text), self._prose, self._code, math, self._everywhere, self._roots
        )

    def _start(self) -> markdown.Markdown:
        own = self._config.markdown_extensions
        more = [name for name in _BLOCK_EXTENSIONS if name not in own]
        settings = self._config.mdx_configs
        converter = markdown.Markdown(
            extensions=[*own, *more],
            extension_configs={
                "pymdownx.tabbed": {"alternate_style": True},
                "pymdownx.blocks.tab": {"alternate_style": True},
                "pymdownx.tilde": {"subscript": False},
                **settings,
                "toc": {"slugify": lambda title, _: github_slug(title)},
            },
        )
        if "snippet" in converter.preprocessors:
            confine_snippets(self._project, converter.preprocessors["snippet"])
        return converter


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
