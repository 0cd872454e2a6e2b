"""What can be said of a group of blocks: its state, and the reason for it."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Literal, NamedTuple

from twinpage.markdown.blocks import LOCAL, Block, Kind
from twinpage.project.modes import Mode
from twinpage.project.pairs import Pair
from twinpage.sync.reasons import Reason
from twinpage.sync.record import RecordEntry

State = Literal["synced", "changed", "added", "removed", "moved", "edited", "unrecorded"]
STALE: frozenset[State] = frozenset({"changed", "added", "removed", "moved"})
"""The states in which the source has moved on. `edited` is the target alone; `unrecorded` is both."""

SOURCE, TARGET = 0, 1
"""The two sides of a pair, for code that treats them alike."""

Blocks = tuple[Block, ...]
Fingerprints = tuple[str, ...]


class Verdict(NamedTuple):
    """What became of one group of blocks. Every block of a pair is in exactly one."""

    state: State
    source: Blocks
    target: Blocks
    entry: RecordEntry | None = None
    """The group as it was when it was last in sync, by its fingerprints."""
    source_line: int = 1
    target_line: int = 1
    """Where the group starts, or would start on a side that lacks it."""
    reason: Reason = Reason.RECORDED
    on_branch: bool = False
    """Whether the change that gave it this verdict is one that the base lacks."""
    unreviewed: bool = False
    """Whether its target came from an answer, and no person has edited or accepted it since."""

    @property
    def kind(self) -> Kind:
        return self.blocks[0].kind

    @property
    def blocks(self) -> Blocks:
        return self.source + self.target

    @property
    def debt(self) -> bool:
        """Whether it was recorded as stale, and has not fallen further behind since."""
        return self.reason is Reason.DEBT

    @property
    def is_translation(self) -> bool:
        """Whether it has a target to review: not one that is only a copy of its source, or is local."""
        if not self.target or self.reason is Reason.LOCAL:
            return False
        target = fingerprints(self.target)
        return self.unreviewed or target not in (fingerprints(self.source), self.entry and self.entry.source)

    def as_unreviewed(self) -> "Verdict":
        entry = self.entry
        if entry and not entry.unreviewed and entry.seen[1] == fingerprints(self.target):
            entry = entry._replace(unreviewed=True)
        return self._replace(entry=entry, unreviewed=True)


def stale_states(mode: Mode) -> frozenset[State]:
    """In a mirrored pair either side may lead, so there an edited target leaves the source behind."""
    return STALE | {"edited"} if mode.either_leads else STALE


def explain_verdict(verdict: Verdict, pair: Pair) -> str:
    """Return the verdict's reason as a clause that names the two languages."""
    ahead, behind = pair.source_language.name, pair.target_language.name
    if verdict.state == "edited":
        ahead, behind = behind, ahead
    return verdict.reason.explained(ahead, behind)


def fingerprints(blocks: Sequence[Block]) -> Fingerprints:
    return tuple([block.fingerprint for block in blocks])


def without_local(blocks: Blocks) -> Blocks:
    """The blocks that both languages should have. One that is marked local is never out of sync."""
    return tuple([block for block in blocks if block.mark != LOCAL])


def add_local_verdicts(verdicts: list[Verdict], source: Blocks, target: Blocks) -> list[Verdict]:
    """Add a verdict for each block of the two files that is marked local."""
    local = [Verdict("synced", (block,), (), reason=Reason.LOCAL) for block in source if block.mark == LOCAL]
    local += [Verdict("synced", (), (block,), reason=Reason.LOCAL) for block in target if block.mark == LOCAL]
    return locate_and_sort(verdicts + local) if local else verdicts


def locate_and_sort(verdicts: list[Verdict]) -> list[Verdict]:
    """Put the verdicts in order, and give each its line on both sides."""
    in_step = [v for v in verdicts if v.source and v.target and v.state != "moved"]
    by_source = sorted((v.source[-1].end_line, v.target[-1].end_line) for v in in_step)
    by_target = sorted((there, here) for here, there in by_source)

    def across(line: int, lines: list[tuple[int, int]]) -> int:
        """The line after the counterpart of whatever comes before `line`."""
        before = bisect_right(lines, (line, 0))
        return lines[before - 1][1] + 1 if before else 1

    ranked = []
    for verdict in verdicts:
        source, target = verdict.source, verdict.target
        here = source[0].line if source else across(target[0].line, by_target)
        there = target[0].line if target else across(here, by_source)
        start = (source or target)[0].start  # two blocks may share a line
        rank = here, bool(source), start if source else there, start
        ranked.append((rank, verdict._replace(source_line=here, target_line=there)))
    ranked.sort(key=lambda item: item[0])
    return [verdict for _, verdict in ranked]
