"""VitePress."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from unicodedata import normalize

from twinpage.generators.profile import Generator, Matter, counted_ids, is_page_file, joined, route
from twinpage.generators.script import MORE
from twinpage.generators.settings import items, string, table
from twinpage.markdown.blocks import Heading
from twinpage.runtime.regex import lazy_regex

_ACCENT = lazy_regex("[\u0300-\u036f]")
_BETWEEN_WORDS = lazy_regex(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""")
_EMOJI = lazy_regex(r"(?<!\S):(?:[a-z][\w+-]*|[+-]1|100):(?!\S)")
_AFTER_VERSION_1 = lazy_regex(r'"vitepress"\s*:\s*"(?![~^]?[01]\.)|"name"\s*:\s*"vitepress"')
_ANY_REST = lazy_regex(r"([\w./-]*):(\w+)(?:\*|\+|\(\.\*\))")


class VitePress(Generator):
    name = "vitepress"
    title = "VitePress"
    settings_files = (
        *(f".vitepress/config.{ending}" for ending in ("js", "mjs", "ts", "mts")),
        ".vitepress/config/",
    )
    lists_every_page = True

    def inputs(self) -> Sequence[str]:
        return [*self.settings.paths, *self._manifests, *self._routes]

    @property
    def _manifests(self) -> list[str]:
        folders = self.settings.folder, self.settings.below("..")
        return [f"{folder}package.json" for folder in folders] if self.settings.paths else []

    @cached_property
    def _routes(self) -> list[str]:
        """The programs that make many pages from one, such as `[name].md`."""
        paths = (path for path in self.settings.files.paths if "].paths." in path)
        return sorted(path for path in paths if path.startswith(self.settings.folder))

    @cached_property
    def roots(self) -> tuple[str, ...]:
        return (self.settings.below(self.settings.script.value("srcDir")),)

    def is_page(self, path: str, text: str) -> bool:
        """`srcExclude` keeps the parts that other pages include off the site."""
        name = "/" + path.removeprefix(self.roots[0])
        patterns = filter(None, map(string, items(self.settings.script.value("srcExclude"))))
        return not any(fnmatchcase(name, "/" + pattern.replace("**/", "*")) for pattern in patterns)

    @cached_property
    def _locales(self) -> dict[str, str]:
        """For each language's folder, its tag. The search plugins have `locales` too, without labels."""
        for locales in map(table, self.settings.script.values("locales")):
            if any("label" in table(each) for each in locales.values()):
                return {folder: string(table(each).get("lang")) for folder, each in locales.items()}
        return {}

    @property
    def default_language(self) -> str:
        return self._locales.get("root", "")

    @property
    def languages(self) -> tuple[str, ...]:
        if MORE in self._locales or not self._locales.get("root", "none"):
            return ()
        return tuple(tag if folder == "root" else folder for folder, tag in self._locales.items())

    @cached_property
    def knows_ids(self) -> bool:
        return "slugify" not in self.settings.text

    def heading_ids(self, headings: Sequence[Heading]) -> list[str]:
        return counted_ids(headings, self.slug)

    def slug(self, words: str) -> str:
        """Hangul and voiced kana stay taken apart, so an id may only look like its heading."""
        if not self.knows_ids:
            return super().slug(words)
        words = _ACCENT.sub("", normalize("NFKD", _EMOJI.sub("", words)))
        return re.sub("^(?=[0-9])", "_", _BETWEEN_WORDS.sub("-", words).strip("-")).lower()

    def other_ids(self, words: str) -> tuple[str, ...]:
        """An entity counts as it is written, and the heading no longer shows whether it was one."""
        return (self.slug(words.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")),)

    def spellings(self, fragment: str) -> tuple[str, ...]:
        return (fragment, self.slug(fragment)) if self._slugifies_links else (fragment,)

    @cached_property
    def _slugifies_links(self) -> bool:
        """Version 2 does."""
        return any(_AFTER_VERSION_1.search(self.settings.read(path)) for path in self._manifests)

    @cached_property
    def _rewrites(self) -> list[tuple[str, str]] | None:
        """Each start of a path and what replaces it. None if a rule does more than move a file or folder."""
        rules = self.settings.script.value("rewrites")
        if not isinstance(rules, dict):
            return None if re.search(r"\brewrites\b", self.settings.text) else []
        moves = []
        for old, new in rules.items():
            start, to = _ANY_REST.fullmatch(old), re.fullmatch(r"([\w./-]*):(\w+)[*+]?", string(new))
            if start and to and start[2] == to[2]:
                moves.append((start[1], to[1]))
            elif old.endswith(".md") and ":" not in old and string(new):
                moves.append((old, new))
            else:
                return None
        return moves

    @cached_property
    def knows_addresses(self) -> bool:
        script = self.settings.script
        excuses_links = script.value("ignoreDeadLinks") not in (None, False, "localhostLinks")
        has_own_folder = (
            not isinstance(script.value("srcDir") or "", str) or "publicDir" in self.settings.text
        )
        return self._rewrites is not None and not (excuses_links or has_own_folder or self._routes)

    @property
    def public_folders(self) -> tuple[str, ...]:
        return (f"{self.roots[0]}public/",)

    def addresses_of(self, path: str, matter: Matter) -> Sequence[str]:
        name = path.removeprefix(self.roots[0])
        if self._rewrites is None or not is_page_file(name):
            return []
        for old, new in self._rewrites:
            if name.startswith(old):
                return [route(new + name.removeprefix(old), ".html")]
        return [route(name, ".html")]

    def files_for(self, page: str, link: str, is_html: bool) -> Iterator[str]:
        """Vite bundles images from where they lie."""
        if not is_page_file(link):
            yield self.roots[0] + link[1:] if link.startswith("/") else joined(page, link)

    def outputs_for(self, address: str) -> Iterator[str]:
        yield address
        if not address.endswith("/"):
            yield re.sub(r"(?:\.md|\.html)?$", ".html", address, count=1)
