"""Put blocks into words for the messages of the `structure` rule."""

from collections.abc import Sequence

from twinpage.check.case import Case
from twinpage.check.passages import shorten, sides_of
from twinpage.check.rule import Violation
from twinpage.check.rules.structure.kinds import StructureKinds
from twinpage.markdown.blocks import Block, Kind
from twinpage.sync.align import Group

_LONGEST_QUOTE = 40  # characters


def report_contrast(
    case: Case, group: Group, source_has: str, target_has: str, kind: StructureKinds
) -> Violation:
    """Report that the target has one thing where the source has another."""
    source, target = sides_of(case, group)
    return Violation(
        f"the {target.language.name} has {target_has} where the {source.language.name} has {source_has}",
        at=target.find(),
        related=source.find(),
        blocks=group.source + group.target,
        subject=build_subject(group.source, group.target),
        kind=kind,
    )


def build_subject(source: Sequence[Block], target: Sequence[Block]) -> str:
    """Identify a finding by the shapes of its blocks, so that rewording one does not make it a new fault."""
    source_shapes = [(block.kind.value, block.level, block.cells) for block in source]
    target_shapes = [(block.kind.value, block.level, block.cells) for block in target]
    return repr([source_shapes, target_shapes])


def describe_blocks(blocks: Sequence[Block]) -> str:
    """Describe a run of blocks by its opening words: `the section “Install” (3 blocks)`."""
    first = blocks[0]
    if first.kind is Kind.TITLE and all(block.boxes > first.boxes for block in blocks[1:]):
        return _describe_box(blocks)
    text = first.text if first.kind is Kind.CODE else first.source or first.label
    opening = shorten(text, _LONGEST_QUOTE)
    if len(blocks) == 1:
        noun = "tag" if first.label == "tags" else first.kind
        return f"the {noun} “{opening}”"
    if first.kind is Kind.HEADING:
        return f"the section “{opening}” ({len(blocks)} blocks)"
    return f"{describe_count(blocks)}, from “{opening}” on"


def describe_count(blocks: Sequence[Block]) -> str:
    """Describe a run of blocks by their number: "one paragraph", "2 list items" or "3 blocks"."""
    kind = blocks[0].kind
    if len(blocks) == 1:
        return f"one {kind}"
    noun = kind if all(block.kind is kind for block in blocks) else "block"
    return f"{len(blocks)} {noun}s"


def _describe_box(blocks: Sequence[Block]) -> str:
    box = f"the `{blocks[0].label}` box"
    text = next((block.source for block in blocks if block.source), "")
    opening = shorten(text, _LONGEST_QUOTE)
    return f"{box} “{opening}”" if opening else box
