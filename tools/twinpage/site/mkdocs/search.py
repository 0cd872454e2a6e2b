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

from twinpage.site.html.head import OUR_WORKER, STOCK_WORKER
from twinpage.site.mkdocs.companions import companion

# U+200B is what Material puts between the words that jieba finds.
_SEPARATOR = r"[\s\u200b\u3000-\u303f\uff01-\uff0f\uff1a-\uff20“”‘’…—\-,:;!?=()\[\]\"/]+|\.(?!\d)|&[lg]t;"


def set_up(config: MkDocsConfig) -> None:
    """Turn the theme's search on, and fill in what the user left out."""
    if _is_materialx() and "material/search" in config.plugins:  # static-i18n would fail on it
        raise PluginError("MaterialX is installed over Material: set `theme: materialx` in mkdocs.yml")
    settings = companion(config, _name(), {}).config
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
    for stock in list(files.src_uris):
        if stock.startswith(STOCK_WORKER) and stock.endswith(".js"):
            content = f'{script}importScripts("{Path(stock).name}");\n'
            files.append(File.generated(config, stock.replace(STOCK_WORKER, OUR_WORKER), content=content))


def take_index(config: MkDocsConfig, prefix: str, names: Mapping[str, str]) -> str | None:
    """The index of the language just built, whose pages are under `prefix`. None if search is off.

    It is taken away from static-i18n, which would merge it with the others. `names` holds, by address, more
    words that a page is to be found by.
    """
    plugin: Any = config.plugins[_name()]
    if not plugin.config.get("enabled", True):
        return None
    index = (plugin.provider if _is_materialx() else plugin).search_index
    for entry in index.entries:
        if name := names.get(entry["location"]):
            entry["text"] = f"<p>{escape(name)}</p>{entry['text']}"
        entry["location"] = entry["location"].removeprefix(prefix)
    data: str = index.generate_search_index(None)
    index.entries = []
    return data


def _name() -> str:
    return "materialx/search" if _is_materialx() else "material/search"


def _is_materialx() -> bool:
    """Both themes install as the package `material`, so the theme's name does not tell them apart."""
    from material.plugins.search.config import SearchConfig

    return "provider" in SearchConfig()
