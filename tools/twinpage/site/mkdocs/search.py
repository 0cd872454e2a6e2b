"""One search index for each language, and a worker that finds non-Latin text as it is written."""

from collections.abc import Mapping
from html import escape
from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from twinpage.site.mkdocs.setup import SEARCH

WORKERS = "assets/javascripts/workers/"


def add_worker(files: Files, config: MkDocsConfig) -> tuple[str, str]:
    """Put our worker beside Material's, which it loads. Returns the names of Material's and of ours."""
    stock = next(
        name for name in files.src_uris if name.startswith(f"{WORKERS}search.") and name.endswith(".js")
    )
    ours = f"{WORKERS}twinpage-{stock.removeprefix(WORKERS)}"
    script = Path(__file__).with_name("search-worker.js").read_text("utf-8")
    script += f'importScripts("{stock.removeprefix(WORKERS)}");\n'
    files.append(File.generated(config, ours, content=script))
    return stock, ours


def take_index(config: MkDocsConfig, prefix: str, names: Mapping[str, str]) -> str | None:
    """The index of the language just built, whose pages are under `prefix`. None if search is off.

    It is taken away from static-i18n, which would merge it with the others. `names` holds, by address, more
    words that a page is to be found by.
    """
    plugin: Any = config.plugins[SEARCH]
    if not plugin.config.enabled:
        return None
    index = plugin.search_index
    for entry in index.entries:
        if name := names.get(entry["location"]):
            entry["text"] = f"<p>{escape(name)}</p>{entry['text']}"
        entry["location"] = entry["location"].removeprefix(prefix)
    data: str = index.generate_search_index(None)
    index.entries = []
    return data
