"""The MkDocs plugin.

static-i18n runs the build once for each language, so every event recurs. The builds after the first run
inside the first one's last event. They share one `Site`, and each adds an `Edition`. The methods below
stand in the order of MkDocs's events.
"""

from collections.abc import Set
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
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import write_file

from twinpage.api.opening import open_project
from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.project.guards import verify_patterns
from twinpage.project.pairs import RECORDS
from twinpage.project.project import Project
from twinpage.site import mermaid
from twinpage.site.html import head, not_found
from twinpage.site.html.article import Article
from twinpage.site.html.badges import draw_badges
from twinpage.site.mkdocs import appearance, search, symlinks
from twinpage.site.mkdocs.edition import Edition
from twinpage.site.mkdocs.files import build_page_files, find_published_files, list_assets
from twinpage.site.mkdocs.languages import I18N, find_language, set_up_languages
from twinpage.site.mkdocs.menu import Menu
from twinpage.site.mkdocs.python_markdown import PythonMarkdown
from twinpage.site.mkdocs.remarks import list_remarks
from twinpage.site.model.addresses import Addresses, get_locale, list_site_languages, put_first
from twinpage.site.model.keys import HOME
from twinpage.site.model.links import COPIES_FOLDER
from twinpage.site.model.navigation import Titles
from twinpage.site.model.order import find_order
from twinpage.site.model.pages import SitePage
from twinpage.site.model.repository import find_repository
from twinpage.site.model.site import Site
from twinpage.site.model.status import compute_status
from twinpage.site.model.words import load_words

log = get_plugin_logger("twinpage")

# The priorities of our handlers. Those of static-i18n have -100.
_FIRST = 100
_BEFORE_I18N = -99
_AFTER_I18N = -101


class PluginSettings(Config):  # type: ignore[no-untyped-call]
    """The plugin's keys in `mkdocs.yml`, which docs/reference/site.md describes."""

    default_language = options.Optional(options.Type(str))
    include = options.ListOfItems(options.Type(str), default=[])
    markdown = options.Choice(("github", "mkdocs"), default="github")
    mermaid = options.Optional(options.Type(str))
    titles = options.DictOfItems(options.DictOfItems(options.Type(str)), default={})


