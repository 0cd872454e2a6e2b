"""The gate's step that lists, for the reviewer, all that a branch settled on its own say."""

from collections.abc import Iterable, Iterator, Sequence

from twinpage.changelog.commits import Commit
from twinpage.landing.gate.oversight import Note
from twinpage.landing.steps import GateStep
from twinpage.markdown.blocks import Block, Document
from twinpage.messages.wording import clip, listing
from twinpage.project.pairs import Pair
from twinpage.project.trailers import TRAILER, has_trailer
from twinpage.sync.branch import BranchComparer, PairChange
from twinpage.sync.reasons import Reason
from twinpage.sync.verdicts import Verdict, explain_verdict, fingerprints

_ON_ITS_OWN_SAY = (Reason.TRAILER, Reason.WRITTEN_FIRST, Reason.RESTORED)


def accepted_step(notes: Sequence[Note]) -> GateStep:
    if not notes:
        return GateStep(
            "accepted", "passed", "nothing was waived, or accepted without a change to its translation"
        )
    files = listing(list(dict.fromkeys(path for path, _ in notes)))
    return GateStep(
        "accepted", "warning", f"review what was settled by hand in {files}", tuple(map("".join, notes))
    )


def trailer_notes(commits: Iterable[Commit]) -> Iterator[Note]:
    for commit in commits:
        if has_trailer(commit.subject, commit.body):
            yield f"commit {commit.id[:7]}", f" says `{TRAILER}`: {clip(commit.subject, 60)}"


def pair_notes(comparer: BranchComparer, pair: Pair) -> Iterator[Note]:
    change = comparer.change(pair)
    after, before = change.after, change.before
    for verdict, how in _settled(comparer, pair):
        yield pair.source, f":{verdict.source_line} {how}: {_start(verdict.blocks[0])}"
    if after.is_postponed and not pair.lag and not (before and before.is_postponed):
        yield pair.source, f" has its {pair.target_language.name} left for later"
    yield from _waivers(change)
    yield from _marks(pair.source, before.source if before else None, after.source)
    yield from _marks(pair.target, before.target if before else None, after.target)
    if before and after.source and after.target:
        if before.stored and not after.stored and before.pair.target == pair.target:
            yield pair.name, " lost its record, and is judged by history alone"
        if before.problem and not after.problem:
            yield before.problem[0], " cannot be read on the base, so compare the whole pair by hand"


def _settled(comparer: BranchComparer, pair: Pair) -> Iterator[tuple[Verdict, str]]:
    """Yield each group that passes although its translation did not follow, and how it came to."""
    after = comparer.change(pair).after
    if after.touched is None:
        return
    under_old_record = comparer.under_old_record(pair)
    behind = {block: each for each in under_old_record if after.is_behind(each) for block in each.blocks}
    excused = {
        block: each for each in under_old_record if each.reason in _ON_ITS_OWN_SAY for block in each.blocks
    }
    for verdict in after.verdicts:
        excuse = excused.get(verdict.blocks[0])
        was = next((behind[block] for block in verdict.blocks if block in behind), None)
        is_source_alone = after.touched.isdisjoint(verdict.target) and not after.touched.isdisjoint(
            verdict.source
        )
        if verdict.debt and was and was.on_branch and not (was.debt or after.pair.lag):
            yield verdict, "left for later, as debt"
        elif verdict.state != "synced":
            continue
        elif was and (was.on_branch or _is_behind_on_base(comparer, pair, was)):
            yield verdict, "accepted with no change to the translation"
        elif excuse and excuse.on_branch:
            yield verdict, explain_verdict(excuse, after.pair)
        elif verdict.reason is Reason.RECORDED and is_source_alone and _pays_debt(comparer, pair, verdict):
            yield verdict, explain_verdict(verdict._replace(reason=Reason.RESTORED), after.pair)


def _behind_on_base(comparer: BranchComparer, pair: Pair) -> list[Verdict]:
    verdicts = comparer.on_base(comparer.former[pair]).verdicts if pair in comparer.former else ()
    return [verdict for verdict in verdicts if verdict.state != "synced"]


def _is_behind_on_base(comparer: BranchComparer, pair: Pair, verdict: Verdict) -> bool:
    names = set(fingerprints(verdict.blocks))
    return any(not names.isdisjoint(fingerprints(each.blocks)) for each in _behind_on_base(comparer, pair))


def _pays_debt(comparer: BranchComparer, pair: Pair, verdict: Verdict) -> bool:
    """Whether the group was behind on the base, and has got back the source that was translated."""
    names = fingerprints(verdict.source)
    return any(each.entry and each.entry.source == names for each in _behind_on_base(comparer, pair))


def _waivers(change: PairChange) -> Iterator[Note]:
    earlier = {(e.source, e.target): e.waived for e in change.before.record} if change.before else {}
    for verdict in change.after.verdicts:
        if verdict.state == "synced" and (entry := verdict.entry):
            rules = ", ".join(sorted(entry.waived.difference(earlier.get((entry.source, entry.target), ()))))
            if rules:
                yield (
                    change.after.pair.target,
                    f":{verdict.target_line} waived {rules}: {_start(verdict.blocks[0])}",
                )


def _marks(path: str, before: Document | None, after: Document | None) -> Iterator[Note]:
    """The marks that are new, or that now cover a block which had none. Edits under a mark are no news."""
    old = {block.fingerprint: block.mark for block in before.blocks} if before else {}
    has_more = len(after.marks if after else ()) > len(before.marks if before else ())
    for name, line, blocks in after.marks if after else ():
        were = [old[block.fingerprint] for block in blocks if block.fingerprint in old]
        if blocks and (any(mark != name for mark in were) or (has_more and not were)):
            yield path, f":{line} marked `twinpage: {name}`: {_start(blocks[0])}"


def _start(block: Block) -> str:
    return clip(" ".join(block.source.split()), 60)
