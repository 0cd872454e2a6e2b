"""Decide which numerals of two sides disagree.

Numerals of equal value pair off first. One that is left is excused if the other side has it in words or as
code, or states the same bound another way. Each function returns the source's numerals, then the target's.
"""

import re

from twinpage.check.passages import Side
from twinpage.check.rules.number.bounds import drop_restated_bounds
from twinpage.check.rules.number.matching import find_absent, find_unpaired
from twinpage.check.rules.number.words import (
    drop_if_in_unknown_words,
    drop_if_in_words,
    find_counterpart_in_words,
    is_spelled_out,
)
from twinpage.language import ENGLISH
from twinpage.language.numbers import Numeral, find_numerals


def find_disagreement(
    source: Side, target: Side, source_numerals: list[Numeral], target_numerals: list[Numeral]
) -> tuple[list[Numeral], list[Numeral]]:
    """Return the numerals that the target has lost, and those that it has added."""
    lost, added = _find_unmatched(source, target, source_numerals, target_numerals)
    if not (lost and added):
        lost = drop_if_in_unknown_words(lost, target)
        added = drop_if_in_unknown_words(added, source)
    if lost or added:
        lost, added = drop_restated_bounds(lost, added, source, target)
    if not (lost and added) and (in_formula := _find_changed_formula(source, target)):
        return in_formula
    # A lone numeral may have been replaced by a number in words.
    if len(lost) == 1 and not added:
        added = find_counterpart_in_words(target, source, source_numerals)
    elif len(added) == 1 and not lost:
        lost = find_counterpart_in_words(source, target, target_numerals)
    return lost, added


def _find_unmatched(
    source: Side, target: Side, source_numerals: list[Numeral], target_numerals: list[Numeral]
) -> tuple[list[Numeral], list[Numeral]]:
    """Return the numerals of each side that the other has in no form."""
    source_unpaired, target_unpaired = _drop_lone_names(
        find_unpaired(source_numerals, target_numerals), find_unpaired(target_numerals, source_numerals)
    )
    lost = drop_if_in_words(source_unpaired, source, target)
    added = drop_if_in_words(target_unpaired, target, source)

    # If both sides have as many numerals, one took the place of another, even if some word has the same value
    # by chance. Only a word that the translation itself brought in is an excuse then.
    is_replaced = len(source_numerals) == len(target_numerals)
    if is_replaced and not (lost or added):
        is_in_target_words = is_spelled_out(source_unpaired, source, target)
        is_replaced = not (is_in_target_words or is_spelled_out(target_unpaired, target, source))
    if is_replaced:
        lost = lost or source_unpaired
        added = added or target_unpaired

    # A value that one side says once more is style, unless it stands in for another.
    wholly_lost = find_absent(lost, target_numerals)
    wholly_new = find_absent(added, source_numerals)
    if lost and added and (is_replaced or wholly_lost or wholly_new):
        return wholly_lost or lost, wholly_new or added
    return _select_named(wholly_lost, {""}), _select_named(wholly_new, {""})


def _drop_lone_names(source: list[Numeral], target: list[Numeral]) -> tuple[list[Numeral], list[Numeral]]:
    """Drop each digit in a name, as in K8s or v2, unless the other side has that name with another digit."""
    shared_names = {numeral.name for numeral in source} & {numeral.name for numeral in target}
    return _select_named(source, {"", *shared_names}), _select_named(target, {"", *shared_names})


def _select_named(numerals: list[Numeral], names: set[str]) -> list[Numeral]:
    """Return the numerals with one of these names. That of a plain amount is ""."""
    return [numeral for numeral in numerals if numeral.name in names]


def _find_changed_formula(source: Side, target: Side) -> tuple[list[Numeral], list[Numeral]] | None:
    """Return the numerals that differ in a formula which is otherwise the same. No word excuses these."""
    source_formulas = {formula.replace(" ", "") for formula in source.formulas}
    target_formulas = {formula.replace(" ", "") for formula in target.formulas}
    new_by_shape = {}
    for formula in sorted(target_formulas - source_formulas):
        if re.search("[a-z=]", formula):  # a bare number was compared as prose
            new_by_shape[_shape_of(formula)] = formula
    for formula in sorted(source_formulas - target_formulas):
        if new_formula := new_by_shape.get(_shape_of(formula)):
            old_numerals = find_numerals(formula, ENGLISH)
            new_numerals = find_numerals(new_formula, ENGLISH)
            lost = find_unpaired(old_numerals, new_numerals)
            added = find_unpaired(new_numerals, old_numerals)
            if lost and added:
                return lost, added
    return None


def _shape_of(formula: str) -> str:
    return re.sub(r"\d+", "0", formula)
