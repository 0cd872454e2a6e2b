"""Translations that exist already: of blocks that moved, within a page, between pages or with their file."""

from collections.abc import Iterator, Mapping, Set
from functools import cached_property

from twinpage.errors import Unreadable
from twinpage.markdown.blocks import Block
from twinpage.project.project import Project, record_path, record_target
from twinpage.sync.history import History
from twinpage.sync.record import Record, read_record
from twinpage.translate.links import rebased, replace_urls
from twinpage.translate.plan import Draft


class Memory:
    def __init__(self, project: Project, history: History) -> None:
        self._project, self._history = project, history
        self._present: dict[str, set[str]] = {}

    def recall(self, draft: Draft, record: Record, earlier: Mapping[str, Block]) -> dict[str, str]:
        """Earlier translations of the draft's open blocks, by the fingerprint of their source.

        `earlier` holds the recorded blocks that the source no longer has.
        """
        wanted = {slot.block.fingerprint for slot in draft.open}
        target = draft.pair.target
        found = {}
        if draft.target:  # whoever deletes a page wants a new one
            # A heading that only changed its level, or an item its depth, reads as it did.
            by_text = {block.source: name for name, block in earlier.items()}
            names = {
                s.block.fingerprint: by_text.get(s.block.source, s.block.fingerprint) for s in draft.open
            }
            known = dict(self._translations(target, record, set(names.values())))
            found = {new: known[old].source for new, old in names.items() if old in known}
        moved: dict[str, set[str]] = {}
        for name in wanted - found.keys():
            for path in self._homes.get(name, ()):
                if path != target and self._has_left(name, path):
                    moved.setdefault(path, set()).add(name)
        for path, left in sorted(moved.items()):
            for name, block in self._translations(path, self._records[path], left):
                urls = {link.url: rebased(link.url, path, target) for link in block.links}
                found.setdefault(name, replace_urls(block.source, urls))
        return found

    def _translations(self, target: str, record: Record, wanted: Set[str]) -> Iterator[tuple[str, Block]]:
        """From today's page, or else from its history."""
        entries = {
            entry.source[0]: entry.target[0]
            for entry in record
            if len(entry.source) == len(entry.target) == 1 and entry.source[0] in wanted
        }
        page = self._project.pages.document(target) if entries else None
        blocks = {block.fingerprint: block for block in (page.blocks if page else ())}
        blocks |= self._history.earlier_blocks(target, set(entries.values()) - blocks.keys())
        return ((source, blocks[name]) for source, name in entries.items() if name in blocks)

    @cached_property
    def _records(self) -> dict[str, Record]:
        """By the path of the target. An orphan with no record has one in its history."""
        project, records = self._project, {}
        paths = [record_path(pair.target) for pair in project.pairs]
        for path in [*project.stray_records, *filter(project.tree.paths.__contains__, paths)]:
            try:
                record = read_record(project.tree.read(path) or b"", path)
            except Unreadable:
                continue
            records[record_target(path)] = record
        for pair in project.pairs:
            if pair.source not in project.tree.paths and pair.target not in records:
                records[pair.target] = self._history.derive(pair, (None, None))
        return records

    @cached_property
    def _homes(self) -> dict[str, list[str]]:
        """For each recorded source block, the targets that translated it."""
        homes: dict[str, list[str]] = {}
        for target, record in self._records.items():
            for name in {name for entry in record for name in entry.source}:
                homes.setdefault(name, []).append(target)
        return homes

    def _has_left(self, name: str, target: str) -> bool:
        """A block that is still in its page was not moved but repeated, and may need other words now."""
        if target not in self._present:
            source = self._project.pages.document(self._project.pages.twin(target) or "")
            self._present[target] = {block.fingerprint for block in source.blocks} if source else set()
        return name not in self._present[target]
