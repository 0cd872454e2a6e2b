"""The profile of VitePress: its heading ids, its addresses, and the rewrites that move them."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from unicodedata import normalize

from twinpage.generators.profile import (
    Generator,
    Matter,
    is_page_file,
    join_link,
    list_locale_tags,
    number_ids,
    page_address,
)
from twinpage.generators.settings import as_list, as_string, as_table
from twinpage.markdown.blocks import Heading
from twinpage.runtime.regex import lazy_regex

_ACCENT = lazy_regex("[\u0300-\u036f]")
_BETWEEN_WORDS = lazy_regex(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""")
_EMOJI = lazy_regex(r"(?<!\S):(?:[a-z][\w+-]*|[+-]1|100):(?!\S)")
_AFTER_VERSION_1 = lazy_regex(
    r"""(?x)
      "vitepress" \s*:\s* " (?! [~^]? [01] \. )    # "vitepress": "^2.0.0"
    | "name" \s*:\s* "vitepress"                   # its own repository
    """
)
# The two sides of a rewrite that moves a folder, as in "en/:rest*": ":rest*".
_REWRITE_FROM = lazy_regex(r"(?P<start>[\w./-]*):(?P<parameter>\w+)(?:\*|\+|\(\.\*\))")
_REWRITE_TO = lazy_regex(r"(?P<start>[\w./-]*):(?P<parameter>\w+)[*+]?")


class VitePress(Generator):
    """A VitePress site. A page's address is its path below `srcDir`, unless `rewrites` moves it."""

    name = "vitepress"
    title = "VitePress"
    settings_files = (
        *(f".vitepress/config.{ending}" for ending in ("js", "mjs", "ts", "mts")),
        ".vitepress/config/",
    )
    lists_every_page = True

    def inputs(self) -> Sequence[str]:
        """Return the settings, the `package.json` files that give the version, and the dynamic routes."""
        return [*self.settings.paths, *self._manifests, *self._dynamic_routes]

    @property
    def _manifests(self) -> list[str]:
        if not self.settings.paths:
            return []
        folders = (self.settings.folder, self.settings.resolve_folder(".."))
        return [f"{folder}package.json" for folder in folders]

    @cached_property
    def _dynamic_routes(self) -> list[str]:
        """The programs that make many pages from one, such as `[name].paths.js` from `[name].md`."""
        paths = (path for path in self.settings.files.paths if "].paths." in path)
        return sorted(path for path in paths if path.startswith(self.settings.folder))

    @cached_property
    def roots(self) -> tuple[str, ...]:
        return (self.settings.resolve_folder(self.settings.script.value("srcDir")),)

    def is_page(self, path: str, text: str) -> bool:
        """Leave out what `srcExclude` keeps off the site, such as the parts that other pages include."""
        name = "/" + path.removeprefix(self.roots[0])
        patterns = filter(None, map(as_string, as_list(self.settings.script.value("srcExclude"))))
        return not any(fnmatchcase(name, "/" + pattern.replace("**/", "*")) for pattern in patterns)

    @cached_property
    def _locales(self) -> dict[str, str]:
        """For each language's folder, its tag."""
        for value in self.settings.script.values("locales"):
            locales = {folder: as_table(locale) for folder, locale in as_table(value).items()}
            # The search plugins have `locales` too, without labels.
            if any("label" in locale for locale in locales.values()):
                return {folder: as_string(locale.get("lang")) for folder, locale in locales.items()}
        return {}

    @property
    def default_language(self) -> str:
        return self._locales.get("root", "")

    @property
    def languages(self) -> tuple[str, ...]:
        return list_locale_tags(self._locales)

    @cached_property
    def knows_ids(self) -> bool:
        return "slugify" not in self.settings.text

    def heading_ids(self, headings: Sequence[Heading]) -> list[str]:
        """Return the ids, with `-1`, `-2` and so on for a repeated heading."""
        return number_ids(headings, self.slug)

    def slug(self, words: str) -> str:
        """Drop accents and emoji, and join the words with hyphens. A leading digit gets a `_` before it.

        Hangul and voiced kana stay decomposed, so an id may look like its heading and yet differ from it.
        """
        if not self.knows_ids:
            return super().slug(words)
        decomposed = normalize("NFKD", _EMOJI.sub("", words))
        slug = _BETWEEN_WORDS.sub("-", _ACCENT.sub("", decomposed)).strip("-")
        return re.sub("^(?=[0-9])", "_", slug).lower()

    def other_ids(self, words: str) -> tuple[str, ...]:
        """Return the id that the heading has if its `&`, `<` and `>` were written as entities.

        VitePress takes an entity as it is written, and the parsed heading no longer shows whether it was one.
        """
        return (self.slug(words.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")),)

    def spellings(self, fragment: str) -> tuple[str, ...]:
        """Accept a fragment that becomes an id as a slug, since version 2 makes one of each link's."""
        return (fragment, self.slug(fragment)) if self._slugifies_links else (fragment,)

    @cached_property
    def _slugifies_links(self) -> bool:
        return any(_AFTER_VERSION_1.search(self.settings.read(path)) for path in self._manifests)

    @cached_property
    def _rewrites(self) -> list[tuple[str, str]] | None:
        """Each start of a path and what replaces it. None if a rule does more than move a file or folder."""
        rules = self.settings.script.value("rewrites")
        if not isinstance(rules, dict):
            return None if re.search(r"\brewrites\b", self.settings.text) else []
        moves = []
        for old, new in rules.items():
            old_folder = _REWRITE_FROM.fullmatch(old)
            new_folder = _REWRITE_TO.fullmatch(as_string(new))
            if old_folder and new_folder and old_folder["parameter"] == new_folder["parameter"]:
                moves.append((old_folder["start"], new_folder["start"]))
            elif old.endswith(".md") and ":" not in old and as_string(new):
                moves.append((old, new))
            else:
                return None
        return moves

    @cached_property
    def knows_addresses(self) -> bool:
        script = self.settings.script
        ignores_dead_links = script.value("ignoreDeadLinks") not in (None, False, "localhostLinks")
        computes_source_folder = not isinstance(script.value("srcDir") or "", str)
        moves_public_folder = "publicDir" in self.settings.text
        if ignores_dead_links or computes_source_folder or moves_public_folder:
            return False
        return self._rewrites is not None and not self._dynamic_routes

    @property
    def public_folders(self) -> tuple[str, ...]:
        return (f"{self.roots[0]}public/",)

    def addresses_of(self, path: str, matter: Matter) -> Sequence[str]:
        """Return the `.html` address of a page, after the first rewrite that fits it."""
        name = path.removeprefix(self.roots[0])
        if self._rewrites is None or not is_page_file(name):
            return []
        for old, new in self._rewrites:
            if name.startswith(old):
                return [page_address(new + name.removeprefix(old), ".html")]
        return [page_address(name, ".html")]

    def files_for(self, page: str, link: str, is_html: bool) -> Iterator[str]:
        """Yield the path of an image, which Vite bundles from where it lies."""
        if not is_page_file(link):
            yield self.roots[0] + link[1:] if link.startswith("/") else join_link(page, link)

    def outputs_for(self, address: str) -> Iterator[str]:
        """Yield the address, and then the `.html` page that `/a` and `/a.md` also mean."""
        yield address
        if not address.endswith("/"):
            yield re.sub(r"(?:\.md|\.html)?$", ".html", address, count=1)
