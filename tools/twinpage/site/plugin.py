"""The MkDocs plugin. static-i18n runs the build once for each language, so each event comes twice."""

import logging
from pathlib import Path
from typing import Any

from mkdocs.config import config_options as options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import write_file

from twinpage.check import open_project
from twinpage.errors import TwinpageError
from twinpage.language import language_of
from twinpage.project.project import RECORDS, Project
from twinpage.site import head, search, stack
from twinpage.site.edition import Edition
from twinpage.site.links import COPIES
from twinpage.site.paths import HOME, Addresses, usual_source
from twinpage.site.problems import find_problems
from twinpage.site.repository import find_repository
from twinpage.site.site import Site
from twinpage.site.words import WORDS, other

log = get_plugin_logger("twinpage")

_FIRST, _BEFORE_I18N, _AFTER_I18N = 100, -99, -101


class Settings(Config):  # type: ignore[no-untyped-call]
    default_language = options.Optional(options.Choice([words.locale for words in WORDS.values()]))
    include = options.ListOfItems(options.Type(str), default=[])
    markdown = options.Choice(("github", "mkdocs"), default="github")
    titles = options.DictOfItems(options.DictOfItems(options.Type(str)), default={})


class TwinpagePlugin(BasePlugin[Settings]):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self._editions: list[Edition] = []

    @property
    def _edition(self) -> Edition:
        """The one being built."""
        return self._editions[-1]

    @event_priority(_FIRST)
    def _set_up(self, config: MkDocsConfig) -> None:
        if self._editions:
            return
        stack.set_up_theme(config)
        stack.set_up_search(config)
        try:
            self._project = _open(config)
            default = language_of(self.config.default_language or "") or usual_source(self._project.pairs)
            self._repository = find_repository(self._project, config.repo_url)
        except TwinpageError as error:
            raise PluginError(f"twinpage: {error.message}\n  help: {error.help}") from None
        self._addresses = Addresses(stack.set_up_languages(config, default), config.use_directory_urls)
        if self._repository and not config.repo_url:
            config.repo_url, config.repo_name = self._repository.url, self._repository.name
        self._i18n: Any = config.plugins[stack.I18N]
        self._has_palette = "palette" in config.theme
        self._nav = config.nav

    @event_priority(_AFTER_I18N)
    def _choose_language(self, config: MkDocsConfig) -> None:
        self._reader = language_of(self._i18n.current_language) or self._addresses.default
        self._islands = stack.Islands(config, everywhere=self.config.markdown == "mkdocs")
        if not self._has_palette:
            config.theme["palette"] = stack.palette(WORDS[self._reader])

    on_config = CombinedEvent(_set_up, _choose_language)

    @event_priority(_BEFORE_I18N)
    def _hide_files(self, files: Files, config: MkDocsConfig) -> Files:
        """static-i18n knows no nested layout, and takes the `js` of `node.js.md` for a language."""
        self._files = files
        return Files([])

    @event_priority(_AFTER_I18N)
    def _place_files(self, _: Files, config: MkDocsConfig) -> Files:
        docs = Path(config.docs_dir).resolve().relative_to(self._project.root).as_posix()
        found = {f"{docs}/{file.src_uri}": file for file in self._files if _is_published(file, config)}
        if self._editions:
            site = self._edition.site
        else:
            include = tuple(self.config.include)
            site = Site(self._project, docs, found.keys(), self._addresses, self._repository, include)
        language = self._i18n.current_language_config
        titles = {name: {language.locale: text} for name, text in (language.nav_translations or {}).items()}
        self._editions.append(Edition(site, self._reader, found, titles | self.config.titles, config))
        config.nav = self._edition.menu.nav(language.nav or self._nav)
        pages = {found[path] for path in site.by_path.keys() & found.keys()}
        rest = (file for file in self._files if not (file.is_documentation_page() or file in pages))
        files = Files([*rest, *self._edition.pages.values()])
        self._workers = search.add_worker(files, config)
        return files

    on_files = CombinedEvent(_hide_files, _place_files)

    @event_priority(_AFTER_I18N)
    def on_page_markdown(self, markdown: str, /, **_: Any) -> str:
        """Take the Markdown once every other plugin is done with it, and leave MkDocs none to render."""
        self._markdown = markdown
        return ""

    @event_priority(_FIRST)
    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> str:
        return self._edition.render(page, self._markdown, self._islands.dialect())

    def on_env(self, env: Any, /, **_: Any) -> None:
        self._edition.generate()

    @event_priority(_AFTER_I18N)  # and so after the search, which must not index the notices
    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> None:
        self._edition.frame(page, context)

    def on_post_page(self, output: str, /, *, page: Page, **_: Any) -> str:
        return head.with_search(self._edition.finish(page, output), self._edition.prefix, self._workers)

    def on_template_context(self, context: Any, /, *, config: MkDocsConfig, **_: Any) -> None:
        languages = (self._addresses.default, other(self._addresses.default))
        context["twinpage_homes"] = [(WORDS[each], self._addresses.url(HOME, each)) for each in languages]
        config.extra["alternate"] = []

    def on_post_template(self, output: str, /, *, template_name: str, **_: Any) -> str:
        """The site has one 404 page and one sitemap, and the default language's build writes them."""
        if template_name in ("404.html", "sitemap.xml") and self._edition.prefix:
            return ""
        if template_name == "sitemap.xml":
            return self._edition.sitemap()
        return head.with_search(output, "", self._workers)

    @event_priority(_BEFORE_I18N)
    def _keep_index(self, config: MkDocsConfig) -> None:
        self._edition.search_index = search.take_index(config, self._edition.prefix)

    @event_priority(_AFTER_I18N)
    def _conclude(self, config: MkDocsConfig) -> None:
        if self._i18n.building:  # this is the second build, which runs inside the first one's last event
            return
        for edition in self._editions:
            if index := edition.search_index:
                write_file(index.encode(), f"{config.site_dir}/{edition.prefix}search/search_index.json")
        articles = [article for edition in self._editions for article in edition.articles.values()]
        for path, data in {k: v for article in articles for k, v in article.links.copies.items()}.items():
            write_file(data, f"{config.site_dir}/{COPIES}/{path}")
        for kind, message in dict.fromkeys(find_problems(self._edition.site, articles)):
            log.log(config.validation.links.get(kind, logging.WARNING), message)

    on_post_build = CombinedEvent(_keep_index, _conclude)

    def on_serve(self, server: LiveReloadServer, /, **_: Any) -> None:
        """Accepting a translation changes only its record, which is outside the docs folder."""
        site = self._edition.site
        outside = [path for path in site.by_path if not site.in_docs(path)]
        for path in (RECORDS, self._project.config.file, *outside):
            if path and (self._project.root / path).exists():
                server.watch(str(self._project.root / path))


def _open(config: MkDocsConfig) -> Project:
    docs = Path(config.docs_dir).resolve()
    project = open_project(Path(config.config_file_path or ".").parent)
    if project.root not in docs.parents:
        project = open_project(docs.parent)
    project.verify_patterns()
    return project


def _is_published(file: File, config: MkDocsConfig) -> bool:
    return file.inclusion is not InclusionLevel.EXCLUDED and file.src_dir not in config.theme.dirs
