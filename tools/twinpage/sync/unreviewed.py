"""The translations that nobody has reviewed, each beside its source."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from twinpage.markdown.blocks import markdown_of
from twinpage.project.branch_work import BranchWork
from twinpage.project.pairs import Pair
from twinpage.sync.branch import BranchComparer
from twinpage.sync.comparison import Comparison
from twinpage.sync.verdicts import Verdict, fingerprints


@dataclass(frozen=True)
class UnreviewedSide:
    """The Markdown of one side of a group, and where it starts."""

    path: str
    line: int
    text: str


@dataclass(frozen=True)
class SideBySide:
    """A translation beside its source, for a person to review."""

    kind: str
    source: UnreviewedSide
    target: UnreviewedSide


def side_by_side(pair: Pair, verdict: Verdict) -> SideBySide:
    """Return both sides of a group, as a reviewer is shown them."""
    source = UnreviewedSide(pair.source, verdict.source_line, markdown_of(verdict.source))
    target = UnreviewedSide(pair.target, verdict.target_line, markdown_of(verdict.target))
    return SideBySide(str(verdict.kind), source, target)


def find_unreviewed_on_branch(
    work: BranchWork, pairs: Iterable[Pair]
) -> Iterator[tuple[Comparison, Verdict]]:
    """Yield the unreviewed groups that the branch has brought in: those with a block that the base lacks."""
    comparer = BranchComparer(work, [pair for pair in pairs if work.edits_pages(pair)], is_recent=True)
    for pair in comparer.pairs:
        after, before, is_copy = comparer.change(pair)
        old: set[str] = set()
        if before and not is_copy:
            for page in filter(None, (before.source, before.target)):
                old.update(fingerprints(page.blocks))
        for verdict in after.verdicts:
            blocks = verdict.blocks if verdict.state == "synced" else verdict.target
            if verdict.unreviewed and not old.issuperset(fingerprints(blocks)):
                yield after, verdict
