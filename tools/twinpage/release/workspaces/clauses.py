"""One clause of a requirement, such as `>=1.2`: parsing it, and testing a version against it.

The operators beyond plain comparisons are these:

    ^1.2.3    from 1.2.3 up to, but not including, 2.0.0. For ^0.2.3 the limit is 0.3.0.
    ~1.2.3    from 1.2.3 up to 1.3.0
    ~=1.2     from 1.2 up to 2.0. For ~=1.2.3 the limit is 1.3.0.
    1.2.*     any version that starts with 1.2
"""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from twinpage.changelog.versions import Version
from twinpage.runtime.regex import lazy_regex

_CLAUSE = lazy_regex(
    r"""
    (?:(?P<operator>={1,3}|[~<>!]=|[<>^~])\s*)?  # >= or ^, or nothing
    v?(?P<numbers>\d{1,9}(?:\.\d{1,9})*)         # 1.2
    (?P<wildcard>(?:\.[*xX])*)                   # .*
    (?P<label>[\w.+-]*)                          # -rc.1
    """,
    re.VERBOSE,
)
_BETWEEN_CLAUSES = lazy_regex(r"[\s,()*xX-]*")
FULL_PRECISION = 3  # numbers: major, minor and patch


class Notation(NamedTuple):
    """What sets one tool's requirements apart from the others'."""

    default_operator: str
    """The operator that a version without one implies."""
    is_python: bool = False
    """In Python `==1.2` is 1.2.0 alone, and a pre-release needs no mention to be admitted."""
    star_admits_pre_releases: bool = False
    """Whether `*` admits 2.0.0-rc.1."""


@dataclass(frozen=True)
class Clause:
    """One comparison, such as `>=1.2`."""

    span: tuple[int, int]
    """Where it stands in its alternative."""
    written_operator: str
    """All that precedes the numbers, with any space or `v`."""
    written_wildcard: str
    written_label: str
    operator: str
    """What it means: never empty, and `=` also for `==` and `===`."""
    numbers: tuple[int, ...]
    """As many as were written."""
    bound: Version
    """The version that it compares with."""
    is_prefix: bool
    """Whether it stands for every version that starts with its numbers, as `1.2.*` and npm's `1.2` do."""

    def admits(self, version: Version) -> bool:
        """Tell whether the version passes this comparison."""
        leading_numbers = get_numbers(version)[: len(self.numbers)]
        is_equal = leading_numbers == self.numbers if self.is_prefix else version == self.bound
        is_above = version > self.bound and not is_equal
        match self.operator:
            case "=":
                return is_equal
            case "!=":
                return not is_equal
            case ">":
                return is_above
            case "<=":
                return not is_above
            case "<":  # `<2.0` shuts out 2.0.0-rc.1 too
                compared = version if self.bound.label else version.final
                return compared < self.bound
        # What is left is a lower bound: `>=`, `^`, `~` or `~=`.
        fixed = self._count_fixed_numbers()
        return version >= self.bound and leading_numbers[:fixed] == self.numbers[:fixed]

    def _count_fixed_numbers(self) -> int:
        """Count the leading numbers that a version must share with this lower bound."""
        match self.operator:
            case "^":  # up to the first that is not zero
                for count, number in enumerate(self.numbers, start=1):
                    if number:
                        return count
                return len(self.numbers)
            case "~":  # the major and the minor
                return min(len(self.numbers), 2)
            case "~=":  # all but the last
                return len(self.numbers) - 1
        return 0


def parse_clauses(text: str, notation: Notation) -> list[Clause] | None:
    """Split an alternative into its clauses. `*` has none, and a text that is no range gives None."""
    if not _BETWEEN_CLAUSES.fullmatch(_CLAUSE.sub("", text)):
        return None
    clauses = [_parse_clause(match, notation) for match in _CLAUSE.finditer(text)]
    if " - " in text and len(clauses) == 2:  # npm's `1.2 - 1.4`
        lowest, highest = clauses
        return [replace(lowest, operator=">="), replace(highest, operator="<=")]
    return clauses


def _parse_clause(match: re.Match[str], notation: Notation) -> Clause:
    numbers = tuple(map(int, match["numbers"].split(".")))
    operator = match["operator"]
    if not operator:
        operator = "=" if match["wildcard"] else notation.default_operator
    elif operator in ("==", "==="):
        operator = "="
    bound = Version.parse(match["numbers"] + match["label"])
    if bound is None:  # npm's `2.0.0-0` comes before every pre-release of 2.0.0
        major, minor, patch = (*numbers, 0, 0)[:FULL_PRECISION]
        bound = Version(major, minor, patch, label="dev", number=-1)
    is_partial = len(numbers) < FULL_PRECISION and not notation.is_python
    return Clause(
        span=match.span(),
        written_operator=match.string[match.start() : match.start("numbers")],
        written_wildcard=match["wildcard"],
        written_label=match["label"],
        operator=operator,
        numbers=numbers,
        bound=bound,
        is_prefix=bool(match["wildcard"]) or is_partial,
    )


def get_numbers(version: Version) -> tuple[int, ...]:
    """Return the major, the minor and the patch number."""
    return version.major, version.minor, version.patch
