"""What git remembers of a pair: a record where none was kept, and the earlier text of a block."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from twinpage.errors import Unreadable
from twinpage.markdown.blocks import Block, Document
from twinpage.project.history import Version, page_versions
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.sync.record import Record
from twinpage.sync.recording import accepted, advanced
from twinpage.sync.sequences import Lookalikes

Sides = tuple[Document | None, Document | None]


class History:
    """The history that leads up to a project's files: all of it, or what follows the commit `since`."""

    def __init__(self, project: Project, since: str | None = None) -> None:
        self._project = project
        self._revisions = f"{since}..{project.tip}" if since else project.tip

    def versions(self, path: str) -> list[Version]:
        if path in self._versions or not self._versions:
            return self._versions.get(path, [])
        former = self._gone.find(_lines(self._project.tree.read(path)))  # renamed since the last commit
        return self._versions[former] if former else []

    def is_complete(self, pair: Pair) -> bool:
        """Whether the history reaches back to where the pair began."""
        if not self._has_commits:
            return False
        beginnings = [versions[0] for path in (pair.source, pair.target) if (versions := self.versions(path))]
        return len(beginnings) < 2 or max(beginnings).commit not in self._cut_off

    def derive(self, pair: Pair, today: Sides, start: tuple[Record, Sides] | None = None) -> Record:
        """Replay the commits and then `today`'s files, from the pair's beginning or from `start`."""
        record, last = start or (None, (None, None))
        for source, target in chain(self._steps(pair, last), [today]):
            if source is None or target is None or (source is last[0] and target is last[1]):
                continue
            record = (
                accepted(pair, source, target) if record is None else advanced(record, pair, source, target)
            )
            last = source, target
        return record or ()

    def earlier_blocks(self, path: str, fingerprints: Iterable[str]) -> dict[str, Block]:
        """The blocks of earlier versions of `path` that have these fingerprints, where they can be found."""
        wanted = set(fingerprints)
        found: dict[str, Block] = {}
        for version in reversed(self.versions(path) if wanted else []):
            if document := self._parse(version.blob, path):
                found = {
                    block.fingerprint: block for block in document.blocks if block.fingerprint in wanted
                } | found
            if len(found) == len(wanted):
                break
        return found

    def _steps(self, pair: Pair, start: Sides) -> Iterator[Sides]:
        paths = pair.source, pair.target
        changes = [{version.step: version.blob for version in self.versions(path)} for path in paths]
        documents = list(start)
        for step in sorted(changes[0].keys() | changes[1].keys()):
            for side, path in enumerate(paths):
                if step in changes[side]:
                    documents[side] = self._parse(changes[side][step], path)
            yield documents[0], documents[1]

    def _parse(self, blob: str | None, path: str) -> Document | None:
        """A version of `path`. One that cannot be read tells nothing, so it counts as absent."""
        from twinpage.markdown.parser import parse

        data = self._project.repository.blob(blob) if blob else None
        if data is None:
            return None
        try:
            today = self._project.pages.load(path)
            return today.document if today and today.data == data else parse(data)
        except Unreadable:
            return None

    @cached_property
    def _has_commits(self) -> bool:
        return bool(self._project.git and self._project.git.resolve(self._project.tip))

    @cached_property
    def _cut_off(self) -> frozenset[str]:
        return self._project.repository.shallow_commits

    @cached_property
    def _versions(self) -> dict[str, list[Version]]:
        if not self._has_commits:
            return {}
        paths = (path for pair in self._project.pairs for path in (pair.source, pair.target))
        return page_versions(self._project.repository, self._revisions, paths)

    @cached_property
    def _gone(self) -> Lookalikes:
        git, present = self._project.repository, self._project.tree.paths
        blobs = {path: versions[-1].blob for path, versions in self._versions.items() if path not in present}
        return Lookalikes({path: _lines(git.blob(blob)) for path, blob in blobs.items() if blob})


def _lines(data: bytes | None) -> set[bytes]:
    return set((data or b"").splitlines()) - {b""}
