"""Finds a source block that was added, changed, moved or removed after it was translated.

An edit to the translation counts only if it answers the source's change, so a new full stop or a `TODO` does
not. In a mirrored pair, a change to either side alone counts. Debt is only a warning. What a branch leaves
stale is an error even with no record.

## Why it is bad

The translation now says something that its source does not.

## Example

`超时为 30 秒。` became `超时后会重试。`, and the English still reads "The time-out is 30 seconds."
"""

from collections.abc import Iterator

from twinpage.check.case import Case, accept_command
from twinpage.check.evidence import STRONG, WEAK, FindingKind
from twinpage.check.rule import Rule, Violation
from twinpage.messages.findings import INHERITED, command
from twinpage.project.trailers import TRAILER
from twinpage.sync.reasons import Reason
from twinpage.sync.verdicts import Verdict, explain_verdict, stale_states

_MESSAGES = {
    "changed": "this {kind} changed, and {reason}",
    "added": "this {kind} is new, and has no {target} yet",
    "removed": "the {kind} that stood here was removed, and the {target} still has it",
    "moved": "this {kind} moved, and {reason}",
    "edited": "the {target} {kind} changed, and {reason}",
}


class StaleKinds(FindingKind):
    """The kinds of finding, each with its evidence and its sentence for the reference."""

    BEHIND = STRONG, "A record, or the branch that is judged, shows the change."
    SUSPECTED = WEAK, "Only history shows it, or the evidence leaves a doubt.", "warning"


@Rule("error", reads="verdicts", means_behind=True, kinds=StaleKinds)
def check(case: Case) -> Iterator[Violation]:
    """Report each block whose verdict is a stale one in this pair's mode."""
    for verdict in case.verdicts:
        if verdict.state in stale_states(case.pair.mode):
            at, related = case.places(verdict)
            yield Violation(
                _build_message(case, verdict),
                at,
                related,
                verdict.blocks,
                subject="" if verdict.on_branch else INHERITED,
                help=_build_help(case, verdict),
                kind=StaleKinds.SUSPECTED if _is_only_suspected(case, verdict) else StaleKinds.BEHIND,
            )


def _is_only_suspected(case: Case, verdict: Verdict) -> bool:
    """Say whether the evidence is weak. In pages that people translate, most of history is copy-edits."""
    is_by_judged_branch = verdict.on_branch and case.touched is not None
    is_from_history = case.derived and not case.pair.mode.owns_target and not is_by_judged_branch
    return is_from_history or verdict.reason.is_doubt


def _build_message(case: Case, verdict: Verdict) -> str:
    pair = case.pair
    reason = explain_verdict(verdict, pair)
    if verdict.reason in (Reason.PLACEHOLDER, Reason.TAKEN_BACK, Reason.STEPS_REORDERED):
        return f"for this {verdict.kind}, {reason}"
    message = _MESSAGES[verdict.state].format(
        kind=verdict.kind, target=pair.target_language.name, reason=reason
    )
    if verdict.debt:
        return f"{message} (debt: it was so when the pair was recorded)"
    return f"{message} (debt: it may follow later)" if pair.lag else message


def _build_help(case: Case, verdict: Verdict) -> str:
    pair = case.pair
    translate = command("translate", pair.name)
    accept = accept_command(pair, verdict)
    if pair.mode.owns_target:
        return translate
    language_behind = pair.source_language if verdict.state == "edited" else pair.target_language
    update = f"update the {language_behind.name}, or run `{translate}`"
    if verdict.reason.is_doubt:
        return f"compare the two; if they match, run `{accept}`, and otherwise {update}"
    if verdict.reason is Reason.SHALLOW_CLONE:
        return f"run `git fetch --unshallow`, since a commit that this clone lacks may settle it; or {update}"
    if verdict.debt or pair.lag or not verdict.on_branch:
        return f"{update}; if it still holds, run `{accept}`"
    help = f"{update}, or leave it for later with `{command('accept --later')}`"
    is_one_sided = verdict.state in ("added", "removed")
    if is_one_sided or verdict.reason in (Reason.PLACEHOLDER, Reason.STEPS_REORDERED):
        return f"{help}; if it is meant, run `{accept}`"
    return f"{help}; if it still holds, run `{accept}`, or add a commit that only says `{TRAILER}`"
