"""Report the gaps of a pair: blocks that were lost, added or moved."""

from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.local import is_local, may_adapt
from twinpage.check.passages import format_mark
from twinpage.check.peers import longest_line, peers_of
from twinpage.check.rule import Rule, Violation
from twinpage.check.rules.structure.describing import build_subject, describe_blocks, report_contrast
from twinpage.check.rules.structure.doubts import GapDoubts
from twinpage.check.rules.structure.gaps import Gap, find_first_lines, find_gaps, find_moves, is_sibling
from twinpage.check.rules.structure.joins import fits_neighbour, is_split, may_be_joined, only_wraps
from twinpage.check.rules.structure.kinds import StructureKinds
from twinpage.language import Language
from twinpage.markdown.blocks import LOCAL, Block, Kind
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.align import Group
from twinpage.sync.verdicts import SOURCE, TARGET

_BOX_TAG = lazy_regex(r"</?\w[^<>]*(?<!/)>")  # <Tip> or </Tip>, but not <Tip />


def check_gaps(case: Case, rule: Rule) -> Iterator[Violation]:
    """Report each gap, or two as one if their blocks only moved. `rule` supplies the usual advice."""
    if len(case.matched) == len(case.groups):
        return
    gaps = find_gaps(case.groups)
    has_other_gaps = len(gaps) > 2
    for lost, added in find_moves(gaps, case.pair.languages):
        gaps.remove(lost)
        gaps.remove(added)
        yield _report_move(case, lost.source, added.target, has_other_gaps)
    joins_elsewhere = any(len(group.source) != len(group.target) for group in case.matched)
    doubts = GapDoubts(case)
    for gap in gaps:
        if not gap.sure:
            yield _report_unsure(case, gap)
        elif gap.source and gap.target:
            yield _report_replacement(case, gap)
        else:
            yield _report_one_sided(case, gap, rule, doubts, joins_elsewhere)


def _report_move(case: Case, source: list[Block], target: list[Block], has_other_gaps: bool) -> Violation:
    first = source[0]
    # Among further gaps, two similar steps may be no pair.
    is_step = first.kind in (Kind.CODE, Kind.ITEM) and not has_other_gaps
    return Violation(
        f"the two sides have {describe_blocks(target)} in different places",
        at=case.in_target(target[0].line),
        related=case.in_source(first.line),
        blocks=source + target,
        subject=build_subject(source, target),
        kind=StructureKinds.MOVED if first.kind is Kind.HEADING or is_step else StructureKinds.SHIFTED,
    )


def _report_unsure(case: Case, gap: Gap) -> Violation:
    source_language, target_language = case.pair.languages
    source_line, target_line = find_first_lines(gap, case.source, case.target)
    return Violation(
        f"cannot tell which blocks go together here ({len(gap.source)} in the {source_language.name}, "
        f"{len(gap.target)} in the {target_language.name}), so they were not compared",
        at=case.in_target(target_line),
        related=case.in_source(source_line),
        blocks=gap.blocks,
        subject="unsure",
        kind=StructureKinds.UNSURE,
    )


def _report_replacement(case: Case, gap: Gap) -> Violation:
    group = Group(tuple(gap.source), tuple(gap.target))
    kind = StructureKinds.JOINED if only_wraps(gap) else StructureKinds.REPLACED
    return report_contrast(case, group, describe_blocks(gap.source), describe_blocks(gap.target), kind)


def _report_one_sided(
    case: Case, gap: Gap, rule: Rule, doubts: GapDoubts, joins_elsewhere: bool
) -> Violation:
    languages = case.pair.languages
    language = case.pair.source_language if gap.source else case.pair.target_language
    message = f"only the {language.name} has {describe_blocks(gap.blocks)}"
    kind = StructureKinds.LOST if gap.source else StructureKinds.ADDED
    if only_wraps(gap):
        kind = StructureKinds.JOINED
    elif may_adapt(case) and is_split(gap, languages):
        kind = StructureKinds.SPLIT
    elif may_be_joined(gap, languages, joins_elsewhere):
        kind = StructureKinds.JOINED if case.is_loose else StructureKinds.MAYBE_JOINED
        message += ", unless the other side has joined it to a neighbour"
    elif may_adapt(case):
        kind = _find_excuse(case, gap, language, doubts) or kind
    source_line, target_line = find_first_lines(gap, case.source, case.target)
    return Violation(
        message,
        at=case.in_target(target_line),
        related=case.in_source(source_line),
        blocks=gap.blocks,
        subject=build_subject(gap.source, gap.target),
        help=_suggest_mark(case, gap, language, rule) if _can_be_marked(gap) else "",
        kind=kind,
    )


def _find_excuse(case: Case, gap: Gap, language: Language, doubts: GapDoubts) -> StructureKinds | None:
    """Return why a block on one side only may be no fault, in a page that people write."""
    if _is_usual(case, gap):
        return StructureKinds.USUAL
    if all(map(_is_frame, gap.blocks)):
        return StructureKinds.FRAME
    if _is_translators_note(gap) or is_local(gap.blocks, language):
        return StructureKinds.LOCAL
    if fits_neighbour(gap, case.pair.languages) or doubts.is_doubtful(gap):
        return StructureKinds.DOUBTFUL
    return None


def _is_usual(case: Case, gap: Gap) -> bool:
    """Say whether the project's other pages have these blocks on this side only, too."""
    side = SOURCE if gap.source else TARGET
    document = case.source if gap.source else case.target
    peers = peers_of(case)
    blocks = [block for block in gap.blocks if block.kind is not Kind.TITLE]
    return bool(blocks) and all(peers.is_one_sided(side, longest_line(document, block)) for block in blocks)


def _is_frame(block: Block) -> bool:
    """Say whether the block only opens or closes a box, or is an import of MDX."""
    if block.kind is Kind.TITLE:
        return True
    if block.kind is Kind.CODE:
        return block.label == "jsx" and block.source.startswith("import ")
    return block.label == "tags" and not block.words and bool(_BOX_TAG.fullmatch(block.source))


def _is_translators_note(gap: Gap) -> bool:
    """Say whether the target adds one paragraph with no code, maybe in a box."""
    if [block.kind for block in gap.target] not in ([Kind.PARAGRAPH], [Kind.TITLE, Kind.PARAGRAPH]):
        return False
    paragraph = gap.target[-1]
    return not (paragraph.code or paragraph.syntax)


def _can_be_marked(gap: Gap) -> bool:
    """A comment would cut a table in two, and one before a list's first item would mark the whole list."""
    first = gap.blocks[0]
    opens_list = (
        first.kind is Kind.ITEM and is_sibling(first, gap.after) and not is_sibling(first, gap.before)
    )
    return first.kind is not Kind.ROW and not opens_list


def _suggest_mark(case: Case, gap: Gap, language: Language, rule: Rule) -> str:
    mark = format_mark(LOCAL, case.pair.source if gap.source else case.pair.target)
    needs_one_mark = len(gap.blocks) == 1 or gap.blocks[0].kind in (Kind.HEADING, Kind.TITLE)
    where = "it" if needs_one_mark else "each block"
    return f"{rule.remedy(case.pair)}, or put `{mark}` before {where} in the {language.name}"
