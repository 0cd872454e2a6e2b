"""The gate's `accepted` step, which shows the reviewer whatever a branch has settled by hand.

A branch can make a finding go away without mending it: by accepting a block, waiving a rule, marking a
block or adding a trailer. All of that is allowed, and all of it is listed.
"""

from collections.abc import Iterable, Iterator, Sequence

from twinpage.changelog.commits import Commit
from twinpage.landing.gate.oversight import ReviewNote
from twinpage.landing.steps import GateStep
from twinpage.markdown.blocks import Block, Document
from twinpage.messages.wording import clip, listing
from twinpage.project.pairs import Pair
from twinpage.project.trailers import TRAILER, has_trailer
from twinpage.sync.branch import BranchComparer, PairChange
from twinpage.sync.comparison import Comparison
from twinpage.sync.reasons import Reason
from twinpage.sync.verdicts import Verdict, explain_verdict, fingerprints

_EXCUSES = (Reason.TRAILER, Reason.WRITTEN_FIRST, Reason.RESTORED)
"""The reasons for which a block is in sync although its translation did not follow its source."""
_EXCERPT_WIDTH = 60


def list_for_review(notes: Sequence[ReviewNote]) -> GateStep:
    """Return the `accepted` step: a warning that lists the notes, or a pass if there are none."""
    if not notes:
        detail = "nothing was waived, or accepted without a change to its translation"
        return GateStep("accepted", "passed", detail)
    subjects = list(dict.fromkeys(note.subject for note in notes))
    detail = f"review what was settled by hand in {listing(subjects)}"
    return GateStep("accepted", "warning", detail, tuple(map(str, notes)))


def find_trailer_notes(commits: Iterable[Commit]) -> Iterator[ReviewNote]:
    """Yield a note for each commit which says that no translation need follow it."""
    for commit in commits:
        if has_trailer(commit.subject, commit.body):
            subject = clip(commit.subject, _EXCERPT_WIDTH)
            yield ReviewNote(f"commit {commit.id[:7]}", f"says `{TRAILER}`: {subject}")


def find_pair_notes(comparer: BranchComparer, pair: Pair) -> Iterator[ReviewNote]:
    """Yield a note for each thing that the branch has settled by hand in one pair."""
    change = comparer.change(pair)
    before, after = change.before, change.after
    for verdict, how in _find_settled_groups(comparer, pair):
        yield ReviewNote(pair.source, f"{how}: {_quote(verdict.blocks[0])}", verdict.source_line)
    was_postponed = before is not None and before.is_postponed
    if after.is_postponed and not pair.lag and not was_postponed:
        yield ReviewNote(pair.source, f"has its {pair.target_language.name} left for later")
    yield from _find_new_waivers(change)
    yield from _find_new_marks(pair.source, before.source if before else None, after.source)
    yield from _find_new_marks(pair.target, before.target if before else None, after.target)
    if before and after.source and after.target:
        if before.stored and not after.stored and before.pair.target == pair.target:
            yield ReviewNote(pair.name, "lost its record, and is judged by history alone")
        if before.problem and not after.problem:
            unreadable_path, _ = before.problem
            yield ReviewNote(unreadable_path, "cannot be read on the base, so compare the whole pair by hand")


def _find_settled_groups(comparer: BranchComparer, pair: Pair) -> Iterator[tuple[Verdict, str]]:
    """Yield each group that passes although its translation did not follow, with words for why it passes.

    The pair is judged a second time with the base's record in place of the branch's. A group that is behind
    then, and passes now, was settled by the branch's change to the record.
    """
    after = comparer.change(pair).after
    if after.touched is None:
        return
    under_old_record = comparer.under_old_record(pair)
    behind_by_block = _index_by_block(filter(after.is_behind, under_old_record))
    excuse_by_block = _index_by_block(old for old in under_old_record if old.reason in _EXCUSES)
    for verdict in after.verdicts:
        behind = _find_first_indexed(verdict.blocks, behind_by_block)
        excuse = excuse_by_block.get(verdict.blocks[0])
        if verdict.debt and behind and behind.on_branch and not (behind.debt or after.pair.lag):
            yield verdict, "left for later, as debt"
        elif verdict.state != "synced":
            continue
        elif behind and (behind.on_branch or _was_behind_on_base(comparer, pair, behind)):
            yield verdict, "accepted with no change to the translation"
        elif excuse and excuse.on_branch:
            yield verdict, explain_verdict(excuse, after.pair)
        elif _has_recorded_source_change(after, verdict) and _is_source_restored(comparer, pair, verdict):
            yield verdict, explain_verdict(verdict._replace(reason=Reason.RESTORED), after.pair)


