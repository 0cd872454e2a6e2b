"""Requirements on a version, in the notations of Cargo, npm and Python: testing one, and moving it."""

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


class Notation(NamedTuple):
    bare: str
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

    found: re.Match[str]
    operator: str
    numbers: tuple[int, ...]
    bound: Version
    is_prefix: bool
    """Whether it stands for every version that starts with its numbers."""

    def admits(self, version: Version) -> bool:
        numbers, bound = self.numbers, self.bound
        start = _numbers(version)[: len(numbers)]
        is_equal = start == numbers if self.is_prefix else version == bound
        is_above = version > bound and not is_equal
        match self.operator:
            case "=":
                return is_equal
            case "!=":
                return not is_equal
            case ">":
                return is_above
            case "<=":
                return not is_above
            case "<":
                return (version if bound.label else version.final) < bound
            case "^":
                fixed = next((place + 1 for place, number in enumerate(numbers) if number), len(numbers))
            case "~":
                fixed = min(len(numbers), 2)
            case "~=":
                fixed = len(numbers) - 1
            case _:
                fixed = 0
        return version >= bound and start[:fixed] == numbers[:fixed]


def admits(text: str, version: Version, notation: Notation) -> bool:
    """Whether the version meets the requirement. Nothing meets a text that is none, such as an address."""
    return any(_is_admitted(alternative, version, notation) for alternative in text.split("||"))


def move_range(text: str, old: Version, new: Version, notation: Notation) -> str | None:
    """Rewrite a requirement for the new version, in its own style. None if it cannot be made to admit it.

    A clause moves if it names the old version or would shut the new one out. So a wide range stays.
    """
    alternatives = text.split("||")
    if len(alternatives) == 1:
        result = _moved_alternative(text, old, new, notation)
    elif admits(text, new, notation):
        result = text
    else:
        model = next((each for each in alternatives if admits(each, old, notation)), alternatives[-1])
        result = f"{text} || {_moved_alternative(model.strip(), old, new, notation)}"
    return result if admits(result, new, notation) else None


def _is_admitted(text: str, version: Version, notation: Notation) -> bool:
    clauses = _clauses(text, notation)
    if clauses is None or not all(clause.admits(version) for clause in clauses):
        return False
    if not version.label or notation.is_python:
        return True
    if not clauses:
        return notation.star_admits_pre_releases
    return any(clause.bound.label and clause.bound.final == version.final for clause in clauses)


def _moved_alternative(text: str, old: Version, new: Version, notation: Notation) -> str:
    clauses = _clauses(text, notation)
    if clauses == [] and not admits(text, new, notation):
        return f">={new.semver}"
    needs_naming = bool(new.label) and not admits(text, new, notation) and not notation.is_python
    for clause in reversed(clauses or ()):
        if clause.operator == "!=":
            continue
        is_lower_bound = not clause.operator.startswith("<")
        if not clause.admits(new) or (is_lower_bound and (needs_naming or clause.bound == old)):
            start, end = clause.found.span()
            text = text[:start] + _moved_clause(clause, new, notation) + text[end:]
    return text


def _moved_clause(clause: _Clause, new: Version, notation: Notation) -> str:
    found, length = clause.found, len(clause.numbers)
    lead = found.string[found.start() : found.start("numbers")]
    if clause.operator == "<":  # `<0.5` becomes `<0.6`, and `<2.0` becomes `<3.0`
        place = max((place for place, number in enumerate(clause.numbers[:3]) if number), default=0)
        raised = (*_numbers(new)[:place], _numbers(new)[place] + 1, *[0] * (length - place - 1))
        return lead + _dotted(raised) + found["label"]
    if clause.operator == ">":
        lead = lead.replace(">", ">=")
    short = lead + _dotted(_numbers(new)[:length]) + found["wildcard"]
    if length < 3 and admits(short, new, notation):
        return short
    if clause.is_prefix and clause.operator == "=":  # A wildcard cannot name a pre-release.
        lead = "==" if notation.is_python else "~" if length == 2 else "^"
    return f"{lead}{new.pep440 if notation.is_python else new.semver}"


def _clauses(text: str, notation: Notation) -> list[_Clause] | None:
    if not _BETWEEN_CLAUSES.fullmatch(_CLAUSE.sub("", text)):
        return None
    clauses = []
    for found in _CLAUSE.finditer(text):
        numbers = tuple(map(int, found["numbers"].split(".")))
        operator = found["operator"] or ("=" if found["wildcard"] else notation.bare)
        bound = Version.parse(found["numbers"] + found["label"])
        if bound is None:  # npm's `2.0.0-0` comes before every pre-release of 2.0.0
            major, minor, patch = (*numbers, 0, 0)[:3]
            bound = Version(major, minor, patch, "dev", -1)
        is_prefix = bool(found["wildcard"]) or (len(numbers) < 3 and not notation.is_python)
        clauses.append(_Clause(found, "=" if operator[0] == "=" else operator, numbers, bound, is_prefix))
    if " - " in text and len(clauses) == 2:
        return [replace(clauses[0], operator=">="), replace(clauses[1], operator="<=")]
    return clauses


def _numbers(version: Version) -> tuple[int, ...]:
    return version.major, version.minor, version.patch


def _dotted(numbers: tuple[int, ...]) -> str:
    return ".".join(map(str, numbers))
