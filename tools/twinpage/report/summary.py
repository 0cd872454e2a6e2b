"""What every format for people shares: the closing sentence, and which findings fit."""

from collections import Counter
from collections.abc import Sequence

from twinpage.check.result import Result, by_rule, by_severity, findings_of, state_words
from twinpage.findings import Finding
from twinpage.report.conventions import with_conventions_once
from twinpage.wording import count

MOST_SHOWN = 50
_UNVERIFIED = (
    "an unverified pair has no record, and no history to tell whether it is stale. "
    "Fetch the history (`git fetch --unshallow`), or compare it and run `twinpage accept PATH`."
)


def notes_of(results: Sequence[Result]) -> list[str]:
    """What was not judged, each said once."""
    notes = dict.fromkeys(note for result in results for note in result.notes)
    return [*notes, *[_UNVERIFIED] * any(result.state == "unverified" for result in results)]


def summary(results: Sequence[Result]) -> str:
    states = Counter(map(state_words, results))
    pairs = f"{count(len(results), 'pair')}, {count(sum(result.blocks for result in results), 'block')}"
    tally = ", ".join(f"{number:,} {state}" for state, number in states.most_common())
    found = by_severity(findings_of(results))
    older = sum(len(result.older) for result in results)
    debt = f" ({older:,} from before this branch left out)" if older else ""
    return f"{pairs}: {tally}. {found or 'No findings'}{debt}."


def capped(findings: Sequence[Finding]) -> tuple[list[Finding], str]:
    """The findings to show, and a count of the rest by rule.

    Where not all fit, every rule shows its most serious finding. The rules then take turns, errors before
    warnings, so that a rule with hundreds of findings cannot hide one with five.
    """
    findings = with_conventions_once(findings)
    if len(findings) <= MOST_SHOWN:
        return list(findings), ""
    turns: Counter[str] = Counter()
    ranked = []
    for position, finding in sorted(enumerate(findings), key=lambda item: item[1].severity != "error"):
        turns[finding.rule] += 1
        turn = turns[finding.rule]
        ranked.append((turn > 1, finding.severity != "error", turn, position))
    ranked.sort()
    shown = sorted((is_warning, position) for _, is_warning, _, position in ranked[:MOST_SHOWN])
    rest = [findings[position] for *_, position in ranked[MOST_SHOWN:]]
    note = f"… and {len(rest):,} more: {by_rule(rest)}. Name a PATH or a --rule, or use --format json."
    return [findings[position] for _, position in shown], note
