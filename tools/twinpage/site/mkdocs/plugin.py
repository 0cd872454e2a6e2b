"""The MkDocs plugin. static-i18n runs the build once for each language, so events recur."""

from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mkdocs.config import config_options as options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.utils import write_file

from twinpage.api.opening import open_project
from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.project.guards import verify_patterns
from twinpage.project.pairs import RECORDS
from twinpage.project.patterns import is_markdown
from twinpage.project.project import Project
from twinpage.site import mermaid
from twinpage.site.html import head, not_found
from twinpage.site.html.status import BADGE, badge
from twinpage.site.mkdocs import appearance, remarks, search, symlinks
from twinpage.site.mkdocs.edition import Edition
from twinpage.site.mkdocs.languages import I18N, named_language, set_up_languages
from twinpage.site.mkdocs.python_markdown import PythonMarkdown
from twinpage.site.model.links import COPIES
from twinpage.site.model.order import find_order
from twinpage.site.model.paths import HOME, Addresses, SitePage, locale, site_languages
from twinpage.site.model.repository import find_repository
from twinpage.site.model.site import Site
from twinpage.site.model.status import status
from twinpage.site.model.words import words_for

log = get_plugin_logger("twinpage")

_FIRST, _BEFORE_I18N, _AFTER_I18N = 100, -99, -101


class PluginSettings(Config):  # type: ignore[no-untyped-call]
    default_language = options.Optional(options.Type(str))
    include = options.ListOfItems(options.Type(str), default=[])
    markdown = options.Choice(("github", "mkdocs"), default="github")
    mermaid = options.Optional(options.Type(str))
    titles = options.DictOfItems(options.DictOfItems(options.Type(str)), default={})


