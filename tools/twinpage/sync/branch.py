"""Compare a branch's pairs, each beside the pair on the base that it comes from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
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

_FEW_PAIRS = 20  # past this, as after `init`, the past of a pair whose pages did not change is not read


class PairChange(NamedTuple):
    after: Comparison
    before: Comparison | None = None
    """The pair on the base, under the name that it had there, or the one that it was copied from.
    It is only loaded: `on_base` gives its verdicts."""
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

    def __post_init__(self) -> None:
        self._changes: dict[Pair, PairChange] = {}
        self._on_base: dict[Pair, Comparison] = {}

    @classmethod
    def of_touched(cls, work: BranchWork, pairs: Iterable[Pair]) -> "BranchComparer":
        """Return a comparer for those of these pairs that the branch touches."""
        return cls(work, [pair for pair in pairs if work.touches(pair)])

    @cached_property
    def former(self) -> dict[Pair, Pair]:
        """The pair on the base that each comes from: itself, or one that was renamed or copied."""
        found = former_pairs(self.work.before, self.pairs, self.work.changes)
        return found | _lookalikes(self.work, self.pairs, found)

    def change(self, pair: Pair) -> PairChange:
        if pair not in self._changes:
            self._changes[pair] = self._change(pair)
        return self._changes[pair]

    def on_base(self, pair: Pair) -> Comparison:
        """Compare one of the base's pairs."""
        if pair not in self._on_base:
            self._on_base[pair] = self._before.judge(self._load_from_base(pair))
        return self._on_base[pair]

    def under_old_record(self, pair: Pair) -> Sequence[Verdict]:
        """Return what would be said of the pair's blocks, if the branch had left its record alone."""
        after, before, _ = self.change(pair)
        if after.problem or after.stored is None or (before and before.stored == after.stored):
            return after.verdicts
        verdicts: list[Verdict] = []
        if before and before.origin == "record":
            verdicts += self._after.judge(replace(after, record=before.record)).verdicts
        if not verdicts or pair.mode.owns_target:  # only commits show a source that changed once more
            verdicts += self._after.judge(replace(after, record=(), origin="none")).verdicts
        return verdicts

    def _load_from_base(self, pair: Pair) -> Comparison:
        loaded = self._before.load(pair)
        if loaded.source and loaded.target:  # a damaged record does not hide what the pages said
            return replace(loaded, problem=None)
        return loaded

    def _change(self, pair: Pair) -> PairChange:
        loaded = self._after.load(pair)
        before = self._load_from_base(self.former[pair]) if pair in self.former else None
        old_target = before.pair.target if before else pair.target
        is_copy = old_target != pair.target and old_target in self.work.after.tree.paths
        if loaded.problem or not (loaded.source and loaded.target):
            return PairChange(loaded, before)
        old_source, old_translation = (before.source, before.target) if before else (None, None)
        touched = frozenset(_changed(old_source, loaded.source) + _changed(old_translation, loaded.target))
        after = self._after.judge(replace(loaded, touched=touched))
        is_new = is_copy or not (old_source and old_translation)
        if pair.mode.owns_target and is_new and after.origin != "record":
            after = replace(after, origin="none", lacks_first_record=True)
        return PairChange(after, before, is_copy)

    @cached_property
    def _read(self) -> list[Pair] | None:
        """The pairs whose commits are read, or None for all of the project's."""
        if not self.is_recent:
            return None
        return [pair for pair in self.pairs if len(self.pairs) <= _FEW_PAIRS or self.work.edits_pages(pair)]

    @cached_property
    def _before(self) -> Comparer:
        before = self.work.before
        only = None if self._read is None else [self.former[p] for p in self._read if p in self.former]
        return Comparer(before, Timeline(before.git, before.tree, before.pairs, before.tip, only=only))

    @cached_property
    def _after(self) -> Comparer:
        after = self.work.after
        names: dict[str, str] = {}
        for pair, former in self.former.items():
            names |= {pair.source: former.source, pair.target: former.target}
        timeline = Timeline(
            after.git, after.tree, after.pairs, after.tip, self.work.before.tip, self._read, names
        )
        return Comparer(after, timeline)


def _lookalikes(work: BranchWork, pairs: Sequence[Pair], known: dict[Pair, Pair]) -> dict[Pair, Pair]:
    """A new pair goes by its target: a translation that is mostly an old one's was not written for it."""
    before, after = work.before, work.after
    by_languages = defaultdict(list)
    for pair in pairs:
        had_target = pair in known and known[pair].target in before.tree.paths
        if not had_target and pair.source in after.tree.paths and pair.target in after.tree.paths:
            by_languages[pair.languages].append(pair)
    found = {}
    for languages, added in by_languages.items():
        old = {pair.target: pair for pair in before.pairs if pair.languages == languages}
        wanted = _lines(after.tree, (pair.target for pair in added))
        lookalikes = Lookalikes(_lines(before.tree, old))
        for pair in added:
            if like := lookalikes.find(wanted.get(pair.target, set())):
                found[pair] = old[like]
    return found


def _lines(tree: Tree, paths: Iterable[str]) -> dict[str, set[bytes]]:
    lines = {}
    for path in paths:
        with suppress(Unreadable):  # a rule says so, if the branch touches it
            lines[path] = lines_of(tree.read(path))
    return lines


def _changed(before: Document | None, after: Document) -> list[Block]:
    """The blocks that are new, or stand in a new place."""
    positions = find_changed_positions(
        fingerprints(before.blocks if before else ()), fingerprints(after.blocks)
    )
    return [after.blocks[position] for position in positions]
