"""Compare formulas, apart from their words and layout."""

import re
from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.check.passages import report_mismatch, shorten, sides_of
from twinpage.check.rule import Violation
from twinpage.check.rules.code.kinds import CodeKinds
from twinpage.runtime.regex import lazy_regex
from twinpage.sync.align import Group

_UPRIGHT_LETTER = lazy_regex(r"\\mathrm\s*\{\s*([A-Za-z])\s*\}")
_WORDS_AND_LAYOUT = lazy_regex(
    r"""
      \^\{ (?:\\\w+\s*\{)? -? (?:th|st|nd|rd) \}                      # the ending of i^{th}
    | \\(?:text\w*|mathrm|mbox|operatorname|tag|label) \s*\{[^{}]*\}  # \text{loss}
    | \\[,;:!\ \\] | \\(?:q?quad|newline|left|right)\b                # spacing, such as \, and \quad
    | [,.，。;&{}\ \t]                                                # punctuation and grouping
    """,
    re.VERBOSE,
)


def strip_formula(formula: str) -> str:
    """Return a formula without its words, spacing and punctuation."""
    return _WORDS_AND_LAYOUT.sub("", _UPRIGHT_LETTER.sub(r"\1", formula))


def check_inline_math(case: Case, group: Group) -> Iterator[Violation]:
    """Report inline formulas that were replaced by as many others."""
    source, target = sides_of(case, group)
    source_formulas = source.formulas
    target_formulas = target.formulas
    if source_formulas == target_formulas:
        return
    source_by_shape = {_shape_of(formula): formula for formula in source_formulas}
    target_by_shape = {_shape_of(formula): formula for formula in target_formulas}
    lost = [formula for shape, formula in source_by_shape.items() if shape not in target_by_shape]
    added = [formula for shape, formula in target_by_shape.items() if shape not in source_by_shape]
    if lost and len(lost) == len(added):
        places = source.find(lost[0]), target.find(added[0])
        yield report_mismatch(case, group, (_quote(lost), _quote(added)), places, CodeKinds.MATH)


def _shape_of(formula: str) -> str:
    """Reduce a formula to its symbols. Digits go too, because the `number` rule compares them."""
    return re.sub(r"[\s\d()^_]", "", strip_formula(formula))


def _quote(formulas: list[str]) -> list[str]:
    return [f"${shorten(formula)}$" for formula in formulas]
