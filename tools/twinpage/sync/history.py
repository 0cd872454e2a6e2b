"""What git remembers of a pair: a record where none was kept, and the earlier text of a block."""

from collections.abc import Iterable, Iterator

from twinpage.errors import Unreadable
from twinpage.markdown.blocks import Block, Document
from twinpage.markdown.parser import parse
from twinpage.project.history import Timeline
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.sync.record import Record
from twinpage.sync.recording import accepted, advanced

Sides = tuple[Document | None, Document | None]


class History:
    """The past of a project's pairs: all of it, or only what follows the commit `since`."""

    def __init__(self, project: Project, since: str = "") -> None:
        self._project = project
        self._partial = (
            Timeline(project.git, project.tree, project.pairs, project.tip, since) if since else None
        )

    def derive(self, pair: Pair, today: Sides, start: tuple[Record, Sides] | None = None) -> Record:
        """Replay the commits and then `today`'s files, from the pair's beginning or from `start`."""
        record, last = start or (None, (None, None))
        for source, target in self._steps(pair, last, today):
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
        for blob in reversed(self._project.timeline.blobs(path) if wanted else []):
            if document := self._parse(blob, path):
                found = {
                    block.fingerprint: block for block in document.blocks if block.fingerprint in wanted
                } | found
            if len(found) == len(wanted):
                break
        return found

    def _steps(self, pair: Pair, start: Sides, today: Sides) -> Iterator[Sides]:
        source, target = start
        for here, there in (self._partial or self._project.timeline).steps(pair):
            source = source if here is None else self._parse(here, pair.source)
            target = target if there is None else self._parse(there, pair.target)
            yield source, target
        yield today

    def _parse(self, blob: str, path: str) -> Document | None:
        """A version of `path`. One that cannot be read tells nothing, so it counts as absent."""
        data = self._project.repository.blob(blob) if blob else None
        if data is None:
            return None
        try:
            today = self._project.pages.load(path)
            return today.document if today and today.data == data else parse(data)
        except Unreadable:
            return None
