"""Report blocks that have a counterpart, but one of another kind, level or width."""

from collections.abc import Iterator
from itertools import groupby, pairwise

from twinpage.check.case import Case
from twinpage.check.rule import Violation
from twinpage.check.rules.structure.describing import describe_blocks, describe_count, report_contrast
from twinpage.check.rules.structure.kinds import StructureKinds
from twinpage.markdown.blocks import Kind
from twinpage.sync.align import Group

_SHIFTED_TOGETHER = 3  # this many headings in a row that are shifted alike have one cause


def check_block_kinds(case: Case) -> Iterator[Violation]:
    """Report blocks that were joined, split or given another kind, and boxes of another type."""
    for group in case.matched:
        source, target = group.source[0], group.target[0]
        if source.kind is not target.kind or len(group.source) != len(group.target):
            source_has = describe_count(group.source)
            target_has = describe_count(group.target)
            yield report_contrast(case, group, source_has, target_has, _classify_restyling(group))
        elif source.label != target.label and source.kind is Kind.TITLE:
            source_has = describe_blocks(group.source)
            target_has = describe_blocks(group.target)
            yield report_contrast(case, group, source_has, target_has, StructureKinds.RESTYLED)


def check_box_ends(case: Case) -> Iterator[Violation]:
    """Report a box that ends elsewhere. One that only one side has is a gap, or a block of another kind."""
    inside, outside = "this inside the box or tab", "this after the box or tab"
    for previous, group in pairwise(case.groups):
        if not (previous.source and previous.target and group.sure and group.source and group.target):
            continue
        source_depth, target_depth = group.source[0].boxes, group.target[0].boxes
        previous_depth = previous.source[-1].boxes
        if source_depth == target_depth or previous_depth != previous.target[-1].boxes:
            continue
        if target_depth < min(source_depth, previous_depth):
            yield report_contrast(case, group, inside, outside, StructureKinds.RESTYLED)
        elif source_depth < min(target_depth, previous_depth):
            yield report_contrast(case, group, outside, inside, StructureKinds.RESTYLED)


def check_heading_levels(case: Case) -> Iterator[Violation]:
    """Report each heading of another level, or only the first of many in a row."""
    for shift, groups in groupby(filter(_is_heading, case.matched), key=_level_shift):
        if shift == 0:
            continue
        run = list(groups)
        if len(run) >= _SHIFTED_TOGETHER:
            remark = f", and the next {len(run) - 1} headings differ likewise"
            yield _report_level(case, run[0], StructureKinds.LEVELS, remark)
            continue
        for group in run:
            kind = StructureKinds.DOUBTFUL if case.may_be_mispaired(group) else StructureKinds.HEADING
            yield _report_level(case, group, kind)


def check_table_columns(case: Case) -> Iterator[Violation]:
    """Report each table with another number of columns, at the first row that shows it."""
    reported_tables = set()
    for group in case.matched:
        source, target = group.source[0], group.target[0]
        if source.cells != target.cells and target.container not in reported_tables:
            reported_tables.add(target.container)
            source_has = f"a table of {source.cells} columns"
            target_has = f"a table of {target.cells} columns"
            yield report_contrast(case, group, source_has, target_has, StructureKinds.COLUMNS)


def _classify_restyling(group: Group) -> StructureKinds:
    if Kind.HEADING in (group.source[0].kind, group.target[0].kind):
        return StructureKinds.REPLACED
    if len(group.source) != len(group.target):
        return StructureKinds.JOINED
    return StructureKinds.RESTYLED


def _is_heading(group: Group) -> bool:
    return group.source[0].kind is group.target[0].kind is Kind.HEADING


def _level_shift(group: Group) -> int:
    return group.target[0].level - group.source[0].level


def _report_level(case: Case, group: Group, kind: StructureKinds, remark: str = "") -> Violation:
    source_has = f"a level {group.source[0].level} heading{remark}"
    target_has = f"a level {group.target[0].level} heading"
    return report_contrast(case, group, source_has, target_has, kind)
