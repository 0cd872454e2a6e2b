"""Finds a block with no counterpart, a heading of another level, and a table of another shape.

## Why it is bad

Readers of one language miss a step, a warning or a whole section, and nothing tells them so.

Neighbouring blocks with no counterpart are one finding. A split or joined paragraph is a warning. So is a
stretch where the two texts are too far apart to be matched: the other rules keep quiet there.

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

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby

from twinpage.check.case import Case
from twinpage.check.passages import shortened
from twinpage.findings import Finding, Place, Severity
from twinpage.markdown.blocks import Block, Document, Kind
from twinpage.sync.align import Group

SEVERITY: Severity = "error"


def check(case: Case) -> Iterator[Finding]:
    reported: set[tuple[int, int]] = set()
    previous: Group | None = None
    for (sure, complete), stretch in groupby(case.groups, key=_state):
        groups = list(stretch)
        if not sure:
            yield _unsure(case, groups, previous)
        elif not complete:
            yield from _unmatched(case, groups, previous)
        else:
            for group in groups:
                if finding := _reshaped(case, group, reported):
                    yield finding
        previous = next((group for group in reversed(groups) if group.source and group.target), previous)


def _state(group: Group) -> tuple[bool, bool]:
    return group.sure, group.sure and bool(group.source and group.target)


def _reshaped(case: Case, group: Group, reported: set[tuple[int, int]]) -> Finding | None:
    """`reported` holds the pairs of tables whose shapes are known to differ."""
    one, other = group.source[0], group.target[0]
    severity: Severity = "error"
    if len(group.source) != len(group.target):
        severity, here, there = "warning", _counted(group.source), _counted(group.target)
    elif one.kind is not other.kind:
        if Kind.HEADING not in (one.kind, other.kind):
            severity = "warning"
        here, there = _counted([one]), _counted([other])
    elif one.kind is Kind.HEADING and one.level != other.level:
        here, there = f"a level {one.level} heading", f"a level {other.level} heading"
    elif one.cells != other.cells and (one.container, other.container) not in reported:
        reported.add((one.container, other.container))
        here, there = f"a table of {one.cells} columns", f"a table of {other.cells} columns"
    else:
        return None
    source, target = case.pair.source_language.name, case.pair.target_language.name
    message = f"the {target} has {there} where the {source} has {here}"
    at, related = case.in_target(other.line), case.in_source(one.line)
    return case.finding("structure", severity, message, at, related, (*group.source, *group.target))


def _unmatched(case: Case, groups: list[Group], previous: Group | None) -> Iterator[Finding]:
    here = [block for group in groups for block in group.source if _is_seen(block)]
    there = [block for group in groups for block in group.target if _is_seen(block)]
    for blocks, language, places in (
        (here, case.pair.source_language, here and _places(case, here, [], previous)),
        (there, case.pair.target_language, there and _places(case, [], there, previous)),
    ):
        if places:
            # Front matter is mostly settings, and each language's pages may need their own.
            severity: Severity = "warning" if all(block.kind is Kind.META for block in blocks) else "error"
            message = f"only the {language.name} has {_described(blocks)}"
            yield case.finding("structure", severity, message, *places, blocks)


def _unsure(case: Case, groups: list[Group], previous: Group | None) -> Finding:
    here = [block for group in groups for block in group.source]
    there = [block for group in groups for block in group.target]
    message = (
        f"cannot tell which blocks go together here ({len(here)} in the {case.pair.source_language.name}, "
        f"{len(there)} in the {case.pair.target_language.name}), so they were not compared"
    )
    return case.finding("structure", "warning", message, *_places(case, here, there, previous), here + there)


def _places(case: Case, here: list[Block], there: list[Block], previous: Group | None) -> tuple[Place, Place]:
    """In the target and in the source. On a side with no block, it is where one would stand."""
    source_end, target_end = (
        (previous.source[-1].end_line, previous.target[-1].end_line) if previous else (0, 0)
    )
    at = there[0].line if there else _vacancy(case.target, target_end, here[0].line - source_end)
    related = here[0].line if here else _vacancy(case.source, source_end, there[0].line - target_end)
    return case.in_target(at), case.in_source(related)


def _vacancy(document: Document, after: int, distance: int) -> int:
    following = bisect_right(document.blocks, after, key=lambda block: block.line)
    line = after + max(1, distance)
    return min(line, document.blocks[following].line) if following < len(document.blocks) else line


def _is_seen(block: Block) -> bool:
    """Markup with no words and no links, such as a `<br>`, says nothing that a reader could miss."""
    return block.kind is not Kind.HTML or bool(block.text.strip() or block.links or block.code)


def _described(blocks: Sequence[Block]) -> str:
    first = blocks[0]
    if first.kind is Kind.META and len(blocks) == 1:
        return f"the front-matter key `{first.label}`"
    opening = shortened(first.text if first.kind is Kind.CODE else first.source, 40)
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
