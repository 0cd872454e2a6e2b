"""Look up what the project knows already: the earlier text of a source, and translations of a block."""

from collections.abc import Iterator, Mapping, Sequence, Set
from functools import lru_cache
from typing import NamedTuple

from twinpage.markdown.blocks import Block
from twinpage.messages.errors import Unreadable
from twinpage.project.discovery import languages_of
from twinpage.project.modes import Mode
from twinpage.project.pairs import Pair, record_path
from twinpage.project.patterns import Pattern
from twinpage.project.project import Project
from twinpage.project.timeline import Timeline
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.history import History
from twinpage.sync.migration import read_stored_record
from twinpage.sync.record import Record
from twinpage.sync.verdicts import Fingerprints, Verdict, fingerprints
from twinpage.translate.plan.block_search import BlockSearch
from twinpage.translate.plan.draft import FreshSlot, KnownTranslation, PageDraft
from twinpage.translate.plan.records import source_fingerprints
from twinpage.translate.plan.relocation import Relocation

_MOST_SINGLE_HISTORIES = 4
"""For this many pairs, reading each one's own commits is quicker than reading all of history once."""
_MOST_PAGES_FOR_A_BLOCK = 3
_CACHED_PAGES = 256


class _TargetBlock(NamedTuple):
    block: Block
    unreviewed: bool


class Memory:
    """The project's earlier sources and existing translations, read only as far as a run asks for them."""

    def __init__(
        self,
        project: Project,
        comparer: Comparer,
        comparisons: Sequence[Comparison],
        record_files: Mapping[str, bytes],
    ) -> None:
        """`comparisons` are those of the run, which alone know what has left a page that has no record.

        `record_files` holds the records that have been read already, by their path.
        """
        self._project = project
        self._comparer = comparer
        self._compared = {comparison.pair.target: comparison for comparison in comparisons}
        self._pairs = {pair.target: pair for pair in project.pairs}
        self._search = BlockSearch(project, self._pairs, self._compared, record_files)
        self._histories_read = 0
        self._translations_in = lru_cache(_CACHED_PAGES)(self._read_translations)

    def find_earlier_blocks(self, pair: Pair, wanted: Set[str]) -> dict[str, Block]:
        """Return the blocks with these fingerprints that the pair's source once had, by fingerprint."""
        blocks: dict[str, Block] = {}
        if wanted and self._histories_read < _MOST_SINGLE_HISTORIES:
            self._histories_read += 1
            project = self._project
            timeline = Timeline(project.git, project.tree, project.pairs, project.tip, only=[pair])
            blocks = History(project, timeline).earlier_blocks(pair.source, wanted)
        return blocks | self._comparer.history.earlier_blocks(pair.source, wanted - blocks.keys())

    def find_own_translations(
        self, draft: PageDraft, record: Record, earlier: Mapping[str, Block]
    ) -> dict[str, KnownTranslation]:
        """Return what the page's record holds for its fresh blocks, by the fingerprint of their source.

        `earlier` holds the recorded blocks that the source no longer has.
        """
        if not draft.target:  # Whoever deletes a page wants a new one.
            return {}
        # A heading that only changed its level, or an item its depth, is recorded under another fingerprint.
        earlier_by_text = {block.source: fingerprint for fingerprint, block in earlier.items()}
        recorded_as = {}  # from each fresh block's fingerprint to the one that the record may have for it
        for slot in draft.fresh:
            block = slot.block
            recorded_as[block.fingerprint] = earlier_by_text.get(block.source, block.fingerprint)

        wanted = set(recorded_as.values())
        recorded = self._find_recorded_targets(draft.pair.target, draft.target.blocks, record, wanted)
        translations = {}
        for fingerprint, old_fingerprint in recorded_as.items():
            if target := recorded.get(old_fingerprint):
                translations[fingerprint] = KnownTranslation(target.block.source, target.unreviewed)
        return translations

    def find_other_translations(self, slot: FreshSlot, pair: Pair) -> Iterator[KnownTranslation]:
        """Yield what other pages have for this block, people's first, with addresses that suit this page."""
        paths = []
        for path in self._search.find_targets(slot.block):
            if path != pair.target and self._has_same_languages(pair, path):
                paths.append(path)
        paths.sort(key=self._is_generated_or_gone)
        for path in paths[:_MOST_PAGES_FOR_A_BLOCK]:
            if target := self._translations_in(path, pair.mode).get(slot.block.fingerprint):
                relocation = Relocation(self._project.pages, path, pair.target, moves={})
                text = relocation.rewrite_block(target.block, target.block.source)
                yield KnownTranslation(text, target.unreviewed)

    def _read_translations(self, path: str, mode: Mode) -> dict[str, _TargetBlock]:
        """Return a page's translation of each source block that has exactly one, by the source's fingerprint.

        A page that is gone is taken to have had `mode`.
        """
        pair = self._pairs.get(path)
        if pair is None:
            return self._read_deleted_page(path, mode)
        comparison = self._compared.get(path) or self._comparer.compare(pair)
        if comparison.origin == "none":
            return {}
        translations: dict[str, _TargetBlock] = {}
        for verdict in comparison.verdicts:
            source = _find_translated_source(verdict)
            if len(source) == len(verdict.target) == 1:
                translations.setdefault(source[0], _TargetBlock(verdict.target[0], verdict.unreviewed))
        return translations

    def _read_deleted_page(self, path: str, mode: Mode) -> dict[str, _TargetBlock]:
        """Return the translations of a page of which only the record is left."""
        try:
            record = read_stored_record(self._search.records[path], record_path(path), mode)
            return self._find_recorded_targets(path, (), record, source_fingerprints(record))
        except Unreadable:
            return {}

    def _find_recorded_targets(
        self, path: str, present: Sequence[Block], record: Record, wanted: Set[str]
    ) -> dict[str, _TargetBlock]:
        """Return the recorded translations of the wanted source blocks, from the page or from its history."""
        entries = {}
        for entry in record:
            if len(entry.source) == len(entry.target) == 1 and entry.source[0] in wanted:
                entries[entry.source[0]] = entry
        blocks = {block.fingerprint: block for block in present}
        gone = {entry.target[0] for entry in entries.values()} - blocks.keys()
        blocks |= self._comparer.history.earlier_blocks(path, gone)
        targets = {}
        for source, entry in entries.items():
            if block := blocks.get(entry.target[0]):
                targets[source] = _TargetBlock(block, entry.unreviewed)
        return targets

    def _is_generated_or_gone(self, path: str) -> bool:
        return path not in self._pairs or self._pairs[path].mode.owns_target

    def _has_same_languages(self, pair: Pair, path: str) -> bool:
        """Return whether another target is in the pair's languages. If it is gone, only its path tells."""
        if path in self._pairs:
            return self._pairs[path].languages == pair.languages
        layouts = [layout for layout in self._project.layouts if any(Pattern(layout.target).find({path}))]
        return not layouts or any(languages_of(layout) == pair.languages for layout in layouts)


def _find_translated_source(verdict: Verdict) -> Fingerprints:
    """Return the fingerprints of the source that a group's target is known to translate, if there is one."""
    if verdict.state == "unrecorded":
        return ()
    if verdict.state in ("changed", "removed") and verdict.entry:
        is_as_recorded = verdict.entry.target == fingerprints(verdict.target)
        return verdict.entry.source if is_as_recorded else ()
    return fingerprints(verdict.source)
