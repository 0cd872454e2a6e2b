"""Rspress."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property

from twinpage.generators.profile import (
    Generator,
    Matter,
    MenuItem,
    MenuReader,
    counted_ids,
    is_page_file,
    is_underscored,
    joined,
    route,
)
from twinpage.generators.script import Computed
from twinpage.generators.settings import items, string, table
from twinpage.language import tagged_language
from twinpage.markdown.blocks import Heading


class Rspress(Generator):
    name = "rspress"
    title = "Rspress"
    settings_files = tuple(f"rspress.config.{ending}" for ending in ("js", "mjs", "ts", "mts"))

    @cached_property
    def roots(self) -> tuple[str, ...]:
        root = self.settings.script.value("root")
        name = "/".join(root.strings) if isinstance(root, Computed) else root
        return (self.settings.below(name or None, "docs"),)

    def is_page(self, path: str, text: str) -> bool:
        return not is_underscored(path.removeprefix(self.roots[0]))

    @cached_property
    def default_language(self) -> str:
        """The `lang` beside `locales`, and not one of those in it."""
        tags = [string(tag) for tag in self.settings.script.values("lang")]
        return tags[0] if len(tags) > len(self.languages) else ""

    @cached_property
    def languages(self) -> tuple[str, ...]:
        tags = tuple(string(table(each).get("lang")) for each in items(self.settings.script.value("locales")))
        return tags if all(tags) else ()

    def heading_ids(self, headings: Sequence[Heading]) -> list[str]:
        return counted_ids(headings, self.slug)

    @cached_property
    def knows_addresses(self) -> bool:
        has_more_pages = any(word in self.settings.text for word in ("multiVersion", "addPages", "edirects"))
        return bool(self.default_language and self.languages) and not has_more_pages

    @property
    def public_folders(self) -> tuple[str, ...]:
        return (f"{self.roots[0]}public/",)

    def addresses_of(self, path: str, matter: Matter) -> Sequence[str]:
        name = path.removeprefix(self.roots[0])
        if not (self.default_language and name.endswith((".md", ".mdx", ".tsx", ".jsx"))):
            return []
        return [route(name.removeprefix(f"{self.default_language}/"), ".html")]

    def files_for(self, page: str, link: str, is_html: bool) -> Iterator[str]:
        if not link.startswith("/"):
            yield joined(page, link)

    def addresses_for(self, page: str, address: str, link: str) -> Iterator[str]:
        """A link from the root gets the page's language, unless it names one or is to a public file."""
        if not link.startswith("/"):
            yield joined(address, link)
            return
        own, named = page.removeprefix(self.roots[0]).partition("/")[0], link[1:].partition("/")[0]
        if named == self.default_language:
            yield link.removeprefix(f"/{named}") or "/"
        elif named in (own, *self.languages) or own == self.default_language or not tagged_language(own):
            yield link
        else:
            yield f"/{own}{link}"
            if "." in link.rpartition("/")[2] and not (is_page_file(link) or link.endswith(".html")):
                yield link

    def outputs_for(self, address: str) -> Iterator[str]:
        bare = address.rpartition(".")[0] if is_page_file(address) else address.removesuffix(".html")
        return iter((address, f"{bare.rstrip('/')}.html", f"{bare.rstrip('/')}/"))

    @staticmethod
    def menu_reader(name: str) -> MenuReader | None:
        return {"_meta.json": _sidebar, "_nav.json": _top_bar}.get(name)


def _sidebar(text: str) -> list[MenuItem]:
    """Nextra has a file of the same name, with an object from names to titles."""
    meta = json.loads(text)
    if isinstance(meta, dict):
        return [MenuItem(string(table(each).get("title", each)), name) for name, each in meta.items()]
    entries = [each if isinstance(each, dict) else {"name": each} for each in items(meta)]
    if any("text" in each for each in entries):  # where version 1 kept the top bar
        return _sections(entries)
    return [MenuItem(str(each.get("label", "")), str(each.get("name", ""))) for each in entries]


def _top_bar(text: str) -> list[MenuItem]:
    return _sections(items(json.loads(text)))


def _sections(entries: Sequence[object]) -> list[MenuItem]:
    """An entry links to the first page of a section, and stands for the folder in which it stays lit."""
    sections = []
    for entry in map(table, entries):
        link, lit = string(entry.get("link")), string(entry.get("activeMatch")).lstrip("^")
        name = lit if lit.startswith("/") and link.startswith(lit) else "/".join(link.split("/")[:2])
        name = name.strip("/") if link.startswith("/") else ""
        sections.append(MenuItem(string(entry.get("text")), name, _sections(items(entry.get("items")))))
    return sections
