"""The profile of Rspress: its addresses, and its menus in `_meta.json` and `_nav.json`."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property

from twinpage.generators.profile import (
    Generator,
    Matter,
    MenuItem,
    MenuReader,
    is_page_file,
    is_underscored,
    join_link,
    number_ids,
    page_address,
)
from twinpage.generators.script import Computed
from twinpage.generators.settings import as_list, as_string, as_table
from twinpage.language import tagged_language
from twinpage.markdown.blocks import Heading

_MORE_PAGES = ("multiVersion", "addPages", "edirects")
"""Signs of addresses that no file shows. The last fits both `redirects` and `pluginClientRedirects`."""


class Rspress(Generator):
    """An Rspress site. Each language has a folder, and the default one's is left out of its addresses."""

    name = "rspress"
    title = "Rspress"
    settings_files = tuple(f"rspress.config.{ending}" for ending in ("js", "mjs", "ts", "mts"))

    @cached_property
    def roots(self) -> tuple[str, ...]:
        root = self.settings.script.value("root")
        if isinstance(root, Computed):  # path.join(__dirname, "docs")
            root = "/".join(root.strings)
        return (self.settings.resolve_folder(root or "docs", "docs"),)

    def is_page(self, path: str, text: str) -> bool:
        """Leave out the files and folders whose name starts with `_`."""
        return not is_underscored(path.removeprefix(self.roots[0]))

    @cached_property
    def default_language(self) -> str:
        """The top-level `lang`. Each of the `locales` has one too, so it is set only if there is one more."""
        tags = [as_string(tag) for tag in self.settings.script.values("lang")]
        return tags[0] if len(tags) > len(self.languages) else ""

    @cached_property
    def languages(self) -> tuple[str, ...]:
        locales = as_list(self.settings.script.value("locales"))
        tags = tuple(as_string(as_table(locale).get("lang")) for locale in locales)
        return tags if all(tags) else ()

    def heading_ids(self, headings: Sequence[Heading]) -> list[str]:
        """Return GitHub's ids, with `-1`, `-2` and so on for a repeated heading."""
        return number_ids(headings, self.slug)

    @cached_property
    def knows_addresses(self) -> bool:
        has_more_pages = any(word in self.settings.text for word in _MORE_PAGES)
        return bool(self.default_language and self.languages) and not has_more_pages

    @property
    def public_folders(self) -> tuple[str, ...]:
        return (f"{self.roots[0]}public/",)

    def addresses_of(self, path: str, matter: Matter) -> Sequence[str]:
        """Return the `.html` address of a page, which may be Markdown or a React component."""
        name = path.removeprefix(self.roots[0])
        if not (self.default_language and name.endswith((".md", ".mdx", ".tsx", ".jsx"))):
            return []
        return [page_address(name.removeprefix(f"{self.default_language}/"), ".html")]

    def files_for(self, page: str, link: str, is_html: bool) -> Iterator[str]:
        """Yield the path that a relative link spells."""
        if not link.startswith("/"):
            yield join_link(page, link)

    def addresses_for(self, page: str, address: str, link: str) -> Iterator[str]:
        """Put the page's language before a link from the root, unless the link names a language."""
        if not link.startswith("/"):
            yield join_link(address, link)
            return
        page_folder = page.removeprefix(self.roots[0]).partition("/")[0]
        link_folder = link[1:].partition("/")[0]
        is_translation = page_folder != self.default_language and tagged_language(page_folder) is not None
        if link_folder == self.default_language:
            yield link.removeprefix(f"/{link_folder}") or "/"
        elif link_folder in (page_folder, *self.languages) or not is_translation:
            yield link
        else:
            yield f"/{page_folder}{link}"
            has_ending = "." in link.rpartition("/")[2]
            if has_ending and not (is_page_file(link) or link.endswith(".html")):  # It may be a public file.
                yield link

    def outputs_for(self, address: str) -> Iterator[str]:
        """Yield the address, and then the page or the folder's index that it means with any page's ending."""
        stem = address.rpartition(".")[0] if is_page_file(address) else address.removesuffix(".html")
        stem = stem.rstrip("/")
        return iter((address, f"{stem}.html", f"{stem}/"))

    @staticmethod
    def menu_reader(name: str) -> MenuReader | None:
        """Return the reader of a folder's sidebar, or of the top bar."""
        return {"_meta.json": _read_sidebar, "_nav.json": _read_top_bar}.get(name)


def _read_sidebar(text: str) -> list[MenuItem]:
    meta = json.loads(text)
    if isinstance(meta, dict):  # Nextra has a file of the same name, with an object from names to titles.
        menu = []
        for name, value in meta.items():
            title = as_table(value).get("title", value)
            menu.append(MenuItem(as_string(title), name))
        return menu
    entries = []
    for entry in as_list(meta):
        entries.append(entry if isinstance(entry, dict) else {"name": entry})
    if any("text" in entry for entry in entries):  # Version 1 kept the top bar in this file.
        return _read_sections(entries)
    return [MenuItem(str(entry.get("label", "")), str(entry.get("name", ""))) for entry in entries]


def _read_top_bar(text: str) -> list[MenuItem]:
    return _read_sections(as_list(json.loads(text)))


def _read_sections(entries: Sequence[object]) -> list[MenuItem]:
    sections = []
    for entry in map(as_table, entries):
        folder = _find_section_folder(as_string(entry.get("link")), as_string(entry.get("activeMatch")))
        members = _read_sections(as_list(entry.get("items")))
        sections.append(MenuItem(as_string(entry.get("text")), folder, members))
    return sections


def _find_section_folder(link: str, active_match: str) -> str:
    """Return the folder that an entry of the top bar stands for.

    The entry links to a section's first page, and is highlighted on every page that `activeMatch` fits.
    Without that setting, the section is the link's top folder.
    """
    if not link.startswith("/"):
        return ""
    highlighted = active_match.lstrip("^")
    if highlighted.startswith("/") and link.startswith(highlighted):
        return highlighted.strip("/")
    return link[1:].partition("/")[0]
