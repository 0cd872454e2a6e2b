"""The word after a numeral, and how it changes the values that the numeral may stand for."""

from collections.abc import Callable

Reading = Callable[[float], tuple[float, ...]]
"""Takes a numeral's value, and returns every value that it may stand for with its unit."""


def times(factor: float) -> Reading:
    """Return the reading of a word that multiplies: "3 million" is never 3."""
    return lambda value: (value * factor,)


def or_times(*factors: float) -> Reading:
    """Return the reading of a unit that a translation may keep or convert: "2 minutes" is 2, or 120."""
    return lambda value: (value, *(value * factor for factor in factors))


def read_hour(hour: float) -> tuple[float, ...]:
    """Read a time of day: "3 pm" is 3, or 15."""
    return hour, hour + 12


TIME_READINGS = {
    "ms": or_times(0.001),
    "s": or_times(1000),
    "min": or_times(60),
    "h": or_times(60, 3600),
    "d": or_times(24),
}
"""How a translation may read each unit of time."""
