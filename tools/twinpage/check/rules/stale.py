"""A source block was added, changed, moved or removed after it was translated.

The translation now says something that its source does not. In a mirrored pair either side may lead, so a
change to the target alone counts too. Where only history says so of a `translated` pair, this is a warning,
since most such changes are copy-edits: with no record, and for the debt that `twinpage init` recorded.

Example: `超时为 30 秒。` became `超时后会重试。`, and the English still reads "The time-out is 30 seconds."
"""

from collections.abc import Iterator

from twinpage.check.case import Case, accept_command
from twinpage.check.rule import Rule, Violation
from twinpage.findings import Severity, command
from twinpage.project.timeline import TRAILER
from twinpage.sync.verdicts import Verdict, stale_states

_MESSAGES = {
    "changed": "this {kind} changed, and the {target} has not followed",
    "added": "this {kind} is new, and has no {target} yet",
    "removed": "the {kind} that stood here was removed, and the {target} still has it",
    "moved": "this {kind} moved, and the {target} has not followed",
    "edited": "the {target} {kind} changed, and the {source} has not followed",
}


@Rule("error", reads="verdicts", means_behind=True)
def check(case: Case) -> Iterator[Violation]:
    pair = case.pair
    severity: Severity | None = (
        "warning" if case.derived and case.touched is None and not pair.mode.trusts_history else None
    )
    for verdict in case.verdicts:
        if verdict.state in stale_states(pair.mode):
            message = _MESSAGES[verdict.state].format(
                kind=verdict.kind, source=pair.source_language.name, target=pair.target_language.name
            )
            message += " (debt: it was so when the pair was recorded)" * verdict.debt
            at, related = case.places(verdict)
            yield Violation(
                message, at, related, verdict.blocks, help=_help(case, verdict), severity=severity
            )


def _help(case: Case, verdict: Verdict) -> str:
    pair = case.pair
    translate = command("translate", pair.name)
    if pair.mode.owns_target:
        return translate
    accept = accept_command(pair, verdict)
    behind = pair.source_language if verdict.state == "edited" else pair.target_language
    if pair.mode.needs_accept:
        return f"update the {behind.name} and run `{accept}`, or run `{translate}`"
    trailer = f"end the commit's message with `{TRAILER}`, or " * (
        case.touched is not None and not verdict.debt
    )
    return f"update the {behind.name}, or run `{translate}`; if it still holds, {trailer}run `{accept}`"
