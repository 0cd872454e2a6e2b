"""One search index for each language, and a worker that finds non-Latin text as it is written.

Material searches with Lunr. MaterialX has Lunr as one of two providers, each with its own settings and index.
"""

import logging
from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.structure.files import File, Files

from twinpage.site.html.head import OUR_WORKER, THEME_WORKER
from twinpage.site.mkdocs.companions import enable_plugin

# Words end at spaces and punctuation of either width, and at U+200B, which Material puts between the words
# that jieba finds. The browser runs this pattern too, so it cannot be a verbose one.
_SEPARATOR = r"[\s\u200b\u3000-\u303f\uff01-\uff0f\uff1a-\uff20“”‘’…—\-,:;!?=()\[\]\"/]+|\.(?!\d)|&[lg]t;"


def set_up(config: MkDocsConfig) -> None:
    """Turn the theme's search on, and fill in what the user left out."""
    if _is_materialx() and "material/search" in config.plugins:  # static-i18n would fail on it
        raise PluginError("MaterialX is installed over Material: set `theme: materialx` in mkdocs.yml")
    settings = enable_plugin(config, _get_plugin_name(), {}).config
    if _is_materialx():
        if any(given.get("provider", "lunr") != "lunr" for given in settings.user_configs):
            raise PluginError("twinpage searches with Lunr: remove `provider` from the search plugin")
        settings.provider = "lunr"
        settings = settings.lunr
    logging.getLogger("jieba").setLevel(logging.WARNING)  # it reports each load of its dictionary
    settings.separator = settings.separator or _SEPARATOR
    settings.lang = settings.lang or ["en"]  # lunr's Chinese support does not run in a browser
    if settings.pipeline is None:
        settings.pipeline = ["stopWordFilter"]


def add_worker(files: Files, config: MkDocsConfig) -> None:
    """Put our worker beside the theme's, which it loads. MaterialX installed over Material leaves two."""
    script = Path(__file__).with_name("search-worker.js").read_text("utf-8")
    for path in list(files.src_uris):
        if path.startswith(THEME_WORKER) and path.endswith(".js"):
            content = f'{script}importScripts("{Path(path).name}");\n'
            files.append(File.generated(config, path.replace(THEME_WORKER, OUR_WORKER), content=content))


def take_index(config: MkDocsConfig, prefix: str, aliases: Mapping[str, str]) -> str | None:
    """Return the index of the language just built, whose pages are under `prefix`, or None if search is off.

    The plugin's own index is emptied, or static-i18n would merge it with the others. `aliases` holds, by
    address, more words that a page is to be found by.
    """
    plugin: Any = config.plugins[_get_plugin_name()]
    if not plugin.config.get("enabled", True):
        return None
    index = plugin.provider.search_index if _is_materialx() else plugin.search_index
    for entry in index.entries:
        if alias := aliases.get(entry["location"]):
            entry["text"] = f"<p>{escape(alias)}</p>{entry['text']}"
        entry["location"] = entry["location"].removeprefix(prefix)
    data: str = index.generate_search_index(None)
    index.entries = []
    return data


def _get_plugin_name() -> str:
    return "materialx/search" if _is_materialx() else "material/search"


def _is_materialx() -> bool:
    """Go by the search's settings, since both themes install as the package `material`."""
    from material.plugins.search.config import SearchConfig

    return "provider" in SearchConfig()
