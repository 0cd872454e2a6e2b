"""What can be said of a group of blocks: its state, and the reason for it."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from twinpage.markdown.blocks import LOCAL, Block, Kind
from twinpage.project.modes import Mode
from twinpage.project.pairs import Pair
from twinpage.sync.reasons import Reason
from twinpage.sync.record import RecordEntry

State = Literal["synced", "changed", "added", "removed", "moved", "edited", "unrecorded"]
"""What has happened to a group since it was last in sync. `changed`, `added`, `removed` and `moved` say what
its source did alone. `edited` means that only the target changed, and `unrecorded` that both sides did."""
STALE: frozenset[State] = frozenset({"changed", "added", "removed", "moved"})
"""The states in which the target is behind its source."""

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
    def is_final(self) -> bool:
        """Whether a verdict from the record stands whatever history says: in sync, or known as debt."""
        return self.state == "synced" or self.debt

    @property
    def is_translation(self) -> bool:
        """Whether it has a target to review: not one that is only a copy of its source, or is local."""
        if not self.target or self.reason is Reason.LOCAL:
            return False
        if self.unreviewed:
            return True
        target = fingerprints(self.target)
        is_copy_of_earlier_source = self.entry is not None and target == self.entry.source
        return target != fingerprints(self.source) and not is_copy_of_earlier_source

    def as_unreviewed(self) -> "Verdict":
        """Return the verdict marked as unreviewed, and its entry too if that holds today's target."""
        entry = self.entry
        if entry and not entry.unreviewed and entry.seen[TARGET] == fingerprints(self.target):
            entry = entry._replace(unreviewed=True)
        return self._replace(entry=entry, unreviewed=True)


def stale_states(mode: Mode) -> frozenset[State]:
    """Return the states in which one side is behind. In a mirrored pair, that may be the source."""
    return STALE | {"edited"} if mode.either_leads else STALE


def explain_verdict(verdict: Verdict, pair: Pair) -> str:
    """Return the verdict's reason as a clause that names the two languages."""
    ahead, behind = pair.source_language.name, pair.target_language.name
    if verdict.state == "edited":
        ahead, behind = behind, ahead
    return verdict.reason.explain(ahead, behind)


def fingerprints(blocks: Sequence[Block]) -> Fingerprints:
    """Return the fingerprint of each block."""
    return tuple([block.fingerprint for block in blocks])


def sort_blocks(blocks: Iterable[Block]) -> Blocks:
    """Return blocks of one file in the order in which they stand there."""
    return tuple(sorted(blocks, key=attrgetter("start")))


def without_local(blocks: Blocks) -> Blocks:
    """Return the blocks that both languages should have. One that is marked local is never out of sync."""
    return tuple([block for block in blocks if block.mark != LOCAL])


def add_local_verdicts(verdicts: list[Verdict], source: Blocks, target: Blocks) -> list[Verdict]:
    """Return the verdicts with one more for each block of the two files that is marked local."""
    local = [Verdict("synced", (block,), (), reason=Reason.LOCAL) for block in source if block.mark == LOCAL]
    local += [Verdict("synced", (), (block,), reason=Reason.LOCAL) for block in target if block.mark == LOCAL]
    return locate_and_sort(verdicts + local) if local else verdicts


def locate_and_sort(verdicts: list[Verdict]) -> list[Verdict]:
    """Give each verdict its line on both sides, and put them in the order of the source."""
    source_to_target = []
    for verdict in verdicts:
        if verdict.source and verdict.target and verdict.state != "moved":
            source_to_target.append((verdict.source[-1].end_line, verdict.target[-1].end_line))
    source_to_target.sort()
    target_to_source = sorted((target_end, source_end) for source_end, target_end in source_to_target)

    located = []
    for verdict in verdicts:
        source, target = verdict.source, verdict.target
        source_line = source[0].line if source else _find_line_across(target[0].line, target_to_source)
        target_line = target[0].line if target else _find_line_across(source_line, source_to_target)
        located.append(verdict._replace(source_line=source_line, target_line=target_line))
    return sorted(located, key=_rank)


def _find_line_across(line: int, end_lines: list[tuple[int, int]]) -> int:
    """Return the line after the counterpart of whatever comes before `line`.

    `end_lines` holds the last line of each paired group, on this side and on the other.
    """
    groups_before = bisect_right(end_lines, (line, 0))
    if not groups_before:
        return 1
    _, end_across = end_lines[groups_before - 1]
    return end_across + 1


def _rank(verdict: Verdict) -> tuple[int, ...]:
    """Sort by the source's line. On one line, what only the target has comes first."""
    if verdict.source:
        return verdict.source_line, 1, verdict.source[0].start
    return verdict.source_line, 0, verdict.target_line, verdict.target[0].start
