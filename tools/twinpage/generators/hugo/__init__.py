"""The profile of Hugo. `config.py` reads its settings, and `content.py` finds each language's pages."""

import posixpath
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import product

from twinpage.generators.hugo.config import MAIN_FILE_NAMES, SETTINGS_FORMATS, HugoConfig
from twinpage.generators.hugo.content import HugoContent
from twinpage.generators.profile import (
    Generator,
    Matter,
    base_path_of,
    is_page_file,
    join_link,
    number_ids,
    page_address,
)
from twinpage.generators.settings import as_flag, as_list, as_string
from twinpage.markdown.blocks import Heading
from twinpage.runtime.regex import lazy_regex

_HUGO_KEY = lazy_regex(
    r"""(?xim)
    ^ \W* (?: baseURL | defaultContentLanguage | languageCode | contentDir ) ["']? \s* [:=]    # baseURL = "/"
    """
)
_CHANGES_IDS = lazy_regex(
    r"""(?xi)
      auto (?:Heading)? IDType \W+ (?: github-ascii | blackfriday )    # autoHeadingIDType = "github-ascii"
    | defaultMarkdownHandler \W+ b                                     # defaultMarkdownHandler: blackfriday
    """
)
_FRONT_MATTER = lazy_regex(r"(?s)(---|\+\+\+)\n.*?\n\1")
_NOT_RENDERED = lazy_regex(
    r"""(?xm)
      ^ headless [ ]* [:=] [ ]* true
    | ^ [ ]+ render [ ]* : [ ]* (?: never | false )    # under build:
    """
)
_KEYS_THAT_MOVE_PAGES = ("permalinks", "uglyurls", "disablepathtolower", "removepathaccents", "staticdir")
_LINK_HOOKS = ("layouts/_markup/render-link.html", "layouts/_default/_markup/render-link.html")
_INDEXES = ("index", "_index")


