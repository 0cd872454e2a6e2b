"""Translations that exist already: of blocks that moved, within a page, between pages or with their file."""

from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from functools import cached_property

from twinpage.errors import Unreadable
from twinpage.language import Language, language_for
from twinpage.links.relative import rebased
from twinpage.markdown.blocks import Block
from twinpage.markdown.urls import replace_urls
from twinpage.project.pairs import Pair, record_path, record_target
from twinpage.project.patterns import Pattern
from twinpage.project.project import Project
from twinpage.project.timeline import Timeline
from twinpage.sync.decision import decide
from twinpage.sync.history import History
from twinpage.sync.record import Record, read_record, write_record
from twinpage.sync.recording import recorded
from twinpage.translate.plan.draft import PageDraft

_FEW_SEARCHES, _FEW_PASTS = 20, 4


class Memory:
    def __init__(self, project: Project, history: History) -> None:
        self._project, self._history = project, history
        self._present: dict[str, set[str]] = {}
        self._searches = self._pasts = 0
        self._sources = {pair.target: pair.source for pair in project.pairs}

    def earlier_blocks(self, pair: Pair, names: Set[str]) -> dict[str, Block]:
        """Blocks that the source once had. A few pairs' own commits are quicker to read than all history."""
        project, found = self._project, {}
        self._pasts += bool(names)
        if names and self._pasts <= _FEW_PASTS:
            recent = Timeline(project.git, project.tree, project.pairs, project.tip, only=[pair])
            found = History(project, recent).earlier_blocks(pair.source, names)
        return found | self._history.earlier_blocks(pair.source, names - found.keys())

    def recall(self, draft: PageDraft, record: Record, earlier: Mapping[str, Block]) -> dict[str, str]:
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
            for path in self._homes(name):
                if (
                    path != target
                    and self._is_in(draft.pair.target_language, path)
                    and self._has_left(name, path)
                ):
                    moved.setdefault(path, set()).add(name)
        for path, left in sorted(moved.items()):
            for name, block in self._translations(path, self._record(path), left):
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
    def _files(self) -> dict[str, bytes]:
        """The unparsed records, by their target. An orphan with no record has one in its history."""
        project, files = self._project, {}
        paths = [record_path(pair.target) for pair in project.pairs]
        for path in [*project.stray_records, *filter(project.tree.paths.__contains__, paths)]:
            with suppress(Unreadable):
                files[record_target(path)] = project.tree.read(path) or b""
        for pair in project.pairs:
            if pair.source not in project.tree.paths and pair.target not in files:
                files[pair.target] = write_record(self._last_record(pair))
        return files

    def _last_record(self, pair: Pair) -> Record:
        """The record that history gives a pair, as it was when both its files last existed."""
        last = self._history.last_version(pair)
        if last is None:
            return ()
        return recorded(decide(pair, None, self._history.past(pair, None, last.source, last.target)))

    def _homes(self, name: str) -> list[str]:
        """The targets whose record holds a fingerprint. A few are looked for sooner than all are indexed."""
        self._searches += 1
        if self._searches > _FEW_SEARCHES:
            return self._index.get(name.encode(), [])
        return [target for target, data in self._files.items() if name.encode() in data]

    @cached_property
    def _index(self) -> dict[bytes, list[str]]:
        homes: dict[bytes, list[str]] = {}
        for target, data in self._files.items():
            for word in set(data.split()):
                homes.setdefault(word, []).append(target)
        return homes

    def _record(self, target: str) -> Record:
        try:
            return read_record(self._files[target], record_path(target))
        except Unreadable:
            return ()

    def _is_in(self, language: Language, target: str) -> bool:
        """The record of a page that is gone is known to be in a language only by its path."""
        if known := self._project.pages.language_of(target):
            return known is language
        layouts = [each for each in self._project.layouts if any(Pattern(each.target).find({target}))]
        return not layouts or any(language_for(each.target_language) is language for each in layouts)

    def _has_left(self, name: str, target: str) -> bool:
        """A block that is still in its page was not moved but repeated, and may need other words now."""
        if target not in self._present:
            source = self._project.pages.document(self._sources.get(target, ""))
            self._present[target] = {block.fingerprint for block in source.blocks} if source else set()
        return name not in self._present[target]
