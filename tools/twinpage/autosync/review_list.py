"""The blocks that an offer asks a person to review, each with its source's change and any doubt about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from twinpage.autosync.offer import Offer
from twinpage.autosync.place import SyncPlace
from twinpage.check.batches import run_batch_rules_on_pair
from twinpage.check.inspection import inspect
from twinpage.markdown.blocks import Block, Kind, markdown_of
from twinpage.messages.findings import RuleFinding
from twinpage.project.project import Project
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.verdicts import Fingerprints, Verdict, fingerprints


@dataclass(frozen=True)
class Revision:
    """One side of a block, as Markdown. A text is empty where there is no such block, or git lacks it."""

    before: str
    after: str


@dataclass(frozen=True)
class ReviewItem:
    """A block of a translation that the offer adds, changes or removes."""

    path: str
    line: int
    kind: Kind
    source: Revision
    translation: Revision
    is_reviewed: bool = False
    """Whether a reviewer wrote or accepted it on the branch."""
    doubts: tuple[str, ...] = ()
    """Reasons to read it first."""


def list_review_items(place: SyncPlace, offer: Offer, commit: str) -> list[ReviewItem]:
    """Return what `commit` changes in the base's translations, in the order of the pages."""
    offered = place.project_at(commit)
    base = place.project_at(place.base)
    offered_comparer = Comparer(offered)
    base_comparer = Comparer(base)
    changed_paths = {change.after for change in offer.changes}
    former_paths = {update.pair.target: update.former for update in offer.translation.updates}
    items: list[ReviewItem] = []
    for pair in offered.pairs:
        if not (pair.target in changed_paths or (pair.mode.either_leads and pair.source in changed_paths)):
            continue
        former_path = former_paths.get(pair.target)
        old_target = base.pages.document(former_path or pair.target)
        review = _PageReview(
            offer=offer,
            offered=offered,
            after=offered_comparer.compare(pair),
            before=base_comparer.compare(pair),
            base_comparer=base_comparer,
            old_target=frozenset(fingerprints(old_target.blocks if old_target else ())),
            has_moved=bool(former_path),
        )
        items += review.list_new_translations()
        items += review.list_removals()
    return items


@dataclass(frozen=True)
class _PageReview:
    """One pair as the offer has it, set against the same pair on the base."""

    offer: Offer
    offered: Project
    after: Comparison
    before: Comparison
    base_comparer: Comparer
    old_target: frozenset[str]
    """The fingerprints of the translation's blocks on the base, where it may have had another name."""
    has_moved: bool

    def list_new_translations(self) -> Iterator[ReviewItem]:
        """Yield an item for each group whose translation is new."""
        verdicts = list(filter(self._needs_review, self.after.verdicts))
        if not verdicts:
            return
        findings = self._check_groups(verdicts)
        for verdict in verdicts:
            old = self._find_old_verdict(verdict)
            yield ReviewItem(
                path=self.after.pair.target,
                line=verdict.target_line,
                kind=verdict.kind,
                source=Revision(self._read_earlier_source(old, verdict), markdown_of(verdict.source)),
                translation=Revision(markdown_of(old.target if old else ()), markdown_of(verdict.target)),
                is_reviewed=self._holds_peoples_work and not verdict.unreviewed,
                doubts=self._list_doubts(verdict, findings),
            )

    def list_removals(self) -> Iterator[ReviewItem]:
        """Yield an item for each translation that goes because its source has gone."""
        kept = set(fingerprints(self.after.target.blocks if self.after.target else ()))
        for old in self.before.verdicts:
            if old.target and not old.source and kept.isdisjoint(fingerprints(old.target)):
                yield ReviewItem(
                    path=self.after.pair.target,
                    line=old.target_line,
                    kind=old.kind,
                    source=Revision(self._read_recorded_source(old), ""),
                    translation=Revision(markdown_of(old.target), ""),
                )

    @property
    def _holds_peoples_work(self) -> bool:
        return self.after.pair.target in self.offer.peoples_paths

    @cached_property
    def _old_verdicts_by_source(self) -> dict[Fingerprints, Verdict]:
        return {fingerprints(old.source): old for old in self.before.verdicts if old.source}

    def _find_old_verdict(self, verdict: Verdict) -> Verdict | None:
        """Return the base's verdict on the same source blocks."""
        return self._old_verdicts_by_source.get(fingerprints(verdict.source))

    def _needs_review(self, verdict: Verdict) -> bool:
        is_copy = fingerprints(verdict.source) == fingerprints(verdict.target)
        only_follows_the_move = self.has_moved and not (verdict.unreviewed or self._holds_peoples_work)
        if is_copy or only_follows_the_move:
            return False
        old = self._find_old_verdict(verdict)
        is_answer = verdict.state == "synced" and verdict.unreviewed
        if is_answer and old and old.state in ("changed", "edited"):
            return True  # Even if it repeats the old translation, that now stands for other words.
        return not self.old_target.issuperset(fingerprints(verdict.target))

    def _read_earlier_source(self, old: Verdict | None, verdict: Verdict) -> str:
        """Return the source that the base's translation of a group was made from."""
        if old is None:
            return ""
        if old.state == "synced":
            return markdown_of(verdict.source)
        return self._read_recorded_source(old)

    def _read_recorded_source(self, old: Verdict) -> str:
        """Look up in history the text of the source that the base's record holds for a group."""
        recorded = old.entry.source if old.entry else ()
        blocks = self.base_comparer.history.earlier_blocks(self.after.pair.source, recorded)
        return markdown_of([blocks[fingerprint] for fingerprint in recorded if fingerprint in blocks])

    def _check_groups(self, verdicts: Sequence[Verdict]) -> list[RuleFinding]:
        """Run the rules on the page. The slow ones, such as `meaning`, read only these groups."""
        touched: set[Block] = set()
        for verdict in verdicts:
            touched.update(verdict.blocks)
        comparison = replace(self.after, touched=frozenset(touched))
        findings = inspect(self.offered, comparison).findings
        batch_findings, _ = run_batch_rules_on_pair(self.offered, comparison, findings)
        return [*findings, *batch_findings]

    def _list_doubts(self, verdict: Verdict, findings: Sequence[RuleFinding]) -> tuple[str, ...]:
        """Return what the rules and the run itself have against one group."""
        blocks = set(fingerprints(verdict.blocks))
        doubts = []
        for finding in findings:
            if not blocks.isdisjoint(finding.blocks):
                doubts.append(f"{finding.rule}: {finding.message}")
        for warning in self.offer.translation.warnings:
            is_on_group = warning.path == self.after.pair.source and warning.line == verdict.source_line
            if is_on_group and not warning.help:  # The description lists those with help elsewhere.
                doubts.append(warning.message)
        old = self._find_old_verdict(verdict)
        if verdict.unreviewed and old and old.state == "synced" and not old.unreviewed:
            doubts.append("this replaces a translation that a person wrote or accepted on the base")
        return tuple(dict.fromkeys(doubts))
