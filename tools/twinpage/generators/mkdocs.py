"""MkDocs, with or without mkdocs-static-i18n."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any
from unicodedata import normalize

from twinpage.generators.profile import (
    Generator,
    Matter,
    MenuItem,
    MenuReader,
    base_of,
    is_page_file,
    joined,
    route,
)
from twinpage.generators.settings import flag, items, read_yaml, string, table
from twinpage.language import tagged_language
from twinpage.markdown.blocks import Heading
from twinpage.runtime.regex import lazy_regex

_INHERIT = lazy_regex(r"""(?m)^INHERIT: *["']?([^\s"']+)""")
_SLUGIFY = lazy_regex(r"(?m)^[^#\n]*\bslugify: *(\S*)")
_ICON = lazy_regex(r":(?:[a-z][\w+-]*|[+-]1):")
_NUMBERED = lazy_regex(r"(.*)_([0-9]{1,9})")
_MOVES_LINKS = lazy_regex(r"link|redirect|repo|gen-files|literate|autoapi|simple|same-dir")
"""In the names of the plugins that add pages, or find a link's page by its name alone."""
_STUB = lazy_regex(r"(?m)^::: +\S.*(?:\n(?:[ \t].*)?$)*")
_NO_PROSE = lazy_regex(r"(?s)\A---\n.*?\n---\n|<!--.*?-->|(?m:^#+ [^\n]*)")
_KNOWN_SLUGS = ("toc.slugify", "toc.slugify_unicode", "slugs.slugify", "slugs.uslugify")


class MkDocs(Generator):
    name = "mkdocs"
    title = "MkDocs"
    settings_files = ("mkdocs.yml", "mkdocs.yaml", "properdocs.yml")

    def inputs(self) -> Sequence[str]:
        """The file, and then those that it inherits from."""
        paths = list(self.settings.paths[:1])
        while paths and (parent := _INHERIT.search(self.settings.read(paths[-1]))):
            if (path := joined(paths[-1], parent[1])) in paths:
                break
            paths.append(path)
        return paths

    @cached_property
    def _tables(self) -> list[Mapping[str, Any]]:
        return [self.settings.table(path) for path in self.inputs()]

    @cached_property
    def _keys(self) -> Mapping[str, Any]:
        keys: dict[str, Any] = {}
        for own in reversed(self._tables):
            for key, value in own.items():
                keys[key] = {**table(keys.get(key)), **value} if isinstance(value, dict) else value
        return keys

    @cached_property
    def _plugins(self) -> Mapping[str, Mapping[str, Any]]:
        return _by_name(self._keys.get("plugins"))

    @cached_property
    def _extensions(self) -> Mapping[str, Mapping[str, Any]]:
        named = _by_name(self._keys.get("markdown_extensions"))
        return {name.rpartition(".")[2]: options for name, options in named.items()}

    @cached_property
    def roots(self) -> tuple[str, ...]:
        if "twinpage" in self._plugins:  # which renders each page as GitHub does
            return ()
        return (self.settings.below(self._keys.get("docs_dir"), "docs"),)

    def is_page(self, path: str, text: str) -> bool:
        """A page that only names what mkdocstrings is to document has nothing to translate."""
        rest, stubs = _STUB.subn("", text)
        return not stubs or bool(_NO_PROSE.sub("", rest).strip())

    @cached_property
    def _locales(self) -> Mapping[str, Mapping[str, Any]]:
        """Before its version 1, the plugin had a table of languages."""
        listed = self._plugins.get("i18n", {}).get("languages")
        if isinstance(listed, dict):
            return {tag: table(options) for tag, options in listed.items()}
        return {string(table(each).get("locale")): table(each) for each in items(listed)}

    @cached_property
    def default_language(self) -> str:
        marked = (tag for tag, options in self._locales.items() if flag(options.get("default")))
        return next(marked, string(self._plugins.get("i18n", {}).get("default_language")))

    @property
    def languages(self) -> tuple[str, ...]:
        built = (tag for tag, options in self._locales.items() if flag(options.get("build"), True))
        return tuple(dict.fromkeys((self.default_language, *built))) if self._locales else ()

    @cached_property
    def _slugify(self) -> str:
        """The end of the function's name. It stands in a YAML tag, which `_keys` does not keep."""
        named = self._extensions.get("toc", {}).get("slugify") is not None
        found = _SLUGIFY.search("\n".join(map(self.settings.read, self.inputs()))) if named else None
        return ".".join(found[1].rpartition(":")[2].split(".")[-2:]) if found else "toc.slugify"

    @cached_property
    def _slug_options(self) -> Mapping[str, Any]:
        if self._slugify == "slugs.uslugify":
            return {"case": "lower"}
        return table(table(self._extensions.get("toc", {}).get("slugify")).get("kwds"))

    @cached_property
    def knows_ids(self) -> bool:
        return all(self._tables) and self._slugify in _KNOWN_SLUGS and self._slug_options.keys() <= {"case"}

    @cached_property
    def reads_explicit_ids(self) -> bool:
        has_extension = not self._extensions.keys().isdisjoint(("attr_list", "extra"))
        return has_extension or not (self.settings.paths and self.knows_ids)

    def heading_ids(self, headings: Sequence[Heading]) -> list[str]:
        if not self.knows_ids:
            return super().heading_ids(headings)
        reads_ids = self.reads_explicit_ids
        taken = {each.anchor for each in headings if each.is_explicit and reads_ids}
        ids = []
        for heading in headings:
            if heading.is_explicit and reads_ids:
                ids.append(heading.anchor)
            else:
                shown_id = f" {heading.anchor}" if heading.is_explicit else ""
                ids.append(self._unique(self.slug(heading.words + shown_id), taken))
        return ids

    def slug(self, words: str) -> str:
        if not self.knows_ids:
            return super().slug(words)
        separator = string(self._extensions.get("toc", {}).get("separator", "-"))
        words = " ".join((_ICON.sub("", words) if "emoji" in self._extensions else words).split())
        if self._slugify.startswith("slugs."):
            cased = _cased(normalize("NFC", words), string(self._slug_options.get("case")))
            return re.sub(r"[^\w\- ]", "", cased).replace(" ", separator)
        if self._slugify == "toc.slugify":
            words = normalize("NFKD", words).encode("ascii", "ignore").decode()
        words = re.sub(r"[^\w\s-]", "", words).strip().lower()
        return separator.join(re.split(rf"[{re.escape(separator)}\s]+", words))

    @staticmethod
    def _unique(slug: str, taken: set[str]) -> str:
        """A repeated id counts on from `_1`, and so does an empty one, as a Chinese heading has."""
        while not slug or slug in taken:
            found = _NUMBERED.fullmatch(slug)
            slug = f"{found[1]}_{int(found[2]) + 1}" if found else f"{slug}_1"
        taken.add(slug)
        return slug

    @cached_property
    def knows_addresses(self) -> bool:
        """A site that has only some of its pages here takes the rest from elsewhere while it is built."""
        is_whole = len(self._tables) < 2 or "docs_dir" in self._tables[0]
        has_code = "hooks" in self._keys or any(map(_MOVES_LINKS.search, self._plugins))
        return is_whole and not has_code

    @cached_property
    def base(self) -> str:
        return base_of(string(self._keys.get("site_url")))

    def addresses_of(self, path: str, matter: Matter) -> Sequence[str]:
        locale, name = self._split(path.removeprefix(self.roots[0]))
        prefix = "" if locale in ("", self.default_language) else f"/{locale}"
        if not is_page_file(name):
            return [f"{prefix}/{name}"]
        ending = "/" if flag(self._keys.get("use_directory_urls"), True) else ".html"
        return [prefix + route(name, ending, ("index", "README"))]

    def files_for(self, page: str, link: str, is_html: bool) -> Iterator[str]:
        root = self.roots[0]
        path = joined(root + "_", link[1:]) if self._is_from_docs(link) else joined(page, link)
        path = re.sub(r"(?<=\.md)/$", "", path)  # MkDocs normalises `a.md/` to the file
        if is_html or not path.startswith(root):
            return
        own = self._split(page.removeprefix(root))[0] or self.default_language
        locale, name = self._split(path.removeprefix(root))
        # The plugin picks the reader's language, even for a link into the default language's folder.
        is_neutral = not locale or (self._has_folders and locale in (own, self.default_language))
        if self._locales and is_neutral:
            yield root + self._localised(name, own)
            yield root + self._localised(name, self.default_language)
        yield from (path, root + name) if self._has_folders else (path,)

    def fallback_for(self, address: str) -> str | None:
        locale, _, rest = address[1:].partition("/")
        falls_back = flag(self._plugins.get("i18n", {}).get("fallback_to_default"), True)
        is_page = address.endswith(("/", ".html"))
        is_other = self._is_locale(locale) and locale != self.default_language
        return f"/{rest}" if falls_back and is_page and is_other else None

    def _is_from_docs(self, link: str) -> bool:
        validation = table(self._keys.get("validation"))
        setting = table(validation.get("links")).get("absolute_links", validation.get("absolute_links"))
        return link.startswith("/") and setting == "relative_to_docs"

    @cached_property
    def _has_folders(self) -> bool:
        return self._plugins.get("i18n", {}).get("docs_structure") == "folder"

    def _is_locale(self, word: str) -> bool:
        """A language that is being added may not be listed yet."""
        return bool(self._locales) and (word in self._locales or tagged_language(word) is not None)

    def _split(self, name: str) -> tuple[str, str]:
        """The locale that a name below the docs folder holds, if any, and the name without it."""
        if self._has_folders:
            locale, _, rest = name.partition("/")
        else:
            stem, ending = posixpath.splitext(name)
            stem, tag = posixpath.splitext(stem)
            locale, rest = tag[1:], stem + ending
        return (locale, rest) if rest and self._is_locale(locale) else ("", name)

    def _localised(self, name: str, locale: str) -> str:
        stem, ending = posixpath.splitext(name)
        return f"{locale}/{name}" if self._has_folders else f"{stem}.{locale}{ending}"

    @staticmethod
    def menu_reader(name: str) -> MenuReader | None:
        if name in (".pages", ".nav.yml"):
            return _folder_menu
        return _site_menu if name in MkDocs.settings_files else None


def _by_name(listed: object) -> dict[str, Mapping[str, Any]]:
    """Plugins and extensions are a list of names and one-key tables, or one table."""
    named: dict[str, Mapping[str, Any]] = {}
    for entry in listed if isinstance(listed, list) else [listed]:
        entries = {entry: None} if isinstance(entry, str) else table(entry)
        named |= {name: table(options) for name, options in entries.items()}
    return named


def _cased(words: str, case: str) -> str:
    if case == "lower-ascii":
        return words.encode().lower().decode()
    return {"lower": words.lower(), "fold": words.casefold()}.get(case, words)


def _site_menu(text: str) -> list[MenuItem]:
    keys = table(read_yaml(text))
    return list(_nav(keys.get("nav"), str(keys.get("docs_dir", "docs"))))


def _folder_menu(text: str) -> list[MenuItem]:
    """The awesome-pages and awesome-nav plugins."""
    keys = table(read_yaml(text))
    return [MenuItem(str(keys.get("title", "")), "."), *_nav(keys.get("nav"), "")]


def _nav(nav: object, folder: str) -> Iterator[MenuItem]:
    for entry in items(nav):
        for title, value in entry.items() if isinstance(entry, dict) else [("", entry)]:
            name = posixpath.join(folder, value) if isinstance(value, str) else ""
            yield MenuItem(title, name, list(_nav(value, folder)))
