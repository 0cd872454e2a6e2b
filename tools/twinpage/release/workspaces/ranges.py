"""Requirements on a version, in the notations of Cargo, npm and Python: testing one, and moving it.

A requirement is one or more alternatives joined by `||`, and an alternative is clauses that must all hold:
`>=1.2, <2 || ^3.0` has two alternatives and three clauses.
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
_FULL_PRECISION = 3  # numbers: major, minor and patch


class Notation(NamedTuple):
    """What sets one tool's requirements apart from the others'."""

    default_operator: str
    """The operator that a version without one implies."""
    is_python: bool = False
    """In Python `==1.2` is 1.2.0 alone, and a pre-release needs no mention to be admitted."""
    star_admits_pre_releases: bool = False


CARGO = Notation("^")
NPM = Notation("=", star_admits_pre_releases=True)
YARN = Notation("=")
PYTHON = Notation("=", is_python=True, star_admits_pre_releases=True)


@dataclass(frozen=True)
class _Clause:
    """One comparison, such as `>=1.2`."""

    match: re.Match[str]
    operator: str
    numbers: tuple[int, ...]
    bound: Version
    is_prefix: bool
    """Whether it stands for every version that starts with its numbers."""

    def admits(self, version: Version) -> bool:
        """Tell whether the version passes this comparison."""
        leading_numbers = _get_numbers(version)[: len(self.numbers)]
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


def admits(text: str, version: Version, notation: Notation) -> bool:
    """Tell whether the version meets the requirement. Nothing meets any other text, such as an address."""
    return any(_alternative_admits(alternative, version, notation) for alternative in text.split("||"))


def move_range(text: str, old: Version, new: Version, notation: Notation) -> str | None:
    """Rewrite a requirement for the new version, in its own style. None if it cannot be made to admit it.

    A clause moves if it names the old version or would shut the new one out. So a wide range stays.
    A list of alternatives gets one more, modelled on the one that admits the old version.
    """
    alternatives = text.split("||")
    if len(alternatives) == 1:
        result = _move_alternative(text, old, new, notation)
    elif admits(text, new, notation):
        result = text
    else:
        admitting_old = [alternative for alternative in alternatives if admits(alternative, old, notation)]
        model = admitting_old[0] if admitting_old else alternatives[-1]
        result = f"{text} || {_move_alternative(model.strip(), old, new, notation)}"
    return result if admits(result, new, notation) else None


def _alternative_admits(text: str, version: Version, notation: Notation) -> bool:
    clauses = _parse_clauses(text, notation)
    if clauses is None or not all(clause.admits(version) for clause in clauses):
        return False
    if not version.label or notation.is_python:
        return True
    if not clauses:  # `*`
        return notation.star_admits_pre_releases
    # Cargo and Node take a pre-release only if a clause names a pre-release of the same version.
    return any(clause.bound.label and clause.bound.final == version.final for clause in clauses)


def _move_alternative(text: str, old: Version, new: Version, notation: Notation) -> str:
    clauses = _parse_clauses(text, notation)
    if clauses is None:
        return text
    is_admitted = admits(text, new, notation)
    if not clauses and not is_admitted:  # `*`, and a pre-release
        return f">={new.semver}"
    must_name_pre_release = bool(new.label) and not is_admitted and not notation.is_python
    for clause in reversed(clauses):  # From the end, so that the spans of the others stay right.
        if clause.operator == "!=":
            continue
        is_lower_bound = not clause.operator.startswith("<")
        follows_release = is_lower_bound and (must_name_pre_release or clause.bound == old)
        if follows_release or not clause.admits(new):
            start, end = clause.match.span()
            text = text[:start] + _move_clause(clause, new, notation) + text[end:]
    return text


def _move_clause(clause: _Clause, new: Version, notation: Notation) -> str:
    """Rewrite a clause for the new version, with its operator and its precision where those can stay."""
    match = clause.match
    operator = match.string[match.start() : match.start("numbers")]  # as written, with any space or `v`
    if clause.operator == "<":
        return operator + _join_numbers(_raise_upper_bound(clause.numbers, new)) + match["label"]
    if clause.operator == ">":
        operator = operator.replace(">", ">=")
    precision = len(clause.numbers)
    as_short = operator + _join_numbers(_get_numbers(new)[:precision]) + match["wildcard"]
    if precision < _FULL_PRECISION and admits(as_short, new, notation):
        return as_short
    if clause.is_prefix and clause.operator == "=":  # A wildcard cannot name a pre-release.
        if notation.is_python:
            return f"=={new.pep440}"
        operator = "~" if precision == 2 else "^"
    return f"{operator}{new.pep440 if notation.is_python else new.semver}"


def _raise_upper_bound(bound: tuple[int, ...], new: Version) -> tuple[int, ...]:
    """Step past the new version at the bound's last number that is not zero: <0.5 to <0.6, <2.0 to <3.0."""
    place = max((index for index, number in enumerate(bound[:_FULL_PRECISION]) if number), default=0)
    numbers = _get_numbers(new)
    zeros = (0,) * (len(bound) - place - 1)
    return (*numbers[:place], numbers[place] + 1, *zeros)


def _parse_clauses(text: str, notation: Notation) -> list[_Clause] | None:
    """Split an alternative into its clauses. `*` has none, and a text that is no range gives None."""
    if not _BETWEEN_CLAUSES.fullmatch(_CLAUSE.sub("", text)):
        return None
    clauses = [_parse_clause(match, notation) for match in _CLAUSE.finditer(text)]
    if " - " in text and len(clauses) == 2:  # npm's `1.2 - 1.4`
        lowest, highest = clauses
        return [replace(lowest, operator=">="), replace(highest, operator="<=")]
    return clauses


def _parse_clause(match: re.Match[str], notation: Notation) -> _Clause:
    numbers = tuple(map(int, match["numbers"].split(".")))
    operator = match["operator"]
    if not operator:
        operator = "=" if match["wildcard"] else notation.default_operator
    elif operator in ("==", "==="):
        operator = "="
    bound = Version.parse(match["numbers"] + match["label"])
    if bound is None:  # npm's `2.0.0-0` comes before every pre-release of 2.0.0
        major, minor, patch = (*numbers, 0, 0)[:_FULL_PRECISION]
        bound = Version(major, minor, patch, label="dev", number=-1)
    is_partial = len(numbers) < _FULL_PRECISION and not notation.is_python
    return _Clause(match, operator, numbers, bound, is_prefix=bool(match["wildcard"]) or is_partial)


def _get_numbers(version: Version) -> tuple[int, ...]:
    return version.major, version.minor, version.patch


def _join_numbers(numbers: tuple[int, ...]) -> str:
    return ".".join(map(str, numbers))
