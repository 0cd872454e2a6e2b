"""Finds a block with no counterpart, a heading of another level, and a table of another shape.

## Why it is bad

Readers of one language miss a step, a warning or a whole section, and nothing tells them so.

Neighbouring blocks with no counterpart are one finding, and so are blocks that moved. A split or joined
paragraph is a warning. So is a stretch where the two texts are too far apart to be matched: the other
rules keep quiet there.

## Example

```markdown
- 安装依赖
- 备份数据库
- 运行迁移
```

```markdown
- Install the dependencies
- Run the migration
```
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from twinpage.check.case import Case
from twinpage.check.gaps import Gap, find_gaps, first_lines, may_be_joined, moves
from twinpage.check.passages import matched, shortened, sides
from twinpage.findings import Finding, Place, Severity
from twinpage.markdown.blocks import Block, Kind
from twinpage.sync.align import Group

SEVERITY: Severity = "error"


def check(case: Case) -> Iterator[Finding]:
    gaps = list(find_gaps(case.groups))
    for lost, added in list(moves(gaps, case.pair.languages)):
        gaps.remove(lost)
        gaps.remove(added)
        yield _moved(case, lost.source, added.target)
    # A translator who joins or splits paragraphs elsewhere may have done so here.
    free = any(len(group.source) != len(group.target) for group in matched(case))
    for gap in gaps:
        yield _unmatched(case, gap, free) if gap.sure else _unsure(case, gap)
    yield from _restyled(case)
    yield from _heading_levels(case)
    yield from _table_shapes(case)


def _restyled(case: Case) -> Iterator[Finding]:
    for group in matched(case):
        one, other = group.source[0], group.target[0]
        if one.kind is not other.kind or len(group.source) != len(group.target):
            severity: Severity = "error" if Kind.HEADING in (one.kind, other.kind) else "warning"
            yield _contrast(case, severity, group, _counted(group.source), _counted(group.target))
        elif one.label != other.label and one.kind is Kind.TITLE:
            yield _contrast(case, "warning", group, _described(group.source), _described(group.target))


def _heading_levels(case: Case) -> Iterator[Finding]:
    headings = (
        group for group in matched(case) if group.source[0].kind is group.target[0].kind is Kind.HEADING
    )
    for shift, stretch in groupby(headings, key=lambda group: group.target[0].level - group.source[0].level):
        run = list(stretch) if shift else []
        # Many in a row have one cause.
        rest = f", and the next {len(run) - 1} headings differ likewise" if len(run) > 2 else ""
        for group in run[:1] if rest else run:
            here, there = (f"a level {side[0].level} heading" for side in (group.source, group.target))
            yield _contrast(case, "error", group, here + rest, there)


def _table_shapes(case: Case) -> Iterator[Finding]:
    tables: dict[int, Group] = {}
    for group in matched(case):
        if group.source[0].cells != group.target[0].cells:
            tables.setdefault(group.target[0].container, group)
    for group in tables.values():
        here, there = (f"a table of {side[0].cells} columns" for side in (group.source, group.target))
        yield _contrast(case, "error", group, here, there)


def _contrast(case: Case, severity: Severity, group: Group, here: str, there: str) -> Finding:
    source, target = sides(case, group)
    message = f"the {target.language.name} has {there} where the {source.language.name} has {here}"
    return case.finding(
        "structure", severity, message, target.find(), source.find(), group.source + group.target
    )


def _moved(case: Case, here: list[Block], there: list[Block]) -> Finding:
    message = f"the two sides have {_described(there)} in different places"
    at, related = case.in_target(there[0].line), case.in_source(here[0].line)
    return case.finding("structure", "error", message, at, related, here + there)


def _unmatched(case: Case, gap: Gap, free: bool) -> Finding:
    here, there = gap.source, gap.target
    # Front matter is mostly settings, and a bare title only puts a box around what follows.
    slight = all(block.kind is Kind.META or not block.source for block in here + there)
    severity: Severity = "warning" if slight else "error"
    if here and there:
        return _contrast(
            case, severity, Group(tuple(here), tuple(there)), _described(here), _described(there)
        )
    language = case.pair.source_language if here else case.pair.target_language
    message = f"only the {language.name} has {_described(here or there)}"
    if free and may_be_joined(gap, case.pair.languages):
        severity, message = "warning", f"{message}, unless the other side has joined it to a neighbour"
    return case.finding("structure", severity, message, *_places(case, gap), here or there)


def _unsure(case: Case, gap: Gap) -> Finding:
    source, target = case.pair.languages
    message = (
        f"cannot tell which blocks go together here ({len(gap.source)} in the {source.name}, "
        f"{len(gap.target)} in the {target.name}), so they were not compared"
    )
    return case.finding("structure", "warning", message, *_places(case, gap), gap.source + gap.target)


def _places(case: Case, gap: Gap) -> tuple[Place, Place]:
    here, there = first_lines(gap, case.source, case.target)
    return case.in_target(there), case.in_source(here)


def _described(blocks: Sequence[Block]) -> str:
    first = blocks[0]
    if first.kind is Kind.META and len(blocks) == 1:
        return f"the front-matter key `{first.label}`"
    if first.kind is Kind.TITLE and len(blocks) == 1:
        return f"the `{first.label}` box “{shortened(first.source, 40)}”".removesuffix(" “”")
    opening = shortened(first.text if first.kind is Kind.CODE else first.source or first.label, 40)
    if len(blocks) == 1:
        return f"the {first.kind} “{opening}”"
    if first.kind is Kind.HEADING:
        return f"the section “{opening}” ({len(blocks)} blocks)"
    return f"{_counted(blocks)}, from “{opening}” on"


def _counted(blocks: Sequence[Block]) -> str:
    kind = blocks[0].kind
    if len(blocks) == 1:
        return f"one {kind}"
    return f"{len(blocks)} {kind if all(block.kind is kind for block in blocks) else 'block'}s"