class TwinpagePlugin(BasePlugin[PluginSettings]):  # type: ignore[no-untyped-call]
    """Builds one site in all of a project's languages."""

    def __init__(self) -> None:
        self._editions: list[Edition] = []
        self._publishing_problems: dict[str, Unreadable | None] = {}

    @property
    def _edition(self) -> Edition:
        """The edition that is being built."""
        return self._editions[-1]

    @event_priority(_FIRST)
    def _set_up(self, config: MkDocsConfig) -> None:
        """Open the project, and set up the theme and the other plugins, in the first build only."""
        if self._editions:
            return
        appearance.set_up_theme(config)
        search.set_up(config)
        try:
            self._project = _open_project(config)
            languages = list_site_languages(self._project.layouts, self._project.pairs)
            self._repository = find_repository(self._project, config.repo_url)
        except TwinpageError as error:
            raise _as_plugin_error(error) from None
        self._source_language = languages[0]
        if tag := self.config.default_language:
            languages = put_first(find_language(tag, languages, "default_language is"), languages)
        self._addresses = Addresses(set_up_languages(config, languages), config.use_directory_urls)
        if self._repository and not config.repo_url:
            config.repo_url = self._repository.url
            config.repo_name = self._repository.name
        self._config_folder = Path(config.config_file_path or ".").resolve().parent
        self._docs_dir = Path(config.docs_dir)
        self._i18n: Any = config.plugins[I18N]
        # Each build overwrites these two settings.
        self._user_has_palette = "palette" in config.theme
        self._user_nav = config.nav

    @event_priority(_AFTER_I18N)
    def _choose_language(self, config: MkDocsConfig) -> None:
        by_locale = {get_locale(language): language for language in self._addresses.languages}
        self._reader = by_locale[self._i18n.current_language]
        everywhere = self.config.markdown == "mkdocs"
        self._python_markdown = PythonMarkdown(config, self._project, everywhere)
        appearance.set_theme_language(config, self._reader)
        if not self._user_has_palette:
            config.theme["palette"] = appearance.build_palette(load_words(self._reader))

    on_config = CombinedEvent(_set_up, _choose_language)

    @event_priority(_BEFORE_I18N)
    def _hide_files(self, files: Files, config: MkDocsConfig) -> Files:
        """Keep the files from static-i18n, which knows no nested layout and misreads `node.js.md`."""
        self._hidden_files = files
        return Files([])

    @event_priority(_AFTER_I18N)
    def _start_edition(self, _: Files, config: MkDocsConfig) -> Files:
        """Give MkDocs the files and the `nav` of the language that is being built."""
        docs_folder = Path(config.docs_dir).resolve().relative_to(self._project.root).as_posix()
        all_files = self._hidden_files
        left_out = symlinks.remove_unpublishable(self._project, all_files, config, self._publishing_problems)
        published = find_published_files(all_files, docs_folder, config)
        if not self._editions:
            self._read_site(docs_folder, published.keys(), left_out)
        page_files = build_page_files(self._site, self._reader, published, config)
        menu = Menu(self._site, self._reader, page_files, self._gather_titles(), self._order)
        edition = Edition(
            site=self._site,
            reader=self._reader,
            files=page_files,
            menu=menu,
            config=config,
            site_url=f"{config.site_url.rstrip('/')}/" if config.site_url else "",
        )
        self._editions.append(edition)
        config.nav = menu.build_nav(self._i18n.current_language_config.nav or self._user_nav)
        files = Files([*list_assets(all_files, self._site, published), *page_files.values()])
        search.add_worker(files, config)
        return files

    on_files = CombinedEvent(_hide_files, _start_edition)

    def _read_site(self, docs_folder: str, published: Set[str], left_out: dict[str, Unreadable]) -> None:
        self._site = Site(
            project=self._project,
            docs_folder=docs_folder,
            published=published,
            addresses=self._addresses,
            source_language=self._source_language,
            repository=self._repository,
            include=tuple(self.config.include),
            left_out=left_out,
        )
        self._order = find_order(self._site, log.info)
        self._status = compute_status(self._site)

    def _gather_titles(self) -> Titles:
        """Return our own `titles`, on top of static-i18n's `nav_translations` for this language."""
        language_settings = self._i18n.current_language_config
        translations = language_settings.nav_translations or {}
        titles = {name: {language_settings.locale: title} for name, title in translations.items()}
        return titles | self.config.titles

    @event_priority(_AFTER_I18N)
    def on_page_markdown(self, markdown: str, /, **_: Any) -> str:
        """Take the Markdown once every other plugin is done with it, and leave MkDocs none to render."""
        self._markdown = markdown
        return ""

    @event_priority(_FIRST)
    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> str:
        """Render the Markdown that was taken, before any other plugin sees the content."""
        return self._edition.render(page, self._markdown, self._python_markdown.make_extensions())

    def on_env(self, env: Any, /, **_: Any) -> None:
        """Write the indexes and the status page, now that every other page has its title."""
        self._edition.generate_pages(self._status)

    def on_template_context(
        self, context: Any, /, *, template_name: str, config: MkDocsConfig, **_: Any
    ) -> None:
        """Give the 404 page its language switch. No other template has twins."""
        config.extra["alternate"] = []
        if template_name == "404.html":
            context["base_url"] = not_found.TOP
            context["twinpage"] = self._edition.build_controls(SitePage(HOME), not_found.TOP)
            config.extra["alternate"] = True  # the theme then shows the switch, and lists no alternates

    def on_post_template(self, output: str, /, *, template_name: str, config: MkDocsConfig, **_: Any) -> str:
        """Replace the sitemap and the 404 page. The default language's build writes the only one of each."""
        is_default = self._reader is self._addresses.default
        if template_name == "sitemap.xml":
            return self._edition.write_sitemap() if is_default else ""
        if template_name != "404.html":
            return head.redirect_search(output, "")
        own_page = self._edition.finish_not_found_page(output)
        write_file(own_page.encode(), f"{config.site_dir}/{not_found.FOLDER}{get_locale(self._reader)}.txt")
        if not is_default:
            return ""
        site_path = f"{urlsplit(config.site_url).path.rstrip('/')}/" if config.site_url else None
        return not_found.write_not_found_page(self._addresses, config.site_name, site_path)

    @event_priority(_AFTER_I18N)
    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> None:
        """Add the notices and the header's controls. The search has had its turn, so it indexes none."""
        self._edition.prepare_for_theme(page, context)

    def on_post_page(self, output: str, /, *, page: Page, **_: Any) -> str:
        """Add our scripts to the finished page."""
        needs_mermaid = self._edition.has_diagrams and self._mermaid_script
        return self._edition.finish_page(page, output, mermaid.ADDRESS if needs_mermaid else None)

    @event_priority(_BEFORE_I18N)
    def _take_search_index(self, config: MkDocsConfig) -> None:
        edition = self._edition
        edition.search_index = search.take_index(config, edition.prefix, edition.list_search_aliases())

    @event_priority(_AFTER_I18N)
    def _finish_site(self, config: MkDocsConfig) -> None:
        """Write the files that the editions share, and report on all of them, after the last build."""
        if self._i18n.building:  # this is a further build, which runs inside the first one's last event
            return
        files = self._gather_shared_files()
        for path, data in files.items():
            write_file(data, f"{config.site_dir}/{path}")
        articles: list[Article] = []
        for edition in self._editions:
            articles += edition.articles.values()
        for level, message in list_remarks(
            self._site, articles, config, has_mermaid=mermaid.ADDRESS in files
        ):
            log.log(level, message)

    on_post_build = CombinedEvent(_take_search_index, _finish_site)

    def on_serve(self, server: LiveReloadServer, /, **_: Any) -> None:
        """Watch the records, the configuration and the pages outside the docs folder too."""
        outside = [path for path in self._site.files if not self._site.is_in_docs(path)]
        for path in (RECORDS, self._project.config.file, *outside):
            if path and (self._project.root / path).exists():
                server.watch(str(self._project.root / path))

    def _gather_shared_files(self) -> dict[str, bytes]:
        """Return the badges, copied images, search indexes and Mermaid, by their paths in the site."""
        files = {path: svg.encode() for path, svg in draw_badges(self._status).items()}
        for edition in self._editions:
            for article in edition.articles.values():
                for path, data in article.links.copies.items():
                    files[f"{COPIES_FOLDER}/{path}"] = data
            if edition.search_index:
                files[f"{edition.prefix}search/search_index.json"] = edition.search_index.encode()
            if edition.has_diagrams and self._mermaid_script:
                files[mermaid.ADDRESS] = self._mermaid_script
        return files

    @cached_property
    def _mermaid_script(self) -> bytes | None:
        """The script, which is looked for only once a page has a diagram."""
        location = self.config.mermaid or mermaid.find_installed_script([self._config_folder, self._docs_dir])
        if not location:
            return None
        try:
            symlinks.verify_if_listed(self._project, mermaid.resolve_script(self._config_folder / location))
            return mermaid.read_script(str(location), self._config_folder)
        except TwinpageError as error:
            raise _as_plugin_error(error) from None


def _as_plugin_error(error: TwinpageError) -> PluginError:
    return PluginError(f"twinpage: {error.message}\n  help: {error.help}")


def _open_project(config: MkDocsConfig) -> Project:
    """Open the project that holds `mkdocs.yml`, or else the one that holds the docs folder."""
    project = open_project(Path(config.config_file_path or ".").parent)
    symlinks.verify_folders(project, config)
    docs_dir = Path(config.docs_dir).resolve()
    if project.root not in docs_dir.parents:
        project = open_project(docs_dir.parent)
        symlinks.verify_folders(project, config)
    verify_patterns(project)
    return project
