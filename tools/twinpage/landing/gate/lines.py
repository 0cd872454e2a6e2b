"""Point findings at lines that the branch changed: a forge shows an annotation only on those."""

from collections.abc import Mapping
from dataclasses import replace

from steadyhand.text.matching import find_changed_positions
from twinpage.check.case import place_in
from twinpage.check.result import PairResult
from twinpage.markdown.blocks import Document
from twinpage.messages.findings import Place, RuleFinding
from twinpage.sync.branch import PairChange


def at_changed_lines(result: PairResult, change: PairChange) -> PairResult:
    """A finding moves to a changed line of its block, or else changes places with its counterpart."""
    after, before = change.after, change.before
    if not (result.findings and before and after.source and after.target):
        return result
    files = {
        after.pair.source: _ChangedFile(before.source, after.source),
        after.pair.target: _ChangedFile(before.target, after.target),
    }
    return result._replace(findings=tuple(_moved(finding, files) for finding in result.findings))


class _ChangedFile:
    def __init__(self, before: Document | None, after: Document) -> None:
        self._blocks, self._lines = after.blocks, after.text.split("\n")
        self._changed = {
            n + 1 for n in find_changed_positions(before.text.split("\n") if before else [], self._lines)
        }

    def nearest(self, place: Place) -> Place | None:
        """The place itself, or the first changed line of its block, or None."""
        if place.line in self._changed:
            return place
        for block in self._blocks if place.excerpt else ():
            if block.line <= place.line <= block.end_line:
                for line in sorted(self._changed.intersection(range(block.line, block.end_line + 1))):
                    return place_in(place.path, self._lines, line, place.mark)
        return None


def _moved(finding: RuleFinding, files: Mapping[str, _ChangedFile]) -> RuleFinding:
    for at, related in ((finding.at, finding.related), (finding.related, finding.at)):
        if at and at.path in files and (changed := files[at.path].nearest(at)):
            return replace(finding, at=changed, related=related)
    return finding
