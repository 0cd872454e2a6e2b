"""Compare a branch's pairs, each beside the pair on the base that it comes from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from steadyhand.text.matching import find_changed_positions
from twinpage.markdown.blocks import Block, Document
from twinpage.messages.errors import Unreadable
from twinpage.project.branch_work import BranchWork, former_pairs
from twinpage.project.lookalikes import Lookalikes, lines_of
from twinpage.project.pairs import Pair
from twinpage.project.timeline import Timeline
from twinpage.project.tree import Tree
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.verdicts import Verdict, fingerprints

_FEW_PAIRS = 20
"""If a branch touches more, as `init` does, history is read only for those whose pages it edits."""


class PairChange(NamedTuple):
    """One pair with the branch's work, and without it."""

    after: Comparison
    before: Comparison | None = None
    """The pair on the base, under the name that it had there, or the one that it was copied from.
    It has no verdicts: `BranchComparer.on_base` gives those."""
    is_copy: bool = False

    @property
    def left_behind(self) -> list[Verdict]:
        """The groups that the branch has put out of sync."""
        if self.after.state == "missing":
            return [] if self.before and self.before.state == "missing" else list(self.after.verdicts)
        return [verdict for verdict in self.after.verdicts if verdict.on_branch and verdict.state != "synced"]


@dataclass
class BranchComparer:
    """Compares some pairs of a branch, with the base's history followed by the branch's own commits."""

    work: BranchWork
    pairs: Sequence[Pair]
    is_recent: bool = False
    """Whether to read only the pairs' last few commits on the base, however old they are."""
    _changes: dict[Pair, PairChange] = field(default_factory=dict, init=False, repr=False)
    _on_base: dict[Pair, Comparison] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of_touched(cls, work: BranchWork, pairs: Iterable[Pair]) -> "BranchComparer":
        """Return a comparer for those of these pairs that the branch touches."""
        return cls(work, [pair for pair in pairs if work.touches(pair)])

    @cached_property
    def former(self) -> dict[Pair, Pair]:
        """The pair on the base that each comes from: itself, or one that was renamed or copied."""
        known_to_git = former_pairs(self.work.before, self.pairs, self.work.changes)
        return known_to_git | _find_lookalikes(self.work, self.pairs, known_to_git)

    def change(self, pair: Pair) -> PairChange:
        """Compare one of the branch's pairs, and load the one on the base that it comes from."""
        if pair not in self._changes:
            self._changes[pair] = self._compare_change(pair)
        return self._changes[pair]

    def on_base(self, pair: Pair) -> Comparison:
        """Compare one of the base's pairs."""
        if pair not in self._on_base:
            self._on_base[pair] = self._base_comparer.judge(self._load_from_base(pair))
        return self._on_base[pair]

    def under_old_record(self, pair: Pair) -> Sequence[Verdict]:
        """Return what would be said of the pair's blocks, if the branch had left its record alone.

        The two sets of verdicts show what the branch has settled only by changing the record.
        """
        after, before, _ = self.change(pair)
        if after.problem or after.stored is None or (before and before.stored == after.stored):
            return after.verdicts
        verdicts: list[Verdict] = []
        if before and before.origin == "record":
            verdicts += self._branch_comparer.judge(replace(after, record=before.record)).verdicts
        if not verdicts or pair.mode.owns_target:  # only commits show a source that changed once more
            verdicts += self._branch_comparer.judge(replace(after, record=(), origin="none")).verdicts
        return verdicts

    def _load_from_base(self, pair: Pair) -> Comparison:
        loaded = self._base_comparer.load(pair)
        if loaded.source and loaded.target:  # a damaged record does not hide what the pages said
            return replace(loaded, problem=None)
        return loaded

    def _compare_change(self, pair: Pair) -> PairChange:
        loaded = self._branch_comparer.load(pair)
        before = self._load_from_base(self.former[pair]) if pair in self.former else None
        old_path = before.pair.target if before else pair.target
        is_copy = old_path != pair.target and old_path in self.work.after.tree.paths
        if loaded.problem or not (loaded.source and loaded.target):
            return PairChange(loaded, before)
        old_source = before.source if before else None
        old_target = before.target if before else None
        touched = _find_changed_blocks(old_source, loaded.source)
        touched |= _find_changed_blocks(old_target, loaded.target)
        after = self._branch_comparer.judge(replace(loaded, touched=touched))
        is_new = is_copy or not (old_source and old_target)
        if pair.mode.owns_target and is_new and after.origin != "record":
            after = replace(after, origin="none", lacks_first_record=True)
        return PairChange(after, before, is_copy)

    @cached_property
    def _pairs_to_read(self) -> list[Pair] | None:
        """The pairs whose commits are read, or None for all of the project's."""
        if not self.is_recent:
            return None
        if len(self.pairs) <= _FEW_PAIRS:
            return list(self.pairs)
        return [pair for pair in self.pairs if self.work.edits_pages(pair)]

    @cached_property
    def _base_comparer(self) -> Comparer:
        before = self.work.before
        only = None
        if self._pairs_to_read is not None:
            only = [self.former[pair] for pair in self._pairs_to_read if pair in self.former]
        return Comparer(before, Timeline(before.git, before.tree, before.pairs, before.tip, only=only))

    @cached_property
    def _branch_comparer(self) -> Comparer:
        after = self.work.after
        former_paths: dict[str, str] = {}
        for pair, former in self.former.items():
            former_paths |= {pair.source: former.source, pair.target: former.target}
        timeline = Timeline(
            after.git,
            after.tree,
            after.pairs,
            after.tip,
            base=self.work.before.tip,
            only=self._pairs_to_read,
            former=former_paths,
        )
        return Comparer(after, timeline)


def _find_lookalikes(work: BranchWork, pairs: Sequence[Pair], known: dict[Pair, Pair]) -> dict[Pair, Pair]:
    """Map each new pair whose translation is mostly an old one's to that old pair.

    Such a translation was copied or moved, and not written for the new source.
    """
    before, after = work.before, work.after
    added_by_languages = defaultdict(list)
    for pair in pairs:
        had_target = pair in known and known[pair].target in before.tree.paths
        if not had_target and pair.source in after.tree.paths and pair.target in after.tree.paths:
            added_by_languages[pair.languages].append(pair)
    originals = {}
    for languages, added in added_by_languages.items():
        old_by_target = {pair.target: pair for pair in before.pairs if pair.languages == languages}
        new_lines = _read_lines(after.tree, (pair.target for pair in added))
        lookalikes = Lookalikes(_read_lines(before.tree, old_by_target))
        for pair in added:
            if old_target := lookalikes.find(new_lines.get(pair.target, set())):
                originals[pair] = old_by_target[old_target]
    return originals


def _read_lines(tree: Tree, paths: Iterable[str]) -> dict[str, set[bytes]]:
    lines = {}
    for path in paths:
        with suppress(Unreadable):  # a rule says so, if the branch touches it
            lines[path] = lines_of(tree.read(path))
    return lines


def _find_changed_blocks(before: Document | None, after: Document) -> frozenset[Block]:
    """Return the blocks that are new, or stand in a new place."""
    old = fingerprints(before.blocks) if before else ()
    positions = find_changed_positions(old, fingerprints(after.blocks))
    return frozenset(after.blocks[position] for position in positions)
