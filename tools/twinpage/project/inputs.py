"""The keys of cached results, and the names of what else a result may depend on."""

import hashlib
from collections.abc import Mapping
from functools import cached_property

from twinpage.messages.errors import Unreadable
from twinpage.project.pages import ADDRESS, LOST, PEERS
from twinpage.project.pairs import Pair, record_path
from twinpage.project.patterns import is_markdown
from twinpage.project.project import Project
from twinpage.store.cache import digest

_LOOKED_UP, _READ, _HISTORY = "looked up", "read", "history of"


def dependencies(pair: Pair, consulted: Mapping[str, bool], used_history: bool) -> list[str]:
    """Name what a result for this pair depends on, besides the pair's own files."""
    names = [f"{_READ if was_read else _LOOKED_UP}:{path}" for path, was_read in consulted.items()]
    return [*names, f"{_HISTORY}:{pair.target}"] if used_history else names


class Inputs:
    """Digests of the inputs of a check, for one view of a project."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._contents: dict[str, str] = {}
        self._states: dict[str, str] = {}
        self.addresses: dict[str, str] = {}
        """The answers to questions about the sites' addresses, which hold as long as `sites_key` does."""

    @cached_property
    def sites_key(self) -> str:
        """A digest of all that a site's addresses follow from: settings, paths and perhaps front matter."""
        generators = self._project.pages.generators
        paths = sorted(self._project.tree.paths) if generators.sites else []
        folders = tuple(site.reach for site in generators.sites if site.moving_keys)
        movable = (path for path in paths if path.startswith(folders) and is_markdown(path))
        return digest([generators.stamp, *paths, *map(self._content, movable)])

    def key(self, pair: Pair) -> str:
        """Return a digest of the pair, its two files and its record."""
        parts = [pair.source, pair.target, pair.mode.name, pair.kind, str(pair.lag)]
        parts += [str(pair.generator), self._project.pages.generators.stamp]
        parts += [language.code for language in pair.languages]
        parts += map(self._project.encoding_of, (pair.source, pair.target))
        parts += map(self._content, (pair.source, pair.target, record_path(pair.target)))
        return digest(parts if parts[-1] else [*parts, self._strays])

    def assume(self, path: str, data: bytes) -> None:
        """Take this for the file's content, whatever is on disk by now."""
        self._contents[path] = hashlib.sha1(data).hexdigest()

    def is_current(self, pair: Pair) -> bool:
        """Whether the key still holds. A file that was saved meanwhile must not be filed as its old self."""
        paths = pair.source, pair.target, record_path(pair.target)
        return all(self._content(path) == self._read(path) for path in paths)

    def inspect(self, dependency: str) -> str:
        """Return the present state of something that `dependencies` named."""
        if dependency not in self._states:
            self._states[dependency] = self._state(*dependency.split(":", 1))
        return self._states[dependency]

    def _state(self, use: str, path: str) -> str:
        pages = self._project.pages
        if use == _HISTORY:
            return " ".join(self._project.timeline.stamp(p) for p in pages.pairs_of(path) if p.target == path)
        if path.startswith(PEERS):
            targets = (pair.target for pair in pages.peers_named(path))
            return digest(f"{target} {use == _READ and self._content(target)}" for target in targets)
        if path == LOST:
            return digest(sorted(pages.lost_pages()))
        if path.startswith(ADDRESS):
            if path not in self.addresses:
                self.addresses[path] = pages.answer(path)
            return self.addresses[path]
        page = pages.page_of(path)
        twins = page and [(name, language.code) for name, language in page.languages.items()]
        return f"{pages.exists(path)} {pages.has_below(path)} {twins} {use == _READ and self._content(path)}"

    @cached_property
    def _strays(self) -> str:
        """A pair with no record of its own may find one among these."""
        return digest(path + self._content(path) for path in self._project.stray_records)

    def _content(self, path: str) -> str:
        if path not in self._contents:
            self._contents[path] = self._read(path)
        return self._contents[path]

    def _read(self, path: str) -> str:
        try:
            data = self._project.tree.read(path)
        except Unreadable as error:
            return error.message
        return "" if data is None else hashlib.sha1(data).hexdigest()
