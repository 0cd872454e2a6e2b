"""What each site generator makes of a page: one file a generator. Settings are read, and never run."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from twinpage.generators.docusaurus import Docusaurus
from twinpage.generators.hugo import Hugo
from twinpage.generators.mdbook import MdBook
from twinpage.generators.mkdocs import MkDocs
from twinpage.generators.profile import Generator, MenuReader
from twinpage.generators.rspress import Rspress
from twinpage.generators.settings import GeneratorSettings, ProjectFiles, string
from twinpage.generators.sphinx import Sphinx
from twinpage.generators.starlight import Starlight
from twinpage.generators.vitepress import VitePress

GeneratorName = Literal[
    "docusaurus", "github", "hugo", "mdbook", "mkdocs", "rspress", "sphinx", "starlight", "vitepress"
]

PROFILES = (VitePress, Docusaurus, Rspress, Starlight, MkDocs, Hugo, MdBook, Sphinx, Generator)
"""Where two sites claim a page from the same folder, the earlier one has it."""

_BY_NAME = {profile.name: profile for profile in PROFILES}
_MARKS = {name: profile for profile in PROFILES for name in profile.settings_files}
_FILES = tuple(name for name in _MARKS if not name.endswith("/"))
_FOLDERS = tuple(name for name in _MARKS if name.endswith("/"))
_NEXT_JS = ("next.config.js", "next.config.mjs", "next.config.ts")


class Generators:
    """The sites of one view of a project. `named` is the top-level `generator` setting."""

    def __init__(self, files: ProjectFiles, named: str | None = None) -> None:
        self._files, self.named = files, named
        self._without_settings: dict[str | None, Generator] = {}

    @cached_property
    def sites(self) -> list[Generator]:
        """One for each folder that has a generator's settings, the deepest first."""
        found: dict[tuple[str, type[Generator]], list[str]] = defaultdict(list)
        for path in self._files.paths:
            if (path.endswith(_FILES) or "config/" in path) and (site := _site_of(path)):
                found[site].append(path)
        sites = [
            profile(
                GeneratorSettings(
                    self._files, folder, tuple(sorted(paths, key=lambda path: (len(path), path)))
                )
            )
            for (folder, profile), paths in found.items()
        ]
        return sorted(sites, key=_precedence)

    @cached_property
    def stamp(self) -> str:
        """Differs whenever what a profile says may."""
        texts = [(path, site.settings.read(path)) for site in self.sites for path in site.inputs()]
        return hashlib.sha1(ascii((self.named, texts)).encode()).hexdigest()

    def site_of(self, path: str, name: str | None = None) -> Generator | None:
        """Return the site that builds a file. With `name`, only that generator's sites count."""
        sites = [site for site in self.sites if name in (None, site.name)]
        above = [site for site in sites if path.startswith(site.settings.folder)]
        beside = [site for site in sites if path.startswith(site.reach)]
        return next((site for site in (*above, *beside) if site.builds(path)), None)

    def default_languages(self, folder: str) -> Iterator[tuple[str, str]]:
        """Yield each settings file above a folder that states a default language, and that tag."""
        for site in self.sites:
            if folder.startswith(site.settings.folder) and site.roots and site.default_language:
                yield site.settings.paths[0], site.default_language
        # Next.js has no profile, since each docs framework on it makes ids and addresses in its own way.
        for path in sorted(path for path in self._files.paths if path.endswith(_NEXT_JS)):
            if folder.startswith(path.rpartition("next.")[0]):
                yield (
                    path,
                    string(GeneratorSettings(self._files, paths=(path,)).script.value("defaultLocale")),
                )

    def without_settings(self, name: str | None) -> Generator:
        """Return a generator's profile with all its defaults, or for None the one that forgives most."""
        if name not in self._without_settings:
            profile = _BY_NAME[name] if name else Generator
            self._without_settings[name] = profile(GeneratorSettings(self._files), is_guess=name is None)
        return self._without_settings[name]


def menu_reader(name: str) -> MenuReader | None:
    """Return what reads a file of this name, if any generator keeps a menu in one."""
    return next(filter(None, (profile.menu_reader(name) for profile in PROFILES)), None)


def _site_of(path: str) -> tuple[str, type[Generator]] | None:
    """The folder and the profile of the site that this file is a settings file of."""
    for name in (*_FOLDERS, *_FILES):
        start = f"/{path}".rfind(f"/{name}")
        if start >= 0 and (name in _FOLDERS or path[start:] == name):
            return path[:start], _MARKS[name]
    return None


def _precedence(site: Generator) -> tuple[int, int, str]:
    return -site.settings.folder.count("/"), PROFILES.index(type(site)), site.settings.folder
