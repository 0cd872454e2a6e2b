"""Requirements on a version, in the notations of Cargo, npm and Python: testing one, and moving it.

A requirement is one or more alternatives joined by `||`, and an alternative is clauses that must all hold:
`>=1.2, <2 || ^3.0` has two alternatives and three clauses.

To move a requirement is to rewrite it for a new version. When 1.2.0 becomes 2.0.0:

    ^1.2.0          becomes  ^2.0.0
    >=1.2, <2       becomes  >=2.0, <3
    ^0.9 || ^1.2    becomes  ^0.9 || ^1.2 || ^2.0
    >=1.0           stays, since it admits 2.0.0 and does not name 1.2.0
"""

from twinpage.changelog.versions import Version
from twinpage.release.workspaces.clauses import FULL_PRECISION, Clause, Notation, get_numbers, parse_clauses

CARGO = Notation("^")
NPM = Notation("=", star_admits_pre_releases=True)
YARN = Notation("=")
PYTHON = Notation("=", is_python=True, star_admits_pre_releases=True)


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
    clauses = parse_clauses(text, notation)
    if clauses is None or not all(clause.admits(version) for clause in clauses):
        return False
    if not version.label or notation.is_python:
        return True
    if not clauses:  # `*`
        return notation.star_admits_pre_releases
    # Cargo and Node take a pre-release only if a clause names a pre-release of the same version.
    return any(clause.bound.label and clause.bound.final == version.final for clause in clauses)


def _move_alternative(text: str, old: Version, new: Version, notation: Notation) -> str:
    clauses = parse_clauses(text, notation)
    if clauses is None:
        return text
    is_admitted = admits(text, new, notation)
    if not clauses and not is_admitted:  # `*`, and a pre-release
        return f">={new.semver}"
    must_name_pre_release = bool(new.label) and not is_admitted and not notation.is_python
    for clause in reversed(clauses):  # From the end, so that the spans of the others stay right.
        if _must_move(clause, old, new, must_name_pre_release=must_name_pre_release):
            start, end = clause.span
            text = text[:start] + _move_clause(clause, new, notation) + text[end:]
    return text


def _must_move(clause: Clause, old: Version, new: Version, *, must_name_pre_release: bool) -> bool:
    if clause.operator == "!=":  # Someone excluded that version on purpose.
        return False
    if not clause.admits(new):
        return True
    is_upper_bound = clause.operator.startswith("<")
    return not is_upper_bound and (must_name_pre_release or clause.bound == old)


def _move_clause(clause: Clause, new: Version, notation: Notation) -> str:
    """Rewrite a clause for the new version, with its operator and its precision where those can stay."""
    operator = clause.written_operator
    if clause.operator == "<":
        return operator + _join_numbers(_raise_upper_bound(clause.numbers, new)) + clause.written_label
    if clause.operator == ">":  # It would shut out the very version that it names.
        operator = operator.replace(">", ">=")

    # A short clause stays short if it can: `^1.2` becomes `^2.0`, and `1.*` becomes `2.*`.
    precision = len(clause.numbers)
    short_clause = operator + _join_numbers(get_numbers(new)[:precision]) + clause.written_wildcard
    if precision < FULL_PRECISION and admits(short_clause, new, notation):
        return short_clause

    # A wildcard cannot name a pre-release, so npm's `1.2.x` becomes `~1.3.0-rc.1`, which is as wide.
    if clause.is_prefix and clause.operator == "=":
        if notation.is_python:
            return f"=={new.pep440}"
        operator = "~" if precision == 2 else "^"
    return f"{operator}{new.pep440 if notation.is_python else new.semver}"


def _raise_upper_bound(bound: tuple[int, ...], new: Version) -> tuple[int, ...]:
    """Return the next bound above the new version that is as round as the old bound.

    For 0.5.1, <0.5 becomes <0.6. For 2.1.0, <2.0 becomes <3.0.
    """
    last_nonzero = max((index for index, number in enumerate(bound[:FULL_PRECISION]) if number), default=0)
    numbers = get_numbers(new)
    zeros = (0,) * (len(bound) - last_nonzero - 1)
    return (*numbers[:last_nonzero], numbers[last_nonzero] + 1, *zeros)


def _join_numbers(numbers: tuple[int, ...]) -> str:
    return ".".join(map(str, numbers))
