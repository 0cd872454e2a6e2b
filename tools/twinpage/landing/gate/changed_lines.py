"""Point findings at lines that the branch changed: a forge shows an annotation only on those."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from steadyhand.text.matching import find_changed_positions
from twinpage.check.case import place_in
from twinpage.check.result import PairResult
from twinpage.markdown.blocks import Block, Document
from twinpage.messages.findings import Place, RuleFinding
from twinpage.sync.branch import PairChange


class _ChangedFile(NamedTuple):
    blocks: Sequence[Block]
    lines: list[str]
    changed_lines: set[int]
    """Line numbers, counted from 1."""


def point_at_changed_lines(result: PairResult, change: PairChange) -> PairResult:
    """Move each finding to a changed line of its block, or else of its counterpart, if there is one."""
    before, after = change.before, change.after
    if not (result.findings and before and after.source and after.target):
        return result
    files = {
        after.pair.source: _compare_lines(before.source, after.source),
        after.pair.target: _compare_lines(before.target, after.target),
    }
    return result._replace(findings=tuple(_move_finding(finding, files) for finding in result.findings))


def _compare_lines(before: Document | None, after: Document) -> _ChangedFile:
    old_lines = before.text.split("\n") if before else []
    new_lines = after.text.split("\n")
    changed_lines = {position + 1 for position in find_changed_positions(old_lines, new_lines)}
    return _ChangedFile(after.blocks, new_lines, changed_lines)


def _move_finding(finding: RuleFinding, files: Mapping[str, _ChangedFile]) -> RuleFinding:
    if place := _find_changed_place(finding.at, files):
        return replace(finding, at=place)
    if finding.related and (place := _find_changed_place(finding.related, files)):
        return replace(finding, at=place, related=finding.at)
    return finding


def _find_changed_place(place: Place, files: Mapping[str, _ChangedFile]) -> Place | None:
    """Return the place itself if its line has changed, or else the first changed line of its block."""
    file = files.get(place.path)
    if file is None:
        return None
    if place.line in file.changed_lines:
        return place
    if not place.excerpt:  # It points at a gap, and at no block.
        return None
    for block in file.blocks:
        if block.line <= place.line <= block.end_line:
            changed_in_block = file.changed_lines.intersection(range(block.line, block.end_line + 1))
            if changed_in_block:
                return place_in(place.path, file.lines, min(changed_in_block), place.mark)
    return None
