"""Starlight, the docs theme of Astro."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from twinpage.generators.profile import (
    Generator,
    Matter,
    base_path_of,
    is_page_file,
    is_underscored,
    join_link,
    list_locale_tags,
    page_address,
)
from twinpage.generators.settings import as_string, as_table
from twinpage.language import tagged_language
from twinpage.markdown.elements.anchors import github_slug

_MOVES_LINKS = ("redirects", "elativeMarkdownLinks")
"""Signs of redirects, and of the plugin for links to files. Its import may start with a capital or not."""


class Starlight(Generator):
    """A Starlight site. A page's address is its path below `src/content/docs/`, made into slugs."""

    name = "starlight"
    title = "Starlight"
    settings_files = tuple(f"astro.config.{ending}" for ending in ("js", "mjs", "ts", "mts"))
    moving_keys = ("slug",)

    @cached_property
    def roots(self) -> tuple[str, ...]:
        if self.settings.paths and "starlight" not in self.settings.text:
            return ()
        return (self.settings.resolve_folder(self.settings.script.value("srcDir"), "src") + "content/docs/",)

    def is_page(self, path: str, text: str) -> bool:
        """Leave out the files and folders whose name starts with `_`."""
        return not is_underscored(path.removeprefix(self.roots[0]))

    @cached_property
    def _locales(self) -> dict[str, str]:
        """For each language's folder, its tag."""
        locales = as_table(self.settings.script.value("locales"))
        return {folder: as_string(as_table(locale).get("lang")) for folder, locale in locales.items()}

    @cached_property
    def _default_folder(self) -> str:
        """The folder of the default language, or "root" if its pages have none."""
        return as_string(self.settings.script.value("defaultLocale")) or "root"

    @property
    def default_language(self) -> str:
        folder = self._default_folder
        return self._locales.get(folder, "") if folder == "root" else folder

    @property
    def languages(self) -> tuple[str, ...]:
        return list_locale_tags(self._locales)

    def spellings(self, fragment: str) -> tuple[str, ...]:
        """Accept a fragment without its final hyphen, which Astro dropped until its version 6."""
        return fragment, f"{fragment}-"

    @property
    def knows_addresses(self) -> bool:
        script = self.settings.script
        has_plain_base = isinstance(script.value("base") or "", str)
        builds_folders = script.value("format") in (None, "directory")
        moves_links = any(word in self.settings.text for word in _MOVES_LINKS)
        return has_plain_base and builds_folders and not moves_links

    @property
    def public_folders(self) -> tuple[str, ...]:
        return (self.settings.resolve_folder("public"),)

    @cached_property
    def base(self) -> str:
        return base_path_of(as_string(self.settings.script.value("base")))

    def addresses_of(self, path: str, matter: Matter) -> Sequence[str]:
        """Return the address that `slug` gives, or else the path with each name made into a slug."""
        name = path.removeprefix(self.roots[0])
        if not name.endswith((".md", ".mdx", ".mdoc")):
            return []
        if slug := matter.get("slug"):
            return [page_address(f"{slug.strip('/')}.md", "/")]
        return ["/".join(map(github_slug, page_address(name, "/").split("/")))]

    def files_for(self, page: str, link: str, is_html: bool) -> Iterator[str]:
        """Yield the path of an image, which Astro bundles from where it lies. It leaves other links alone."""
        if not (is_html or is_page_file(link) or link.startswith("/")):
            yield join_link(page, link)

    def fallback_for(self, address: str) -> str | None:
        """Return the address of the same page in the default language."""
        folder, _, rest = address[1:].partition("/")
        is_language = folder in self._locales or tagged_language(folder) is not None
        is_page = address.endswith("/")
        if not (is_language and is_page) or folder == self._default_folder:
            return None
        return f"/{rest}" if self._default_folder == "root" else f"/{self._default_folder}/{rest}"
