"""What a rule sees of a pair."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise
from typing import Literal

from twinpage.markdown.blocks import LOCAL, Block, Document, Kind
from twinpage.messages.findings import Place, command
from twinpage.project.config import Config
from twinpage.project.pages import PageIndex
from twinpage.project.pairs import Pair
from twinpage.sync import weights
from twinpage.sync.align import Group
from twinpage.sync.likeness import VERBATIM
from twinpage.sync.verdicts import Verdict, stale_states


@dataclass(frozen=True)
class Case:
    pair: Pair
    source: Document
    target: Document
    groups: Sequence[Group]
    """The aligned blocks, less those that a sync rule already speaks for."""
    pages: PageIndex
    config: Config = field(default_factory=Config)
    verdicts: Sequence[Verdict] = ()
    derived: bool = False
    """Whether the verdicts come from history and not from a record."""
    is_answer: bool = False
    """Whether the target is one answer to `translate`, without the rest of its page."""
    touched: frozenset[Block] | None = None
    """Where a branch is judged, the blocks of either side that it changed. Elsewhere None."""
    lacks_first_record: bool = False
    """Whether it is a branch's new generated pair, and comes without a record."""

    @cached_property
    def matched(self) -> list[Group]:
        """The groups that are surely counterparts. The `structure` rule reports the others."""
        return [group for group in self.groups if group.sure and group.source and group.target]

    @cached_property
    def prose(self) -> list[tuple[Block, Block]]:
        """Each block of prose that has one counterpart and is no copy of it, as source and target."""
        found = []
        for group in self.matched:
            if len(group.source) == len(group.target) == 1:
                (source,), (target,) = group.source, group.target
                is_prose = target.kind not in VERBATIM and not (source.setting or source.mark or target.mark)
                if is_prose and source.source != target.source:
                    found.append((source, target))
        return found

    @property
    def is_by_machine(self) -> bool:
        """Whether the target is an answer or a generated page, and so takes none of a person's liberties."""
        return self.is_answer or self.pair.mode.owns_target

    @cached_property
    def is_loose(self) -> bool:
        """Whether the translation is free or far behind. Blocks that one side merely lacks show neither."""
        body = [group for group in self.groups if not _is_aside(group)]
        places = Counter(fit for fit, _ in groupby(body, key=_fit))
        stale = (verdict for verdict in self.verdicts if verdict.state in stale_states(self.pair.mode))
        is_behind = any(not (verdict.source and verdict.target) for verdict in stale)
        signs = places["recut"] + is_behind + min(places["lost"], places["added"]) // 2
        return signs > len(body) // weights.BLOCKS_A_SLIP

    def may_be_mispaired(self, group: Group) -> bool:
        """Whether the group stands beside a gap, and its two sides have little in common."""
        if id(group) not in self._beside_gaps:
            return False
        one, other = group.source[0], group.target[0]
        if one.kind in VERBATIM:
            ours, theirs = set(one.text.split()), set(other.text.split())
            return len(ours & theirs) < len(ours | theirs) * weights.SAME_LISTING
        marks = [{*block.code, *(link.url for link in block.links)} for block in (one, other)]
        return marks[0].isdisjoint(marks[1])

    @cached_property
    def _beside_gaps(self) -> set[int]:
        beside: set[int] = set()
        for both in pairwise(group for group in self.groups if not _is_aside(group)):
            if not all(group.sure and group.source and group.target for group in both):
                beside.update(map(id, both))
        return beside

    def touches(self, group: Group) -> bool:
        """Whether a rule that is too slow to judge the whole page at the gate should judge this group."""
        return self.touched is None or not self.touched.isdisjoint(group.source + group.target)

    def in_source(self, line: int, mark: str = "") -> Place:
        return place_in(self.pair.source, self._source_lines, line, mark)

    def in_target(self, line: int, mark: str = "") -> Place:
        return place_in(self.pair.target, self._target_lines, line, mark)

    def places(self, verdict: Verdict) -> tuple[Place, Place]:
        """Where a group stands in the source and in the target. A side that lacks it shows no text."""
        here, there = self.in_source(verdict.source_line), self.in_target(verdict.target_line)
        return (
            here if verdict.source else Place(here.path, here.line),
            there if verdict.target else Place(there.path, there.line),
        )

    @cached_property
    def _source_lines(self) -> list[str]:
        return self.source.text.split("\n")

    @cached_property
    def _target_lines(self) -> list[str]:
        return self.target.text.split("\n")


def _fit(group: Group) -> Literal["lost", "added", "recut", "in step"]:
    if group.sure and not (group.source and group.target):
        return "lost" if group.source else "added"
    is_alike = [block.kind for block in group.source] == [block.kind for block in group.target]
    return "in step" if group.sure and is_alike else "recut"


def _is_aside(group: Group) -> bool:
    """Front matter, comments and local blocks say nothing of how well the two texts match."""
    first = (group.source or group.target)[0]
    return first.kind is Kind.META or first.label == "comment" or first.mark == LOCAL


def accept_command(pair: Pair, verdict: Verdict) -> str:
    """The command that accepts this group of this pair, and no other."""
    line = verdict.source_line if pair.name == pair.source else verdict.target_line
    return command("accept", f"{pair.name}:{line}")


_EXCERPT = 400  # characters kept of a line; the report narrows it further


def place_in(path: str, lines: list[str], line: int, mark: str) -> Place:
    line = max(1, min(line, len(lines)))
    text = lines[line - 1].strip()
    start = max(0, text.find(mark) - _EXCERPT // 2)
    return Place(path, line, text[start : start + _EXCERPT], mark[:_EXCERPT])
