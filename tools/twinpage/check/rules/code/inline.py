"""Report the code spans that differ between a block of prose and its translation."""

import re
from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.passages import Side, count_matched_repeats, report_mismatch, shorten, sides_of
from twinpage.check.rule import Violation
from twinpage.check.rules.code.kinds import CodeKinds
from twinpage.check.rules.code.liberties import find_liberty, names_own_language
from twinpage.check.rules.code.matching import differ_only_in_locale
from twinpage.check.rules.code.order import FLAG
from twinpage.check.rules.code.spans import (
    SpanChange,
    find_changed_spans,
    find_dropped_spans,
    find_lost_spans,
)
from twinpage.check.rules.code.wording import Wording
from twinpage.messages.findings import Place
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.align import Group

# A pair marks code freely if more blocks than this, and more than this share of those with any span, have
# another number of spans than their source. Set by the seeded faults and the errors on loosely kept corpora.
_UNEVEN_BLOCKS = 2
_UNEVEN_SHARE = 1 / 8

_LABEL = lazy_regex(r"[A-Z][a-z]++(?: [A-Za-z]++)++")  # Save As
_PLAIN_WORDS = lazy_regex(r"[A-Za-z]++(?:[-+:][A-Za-z0-9 ]*+|\d\W*+| [A-Za-z]++)++")  # Content-Type, Ctrl+C


def marks_code_freely(case: Case) -> bool:
    """Say whether the two pages often put different words in backticks, so that one more proves little."""
    with_spans = uneven = 0
    for group in case.matched:
        source_spans, target_spans = group.source[0].code, group.target[0].code
        if source_spans or target_spans:
            with_spans += 1
            if len(source_spans) != len(target_spans):
                uneven += 1
    if uneven > max(_UNEVEN_BLOCKS, with_spans * _UNEVEN_SHARE):
        return True
    return not case.is_by_machine and case.is_loose


def check_spans(case: Case, group: Group, wording: Wording, marks_freely: bool) -> Iterator[Violation]:
    """Report the spans of one group that were replaced or lost."""
    source, target = sides_of(case, group)
    code = "\n".join(source.code), "\n".join(target.code)
    translated = wording.build_pattern(code, text=code)
    change = find_changed_spans(source, target, case.pair, translated, marks_freely)
    if (
        case.pair.mode.owns_target
        and not change.is_certain
        and (dropped := find_dropped_spans(source, target))
    ):
        change = SpanChange(dropped, [], is_certain=True)  # a generated page must keep every span
    elif not (change.source or marks_freely):
        lost = find_lost_spans(source, target, translated)
        added = find_lost_spans(target, source, translated)
        change = SpanChange(lost, added)
    if change.source or change.target:
        yield report_mismatch(
            case,
            group,
            values=(_quote(change.source), _quote(change.target)),
            places=(_locate(change.source, source, target), _locate(change.target, target, source)),
            kind=_classify(case, group, wording, change, translated),
        )


def _classify(case: Case, group: Group, wording: Wording, change: SpanChange, translated: str) -> CodeKinds:
    source = " ".join(change.source)
    target = " ".join(change.target)
    if names_own_language(case, f"{source} {target}") and differ_only_in_locale(source, target):
        return CodeKinds.LOCALE
    if not change.is_certain:
        return CodeKinds.LOOSE_SPAN
    if _are_plain_words(source, target):
        return CodeKinds.WORDS
    if len(change.source) == len(change.target) and all(
        map(_only_adds_context, change.source, change.target)
    ):
        return CodeKinds.PARTIAL
    if liberty := find_liberty(case, wording, source, target, translated):
        return liberty
    return CodeKinds.MISPAIRED if case.may_be_mispaired(group) else CodeKinds.SPAN


def _are_plain_words(source: str, target: str) -> bool:
    """Say whether two spans are labels, such as `Save As`, or the same words in other capitals."""
    if _LABEL.fullmatch(source) and _LABEL.fullmatch(target):
        return True
    return source.lower() == target.lower() and bool(_PLAIN_WORDS.fullmatch(source))


def _only_adds_context(source: str, target: str) -> bool:
    """Say whether one span has the whole of the other and no further flag, as `<Card>` has `Card`."""
    shorter, longer = sorted((source, target), key=len)
    rest, count = re.subn(rf"(?<![\w./-]){re.escape(shorter)}(?![\w./-])", " ", longer, count=1)
    return count == 1 and not any(map(FLAG.match, rest.split()))


def _quote(spans: list[str]) -> list[str]:
    return [f"`{shorten(span)}`" for span in spans]


def _locate(spans: list[str], side: Side, other_side: Side) -> Place:
    """Return the place of the first span, past any copies of it that the other side has too."""
    if not spans:
        return side.find()
    span = spans[0]
    as_written = rf"[`>] ?{re.escape(span)} ?[`<]"  # in backticks, or in <code> tags
    return side.find(span, as_written, skip=count_matched_repeats(span, side.code, other_side.code))
