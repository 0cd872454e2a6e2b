"""A source block was added, changed, moved or removed after it was translated.

The translation now says something that its source does not. In a mirrored pair either side may lead, so a
change to the target alone counts too. Where a `translated` pair has no record and only history says so, this
is a warning: most such changes are copy-edits.

Example: `超时为 30 秒。` became `超时后会重试。`, and the English still reads "The time-out is 30 seconds."
"""

from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.findings import Finding, Severity, command
from twinpage.sync.verdicts import Verdict, stale_states

SEVERITY: Severity = "error"

_MESSAGES = {
    "changed": "this {kind} changed, and the {target} has not followed",
    "added": "this {kind} is new, and has no {target} yet",
    "removed": "the {kind} that stood here was removed, and the {target} still has it",
    "moved": "this {kind} moved, and the {target} has not followed",
    "edited": "the {target} {kind} changed, and the {source} has not followed",
}


def check(case: Case) -> Iterator[Finding]:
    pair = case.pair
    severity: Severity = "warning" if case.derived and pair.mode == "translated" else SEVERITY
    for verdict in case.verdicts:
        if verdict.state in stale_states(pair.mode):
            message = _MESSAGES[verdict.state].format(
                kind=verdict.kind, source=pair.source_language.name, target=pair.target_language.name
            )
            at, related = case.places(verdict)
            blocks = verdict.source + verdict.target
            yield case.finding("stale", severity, message, at, related, blocks, help=_help(case, verdict))


def _help(case: Case, verdict: Verdict) -> str:
    pair = case.pair
    accept, translate = command("accept", pair.source), command("translate", pair.source)
    if pair.mode == "generated":
        return translate
    behind = pair.source_language if verdict.state == "edited" else pair.target_language
    return f"update the {behind.name} and run `{accept}`, or run `{translate}`"
