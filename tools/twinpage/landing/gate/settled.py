"""Find the groups of blocks that a branch gets past the check without updating their translation.

Say a branch edits a source paragraph and runs `twinpage accept`. Its record now calls that group in sync,
exactly as if it had been translated. To tell the two apart, the pair is judged a second time, with the base's
record in place of the branch's. A group that is behind then, and passes now, was settled by hand.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from twinpage.markdown.blocks import Block
from twinpage.project.pairs import Pair
from twinpage.sync.branch import BranchComparer
from twinpage.sync.reasons import Reason
from twinpage.sync.verdicts import Verdict, explain_verdict, fingerprints

_EXCUSES = (Reason.TRAILER, Reason.WRITTEN_FIRST, Reason.RESTORED)
"""The reasons for which a block is in sync although its translation did not follow its source."""


class SettledGroup(NamedTuple):
    """A group that passes although its translation did not follow its source."""

    verdict: Verdict
    explanation: str
    """Why it passes, in words for the reviewer."""


def find_settled_groups(comparer: BranchComparer, pair: Pair) -> Iterator[SettledGroup]:
    """Yield each group of the pair that the branch has postponed, accepted or excused."""
    after = comparer.change(pair).after
    if after.touched is None:  # A page is missing or unreadable, so no blocks were compared.
        return
    old_record_verdicts = comparer.under_old_record(pair)
    behind_by_block = _index_by_block(filter(after.is_behind, old_record_verdicts))
    excuse_by_block = _index_by_block(old for old in old_record_verdicts if old.reason in _EXCUSES)
    for verdict in after.verdicts:
        # What the second judgement says of the same blocks. Each is None if it does not apply.
        behind = next((behind_by_block[block] for block in verdict.blocks if block in behind_by_block), None)
        excuse = excuse_by_block.get(verdict.blocks[0])
        if _is_new_debt(after.pair, verdict, behind):
            yield SettledGroup(verdict, "left for later, as debt")
        elif verdict.state != "synced":
            continue
        elif _is_accepted(comparer, pair, behind):
            yield SettledGroup(verdict, "accepted with no change to the translation")
        elif excuse and excuse.on_branch:
            yield SettledGroup(verdict, explain_verdict(excuse, after.pair))
        elif _is_source_restored(comparer, pair, verdict):
            yield SettledGroup(verdict, explain_verdict(verdict._replace(reason=Reason.RESTORED), after.pair))


def _index_by_block(verdicts: Iterable[Verdict]) -> dict[Block, Verdict]:
    by_block = {}
    for verdict in verdicts:
        for block in verdict.blocks:
            by_block[block] = verdict
    return by_block


def _is_new_debt(pair: Pair, verdict: Verdict, behind: Verdict | None) -> bool:
    """Return whether the branch made the group stale, and then recorded it as debt."""
    if not verdict.debt or behind is None:
        return False
    was_allowed_already = behind.debt or pair.lag
    return behind.on_branch and not was_allowed_already


def _is_accepted(comparer: BranchComparer, pair: Pair, behind: Verdict | None) -> bool:
    """Return whether only the branch's record passes a group that fell behind here or on the base."""
    if behind is None:
        return False
    if behind.on_branch:
        return True
    blocks = set(fingerprints(behind.blocks))
    return any(
        not blocks.isdisjoint(fingerprints(old.blocks)) for old in _list_behind_on_base(comparer, pair)
    )


def _is_source_restored(comparer: BranchComparer, pair: Pair, verdict: Verdict) -> bool:
    """Return whether the group was behind on the base, and the branch changed its source back."""
    touched = comparer.change(pair).after.touched or frozenset()
    only_source_changed = touched.isdisjoint(verdict.target) and not touched.isdisjoint(verdict.source)
    if verdict.reason is not Reason.RECORDED or not only_source_changed:
        return False
    source = fingerprints(verdict.source)
    return any(old.entry and old.entry.source == source for old in _list_behind_on_base(comparer, pair))


def _list_behind_on_base(comparer: BranchComparer, pair: Pair) -> list[Verdict]:
    if pair not in comparer.former:
        return []
    on_base = comparer.on_base(comparer.former[pair])
    return [verdict for verdict in on_base.verdicts if verdict.state != "synced"]
