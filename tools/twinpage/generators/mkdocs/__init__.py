"""MkDocs, with or without mkdocs-static-i18n."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from twinpage.generators.mkdocs.i18n import StaticI18n
from twinpage.generators.mkdocs.menus import read_folder_menu, read_site_menu
from twinpage.generators.mkdocs.slugs import SlugRules, make_unique, read_slug_rules
from twinpage.generators.profile import (
    Generator,
    Matter,
    MenuReader,
    base_path_of,
    is_page_file,
    join_link,
    page_address,
)
from twinpage.generators.settings import as_flag, as_string, as_table
from twinpage.markdown.blocks import Heading
from twinpage.runtime.regex import lazy_regex

_INHERIT = lazy_regex(r"""(?m)^INHERIT: *["']?([^\s"']+)""")
_MOVES_LINKS = lazy_regex(r"link|redirect|repo|gen-files|literate|autoapi|simple|same-dir")
"""In the names of the plugins that add pages, or find a link's page by its name alone."""
_MKDOCSTRINGS_STUB = lazy_regex(r"(?m)^::: +\S.*(?:\n(?:[ \t].*)?$)*")
_NO_PROSE = lazy_regex(
    r"""(?xms)
      \A --- \n .*? \n --- \n    # front matter
    | <!-- .*? -->
    | ^ \#+ [ ] [^\n]*           # a heading
    """
)


class MkDocs(Generator):
    """An MkDocs site. A link to a `.md` file is matched with that file, and any other is an address."""

    name = "mkdocs"
    title = "MkDocs"
    settings_files = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml")

    # Its settings

    def inputs(self) -> Sequence[str]:
        """Return the settings file, and then those that it inherits from."""
        paths = list(self.settings.paths[:1])
        while paths and (inherit := _INHERIT.search(self.settings.read(paths[-1]))):
            parent = join_link(paths[-1], inherit[1])
            if parent in paths:
                break
            paths.append(parent)
        return paths

    @cached_property
    def _tables(self) -> list[Mapping[str, Any]]:
        """The keys of each of the `inputs`."""
        return [self.settings.read_table(path) for path in self.inputs()]

    @cached_property
    def _keys(self) -> Mapping[str, Any]:
        """The settings in force. A table is merged with the one that it inherits."""
        keys: dict[str, Any] = {}
        for table in reversed(self._tables):
            for key, value in table.items():
                keys[key] = {**as_table(keys.get(key)), **value} if isinstance(value, dict) else value
        return keys

    @cached_property
    def _plugins(self) -> Mapping[str, Mapping[str, Any]]:
        return _read_options_by_name(self._keys.get("plugins"))

    @cached_property
    def _extensions(self) -> Mapping[str, Mapping[str, Any]]:
        """The options of each Markdown extension, by the last part of its name."""
        extensions = _read_options_by_name(self._keys.get("markdown_extensions"))
        return {name.rpartition(".")[2]: options for name, options in extensions.items()}

    @cached_property
    def _i18n(self) -> StaticI18n:
        return StaticI18n(self._plugins.get("i18n", {}))

    # Which pages it builds

    @cached_property
    def roots(self) -> tuple[str, ...]:
        if "twinpage" in self._plugins:  # That plugin renders each page as GitHub does.
            return ()
        return (self.settings.resolve_folder(self._keys.get("docs_dir"), "docs"),)

    def is_page(self, path: str, text: str) -> bool:
        """Leave out a page that only names what mkdocstrings is to document. It has nothing to translate."""
        rest, stub_count = _MKDOCSTRINGS_STUB.subn("", text)
        return not stub_count or bool(_NO_PROSE.sub("", rest).strip())

    @property
    def default_language(self) -> str:
        return self._i18n.default_locale

    @property
    def languages(self) -> tuple[str, ...]:
        return self._i18n.built_locales

    # Heading ids

    @cached_property
    def _slug_rules(self) -> SlugRules:
        return read_slug_rules(self._extensions, "\n".join(map(self.settings.read, self.inputs())))

    @cached_property
    def knows_ids(self) -> bool:
        return all(self._tables) and self._slug_rules.are_known

    @cached_property
    def reads_explicit_ids(self) -> bool:
        """`{#id}` needs an extension, which is assumed where the settings are not known."""
        has_extension = "attr_list" in self._extensions or "extra" in self._extensions
        return has_extension or not (self.settings.paths and self.knows_ids)

    def heading_ids(self, headings: Sequence[Heading]) -> list[str]:
        """Return the ids, with `_1`, `_2` and so on for a repeated or empty one."""
        if not self.knows_ids:
            return super().heading_ids(headings)
        taken: set[str] = set()
        if self.reads_explicit_ids:
            taken.update(heading.anchor for heading in headings if heading.is_explicit)
        ids = []
        for heading in headings:
            if not heading.is_explicit:
                ids.append(make_unique(self.slug(heading.words), taken))
            elif self.reads_explicit_ids:
                ids.append(heading.anchor)
            else:  # The `{#id}` is shown as part of the heading.
                ids.append(make_unique(self.slug(f"{heading.words} {heading.anchor}"), taken))
        return ids

    def slug(self, words: str) -> str:
        """Return what the `slugify` of the settings makes of the words. The default keeps only ASCII."""
        return self._slug_rules.slug(words) if self.knows_ids else super().slug(words)

    # Where links lead

    @cached_property
    def knows_addresses(self) -> bool:
        # A site that inherits its `docs_dir` usually takes some of its pages from elsewhere when it is built.
        has_all_pages = len(self._tables) < 2 or "docs_dir" in self._tables[0]
        runs_code = "hooks" in self._keys or any(map(_MOVES_LINKS.search, self._plugins))
        return has_all_pages and not runs_code

    @cached_property
    def base(self) -> str:
        return base_path_of(as_string(self._keys.get("site_url")))

    def addresses_of(self, path: str, matter: Matter) -> Sequence[str]:
        """Return the file's address, which starts with its language unless that is the default."""
        locale, name = self._i18n.split_locale(path.removeprefix(self.roots[0]))
        prefix = "" if locale in ("", self.default_language) else f"/{locale}"
        if not is_page_file(name):
            return [f"{prefix}/{name}"]
        ending = "/" if as_flag(self._keys.get("use_directory_urls"), default=True) else ".html"
        return [prefix + page_address(name, ending, indexes=("index", "README"))]

    def files_for(self, page: str, link: str, is_html: bool) -> Iterator[str]:
        """Yield the linked file in the page's language, in the default one, and then as it is written."""
        root = self.roots[0]
        if link.startswith("/") and self._reads_root_links_from_docs:
            path = join_link(f"{root}index.md", link[1:])
        else:
            path = join_link(page, link)
        if path.endswith(".md/"):  # MkDocs takes that for the file.
            path = path.removesuffix("/")
        if is_html or not path.startswith(root):
            return
        for name in self._i18n.names_for(page.removeprefix(root), path.removeprefix(root)):
            yield root + name

    def fallback_for(self, address: str) -> str | None:
        """Return the address of the same page in the default language, unless that is turned off."""
        locale, _, rest = address[1:].partition("/")
        is_page = address.endswith(("/", ".html"))
        is_translation = self._i18n.is_locale(locale) and locale != self.default_language
        return f"/{rest}" if self._i18n.falls_back and is_page and is_translation else None

    @cached_property
    def _reads_root_links_from_docs(self) -> bool:
        validation = as_table(self._keys.get("validation"))
        setting = as_table(validation.get("links")).get("absolute_links", validation.get("absolute_links"))
        return bool(setting == "relative_to_docs")

    # Menus

    @staticmethod
    def menu_reader(name: str) -> MenuReader | None:
        """Return the reader of the site's `nav`, or of a folder's own."""
        if name in (".pages", ".nav.yml"):
            return read_folder_menu
        return read_site_menu if name in MkDocs.settings_files else None


def _read_options_by_name(setting: object) -> dict[str, Mapping[str, Any]]:
    """Read the plugins or the extensions, which are a list of names and one-key tables, or one table."""
    entries = setting if isinstance(setting, list) else [setting]
    options_by_name: dict[str, Mapping[str, Any]] = {}
    for entry in entries:
        if isinstance(entry, str):
            options_by_name[entry] = {}
        for name, options in as_table(entry).items():
            options_by_name[name] = as_table(options)
    return options_by_name
