"""Pair the numerals of two sides by their values.

A numeral may have several values: "2 minutes" matches a 2, and also the 120 of "120 seconds".
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from twinpage.language.numbers import Numeral


def rule_out_by_units(source: list[Numeral], target: list[Numeral]) -> tuple[list[Numeral], list[Numeral]]:
    """Return both sides' numerals without the values that the other side's units rule out."""
    return _rule_out(source, target), _rule_out(target, source)


def find_unpaired(numerals: list[Numeral], others: list[Numeral]) -> list[Numeral]:
    """Return the `numerals` that are left over when equal values are paired one to one."""
    indexes_by_value = defaultdict(list)
    for index, other in enumerate(others):
        for value in other.values:
            indexes_by_value[value].append(index)
    paired: set[int] = set()

    def take_partner(numeral: Numeral) -> bool:
        for value in numeral.values:
            candidates = indexes_by_value[value]
            while candidates:
                index = candidates.pop()
                if index not in paired:
                    paired.add(index)
                    return True
        return False

    # Those with the fewest values choose first, because they have the fewest partners to choose from.
    in_turn = sorted(numerals, key=lambda numeral: (len(numeral.values), numeral.measure is not None))
    return [numeral for numeral in in_turn if not take_partner(numeral)]


def find_absent(numerals: list[Numeral], others: list[Numeral]) -> list[Numeral]:
    """Return the `numerals` whose value none of the others has."""
    other_values = values_of(others)
    return [numeral for numeral in numerals if other_values.isdisjoint(numeral.values)]


def values_of(numerals: Iterable[Numeral]) -> set[str]:
    """Return every value that any of the numerals may have."""
    values: set[str] = set()
    for numeral in numerals:
        values |= numeral.values
    return values


def _rule_out(numerals: list[Numeral], others: list[Numeral]) -> list[Numeral]:
    own_measures = Counter(numeral.measure for numeral in numerals)
    other_measures = Counter(other.measure for other in others)
    other_units = defaultdict(set)
    for other in others:
        if other.measure:
            quantity, unit = other.measure
            other_units[other.amount, quantity].add(unit)

    narrowed = []
    for numeral in numerals:
        if numeral.measure:
            quantity, unit = numeral.measure
            units_of_same_amount = other_units.get((numeral.amount, quantity))
            if units_of_same_amount and unit not in units_of_same_amount:
                # 5 minutes may be a bare 5 on the other side, but not 5 seconds.
                numeral = numeral._replace(values=frozenset({numeral.text}))
            elif own_measures[numeral.measure] == other_measures[numeral.measure]:
                # 2 minutes may be 120 seconds, but not where the other side counts minutes too.
                numeral = numeral._replace(values=numeral.bare)
        narrowed.append(numeral)
    return narrowed