class Hugo(Generator):
    """A Hugo site. A page is served as a folder, in lower case, unless its front matter moves it."""

    name = "hugo"
    title = "Hugo"
    settings_files = (
        *(f"{name}.{ending}" for name, ending in product(MAIN_FILE_NAMES, SETTINGS_FORMATS)),
        "config/_default/",
    )
    moving_keys = ("slug", "url", "aliases")

    # Which pages it builds

    def inputs(self) -> Sequence[str]:
        """Return the settings, and the templates with which a site can rewrite its links."""
        return [*self.settings.paths, *(self.settings.folder + name for name in _LINK_HOOKS)]

    @cached_property
    def _config(self) -> HugoConfig:
        return HugoConfig(self.settings)

    @cached_property
    def _content(self) -> HugoContent:
        return HugoContent(self.settings, self._config)

    @cached_property
    def roots(self) -> tuple[str, ...]:
        """The content folders, unless a `config.toml` proves to be another program's."""
        is_named_hugo = any(posixpath.basename(path).startswith("hugo.") for path in self.settings.paths)
        if self.settings.paths and not (is_named_hugo or _HUGO_KEY.search(self.settings.text)):
            return ()
        return self._content.folders

    def is_page(self, path: str, text: str) -> bool:
        """Leave out a page whose front matter says that it is not rendered."""
        front_matter = _FRONT_MATTER.match(text)
        return not (front_matter and _NOT_RENDERED.search(front_matter[0]))

    @property
    def default_language(self) -> str:
        return self._config.stated_default_language

    @property
    def languages(self) -> tuple[str, ...]:
        disabled = [as_string(tag).lower() for tag in as_list(self._config.table.get("disablelanguages"))]
        published = []
        for tag, table in self._config.languages.items():
            if tag not in disabled and not as_flag(table.get("disabled")):
                published.append(tag)
        return tuple(published)

    # Heading ids

    @cached_property
    def knows_ids(self) -> bool:
        return not _CHANGES_IDS.search(self.settings.text)

    def heading_ids(self, headings: Sequence[Heading]) -> list[str]:
        """Return the ids, with `-1`, `-2` and so on for a repeated heading."""
        return number_ids(headings, self.slug)

    def slug(self, words: str) -> str:
        """Do as GitHub does, but drop combining marks, and with them the vowels of Hindi and Thai."""
        kept = []
        for character in words.strip():
            if character.isalpha() or character.isdecimal() or character in "_- ":
                kept.append(character.lower()[0])  # Python makes two characters of İ.
        return "".join(kept).replace(" ", "-") or "heading"

    # Where links lead

    @cached_property
    def knows_addresses(self) -> bool:
        config = self._config
        if not config.table or config.content_mounts:
            return False
        for table in (config.table, *config.languages.values()):
            if any(key in table for key in _KEYS_THAT_MOVE_PAGES):
                return False
        has_many_hosts = any("baseurl" in table for table in config.languages.values())
        has_link_hook = any(self.settings.read(self.settings.folder + name) for name in _LINK_HOOKS)
        return not (has_many_hosts or has_link_hook)

    @property
    def public_folders(self) -> tuple[str, ...]:
        return (self.settings.resolve_folder("static"),)

    @cached_property
    def base(self) -> str:
        if as_flag(self._config.table.get("canonifyurls")):  # Hugo then adds it to each link.
            return ""
        return base_path_of(as_string(self._config.table.get("baseurl")))

    def addresses_of(self, path: str, matter: Matter) -> Sequence[str]:
        """Return the address that the path, `slug` or `url` gives, and then those of the `aliases`."""
        language, name = self._content.split_language(path)
        prefix = self._prefix(language)
        if not is_page_file(name):
            folder, file = posixpath.split(f"/{name}")
            return [prefix + posixpath.join(_urlize(folder), file)]
        address = _find_page_address(name, matter, prefix)
        aliases = []
        for alias in matter.get("aliases", "").split():
            aliases.append(_add_final_slash(join_link(address.rstrip("/") or "/", alias)))
        addresses = [address, *aliases, *(prefix + alias for alias in aliases)]
        if (
            address == f"/{self._config.default_language}/"
        ):  # The site's root redirects to the default language.
            addresses.append(address.removeprefix(prefix))
        return addresses

    def files_for(self, page: str, link: str, is_html: bool) -> Iterator[str]:
        """Yield what the link hook of a multilingual site tries, which starts in the page's language."""
        if is_html:
            return
        language, page_name = self._content.split_language(page)
        name = join_link(f"/{page_name}", link).strip("/")
        stem, ending = posixpath.splitext(name)
        if ending and not is_page_file(name):
            yield from self._bundle_files(page_name, name, language)
            yield self.settings.resolve_folder("assets") + link.lstrip("/")
            return
        yield from self._page_files(stem, language)
        if not link.startswith(("/", ".")):  # A bare path is also looked for from the top.
            yield from self._page_files(link.removesuffix(ending).strip("/"), language)

    def outputs_for(self, address: str) -> Iterator[str]:
        """Yield the address, and then the same as a folder."""
        return iter((address, _add_final_slash(address)))

    def fallback_for(self, address: str) -> str | None:
        """Return the address of the same page in the default language, if that is mounted to fill gaps."""
        default = self._config.default_language
        language, _, rest = address[1:].partition("/")
        if self._content.falls_back and self._config.is_language(language) and language != default:
            return f"{self._prefix(default)}/{rest}"
        return None

    def _prefix(self, language: str) -> str:
        """Return what a language's addresses start with."""
        default_has_one = as_flag(self._config.table.get("defaultcontentlanguageinsubdir"))
        return f"/{language}" if default_has_one or language != self._config.default_language else ""

    def _bundle_files(self, page_name: str, name: str, language: str) -> Iterator[str]:
        """Yield where a file may be if it belongs to the page's bundle, the folder of an index page."""
        is_bundle = posixpath.basename(page_name).rpartition(".")[0] in _INDEXES
        if is_bundle and name.startswith(posixpath.dirname(page_name)):
            yield from self._content.paths_of(name, language)
            yield from self._content.paths_of(name, self._config.default_language)

    def _page_files(self, stem: str, language: str) -> Iterator[str]:
        """Yield the files that a page's name may mean. It has no ending, and may have a language's tag."""
        content = self._content
        _, name = content.split_language(f"{content.folder_of(language)}{stem}.md")
        stem = name.removesuffix(".md")
        languages = [language, self._config.default_language] if content.falls_back else [language]
        for candidate in languages:
            for ending in (".md", "/_index.md", "/index.md"):
                yield from content.paths_of(f"{stem}{ending}".lstrip("/"), candidate)


def _find_page_address(name: str, matter: Matter, prefix: str) -> str:
    if url := matter.get("url"):
        return _add_final_slash(url if url.startswith("/") else f"{prefix}/{url}")
    address = page_address(name, "/", _INDEXES)
    is_section = posixpath.basename(name).startswith("_index.")
    if matter.get("slug") and not is_section:
        address = join_link(address, f"../{matter['slug']}/")
    return prefix + _urlize(address)


def _urlize(address: str) -> str:
    """Spell an address as Hugo's function of this name does: `/My Guide/` becomes `/my-guide/`."""
    return address.lower().replace(" ", "-")


def _add_final_slash(address: str) -> str:
    return address if address.endswith(("/", ".html")) else f"{address}/"
