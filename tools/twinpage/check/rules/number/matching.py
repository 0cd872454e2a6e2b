"""Pair the numerals of two sides by their values."""

from collections import Counter
from collections.abc import Iterable

from twinpage.language.numbers import Numeral


def with_units_settled(ours: list[Numeral], theirs: list[Numeral]) -> tuple[list[Numeral], list[Numeral]]:
    """Both sides' numerals, less the values that the other side's units rule out."""
    ours, theirs = _unconverted(ours, theirs), _unconverted(theirs, ours)
    return _by_measure(ours, theirs), _by_measure(theirs, ours)


def _unconverted(ours: list[Numeral], theirs: list[Numeral]) -> list[Numeral]:
    """2 minutes may be 120 seconds, but not where the other side counts minutes too."""
    here, there = (Counter(each.measure for each in side) for side in (ours, theirs))
    return [
        each._replace(values=each.bare)
        if each.measure and here[each.measure] == there[each.measure]
        else each
        for each in ours
    ]


def _by_measure(ours: list[Numeral], theirs: list[Numeral]) -> list[Numeral]:
    """5 minutes may be a bare 5 on the other side, but not 5 seconds."""
    measures = {(each.amount, *each.measure) for each in theirs if each.measure}
    measured = {(amount, quantity) for amount, quantity, _ in measures}
    return [
        each._replace(values=frozenset({each.text}))
        if each.measure
        and (each.amount, each.measure[0]) in measured
        and (each.amount, *each.measure) not in measures
        else each
        for each in ours
    ]


def left_over(ours: list[Numeral], theirs: list[Numeral]) -> list[Numeral]:
    """The numerals of `ours` that are left over when equal values are paired one to one."""
    holders: dict[str, list[int]] = {}
    for position, each in enumerate(theirs):
        for value in each.values:
            holders.setdefault(value, []).append(position)
    used: set[int] = set()

    def claim(each: Numeral) -> bool:
        for value in each.values:
            while positions := holders.get(value):
                if (position := positions.pop()) not in used:
                    used.add(position)
                    return True
        return False

    return [each for each in sorted(ours, key=_looseness) if not claim(each)]


def _looseness(numeral: Numeral) -> tuple[int, bool]:
    return len(numeral.values), numeral.measure is not None


def absent(ours: list[Numeral], theirs: list[Numeral]) -> list[Numeral]:
    values = values_of(theirs)
    return [each for each in ours if values.isdisjoint(each.values)]


def values_of(found: Iterable[Numeral]) -> set[str]:
    return {value for each in found for value in each.values}
