"""Read the files in which other site generators keep their navigation."""

import json
import posixpath
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from twinpage.regex import lazy_regex
from twinpage.site.content.fences import split_options, toctree_entries

_RST_TOCTREE = lazy_regex(r"(?m)^( *)\.\. toctree::.*\n((?:\1[ \t]+.*(?:\n|\Z)|\n)*)")
_MYST_TOCTREE = lazy_regex(r"(?ms)^(`{3,}|:{3,})\{toctree\}[^\n]*\n(.*?)^\1")
_SUMMARY_LINE = lazy_regex(r"(?m)^(?:#+ +(.+)|[ \t]*(?:[-*] +)?\[(.+?)\]\(<?([^)#>]+))")


class Item(NamedTuple):
    """A page or folder, by its name from the file's folder; or a section, which has members instead."""

    title: str = ""
    name: str = ""
    members: Sequence["Item"] = ()


def reader_for(path: str) -> Callable[[str], list[Item]] | None:
    """What reads the file, if it may hold navigation. That raises ValueError for one that is not valid."""
    name = posixpath.basename(path)
    if name.endswith(".rst"):
        return lambda text: [_toctree(body) for _, body in _RST_TOCTREE.findall(text)]
    return _READERS.get(name, _myst if name.endswith(".md") else None)


def _toctree(body: str) -> Item:
    options, rest = split_options(body)
    return Item(options.get("caption", ""), "", [Item(title, name) for title, name in toctree_entries(rest)])


def _myst(text: str) -> list[Item]:
    return [_toctree(body) for _, body in _MYST_TOCTREE.findall(text)] if "{toctree}" in text else []


def _mkdocs(text: str) -> list[Item]:
    settings = _yaml(text)
    return list(_nav(settings.get("nav"), str(settings.get("docs_dir", "docs"))))


def _pages_file(text: str) -> list[Item]:
    """The awesome-pages and awesome-nav plugins."""
    settings = _yaml(text)
    return [Item(str(settings.get("title", "")), "."), *_nav(settings.get("nav"), "")]


def _nav(nav: Any, folder: str) -> Iterator[Item]:
    for entry in nav if isinstance(nav, list) else ():
        for title, value in entry.items() if isinstance(entry, dict) else [("", entry)]:
            name = posixpath.join(folder, value) if isinstance(value, str) else ""
            yield Item(title, name, list(_nav(value, folder)))


def _meta(text: str) -> list[Item]:
    """Rspress has a list, and Nextra an object from names to titles."""
    meta = json.loads(text)
    if isinstance(meta, dict):
        titles = (
            (name, each.get("title") if isinstance(each, dict) else each) for name, each in meta.items()
        )
        return [Item(str(title or ""), name) for name, title in titles]
    tables = [
        each if isinstance(each, dict) else {"name": each}
        for each in (meta if isinstance(meta, list) else ())
    ]
    return [Item(str(each.get("label", "")), str(each.get("name", ""))) for each in tables]


def _summary(text: str) -> list[Item]:
    """mdBook, GitBook and docsify. A heading names the part that follows it."""
    parts: list[tuple[str, list[Item]]] = [("", [])]
    for heading, title, name in _SUMMARY_LINE.findall(text):
        if heading:
            parts.append((heading, []))
        else:
            parts[-1][1].append(Item(title, name))
    return [Item(title, "", members) for title, members in parts]


def _yaml(text: str) -> dict[str, Any]:
    import yaml

    try:
        settings = yaml.load(text, yaml.BaseLoader)  # every value is text, and tags such as !ENV do nothing
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None
    return settings if isinstance(settings, dict) else {}


_READERS = {
    **dict.fromkeys(("mkdocs.yml", "mkdocs.yaml"), _mkdocs),
    **dict.fromkeys((".pages", ".nav.yml"), _pages_file),
    **dict.fromkeys(("SUMMARY.md", "_sidebar.md"), _summary),
    "_meta.json": _meta,
}
