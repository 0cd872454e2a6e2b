"""What a pull request does to the translations, read from git's objects with nothing checked out or run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from steadyhand.text.matching import match_equal_values
from twinpage.git.branch import Branch
from twinpage.landing.gate.merge import FailedMerge, TrialMerge, merge_in_memory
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
    """A finding with the text of each of its sides, for a reader who has no checkout."""

    pair: Pair
    finding: RuleFinding
    quotations: Sequence[Quotation]
    """The source comes first."""


def quote_findings(base: Project, branch: Branch) -> list[QuotedFinding]:
    """Return the findings that the gate would show for `branch`, under the settings of `base`."""
    merge = merge_in_memory(base, branch)
    if isinstance(merge, FailedMerge):  # Judge it as if the base had not moved on.
        merge = merge_in_memory(base, replace(branch, base_commit=branch.fork))
    assert isinstance(merge, TrialMerge)
    on_branch = merge.after.at(branch.head)
    quoted = []
    for result in judge_pages(merge).results:
        for finding in result.findings:
            places = [place for place in (finding.at, finding.related) if place]
            places.sort(key=lambda place: place.path != result.pair.source)
            quotations = [_quote_place(place, merge.after, on_branch) for place in places]
            quoted.append(QuotedFinding(result.pair, finding, quotations))
    return quoted


def _quote_place(place: Place, merged: Project, on_branch: Project) -> Quotation:
    """Quote a place of the merged files, with the line at which the branch's author can edit it."""
    merged_page = merged.pages.document(place.path)
    text = _read_block_at(merged_page, place) if merged_page and place.excerpt else place.excerpt
    if place.path not in on_branch.tree.paths:
        return Quotation(place.path, None, text)
    if on_branch.tree.blob_id(place.path) == merged.tree.blob_id(place.path):
        return Quotation(place.path, place.line, text)
    line = _find_branch_line(on_branch.pages.document(place.path), merged_page, place.line)
    return Quotation(place.path, line, text)


def _read_block_at(page: Document, place: Place) -> str:
    blocks = [block for block in page.blocks if block.line <= place.line <= block.end_line]
    return blocks[-1].source if blocks else place.excerpt


def _find_branch_line(branch_page: Document | None, merged_page: Document | None, merged_line: int) -> int:
    """Return the branch's number for a line of the merged page, or for the nearest above it that it has."""
    if not (branch_page and merged_page):
        return 1
    branch_index_of = match_equal_values(merged_page.text.split("\n"), branch_page.text.split("\n"))
    for merged_index in reversed(range(merged_line)):
        if merged_index in branch_index_of:
            return branch_index_of[merged_index] + 1
    return 1