class TwinpagePlugin(BasePlugin[PluginSettings]):  # type: ignore[no-untyped-call]
    def __init__(self) -> None:
        self._editions: list[Edition] = []
        self._judged: dict[str, Unreadable | None] = {}

    @property
    def _edition(self) -> Edition:
        """The one being built."""
        return self._editions[-1]

    @event_priority(_FIRST)
    def _set_up(self, config: MkDocsConfig) -> None:
        if self._editions:
            return
        appearance.set_up_theme(config)
        search.set_up(config)
        try:
            self._project = _open(config)
            languages = site_languages(self._project.layouts, self._project.pairs)
            self._repository = find_repository(self._project, config.repo_url)
        except TwinpageError as error:
            raise _failure(error) from None
        self._source = languages[0]
        if tag := self.config.default_language:
            languages = tuple(
                dict.fromkeys((named_language(tag, languages, "default_language is"), *languages))
            )
        self._addresses = Addresses(set_up_languages(config, languages), config.use_directory_urls)
        self._folders = Path(config.config_file_path or ".").resolve().parent, Path(config.docs_dir)
        if self._repository and not config.repo_url:
            config.repo_url, config.repo_name = self._repository.url, self._repository.name
        self._i18n: Any = config.plugins[I18N]
        self._has_palette = "palette" in config.theme
        self._nav = config.nav

    @event_priority(_AFTER_I18N)
    def _choose_language(self, config: MkDocsConfig) -> None:
        self._reader = next(
            each for each in self._addresses.languages if locale(each) == self._i18n.current_language
        )
        self._python_markdown = PythonMarkdown(config, self.config.markdown == "mkdocs", self._project)
        appearance.set_theme_language(config, self._reader)
        if not self._has_palette:
            config.theme["palette"] = appearance.palette(words_for(self._reader))

    on_config = CombinedEvent(_set_up, _choose_language)

    @event_priority(_BEFORE_I18N)
    def _hide_files(self, files: Files, config: MkDocsConfig) -> Files:
        """static-i18n knows no nested layout, and takes the `js` of `node.js.md` for a language."""
        self._files = files
        return Files([])

    @event_priority(_AFTER_I18N)
    def _place_files(self, _: Files, config: MkDocsConfig) -> Files:
        docs = Path(config.docs_dir).resolve().relative_to(self._project.root).as_posix()
        unfit = symlinks.remove_unfit(self._project, self._files, config, self._judged)
        found = {f"{docs}/{file.src_uri}": file for file in self._files if _is_published(file, config)}
        if self._editions:
            site = self._edition.site
        else:
            include = tuple(self.config.include)
            site = Site(
                self._project,
                docs,
                found.keys(),
                self._addresses,
                self._source,
                self._repository,
                include,
                unfit,
            )
            self._order, self._status = find_order(site, log.info), status(site)
        language = self._i18n.current_language_config
        titles = {name: {language.locale: text} for name, text in (language.nav_translations or {}).items()}
        self._editions.append(
            Edition(site, self._reader, found, titles | self.config.titles, self._order, config)
        )
        config.nav = self._edition.menu.nav(language.nav or self._nav)
        pages = {found[path] for path in site.by_path.keys() & found.keys()}
        assets = (file for file in self._files if not is_markdown(file.src_uri))
        rest = (file for file in assets if not (file.is_documentation_page() or file in pages))
        files = Files([*rest, *self._edition.pages.values()])
        search.add_worker(files, config)
        return files

    on_files = CombinedEvent(_hide_files, _place_files)

    @event_priority(_AFTER_I18N)
    def on_page_markdown(self, markdown: str, /, **_: Any) -> str:
        """Take the Markdown once every other plugin is done with it, and leave MkDocs none to render."""
        self._markdown = markdown
        return ""

    @event_priority(_FIRST)
    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> str:
        return self._edition.render(page, self._markdown, self._python_markdown.extensions())

    def on_env(self, env: Any, /, **_: Any) -> None:
        self._edition.generate(self._status)

    @event_priority(_AFTER_I18N)  # and so after the search, which must not index the notices
    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> None:
        self._edition.frame(page, context)

    def on_post_page(self, output: str, /, *, page: Page, **_: Any) -> str:
        draws = any(article.diagrams for article in self._edition.articles.values()) and self._mermaid
        html = self._edition.finish(page, output, mermaid.ADDRESS if draws else None)
        return head.with_search(html, self._edition.prefix)

    def on_template_context(
        self, context: Any, /, *, template_name: str, config: MkDocsConfig, **_: Any
    ) -> None:
        config.extra["alternate"] = []
        if template_name == "404.html":
            context["base_url"] = not_found.TOP
            context["twinpage"] = self._edition.controls(SitePage(HOME), not_found.TOP)
            config.extra["alternate"] = True  # the theme then shows the switch, and lists no alternates

    def on_post_template(self, output: str, /, *, template_name: str, config: MkDocsConfig, **_: Any) -> str:
        """The site has one 404 page and one sitemap, and the default language's build writes them."""
        edition, reader = self._edition, self._reader
        if template_name == "sitemap.xml":
            return "" if edition.prefix else edition.sitemap()
        if template_name != "404.html":
            return head.with_search(output, "")
        data = head.page_data(edition.site, SitePage(HOME), reader) | {
            "top": not_found.TOP,
            "entrance": False,
        }
        page = head.with_languages(head.with_script(output, data), reader, reader)
        page = head.with_search(page, edition.prefix)
        write_file(page.encode(), f"{config.site_dir}/{not_found.FOLDER}{locale(reader)}.txt")
        top = f"{urlsplit(config.site_url).path.rstrip('/')}/" if config.site_url else None
        return "" if edition.prefix else not_found.not_found_page(self._addresses, config.site_name, top)

    @event_priority(_BEFORE_I18N)
    def _keep_index(self, config: MkDocsConfig) -> None:
        self._edition.search_index = search.take_index(
            config, self._edition.prefix, self._edition.search_names()
        )

    @event_priority(_AFTER_I18N)
    def _conclude(self, config: MkDocsConfig) -> None:
        if self._i18n.building:  # this is a further build, which runs inside the first one's last event
            return
        articles = [article for edition in self._editions for article in edition.articles.values()]
        files = {
            f"{COPIES}/{path}": data for article in articles for path, data in article.links.copies.items()
        }
        files[BADGE] = badge("translations", [row for rows in self._status.values() for row in rows]).encode()
        for language, rows in self._status.items():
            files[f"translation-status.{locale(language)}.svg"] = badge(
                f"docs: {locale(language)}", rows
            ).encode()
        for edition in self._editions:
            if index := edition.search_index:
                files[f"{edition.prefix}search/search_index.json"] = index.encode()
        has_diagrams = any(article.diagrams for article in articles)
        if has_diagrams and self._mermaid:
            files[mermaid.ADDRESS] = self._mermaid
        for path, data in files.items():
            write_file(data, f"{config.site_dir}/{path}")
        for level, message in remarks.about(self._edition.site, articles, mermaid.ADDRESS in files, config):
            log.log(level, message)

    on_post_build = CombinedEvent(_keep_index, _conclude)

    def on_serve(self, server: LiveReloadServer, /, **_: Any) -> None:
        """Accepting a translation changes only its record, which is outside the docs folder."""
        site = self._edition.site
        outside = [path for path in site.by_path if not site.in_docs(path)]
        for path in (RECORDS, self._project.config.file, *outside):
            if path and (self._project.root / path).exists():
                server.watch(str(self._project.root / path))

    @cached_property
    def _mermaid(self) -> bytes | None:
        """The script, which is looked for only once a page has a diagram."""
        place = self.config.mermaid or mermaid.installed(self._folders)
        if not place:
            return None
        try:
            symlinks.verify_if_listed(self._project, mermaid.script_at(self._folders[0] / place))
            return mermaid.read(str(place), self._folders[0])
        except TwinpageError as error:
            raise _failure(error) from None


def _failure(error: TwinpageError) -> PluginError:
    return PluginError(f"twinpage: {error.message}\n  help: {error.help}")


def _open(config: MkDocsConfig) -> Project:
    project = open_project(Path(config.config_file_path or ".").parent)
    symlinks.verify_folders(project, config)
    docs = Path(config.docs_dir).resolve()
    if project.root not in docs.parents:
        project = open_project(docs.parent)
        symlinks.verify_folders(project, config)
    verify_patterns(project)
    return project


def _is_published(file: File, config: MkDocsConfig) -> bool:
    return file.inclusion is not InclusionLevel.EXCLUDED and file.src_dir not in config.theme.dirs
