"""The gate's `accepted` step, which shows the reviewer whatever a branch has settled by hand.

A branch can make a finding go away without mending it: by accepting a block, waiving a rule, marking a
block or adding a trailer. All of that is allowed, and all of it is listed.
"""

from collections.abc import Iterable, Iterator, Sequence

from twinpage.changelog.commits import Commit
from twinpage.landing.gate.oversight import ReviewNote
from twinpage.landing.gate.settled import find_settled_groups
from twinpage.landing.steps import GateStep
from twinpage.markdown.blocks import Block, Document
from twinpage.messages.wording import clip, listing
from twinpage.project.pairs import Pair
from twinpage.project.trailers import TRAILER, has_trailer
from twinpage.sync.branch import BranchComparer, PairChange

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
    for verdict, explanation in find_settled_groups(comparer, pair):
        yield ReviewNote(pair.source, f"{explanation}: {_quote(verdict.blocks[0])}", verdict.source_line)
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
