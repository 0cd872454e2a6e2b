"""The gate's step that lists, for the reviewer, all that a branch settled on its own say."""

import re
from collections.abc import Iterable, Iterator, Sequence

from twinpage.changelog.commits import Commit
from twinpage.landing.gate.change import PairChange, Reason
from twinpage.landing.gate.oversight import Note
from twinpage.landing.steps import Step
from twinpage.markdown.blocks import Block, Document
from twinpage.project.timeline import COPY_EDIT, TRAILER
from twinpage.wording import clip, listing

_REASONS: dict[Reason, str] = {
    "accepted": "accepted with no change to the translation",
    "trailer": f"settled by the trailer `{TRAILER}`",
    "written first": "paired with a translation that was there already",
    "restored": "changed back to the text that was translated",
}


def accepted_step(notes: Sequence[Note]) -> Step:
    if not notes:
        return Step(
            "accepted", "passed", "nothing was waived, or accepted without a change to its translation"
        )
    files = listing(list(dict.fromkeys(path for path, _ in notes)))
    return Step(
        "accepted", "warning", f"review what was settled by hand in {files}", tuple(map("".join, notes))
    )


def trailer_notes(commits: Iterable[Commit]) -> Iterator[Note]:
    for commit in commits:
        if re.search(COPY_EDIT, commit.body, re.IGNORECASE | re.MULTILINE):
            yield f"commit {commit.id[:7]}", f" says `{TRAILER}`: {clip(commit.subject, 60)}"


def pair_notes(change: PairChange) -> Iterator[Note]:
    after, before, pair = change.after, change.before, change.after.pair
    for verdict, reason in change.settled:
        yield pair.source, f":{verdict.source_line} {_REASONS[reason]}: {_start(verdict.blocks[0])}"
    yield from _waivers(change)
    yield from _marks(pair.source, before.source if before else None, after.source)
    yield from _marks(pair.target, before.target if before else None, after.target)
    if before and after.source and after.target:
        if before.stored and not after.stored and before.pair.target == pair.target:
            yield pair.name, " lost its record, and is judged by history alone"
        if before.problem and not after.problem:
            yield before.problem[0], " cannot be read on the base, so compare the whole pair by hand"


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
