"""The MkDocs plugin, which hands each of MkDocs's events to the code that does the work.

The static-i18n plugin has MkDocs build the site once for each language. It starts the further builds from
inside the last event of the first, so with Chinese and English the events come in this order:

    Chinese: on_config, on_files, the events of each page, on_post_build begins
        English: on_config, on_files, the events of each page, on_post_build
    Chinese: on_post_build ends, and we write the files that both share

The first build makes the `SiteSetup` and the `Site`, and every build adds an `Edition`. The methods below
stand in the order of the events. An event has two methods where we act both before and after static-i18n.
"""

from collections.abc import Set
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, CombinedEvent, event_priority, get_plugin_logger
from mkdocs.structure.files import Files
from mkdocs.structure.pages import Page
from mkdocs.utils import write_file

from twinpage.language import Language
from twinpage.messages.errors import Unreadable
from twinpage.project.pairs import RECORDS
from twinpage.site import mermaid
from twinpage.site.html import head, not_found
from twinpage.site.html.article import Article
from twinpage.site.mkdocs import appearance, search, symlinks
from twinpage.site.mkdocs.edition import Edition
from twinpage.site.mkdocs.files import build_page_files, find_published_files, list_assets
from twinpage.site.mkdocs.menu import Menu
from twinpage.site.mkdocs.python_markdown import PythonMarkdown
from twinpage.site.mkdocs.remarks import list_remarks
from twinpage.site.mkdocs.setup import PluginSettings, SiteSetup, set_up_site
from twinpage.site.mkdocs.shared_files import write_shared_files
from twinpage.site.model.addresses import get_locale
from twinpage.site.model.keys import HOME
from twinpage.site.model.navigation import MenuOrder
from twinpage.site.model.order import find_order
from twinpage.site.model.pages import SitePage
from twinpage.site.model.site import Site
from twinpage.site.model.status import SiteStatus, compute_status
from twinpage.site.model.words import load_words

log = get_plugin_logger("twinpage")

# The priorities of our handlers. Those of static-i18n have -100.
_FIRST = 100
_BEFORE_I18N = -99
_AFTER_I18N = -101


