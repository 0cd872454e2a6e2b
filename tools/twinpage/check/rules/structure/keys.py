"""Report the front-matter keys that only one side has."""

from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.local import is_own_setting, may_adapt
from twinpage.check.passages import join_values
from twinpage.check.peers import peers_of
from twinpage.check.rule import Violation
from twinpage.check.rules.structure.kinds import StructureKinds
from twinpage.markdown.blocks import Block, Document, Kind

_SUMMARY_KEYS = ("title", "description")
"""Readers and search engines see these."""


def check_front_matter_keys(case: Case) -> Iterator[Violation]:
    """Report the lost and the added keys, the `title` and `description` apart from the others."""
    if case.source.front_matter_fault or case.target.front_matter_fault:
        return  # the `markup` rule says why one side has no keys
    source_only: list[Block] = []
    target_only: list[Block] = []
    for group in case.groups:
        if not group.target:
            source_only += group.source
        elif not group.source:
            target_only += group.target
    lost = _select_absent_keys(source_only, case.target)
    added = _select_absent_keys(target_only, case.source)
    if may_adapt(case):  # people may give a translation keys of its own
        lost = [block for block in lost if not is_own_setting(block.label)]
        added = []

    for blocks, is_lost in ((lost, True), (added, False)):
        if summary := [block for block in blocks if block.label in _SUMMARY_KEYS]:
            yield _report_keys(case, summary, is_lost, _classify_summary(case, summary))
    for blocks, is_lost in ((lost, True), (added, False)):
        if others := [block for block in blocks if block.label not in _SUMMARY_KEYS]:
            yield _report_keys(case, others, is_lost, StructureKinds.KEY)


def _select_absent_keys(blocks: list[Block], document: Document) -> list[Block]:
    """Return the blocks that are front matter, under a key that the document does not have."""
    front_matter = [block for block in blocks if block.kind is Kind.META]
    if not front_matter:
        return []
    keys = {block.label for block in document.blocks if block.kind is Kind.META}
    return [block for block in front_matter if block.label not in keys]


def _classify_summary(case: Case, blocks: list[Block]) -> StructureKinds:
    if may_adapt(case) and all(peers_of(case).usually_drop_key(block.label) for block in blocks):
        return StructureKinds.USUAL
    return StructureKinds.SUMMARY


def _report_keys(case: Case, blocks: list[Block], is_lost: bool, kind: StructureKinds) -> Violation:
    language = case.pair.source_language if is_lost else case.pair.target_language
    names = join_values(f"`{block.label}`" for block in blocks)
    noun = "keys" if "," in names else "key"
    return Violation(
        f"only the {language.name} has the front-matter {noun} {names}",
        at=case.in_target(1 if is_lost else blocks[0].line),
        related=case.in_source(blocks[0].line if is_lost else 1),
        blocks=blocks,
        kind=kind,
    )
