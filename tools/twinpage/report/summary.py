"""What every format for people shares: the closing sentence, and which findings fit."""

from collections import Counter
from collections.abc import Sequence

from twinpage.check.result import Result, findings_of
from twinpage.findings import Finding
from twinpage.report.terminal import count

MOST_SHOWN = 50


def state_words(result: Result) -> str:
    return "in sync" if result.state == "synced" else result.state


def summary(results: Sequence[Result]) -> str:
    states = Counter(map(state_words, results))
    pairs = f"{count(len(results), 'pair')}, {count(sum(result.blocks for result in results), 'block')}"
    tally = ", ".join(f"{number:,} {state}" for state, number in states.most_common())
    found = by_severity(findings_of(results))
    older = sum(len(result.older) for result in results)
    debt = f" ({older:,} from before this branch left out)" if older else ""
    return f"{pairs}: {tally}. {found or 'No findings'}{debt}."


def capped(findings: Sequence[Finding]) -> tuple[list[Finding], str]:
    """The findings to show, errors before warnings where not all fit, and a count of the rest by rule."""
    ranked = sorted(range(len(findings)), key=lambda position: findings[position].severity != "error")
    rest = [findings[position] for position in ranked[MOST_SHOWN:]]
    note = f"… and {len(rest):,} more: {by_rule(rest)}. Name a PATH, or use --format json." if rest else ""
    return [findings[position] for position in sorted(ranked[:MOST_SHOWN])], note


def by_severity(findings: Sequence[Finding]) -> str:
    tally = Counter(finding.severity for finding in findings)
    return ", ".join(count(number, severity) for severity, number in sorted(tally.items()))


def by_rule(findings: Sequence[Finding]) -> str:
    return ", ".join(f"{number:,} {rule}" for rule, number in Counter(f.rule for f in findings).most_common())