class TwinpagePlugin(BasePlugin[PluginSettings]):  # type: ignore[no-untyped-call]
    """Builds one site in all of a project's languages."""

    # The first build sets these.
    _setup: SiteSetup
    _site: Site
    _order: MenuOrder
    _status: SiteStatus
    # Each build sets these anew.
    _reader: Language
    _python_markdown: PythonMarkdown
    # These carry a value from one handler to the next.
    _hidden_files: Files
    _markdown: str

    def __init__(self) -> None:
        self._editions: list[Edition] = []
        self._publishing_problems: dict[str, Unreadable | None] = {}

    @property
    def _edition(self) -> Edition:
        """The edition that is being built."""
        return self._editions[-1]

    @event_priority(_FIRST)
    def _set_up(self, config: MkDocsConfig) -> None:
        if not self._editions:
            self._setup = set_up_site(config, self.config)

    @event_priority(_AFTER_I18N)
    def _switch_language(self, config: MkDocsConfig) -> None:
        """Set the theme and Python-Markdown up for the language that static-i18n has chosen."""
        self._reader = self._setup.get_current_language()
        everywhere = self.config.markdown == "mkdocs"
        self._python_markdown = PythonMarkdown(config, self._setup.project, everywhere)
        appearance.set_theme_language(config, self._reader)
        if not self._setup.user_has_palette:
            config.theme["palette"] = appearance.build_palette(load_words(self._reader))

    on_config = CombinedEvent(_set_up, _switch_language)

    @event_priority(_BEFORE_I18N)
    def _hide_files(self, files: Files, config: MkDocsConfig) -> Files:
        """Keep the files from static-i18n, which knows no nested layout and misreads `node.js.md`."""
        self._hidden_files = files
        return Files([])

    @event_priority(_AFTER_I18N)
    def _start_edition(self, _: Files, config: MkDocsConfig) -> Files:
        """Give MkDocs the files and the `nav` of the language that is being built."""
        project = self._setup.project
        docs_folder = Path(config.docs_dir).resolve().relative_to(project.root).as_posix()
        all_files = self._hidden_files
        left_out = symlinks.remove_unpublishable(project, all_files, config, self._publishing_problems)
        published = find_published_files(all_files, docs_folder, config)
        if not self._editions:
            self._read_site(docs_folder, published.keys(), left_out)
        page_files = build_page_files(self._site, self._reader, published, config)
        menu = Menu(self._site, self._reader, page_files, self._setup.gather_titles(), self._order)
        edition = Edition(
            site=self._site,
            reader=self._reader,
            files=page_files,
            menu=menu,
            config=config,
            site_url=f"{config.site_url.rstrip('/')}/" if config.site_url else "",
        )
        self._editions.append(edition)
        config.nav = menu.build_nav(self._setup.get_current_nav())
        files = Files([*list_assets(all_files, self._site, published), *page_files.values()])
        search.add_worker(files, config)
        return files

    on_files = CombinedEvent(_hide_files, _start_edition)

    def _read_site(self, docs_folder: str, published: Set[str], left_out: dict[str, Unreadable]) -> None:
        self._site = Site(
            project=self._setup.project,
            docs_folder=docs_folder,
            published=published,
            addresses=self._setup.addresses,
            source_language=self._setup.source_language,
            repository=self._setup.repository,
            include=tuple(self.config.include),
            left_out=left_out,
        )
        self._order = find_order(self._site, log.info)
        self._status = compute_status(self._site)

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
        """Give the 404 page its language switch. No other template exists in each language."""
        config.extra["alternate"] = []
        if template_name == "404.html":
            context["base_url"] = not_found.TOP
            context["twinpage"] = self._edition.build_controls(SitePage(HOME), not_found.TOP)
            config.extra["alternate"] = True  # the theme then shows the switch, and lists no alternates

    def on_post_template(self, output: str, /, *, template_name: str, config: MkDocsConfig, **_: Any) -> str:
        """Replace the sitemap and the 404 page. The default language's build writes the only one of each."""
        is_default = self._reader is self._setup.addresses.default
        if template_name == "sitemap.xml":
            return self._edition.write_sitemap() if is_default else ""
        if template_name != "404.html":
            return head.redirect_search(output, "")
        own_page = self._edition.finish_not_found_page(output)
        write_file(own_page.encode(), f"{config.site_dir}/{not_found.FOLDER}{get_locale(self._reader)}.txt")
        if not is_default:
            return ""
        site_path = f"{urlsplit(config.site_url).path.rstrip('/')}/" if config.site_url else None
        return not_found.write_not_found_page(self._setup.addresses, config.site_name, site_path)

    @event_priority(_AFTER_I18N)
    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> None:
        """Add the notices and the header's controls. The search has had its turn, so it indexes none."""
        self._edition.prepare_for_theme(page, context)

    def on_post_page(self, output: str, /, *, page: Page, **_: Any) -> str:
        """Add our scripts to the finished page."""
        needs_mermaid = self._edition.has_diagrams and self._setup.mermaid_script
        return self._edition.finish_page(page, output, mermaid.ADDRESS if needs_mermaid else None)

    @event_priority(_BEFORE_I18N)
    def _take_search_index(self, config: MkDocsConfig) -> None:
        """Keep this language's search index, before static-i18n can merge it with the others."""
        edition = self._edition
        edition.search_index = search.take_index(config, edition.prefix, edition.list_search_aliases())

    @event_priority(_AFTER_I18N)
    def _finish_site(self, config: MkDocsConfig) -> None:
        """Write the files that the editions share, and report on all of them, after the last build."""
        if self._setup.i18n.building:  # this is a further build, which runs inside the first one's last event
            return
        has_diagrams = any(edition.has_diagrams for edition in self._editions)
        mermaid_script = self._setup.mermaid_script if has_diagrams else None
        write_shared_files(config.site_dir, self._editions, self._status, mermaid_script)
        articles: list[Article] = []
        for edition in self._editions:
            articles += edition.articles.values()
        for level, message in list_remarks(self._site, articles, config, has_mermaid=bool(mermaid_script)):
            log.log(level, message)

    on_post_build = CombinedEvent(_take_search_index, _finish_site)

    def on_serve(self, server: LiveReloadServer, /, **_: Any) -> None:
        """Watch the records, the configuration and the pages outside the docs folder too."""
        project = self._setup.project
        outside = [path for path in self._site.files if not self._site.is_in_docs(path)]
        for path in (RECORDS, project.config.file, *outside):
            if path and (project.root / path).exists():
                server.watch(str(project.root / path))
