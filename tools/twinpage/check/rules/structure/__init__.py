"""Finds a block with no counterpart, a heading of another level, and a table of another shape.

Put `<!-- twinpage: local -->` before a block or a heading that is meant for one language.

## Why it is bad

Readers of one language miss a step, a warning or a whole section, and nothing tells them so.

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
from itertools import groupby, pairwise

from twinpage.check.case import Case
from twinpage.check.local import is_local, may_adapt
from twinpage.check.passages import format_mark, shorten, sides_of
from twinpage.check.peers import longest_line, peers_of
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.structure.footing import Footing
from twinpage.check.rules.structure.gaps import (
    Gap,
    can_be_marked,
    find_gaps,
    first_lines,
    fits_neighbour,
    is_frame,
    is_remark,
    is_split,
    may_be_joined,
    moves,
    only_wraps,
)
from twinpage.check.rules.structure.keys import unmatched_keys
from twinpage.check.rules.structure.kinds import StructureKinds
from twinpage.language import Language
from twinpage.markdown.blocks import LOCAL, Block, Kind
from twinpage.messages.findings import Place
from twinpage.sync.align import Group


@Rule("error", kinds=StructureKinds, waivable=True, judges_answers=True)
def check(case: Case) -> Iterator[Violation]:
    gaps = list(find_gaps(case.groups))
    are_alone = len(gaps) == 2  # among more gaps, two similar steps may be no pair
    for lost, added in list(moves(gaps, case.pair.languages)):
        gaps.remove(lost)
        gaps.remove(added)
        yield _moved(case, lost.source, added.target, are_alone)
    # A translator who joins or splits paragraphs elsewhere may have done so here.
    free = any(len(group.source) != len(group.target) for group in case.matched)
    footing = Footing(case)
    for gap in gaps:
        yield _unmatched(case, gap, free, footing) if gap.sure else _unsure(case, gap)
    yield from unmatched_keys(case)
    yield from _restyled(case)
    yield from _boxes(case)
    yield from _heading_levels(case)
    yield from _table_shapes(case)


def _restyled(case: Case) -> Iterator[Violation]:
    for group in case.matched:
        one, other = group.source[0], group.target[0]
        if one.kind is not other.kind or len(group.source) != len(group.target):
            kind = (
                StructureKinds.JOINED if len(group.source) != len(group.target) else StructureKinds.RESTYLED
            )
            if Kind.HEADING in (one.kind, other.kind):
                kind = StructureKinds.REPLACED
            yield _contrast(case, group, _counted(group.source), _counted(group.target), kind)
        elif one.label != other.label and one.kind is Kind.TITLE:
            yield _contrast(
                case, group, _described(group.source), _described(group.target), StructureKinds.RESTYLED
            )


def _boxes(case: Case) -> Iterator[Violation]:
    """A box that ends elsewhere. One that only one side has is a gap, or a block of another kind."""
    for before, group in pairwise(case.groups):
        if before.source and before.target and group.sure and group.source and group.target:
            here, there = group.source[0].boxes, group.target[0].boxes
            if here != there and before.source[-1].boxes == before.target[-1].boxes > min(here, there):
                inside, outside = "this inside the box or tab", "this after the box or tab"
                places = (inside, outside) if here > there else (outside, inside)
                yield _contrast(case, group, *places, StructureKinds.RESTYLED)


def _heading_levels(case: Case) -> Iterator[Violation]:
    headings = (
        group for group in case.matched if group.source[0].kind is group.target[0].kind is Kind.HEADING
    )
    for shift, stretch in groupby(headings, key=lambda group: group.target[0].level - group.source[0].level):
        run = list(stretch) if shift else []
        # Many in a row have one cause.
        rest = f", and the next {len(run) - 1} headings differ likewise" if len(run) > 2 else ""
        for group in run[:1] if rest else run:
            here, there = (f"a level {side[0].level} heading" for side in (group.source, group.target))
            kind = StructureKinds.DOUBTFUL if case.may_be_mispaired(group) else StructureKinds.HEADING
            yield _contrast(case, group, here + rest, there, StructureKinds.LEVELS if rest else kind)


def _table_shapes(case: Case) -> Iterator[Violation]:
    tables: dict[int, Group] = {}
    for group in case.matched:
        if group.source[0].cells != group.target[0].cells:
            tables.setdefault(group.target[0].container, group)
    for group in tables.values():
        here, there = (f"a table of {side[0].cells} columns" for side in (group.source, group.target))
        yield _contrast(case, group, here, there, StructureKinds.COLUMNS)


def _contrast(case: Case, group: Group, here: str, there: str, kind: StructureKinds) -> Violation:
    source, target = sides_of(case, group)
    blocks = group.source + group.target
    message = f"the {target.language.name} has {there} where the {source.language.name} has {here}"
    return Violation(
        message, target.find(), source.find(), blocks, _shape(group.source, group.target), kind=kind
    )


def _moved(case: Case, here: list[Block], there: list[Block], are_alone: bool) -> Violation:
    message = f"the two sides have {_described(there)} in different places"
    at, related = case.in_target(there[0].line), case.in_source(here[0].line)
    is_step = here[0].kind is Kind.HEADING or (here[0].kind in (Kind.CODE, Kind.ITEM) and are_alone)
    kind = StructureKinds.MOVED if is_step else StructureKinds.SHIFTED
    return Violation(message, at, related, here + there, _shape(here, there), kind=kind)


def _unmatched(case: Case, gap: Gap, free: bool, footing: Footing) -> Violation:
    here, there = gap.source, gap.target
    wraps = only_wraps(gap)
    if here and there:
        kind = StructureKinds.JOINED if wraps else StructureKinds.REPLACED
        return _contrast(case, Group(tuple(here), tuple(there)), _described(here), _described(there), kind)
    language = case.pair.source_language if here else case.pair.target_language
    message = f"only the {language.name} has {_described(here or there)}"
    kind = StructureKinds.LOST if here else StructureKinds.ADDED
    if wraps:
        kind = StructureKinds.JOINED
    elif may_adapt(case) and is_split(gap, case.pair.languages):
        kind = StructureKinds.SPLIT
    elif may_be_joined(gap, case.pair.languages, free):
        kind = StructureKinds.JOINED if case.is_loose else StructureKinds.MAYBE_JOINED
        message += ", unless the other side has joined it to a neighbour"
    elif may_adapt(case):
        kind = _liberty(case, gap, language, footing) or kind
    help = _offer_mark(case, gap, language) if can_be_marked(gap) else ""
    return Violation(message, *_places(case, gap), here or there, _shape(here, there), help=help, kind=kind)


def _liberty(case: Case, gap: Gap, language: Language, footing: Footing) -> StructureKinds | None:
    """Why a block on one side only may be no fault in a page that people write."""
    blocks = gap.source or gap.target
    if _is_usual(case, gap):
        return StructureKinds.USUAL
    if all(map(is_frame, blocks)):
        return StructureKinds.FRAME
    if is_remark(gap) or is_local(blocks, language):
        return StructureKinds.LOCAL
    is_doubtful = fits_neighbour(gap, case.pair.languages) or footing.is_doubtful(gap)
    return StructureKinds.DOUBTFUL if is_doubtful else None


def _is_usual(case: Case, gap: Gap) -> bool:
    side, document = (0, case.source) if gap.source else (1, case.target)
    blocks = [block for block in gap.source or gap.target if block.kind is not Kind.TITLE]
    peers = peers_of(case)
    lines = (longest_line(document, block) for block in blocks)
    return bool(blocks) and all(peers.is_one_sided(side, line) for line in lines)


def _offer_mark(case: Case, gap: Gap, language: Language) -> str:
    blocks, path = (gap.source, case.pair.source) if gap.source else (gap.target, case.pair.target)
    where = "it" if len(blocks) == 1 or blocks[0].kind in (Kind.HEADING, Kind.TITLE) else "each block"
    mark = format_mark(LOCAL, path)
    return f"{check.remedy(case.pair)}, or put `{mark}` before {where} in the {language.name}"


def _unsure(case: Case, gap: Gap) -> Violation:
    source, target = case.pair.languages
    message = (
        f"cannot tell which blocks go together here ({len(gap.source)} in the {source.name}, "
        f"{len(gap.target)} in the {target.name}), so they were not compared"
    )
    return Violation(
        message, *_places(case, gap), gap.source + gap.target, "unsure", kind=StructureKinds.UNSURE
    )


def _shape(source: Sequence[Block], target: Sequence[Block]) -> str:
    """A finding's subject. Rewording a block does not make its place a new fault."""
    return repr(
        [[(block.kind.value, block.level, block.cells) for block in side] for side in (source, target)]
    )


def _places(case: Case, gap: Gap) -> tuple[Place, Place]:
    here, there = first_lines(gap, case.source, case.target)
    return case.in_target(there), case.in_source(here)


def _described(blocks: Sequence[Block]) -> str:
    first = blocks[0]
    if first.kind is Kind.TITLE and all(block.boxes > first.boxes for block in blocks[1:]):
        words = next((block.source for block in blocks if block.source), "")
        return f"the `{first.label}` box “{shorten(words, 40)}”".removesuffix(" “”")
    opening = shorten(first.text if first.kind is Kind.CODE else first.source or first.label, 40)
    if len(blocks) == 1:
        return f"the {'tag' if first.label == 'tags' else first.kind} “{opening}”"
    if first.kind is Kind.HEADING:
        return f"the section “{opening}” ({len(blocks)} blocks)"
    return f"{_counted(blocks)}, from “{opening}” on"


def _counted(blocks: Sequence[Block]) -> str:
    kind = blocks[0].kind
    if len(blocks) == 1:
        return f"one {kind}"
    return f"{len(blocks)} {kind if all(block.kind is kind for block in blocks) else 'block'}s"
