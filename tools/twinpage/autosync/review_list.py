"""The blocks that an offer asks a person to review, each with its source's change and any doubt about it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from twinpage.autosync.offer import Offer
from twinpage.autosync.place import SyncPlace
from twinpage.check.batches import run_batch_rules_on_pair
from twinpage.check.inspection import inspect
from twinpage.markdown.blocks import Kind, markdown_of
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.sync.comparison import Comparer, Comparison
from twinpage.sync.verdicts import Blocks, Verdict, fingerprints


@dataclass(frozen=True)
class Revision:
    """One side of a block, as Markdown. A text is empty where there is no such block, or git lacks it."""

    before: str
    after: str


@dataclass(frozen=True)
class ReviewItem:
    path: str
    line: int
    kind: Kind
    source: Revision
    translation: Revision
    is_reviewed: bool = False
    doubts: tuple[str, ...] = ()


def review_list(place: SyncPlace, offer: Offer, commit: str) -> list[ReviewItem]:
    """Return what `commit` changes in the base's translations, in the order of the pages."""
    offered, base = place.project_at(commit), place.project_at(place.base)
    after, before = Comparer(offered), Comparer(base)
    changed = {change.after for change in offer.changes}
    former = {update.pair.target: update.former for update in offer.translation.updates}
    items: list[ReviewItem] = []
    for pair in offered.pairs:
        if pair.target in changed or (pair.mode.either_leads and pair.source in changed):
            old_target = base.pages.document(former.get(pair.target) or pair.target)
            page = _PageReview(offered, after.compare(pair), before, old_target.blocks if old_target else ())
            items += page.items(offer, has_moved=bool(former.get(pair.target)))
    return items


class _PageReview:
    def __init__(self, offered: Project, after: Comparison, base: Comparer, old_target: Blocks) -> None:
        self._offered, self._after, self._base = offered, after, base
        self._pair: Pair = after.pair
        self._before = base.compare(after.pair)
        self._was = {fingerprints(each.source): each for each in self._before.verdicts if each.source}
        self._old_target = set(fingerprints(old_target))

    def items(self, offer: Offer, has_moved: bool) -> Iterator[ReviewItem]:
        is_peoples = self._pair.target in offer.peoples_paths
        new = []
        for verdict in self._after.verdicts:
            is_copy = fingerprints(verdict.source) == fingerprints(verdict.target)
            only_follows_the_move = has_moved and not (verdict.unreviewed or is_peoples)
            if self._is_new(verdict) and not (is_copy or only_follows_the_move):
                new.append(verdict)
        doubts = self._doubts(new, offer)
        for verdict in new:
            was = self._was.get(fingerprints(verdict.source))
            source = Revision(self._earlier_source(was, verdict), markdown_of(verdict.source))
            translation = Revision(markdown_of(was.target if was else ()), markdown_of(verdict.target))
            is_reviewed = is_peoples and not verdict.unreviewed
            path, line = self._pair.target, verdict.target_line
            yield ReviewItem(path, line, verdict.kind, source, translation, is_reviewed, doubts[verdict])
        yield from self._removals()

    def _is_new(self, verdict: Verdict) -> bool:
        """An answer that repeats the old translation is new too, since it now stands for other words."""
        was = self._was.get(fingerprints(verdict.source))
        is_answer = verdict.state == "synced" and verdict.unreviewed
        if is_answer and was and was.state in ("changed", "edited"):
            return True
        return not self._old_target.issuperset(fingerprints(verdict.target))

    def _removals(self) -> Iterator[ReviewItem]:
        kept = set(fingerprints(self._after.target.blocks if self._after.target else ()))
        for was in self._before.verdicts:
            if was.target and not was.source and kept.isdisjoint(fingerprints(was.target)):
                source, translation = (
                    Revision(self._recorded_source(was), ""),
                    Revision(markdown_of(was.target), ""),
                )
                yield ReviewItem(self._pair.target, was.target_line, was.kind, source, translation)

    def _earlier_source(self, was: Verdict | None, verdict: Verdict) -> str:
        if was is None:
            return ""
        return markdown_of(verdict.source) if was.state == "synced" else self._recorded_source(was)

    def _recorded_source(self, was: Verdict) -> str:
        names = was.entry.source if was.entry else ()
        earlier = self._base.history.earlier_blocks(self._pair.source, names)
        return markdown_of([earlier[name] for name in names if name in earlier])

    def _doubts(self, new: Sequence[Verdict], offer: Offer) -> dict[Verdict, tuple[str, ...]]:
        """Return what the rules, `meaning` among them, and the run itself have against each group."""
        if not new:
            return {}
        touched = replace(self._after, touched=frozenset(block for each in new for block in each.blocks))
        findings = inspect(self._offered, touched).findings
        findings += run_batch_rules_on_pair(self._offered, touched, findings)[0]
        warnings = [each for each in offer.translation.warnings if each.path == self._pair.source]
        doubts = {}
        for verdict in new:
            names = set(fingerprints(verdict.blocks))
            said = [f"{each.rule}: {each.message}" for each in findings if not names.isdisjoint(each.blocks)]
            said += [each.message for each in warnings if each.line == verdict.source_line and not each.help]
            was = self._was.get(fingerprints(verdict.source))
            if verdict.unreviewed and was and was.state == "synced" and not was.unreviewed:
                said.append("this replaces a translation that a person wrote or accepted on the base")
            doubts[verdict] = tuple(dict.fromkeys(said))
        return doubts
