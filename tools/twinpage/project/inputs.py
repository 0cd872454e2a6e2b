"""Digest the inputs of a pair's check, so that a cached result is used only while they stay the same.

A result's *key* covers what is known beforehand: the pair's settings, its two files and its record. Its
*dependencies* name what else the check turned out to use, as in `read:docs/b.md` for a page that it links to.
"""

import hashlib
from collections.abc import Mapping
from functools import cached_property

from twinpage.messages.errors import Unreadable
from twinpage.project.pages import ADDRESS, LOST, PEERS
from twinpage.project.pairs import Pair, record_path
from twinpage.project.patterns import is_markdown
from twinpage.project.project import Project
from twinpage.store.cache import digest

# The ways in which a result can depend on a file.
_LOOKED_UP = "looked up"
_READ = "read"
_HISTORY = "history of"


def dependencies(pair: Pair, consulted: Mapping[str, bool], used_history: bool) -> list[str]:
    """Name what a result for this pair depends on, besides the pair's own files."""
    names = []
    for path, was_read in consulted.items():
        use = _READ if was_read else _LOOKED_UP
        names.append(f"{use}:{path}")
    if used_history:
        names.append(f"{_HISTORY}:{pair.target}")
    return names


class Inputs:
    """Digests of the inputs of a check, for one view of a project."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._file_digests: dict[str, str] = {}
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
        return digest([generators.stamp, *paths, *map(self._digest_file, movable)])

    def key(self, pair: Pair) -> str:
        """Return a digest of the pair, its two files and its record."""
        parts = [pair.source, pair.target, pair.mode.name, pair.kind, str(pair.lag)]
        parts += [str(pair.generator), self._project.pages.generators.stamp]
        parts += [language.code for language in pair.languages]
        parts += map(self._project.encoding_of, (pair.source, pair.target))
        parts += map(self._digest_file, (pair.source, pair.target, record_path(pair.target)))
        if not self._digest_file(record_path(pair.target)):  # Its record may be among the stray ones.
            parts.append(self._stray_records_digest)
        return digest(parts)

    def assume(self, path: str, data: bytes) -> None:
        """Take `data` for a file's content from now on, whatever is on disk."""
        self._file_digests[path] = hashlib.sha1(data).hexdigest()

    def is_current(self, pair: Pair) -> bool:
        """Tell whether a pair's key still holds, so that a file saved meanwhile is not cached as it was."""
        paths = pair.source, pair.target, record_path(pair.target)
        return all(self._digest_file(path) == self._digest_file_afresh(path) for path in paths)

    def read_state(self, dependency: str) -> str:
        """Return the present state of something that `dependencies` named."""
        if dependency not in self._states:
            use, name = dependency.split(":", 1)
            self._states[dependency] = self._describe_state(use, name)
        return self._states[dependency]

    def _describe_state(self, use: str, name: str) -> str:
        """Return a text that changes when the answer to what a check asked of `name` may."""
        pages = self._project.pages
        if use == _HISTORY:
            pairs = [pair for pair in pages.pairs_of(name) if pair.target == name]
            return " ".join(self._project.timeline.stamp(pair) for pair in pairs)
        if name.startswith(PEERS):
            return digest(self._describe_file(use, pair.target) for pair in pages.peers_named(name))
        if name == LOST:
            return digest(sorted(pages.lost_pages()))
        if name.startswith(ADDRESS):
            if name not in self.addresses:
                self.addresses[name] = pages.answer(name)
            return self.addresses[name]
        page = pages.page_of(name)
        versions = [(path, language.code) for path, language in page.languages.items()] if page else []
        return f"{pages.exists(name)} {pages.has_below(name)} {versions} {self._describe_file(use, name)}"

    def _describe_file(self, use: str, path: str) -> str:
        return f"{path} {self._digest_file(path)}" if use == _READ else path

    @cached_property
    def _stray_records_digest(self) -> str:
        return digest(path + self._digest_file(path) for path in self._project.stray_records)

    def _digest_file(self, path: str) -> str:
        if path not in self._file_digests:
            self._file_digests[path] = self._digest_file_afresh(path)
        return self._file_digests[path]

    def _digest_file_afresh(self, path: str) -> str:
        try:
            data = self._project.tree.read(path)
        except Unreadable as error:
            return error.message
        return "" if data is None else hashlib.sha1(data).hexdigest()
