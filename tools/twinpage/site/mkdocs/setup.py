"""What is settled once, before any language is built: the project, its languages, and the other plugins."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from mkdocs.config import config_options as options
from mkdocs.config.base import Config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError

from twinpage.api.opening import open_project
from twinpage.language import Language
from twinpage.messages.errors import TwinpageError
from twinpage.project.guards import verify_patterns
from twinpage.project.project import Project
from twinpage.site import mermaid
from twinpage.site.mkdocs import appearance, search, symlinks
from twinpage.site.mkdocs.languages import I18N, find_language, set_up_languages
from twinpage.site.model.addresses import Addresses, get_locale, list_site_languages, put_first
from twinpage.site.model.navigation import Titles
from twinpage.site.model.repository import RepositoryLinks, find_repository


class PluginSettings(Config):  # type: ignore[no-untyped-call]
    """The plugin's keys in `mkdocs.yml`, which docs/reference/site.md describes."""

    default_language = options.Optional(options.Type(str))
    include = options.ListOfItems(options.Type(str), default=[])
    markdown = options.Choice(("github", "mkdocs"), default="github")
    mermaid = options.Optional(options.Type(str))
    titles = options.DictOfItems(options.DictOfItems(options.Type(str)), default={})


@dataclass(frozen=True)
class SiteSetup:
    """What the builds of all languages start from."""

    settings: PluginSettings
    project: Project
    repository: RepositoryLinks | None
    source_language: Language
    addresses: Addresses
    config_folder: Path
    docs_dir: Path
    i18n: Any
    """The static-i18n plugin, which knows the language that is being built."""
    # Each build overwrites these two in MkDocs's configuration.
    user_has_palette: bool
    user_nav: Any

    def get_current_language(self) -> Language:
        """Return the language that is being built."""
        by_locale = {get_locale(language): language for language in self.addresses.languages}
        return by_locale[self.i18n.current_language]

    def get_current_nav(self) -> Any:
        """Return the user's `nav` for the language that is being built, or None if they gave none."""
        return self.i18n.current_language_config.nav or self.user_nav

    def gather_titles(self) -> Titles:
        """Return our own `titles`, on top of static-i18n's `nav_translations` for the current language."""
        language_settings = self.i18n.current_language_config
        translations = language_settings.nav_translations or {}
        titles = {name: {language_settings.locale: title} for name, title in translations.items()}
        return titles | self.settings.titles

    @cached_property
    def mermaid_script(self) -> bytes | None:
        """Mermaid, if it can be found. This may download it, so ask only once a page has a diagram."""
        location = self.settings.mermaid or mermaid.find_installed_script([self.config_folder, self.docs_dir])
        if not location:
            return None
        try:
            symlinks.verify_if_listed(self.project, mermaid.resolve_script(self.config_folder / location))
            return mermaid.read_script(str(location), self.config_folder)
        except TwinpageError as error:
            raise _as_plugin_error(error) from None


def set_up_site(config: MkDocsConfig, settings: PluginSettings) -> SiteSetup:
    """Open the project, and set up the theme, the search and static-i18n for it."""
    appearance.set_up_theme(config)
    search.set_up(config)
    try:
        project = _open_project(config)
        languages = list_site_languages(project.layouts, project.pairs)
        repository = find_repository(project, config.repo_url)
    except TwinpageError as error:
        raise _as_plugin_error(error) from None
    source_language = languages[0]
    if tag := settings.default_language:
        languages = put_first(find_language(tag, languages, "default_language is"), languages)
    languages = set_up_languages(config, languages)
    if repository and not config.repo_url:
        config.repo_url = repository.url
        config.repo_name = repository.name
    return SiteSetup(
        settings=settings,
        project=project,
        repository=repository,
        source_language=source_language,
        addresses=Addresses(languages, config.use_directory_urls),
        config_folder=Path(config.config_file_path or ".").resolve().parent,
        docs_dir=Path(config.docs_dir),
        i18n=config.plugins[I18N],
        user_has_palette="palette" in config.theme,
        user_nav=config.nav,
    )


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
