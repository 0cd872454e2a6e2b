"""What the project knows already: the earlier text of a source, and translations of the same block."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from twinpage.markdown.blocks import Block
from twinpage.messages.errors import Unreadable
from twinpage.project.discovery import languages_of
from twinpage.project.modes import Mode
from twinpage.project.pairs import Pair, record_path, record_target
from twinpage.project.patterns import Pattern
from twinpage.project.project import Project
from twinpage.project.timeline import Timeline
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.history import History
from twinpage.sync.migration import read_stored_record
from twinpage.sync.record import Record
from twinpage.sync.verdicts import fingerprints
from twinpage.translate.plan.draft import FreshSlot, PageDraft, Recalled
from twinpage.translate.plan.relocation import Relocation

_FEW_SEARCHES, _FEW_PASTS = 20, 4
_MOST_HOMES = 3
"""How many other pages are read for one block."""
_KEPT_PAGES = 256


class _KnownTranslation(NamedTuple):
    block: Block
    unreviewed: bool


class Memory:
    def __init__(self, project: Project, comparer: Comparer, comparisons: Sequence[Comparison]) -> None:
        """`comparisons` are those of the run, which alone know what has left a page that has no record."""
        self._project, self._comparer = project, comparer
        self._compared = {comparison.pair.target: comparison for comparison in comparisons}
        self._pairs = {pair.target: pair for pair in project.pairs}
        self._searches = self._pasts = 0
        self._translations_in = lru_cache(_KEPT_PAGES)(self._read_translations)

    def earlier_blocks(self, pair: Pair, names: Set[str]) -> dict[str, Block]:
        """Blocks that the source once had. A few pairs' own commits are quicker to read than all history."""
        project, found = self._project, {}
        self._pasts += bool(names)
        if names and self._pasts <= _FEW_PASTS:
            recent = Timeline(project.git, project.tree, project.pairs, project.tip, only=[pair])
            found = History(project, recent).earlier_blocks(pair.source, names)
        return found | self._comparer.history.earlier_blocks(pair.source, names - found.keys())

    def own_translations(
        self, draft: PageDraft, record: Record, earlier: Mapping[str, Block]
    ) -> dict[str, Recalled]:
        """Return what the page's record holds for its fresh blocks, by the fingerprint of their source.

        `earlier` holds the recorded blocks that the source no longer has.
        """
        if not draft.target:  # whoever deletes a page wants a new one
            return {}
        # A heading that only changed its level, or an item its depth, reads as it did.
        by_text = {block.source: name for name, block in earlier.items()}
        names = {s.block.fingerprint: by_text.get(s.block.source, s.block.fingerprint) for s in draft.fresh}
        known = self._recorded(draft.pair.target, draft.target.blocks, record, set(names.values()))
        found = {new: known[old] for new, old in names.items() if old in known}
        return {name: Recalled(each.block.source, each.unreviewed) for name, each in found.items()}

    def other_translations(self, slot: FreshSlot, pair: Pair) -> Iterator[Recalled]:
        """Yield what other pages have for this block, people's first, with addresses that suit this page."""
        homes = [
            path for path in self._homes(slot.block) if path != pair.target and self._is_like(pair, path)
        ]
        homes.sort(key=lambda path: path not in self._pairs or self._pairs[path].mode.owns_target)
        for path in homes[:_MOST_HOMES]:
            if found := self._translations_in(path, pair.mode).get(slot.block.fingerprint):
                relocation = Relocation(self._project.pages, path, pair.target, {})
                yield Recalled(relocation.rewrite_block(found.block, found.block.source), found.unreviewed)

    def _read_translations(self, target: str, mode: Mode) -> dict[str, _KnownTranslation]:
        """Return a page's translation of each source block that has exactly one.

        A page that is gone is taken to have had `mode`.
        """
        pair = self._pairs.get(target)
        if pair is None:  # Only its record is left.
            with suppress(Unreadable):
                record = read_stored_record(self._records[target], record_path(target), mode)
                return self._recorded(target, (), record, {name for entry in record for name in entry.source})
            return {}
        comparison = self._compared.get(target) or self._comparer.compare(pair)
        found: dict[str, _KnownTranslation] = {}
        for verdict in comparison.verdicts if comparison.origin != "none" else ():
            source = fingerprints(verdict.source)
            if verdict.state in ("changed", "removed") and verdict.entry:
                source = verdict.entry.source if verdict.entry.target == fingerprints(verdict.target) else ()
            if verdict.state != "unrecorded" and len(source) == len(verdict.target) == 1:
                found.setdefault(source[0], _KnownTranslation(verdict.target[0], verdict.unreviewed))
        return found

    def _recorded(
        self, target: str, today: Sequence[Block], record: Record, wanted: Set[str]
    ) -> dict[str, _KnownTranslation]:
        """Return the recorded translations of these blocks, from today's page or else from its history."""
        entries = {}
        for entry in record:
            if len(entry.source) == len(entry.target) == 1 and entry.source[0] in wanted:
                entries[entry.source[0]] = entry
        blocks = {block.fingerprint: block for block in today}
        names = {entry.target[0] for entry in entries.values()}
        blocks |= self._comparer.history.earlier_blocks(target, names - blocks.keys())
        found = {}
        for source, entry in entries.items():
            if block := blocks.get(entry.target[0]):
                found[source] = _KnownTranslation(block, entry.unreviewed)
        return found

    def _homes(self, block: Block) -> list[str]:
        """Return the targets that may translate a block. A few are looked for sooner than all are indexed."""
        self._searches += 1
        if self._searches > _FEW_SEARCHES:
            return self._index.get(block.fingerprint, [])
        name, line = block.fingerprint.encode(), max(block.source.split("\n"), key=len).encode()
        homes = [target for target, record in self._records.items() if name in record]
        homes += [pair.target for pair, source in self._unrecorded.items() if line in source]
        return [*self._in_this_run.get(block.fingerprint, ()), *homes]

    @cached_property
    def _index(self) -> dict[str, list[str]]:
        homes = defaultdict(list, {name: list(targets) for name, targets in self._in_this_run.items()})
        for target, record in self._records.items():
            for word in set(record.decode(errors="replace").split()):
                homes[word].append(target)
        for pair in self._unrecorded:
            source = self._project.pages.document(pair.source)
            for name in set(fingerprints(source.blocks if source else ())):
                homes[name].append(pair.target)
        return homes

    @cached_property
    def _in_this_run(self) -> dict[str, list[str]]:
        """For the compared pairs that have no stored record, what their history gives."""
        homes = defaultdict(list)
        for target, comparison in self._compared.items():
            if target not in self._records:
                for name in {name for entry in comparison.record for name in entry.source}:
                    homes[name].append(target)
        return homes

    @cached_property
    def _records(self) -> dict[str, bytes]:
        """The unparsed records, by their target."""
        project = self._project
        paths = [*project.stray_records, *map(record_path, self._pairs)]
        return {record_target(path): project.pages.data(path) for path in paths if path in project.tree.paths}

    @cached_property
    def _unrecorded(self) -> dict[Pair, bytes]:
        """The unparsed sources of the other translated pairs."""
        known = self._records.keys() | self._compared.keys()
        pairs = [pair for pair in self._pairs.values() if pair.target not in known]
        paths = self._project.tree.paths
        return {pair: self._project.pages.data(pair.source) for pair in pairs if pair.target in paths}

    def _is_like(self, pair: Pair, target: str) -> bool:
        """Whether another target is in the same languages. Of a page that is gone, only its path tells."""
        if target in self._pairs:
            return self._pairs[target].languages == pair.languages
        layouts = [each for each in self._project.layouts if any(Pattern(each.target).find({target}))]
        return not layouts or any(languages_of(each) == pair.languages for each in layouts)
