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

_SAME_LISTING = 0.3  # beside a gap, two listings that share under this share of their words may be no pair
_LONGEST_EXCERPT = 400  # characters kept of a line; the report narrows it further


@dataclass(frozen=True)
class Case:
    """Two readable pages, with their blocks aligned, and the project around them."""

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
        translations = []
        for group in self.matched:
            if len(group.source) == len(group.target) == 1:
                source, target = group.source[0], group.target[0]
                is_prose = target.kind not in VERBATIM and not (source.setting or source.mark or target.mark)
                if is_prose and source.source != target.source:
                    translations.append((source, target))
        return translations

    @property
    def is_by_machine(self) -> bool:
        """Whether the target is an answer or a generated page, and so takes none of a person's liberties."""
        return self.is_answer or self.pair.mode.owns_target

    @cached_property
    def is_loose(self) -> bool:
        """Whether the translation is free or far behind. Blocks that one side merely lacks show neither.

        It is loose if it has more slips than a faithful translation of its length would. Each stretch of
        split or joined blocks is a slip. Lost and added stretches count only where the page has both.
        """
        stretches = Counter(fit for fit, _ in groupby(self._body, key=_classify_fit))
        stale = stale_states(self.pair.mode)
        lone_verdicts = (verdict for verdict in self.verdicts if not (verdict.source and verdict.target))
        is_behind = any(verdict.state in stale for verdict in lone_verdicts)
        slips = stretches["recut"] + is_behind + min(stretches["lost"], stretches["added"]) // 2
        return slips > len(self._body) // weights.BLOCKS_A_SLIP

    def may_be_mispaired(self, group: Group) -> bool:
        """Say whether the group stands beside a gap, and its two sides have little in common."""
        if id(group) not in self._ids_beside_gaps:
            return False
        source, target = group.source[0], group.target[0]
        if source.kind in VERBATIM:
            source_words = set(source.text.split())
            target_words = set(target.text.split())
            return len(source_words & target_words) < len(source_words | target_words) * _SAME_LISTING
        return _code_and_links(source).isdisjoint(_code_and_links(target))

    def touches(self, group: Group) -> bool:
        """Say whether a rule that is too slow to judge the whole page at the gate should judge this group."""
        return self.touched is None or not self.touched.isdisjoint(group.source + group.target)

    def in_source(self, line: int, mark: str = "") -> Place:
        """Return a line of the source as a place to cite, with `mark` underlined."""
        return place_in(self.pair.source, self._source_lines, line, mark)

    def in_target(self, line: int, mark: str = "") -> Place:
        """Return a line of the target as a place to cite, with `mark` underlined."""
        return place_in(self.pair.target, self._target_lines, line, mark)

    def places(self, verdict: Verdict) -> tuple[Place, Place]:
        """Return where a group stands in the source and in the target. A side that lacks it shows no text."""
        source = self.in_source(verdict.source_line)
        target = self.in_target(verdict.target_line)
        if not verdict.source:
            source = Place(source.path, source.line)
        if not verdict.target:
            target = Place(target.path, target.line)
        return source, target

    @cached_property
    def _body(self) -> list[Group]:
        return [group for group in self.groups if not _is_aside(group)]

    @cached_property
    def _ids_beside_gaps(self) -> set[int]:
        ids: set[int] = set()
        for neighbours in pairwise(self._body):
            if not all(group.sure and group.source and group.target for group in neighbours):
                ids.update(map(id, neighbours))
        return ids

    @cached_property
    def _source_lines(self) -> list[str]:
        return self.source.text.split("\n")

    @cached_property
    def _target_lines(self) -> list[str]:
        return self.target.text.split("\n")


def accept_command(pair: Pair, verdict: Verdict) -> str:
    """Return the command that accepts this group of this pair, and no other."""
    line = verdict.source_line if pair.name == pair.source else verdict.target_line
    return command("accept", f"{pair.name}:{line}")


def place_in(path: str, lines: list[str], line: int, mark: str) -> Place:
    """Return a line of a file as a place to cite. A long line is cut to the part around `mark`."""
    line = max(1, min(line, len(lines)))
    text = lines[line - 1].strip()
    start = max(0, text.find(mark) - _LONGEST_EXCERPT // 2)
    return Place(path, line, text[start : start + _LONGEST_EXCERPT], mark[:_LONGEST_EXCERPT])


def _classify_fit(group: Group) -> Literal["lost", "added", "recut", "in step"]:
    """Say how the target follows the source here. "recut" is a split, a join, another kind, or a guess."""
    source, target, is_sure = group
    if not is_sure:
        return "recut"
    if not target:
        return "lost"
    if not source:
        return "added"
    if len(source) == len(target) == 1:  # nearly always, and much quicker
        has_same_kinds = source[0].kind is target[0].kind
    else:
        has_same_kinds = [block.kind for block in source] == [block.kind for block in target]
    return "in step" if has_same_kinds else "recut"


def _is_aside(group: Group) -> bool:
    """Say whether it is front matter, a comment or local, which show nothing of how well two texts match."""
    first = (group.source or group.target)[0]
    return first.kind is Kind.META or first.label == "comment" or first.mark == LOCAL


def _code_and_links(block: Block) -> set[str]:
    return {*block.code, *(link.url for link in block.links)}
