"""Compare the explicit ids of headings, such as `{#install}`, which let one fragment work in any language."""

from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.passages import report_mismatch, sides_of
from twinpage.check.rule import Violation
from twinpage.check.rules.link.kinds import LinkKinds
from twinpage.generators.ids import PageIds
from twinpage.links.anchors import translated_anchors
from twinpage.markdown.blocks import Document


def check_heading_ids(case: Case) -> Iterator[Violation]:
    """Report each heading whose explicit id in the source leads nowhere in the target."""
    source_ids = _find_explicit_ids(case.source)
    if not source_ids:
        return
    target_ids = _find_explicit_ids(case.target)
    all_target_ids = PageIds(case.pages.generator_of(case.pair.target), case.target.outline)
    lost_ids = {anchor for anchor in source_ids - target_ids if not all_target_ids.has(anchor)}
    if not lost_ids:
        return
    keeps_most = len(source_ids & target_ids) >= len(source_ids) / 2
    for group in case.matched:
        for source_id, target_id in translated_anchors([(group.source, group.target)]).items():
            # A heading that has another of the source's ids is no counterpart of this one.
            if source_id not in lost_ids or target_id in source_ids:
                continue
            is_explicit = target_id in target_ids
            source, target = sides_of(case, group)
            yield report_mismatch(
                case,
                group,
                values=([f"#{source_id}"], [f"#{target_id}"] if is_explicit else []),
                places=(source.find(), target.find()),
                kind=LinkKinds.ID_CHANGED if is_explicit and keeps_most else LinkKinds.ID_DROPPED,
                verb="has the id",
            )


def _find_explicit_ids(document: Document) -> set[str]:
    return {heading.anchor for heading in document.outline.headings if heading.is_explicit}
