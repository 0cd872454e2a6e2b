"""What each site generator makes of a page: its heading ids, its address, and where its links lead.

Each generator has one file or folder, with its *profile*: a subclass of `Generator`. An instance of that is
one *site* of a project. This module finds the sites by their settings files, which are read and never run.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Literal

from twinpage.generators.docusaurus import Docusaurus
from twinpage.generators.hugo import Hugo
from twinpage.generators.mdbook import MdBook
from twinpage.generators.mkdocs import MkDocs
from twinpage.generators.profile import Generator, MenuReader
from twinpage.generators.rspress import Rspress
from twinpage.generators.settings import GeneratorSettings, ProjectFiles, as_string
from twinpage.generators.sphinx import Sphinx
from twinpage.generators.starlight import Starlight
from twinpage.generators.vitepress import VitePress

GeneratorName = Literal[
    "docusaurus", "github", "hugo", "mdbook", "mkdocs", "rspress", "sphinx", "starlight", "vitepress"
]

PROFILES = (VitePress, Docusaurus, Rspress, Starlight, MkDocs, Hugo, MdBook, Sphinx, Generator)
"""Where two sites claim a page from the same folder, the earlier one has it."""

_PROFILES_BY_NAME = {profile.name: profile for profile in PROFILES}
_SETTINGS_NAMES = tuple(chain.from_iterable(profile.settings_files for profile in PROFILES))
_SETTINGS_FILES = tuple(name for name in _SETTINGS_NAMES if not name.endswith("/"))
_SETTINGS_FOLDERS = tuple(name for name in _SETTINGS_NAMES if name.endswith("/"))
_NEXT_JS_FILES = ("next.config.js", "next.config.mjs", "next.config.ts")


class Generators:
    """The sites of one view of a project. `named` is the top-level `generator` setting."""

    def __init__(self, files: ProjectFiles, named: str | None = None) -> None:
        self._files = files
        self.named = named
        self._without_settings: dict[str | None, Generator] = {}

    @cached_property
    def sites(self) -> list[Generator]:
        """One for each folder that has a generator's settings, the deepest first."""
        paths_by_site: dict[tuple[str, type[Generator]], list[str]] = defaultdict(list)
        for path in self._files.paths:
            may_be_settings = path.endswith(_SETTINGS_FILES) or "config/" in path  # a quick test first
            if may_be_settings and (site := _identify_settings_file(path)):
                paths_by_site[site].append(path)
        sites = []
        for (folder, profile), paths in paths_by_site.items():
            paths.sort(key=lambda path: (len(path), path))  # The shortest is taken for the main file.
            sites.append(profile(GeneratorSettings(self._files, folder, tuple(paths))))
        return sorted(sites, key=_precedence)

    @cached_property
    def stamp(self) -> str:
        """A digest of all the sites' settings, for the key of a cache."""
        texts = []
        for site in self.sites:
            texts += [(path, site.settings.read(path)) for path in site.inputs()]
        return hashlib.sha1(ascii((self.named, texts)).encode()).hexdigest()

    def site_of(self, path: str, name: str | None = None) -> Generator | None:
        """Return the site that builds a file. With `name`, only that generator's sites count."""
        sites = [site for site in self.sites if name in (None, site.name)]
        # A site in a folder above the file comes before one that reaches it from the side, through `../`.
        above = [site for site in sites if path.startswith(site.settings.folder)]
        beside = [site for site in sites if path.startswith(site.reach)]
        return next((site for site in (*above, *beside) if site.builds(path)), None)

    def default_languages(self, folder: str) -> Iterator[tuple[str, str]]:
        """Yield each settings file above a folder that states a default language, and that tag."""
        for site in self.sites:
            if folder.startswith(site.settings.folder) and site.roots and site.default_language:
                yield site.settings.paths[0], site.default_language
        # Next.js has no profile, since each docs framework on it makes ids and addresses in its own way.
        for path in sorted(path for path in self._files.paths if path.endswith(_NEXT_JS_FILES)):
            site_folder, _, _ = path.rpartition("next.")
            if folder.startswith(site_folder):
                settings = GeneratorSettings(self._files, paths=(path,))
                yield path, as_string(settings.script.value("defaultLocale"))

    def without_settings(self, name: str | None) -> Generator:
        """Return a generator's profile with all its defaults, or for None the one that forgives most."""
        if name not in self._without_settings:
            profile = _PROFILES_BY_NAME[name] if name else Generator
            self._without_settings[name] = profile(GeneratorSettings(self._files), is_guess=name is None)
        return self._without_settings[name]


def menu_reader(name: str) -> MenuReader | None:
    """Return what reads a file of this name, if any generator keeps a menu in one."""
    for profile in PROFILES:
        if reader := profile.menu_reader(name):
            return reader
    return None


def _identify_settings_file(path: str) -> tuple[str, type[Generator]] | None:
    """Return the folder and the profile of the site that a file holds settings of, if it does."""
    # Folders of settings come first, since `config/_default/hugo.toml` also ends in a file's name.
    for name in (*_SETTINGS_FOLDERS, *_SETTINGS_FILES):
        start = f"/{path}".rfind(f"/{name}")
        if start >= 0 and (name in _SETTINGS_FOLDERS or path[start:] == name):
            profile = next(profile for profile in PROFILES if name in profile.settings_files)
            return path[:start], profile
    return None


def _precedence(site: Generator) -> tuple[int, int, str]:
    return -site.settings.folder.count("/"), PROFILES.index(type(site)), site.settings.folder
