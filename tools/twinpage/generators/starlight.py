"""Starlight, the docs theme of Astro."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from twinpage.generators.profile import (
    Generator,
    Matter,
    base_of,
    is_page_file,
    is_underscored,
    joined,
    route,
)
from twinpage.generators.script import MORE
from twinpage.generators.settings import string, table
from twinpage.language import tagged_language
from twinpage.markdown.elements.anchors import github_slug


class Starlight(Generator):
    name = "starlight"
    title = "Starlight"
    settings_files = tuple(f"astro.config.{ending}" for ending in ("js", "mjs", "ts", "mts"))
    moving_keys = ("slug",)

    @cached_property
    def roots(self) -> tuple[str, ...]:
        if self.settings.paths and "starlight" not in self.settings.text:
            return ()
        return (self.settings.below(self.settings.script.value("srcDir"), "src") + "content/docs/",)

    def is_page(self, path: str, text: str) -> bool:
        return not is_underscored(path.removeprefix(self.roots[0]))

    @cached_property
    def _locales(self) -> dict[str, str]:
        """For each language's folder, its tag."""
        locales = table(self.settings.script.value("locales"))
        return {folder: string(table(each).get("lang")) for folder, each in locales.items()}

    @cached_property
    def _default_folder(self) -> str:
        return string(self.settings.script.value("defaultLocale")) or "root"

    @property
    def default_language(self) -> str:
        folder = self._default_folder
        return self._locales.get(folder, "") if folder == "root" else folder

    @property
    def languages(self) -> tuple[str, ...]:
        if MORE in self._locales or not self._locales.get("root", "none"):
            return ()
        return tuple(tag if folder == "root" else folder for folder, tag in self._locales.items())

    def spellings(self, fragment: str) -> tuple[str, ...]:
        """Astro dropped a final hyphen from ids until its version 6."""
        return fragment, f"{fragment}-"

    @property
    def knows_addresses(self) -> bool:
        script = self.settings.script
        is_plain = isinstance(script.value("base") or "", str) and script.value("format") in (
            None,
            "directory",
        )
        return is_plain and not any(
            word in self.settings.text for word in ("redirects", "elativeMarkdownLinks")
        )

    @property
    def public_folders(self) -> tuple[str, ...]:
        return (self.settings.below("public"),)

    @cached_property
    def base(self) -> str:
        return base_of(string(self.settings.script.value("base")))

    def addresses_of(self, path: str, matter: Matter) -> Sequence[str]:
        name = path.removeprefix(self.roots[0])
        if not name.endswith((".md", ".mdx", ".mdoc")):
            return []
        if slug := matter.get("slug"):
            return [route(f"{slug.strip('/')}.md", "/")]
        return ["/".join(map(github_slug, route(name, "/").split("/")))]

    def files_for(self, page: str, link: str, is_html: bool) -> Iterator[str]:
        """Astro bundles images from where they lie, and leaves links to pages as they are."""
        if not (is_html or is_page_file(link) or link.startswith("/")):
            yield joined(page, link)

    def fallback_for(self, address: str) -> str | None:
        folder, _, rest = address[1:].partition("/")
        is_language = folder in self._locales or tagged_language(folder)
        if not (is_language and address.endswith("/")) or folder == self._default_folder:
            return None
        return f"/{rest}" if self._default_folder == "root" else f"/{self._default_folder}/{rest}"