def _index_by_block(verdicts: Iterable[Verdict]) -> dict[Block, Verdict]:
    by_block = {}
    for verdict in verdicts:
        for block in verdict.blocks:
            by_block[block] = verdict
    return by_block


def _find_first_indexed(blocks: Iterable[Block], by_block: dict[Block, Verdict]) -> Verdict | None:
    return next((by_block[block] for block in blocks if block in by_block), None)


def _has_recorded_source_change(comparison: Comparison, verdict: Verdict) -> bool:
    """Return whether the record passes a group of which the branch changed the source alone."""
    touched = comparison.touched or frozenset()
    is_source_alone = touched.isdisjoint(verdict.target) and not touched.isdisjoint(verdict.source)
    return verdict.reason is Reason.RECORDED and is_source_alone


def _find_behind_on_base(comparer: BranchComparer, pair: Pair) -> list[Verdict]:
    if pair not in comparer.former:
        return []
    on_base = comparer.on_base(comparer.former[pair])
    return [verdict for verdict in on_base.verdicts if verdict.state != "synced"]


def _was_behind_on_base(comparer: BranchComparer, pair: Pair, verdict: Verdict) -> bool:
    blocks = set(fingerprints(verdict.blocks))
    behind = _find_behind_on_base(comparer, pair)
    return any(not blocks.isdisjoint(fingerprints(old.blocks)) for old in behind)


def _is_source_restored(comparer: BranchComparer, pair: Pair, verdict: Verdict) -> bool:
    """Return whether the group was behind on the base, and has got back the source that was translated."""
    source = fingerprints(verdict.source)
    return any(old.entry and old.entry.source == source for old in _find_behind_on_base(comparer, pair))


def _find_new_waivers(change: PairChange) -> Iterator[ReviewNote]:
    old_record = change.before.record if change.before else ()
    old_waivers = {(entry.source, entry.target): entry.waived for entry in old_record}
    for verdict in change.after.verdicts:
        entry = verdict.entry
        if verdict.state != "synced" or not entry:
            continue
        new_rules = entry.waived.difference(old_waivers.get((entry.source, entry.target), ()))
        if new_rules:
            remark = f"waived {', '.join(sorted(new_rules))}: {_quote(verdict.blocks[0])}"
            yield ReviewNote(change.after.pair.target, remark, verdict.target_line)


def _find_new_marks(path: str, before: Document | None, after: Document | None) -> Iterator[ReviewNote]:
    """Yield a note for each mark that is new, or that now covers a block which it did not cover.

    An edit under a mark that was there already gets none.
    """
    if after is None:
        return
    old_blocks = before.blocks if before else ()
    old_mark_of = {block.fingerprint: block.mark for block in old_blocks}
    has_more_marks = len(after.marks) > (len(before.marks) if before else 0)
    for name, line, blocks in after.marks:
        old_marks = [old_mark_of[block.fingerprint] for block in blocks if block.fingerprint in old_mark_of]
        covers_more = any(mark != name for mark in old_marks)
        is_new = has_more_marks and not old_marks
        if blocks and (covers_more or is_new):
            yield ReviewNote(path, f"marked `twinpage: {name}`: {_quote(blocks[0])}", line)


def _quote(block: Block) -> str:
    """Return the start of a block, on one line."""
    return clip(" ".join(block.source.split()), _EXCERPT_WIDTH)
