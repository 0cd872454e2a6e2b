"""What a pull request does to the translations, read from git's objects with nothing checked out or run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from steadyhand.text.matching import match_equal_values
from twinpage.git.branch import Branch
from twinpage.landing.gate.merge import merge_in_memory
from twinpage.landing.gate.pages import judge_pages
from twinpage.markdown.blocks import Document
from twinpage.messages.findings import Place, RuleFinding
from twinpage.project.pairs import Pair
from twinpage.project.project import Project


@dataclass(frozen=True)
class Quotation:
    """One side of a finding."""

    path: str
    line: int | None
    """Where it stands on the pull request's own branch. None if the branch has no such file."""
    text: str
    """The whole block, or nothing where this side lacks it."""


@dataclass(frozen=True)
class QuotedFinding:
    pair: Pair
    finding: RuleFinding
    passages: Sequence[Quotation]
    """The source comes first."""


def quote_findings(base: Project, branch: Branch) -> list[QuotedFinding]:
    """The findings that the gate would show for `branch`, under the settings of `base`."""
    merge = merge_in_memory(base, branch)
    if isinstance(merge, list):  # It conflicts, so it is judged as if the base had not moved on.
        merge = merge_in_memory(base, replace(branch, base_commit=branch.fork))
    assert not isinstance(merge, list)
    own = merge.after.at(branch.head)
    remarks = []
    for result in judge_pages(merge)[0]:
        for finding in result.findings:
            places = [place for place in (finding.at, finding.related) if place]
            places.sort(key=lambda place: place.path != result.pair.source)
            remarks.append(
                QuotedFinding(result.pair, finding, [_passage(at, merge.after, own) for at in places])
            )
    return remarks


def _passage(place: Place, merged: Project, own: Project) -> Quotation:
    document = merged.pages.document(place.path)
    text = _block_at(document, place) if document and place.excerpt else place.excerpt
    if place.path not in own.tree.paths:
        return Quotation(place.path, None, text)
    if own.tree.blob_id(place.path) == merged.tree.blob_id(place.path):
        return Quotation(place.path, place.line, text)
    return Quotation(place.path, _line_in(own.pages.document(place.path), document, place.line), text)


def _block_at(document: Document, place: Place) -> str:
    blocks = [block for block in document.blocks if block.line <= place.line <= block.end_line]
    return blocks[-1].source if blocks else place.excerpt


def _line_in(own: Document | None, merged: Document | None, line: int) -> int:
    """The branch's line for one of the merged page, or else for the nearest line above that it has."""
    if not (own and merged):
        return 1
    found = match_equal_values(merged.text.split("\n"), own.text.split("\n"))
    return next((found[above] + 1 for above in reversed(range(line)) if above in found), 1)
