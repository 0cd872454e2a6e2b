"""The front-matter keys that only one side has."""

from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.local import is_own_setting, may_adapt
from twinpage.check.passages import join_values
from twinpage.check.peers import peers_of
from twinpage.check.rule import Violation
from twinpage.check.rules.structure.kinds import StructureKinds
from twinpage.markdown.blocks import Block, Document, Kind

_SHOWN = ("title", "description")
"""Readers and search engines see these."""


def unmatched_keys(case: Case) -> Iterator[Violation]:
    """What people add to a translation's front matter is its own."""
    if case.source.front_matter_fault or case.target.front_matter_fault:
        return  # the `markup` rule says why one side has no keys
    lost = _lacking(
        case.target, [block for group in case.groups if not group.target for block in group.source]
    )
    added = _lacking(
        case.source, [block for group in case.groups if not group.source for block in group.target]
    )
    if may_adapt(case):
        lost, added = [block for block in lost if not is_own_setting(block.label)], []
    for shown in (True, False):
        for blocks, language in zip((lost, added), case.pair.languages, strict=True):
            if keys := [block for block in blocks if (block.label in _SHOWN) is shown]:
                names = join_values(f"`{block.label}`" for block in keys)
                message = f"only the {language.name} has the front-matter key{'s' * (',' in names)} {names}"
                here, there = (keys[0].line, 1) if blocks is lost else (1, keys[0].line)
                places = case.in_target(there), case.in_source(here)
                yield Violation(
                    message, *places, keys, kind=_kind(case, keys) if shown else StructureKinds.KEY
                )


def _kind(case: Case, keys: list[Block]) -> StructureKinds:
    is_usual = may_adapt(case) and all(peers_of(case).usually_drop_key(block.label) for block in keys)
    return StructureKinds.USUAL if is_usual else StructureKinds.SUMMARY


def _lacking(document: Document, blocks: list[Block]) -> list[Block]:
    """Those of the blocks that are front matter, under a key that the document does not have."""
    values = [block for block in blocks if block.kind is Kind.META]
    keys = {block.label for block in document.blocks if block.kind is Kind.META} if values else ()
    return [block for block in values if block.label not in keys]
