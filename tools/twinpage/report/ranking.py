"""The order of a report for people: first what would mislead a reader of the translation most."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from twinpage.messages.findings import RuleFinding
from twinpage.runtime.regex import lazy_regex

BEHIND_RULES = ("stale", "missing")
"""The rules which say only that a translation is behind or absent."""

# How urgent a rule's findings are. A lower number comes first.
_UNCHECKED = 0  # Nothing else was checked on the page.
_MISLEADING = 1
_USUAL = 2
_FORM = 3
_WHOLE_PAGE = 4
_URGENCY = {
    "unreadable": _UNCHECKED,
    **dict.fromkeys(("number", "code", "identifier", "link", "meaning"), _MISLEADING),
    **dict.fromkeys(("structure", "length", "banner"), _FORM),
    **dict.fromkeys(("missing", "orphan"), _WHOLE_PAGE),
}

# How the two sides of a misleading finding differ. A lower number comes first.
_OTHER_NUMBER = 0
_OTHER_WORDS = 1
_NO_CONTRADICTION = 2

_NUMBER = lazy_regex(r"\d+")


class _Weight(NamedTuple):
    """A sort key that puts errors first and the backlog last, and then goes by urgency."""

    is_only_warning: bool
    is_backlog: bool
    urgency: int
    contradiction: int


def is_backlog(finding: RuleFinding) -> bool:
    """Return whether a finding only says that a translation is behind or absent, and holds no one up."""
    return finding.debt or (finding.severity == "warning" and finding.rule in BEHIND_RULES)


def rank_causes(first_findings: Sequence[RuleFinding], sizes: Sequence[int]) -> list[int]:
    """Return the positions of some causes, most urgent first. Each is given by its first finding and size.

    Equally urgent rules take turns, each with its largest cause first, so that a rule with hundreds of
    findings cannot hide one with five. Within a turn, `number` leads.
    """
    turns_taken: Counter[tuple[_Weight, str]] = Counter()
    ranks = {}
    for position in sorted(range(len(sizes)), key=lambda position: -sizes[position]):
        finding = first_findings[position]
        weight = _weigh(finding)
        turns_taken[weight, finding.rule] += 1
        turn = turns_taken[weight, finding.rule]
        ranks[position] = weight, turn, finding.rule != "number", position
    return sorted(ranks, key=lambda position: ranks[position])


def _weigh(finding: RuleFinding) -> _Weight:
    urgency = _URGENCY.get(finding.rule, _USUAL)
    contradiction = _classify_contradiction(finding) if urgency == _MISLEADING else _NO_CONTRADICTION
    return _Weight(finding.severity != "error", is_backlog(finding), urgency, contradiction)


def _classify_contradiction(finding: RuleFinding) -> int:
    """Tell whether the two sides differ in a number alone, as in a version, or in other words."""
    if finding.is_one_sided:
        return _NO_CONTRADICTION
    if finding.rule == "number":
        return _OTHER_NUMBER
    text, other_text = _get_differing_texts(finding)
    if text != other_text and _NUMBER.sub("0", text) == _NUMBER.sub("0", other_text):
        return _OTHER_NUMBER
    return _OTHER_WORDS


def _get_differing_texts(finding: RuleFinding) -> tuple[str, str]:
    if finding.related is None:
        return finding.at.mark, ""
    if finding.at.mark and finding.related.mark:
        return finding.at.mark, finding.related.mark
    return finding.at.excerpt, finding.related.excerpt  # A line of a listing is quoted whole.
