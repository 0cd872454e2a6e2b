"""Finds a generated page that was changed by hand.

Only a record can show this.

## Why it is bad

The source does not have the change, so the two languages now differ, and the edit is lost when the block is
next translated.

## Example

Someone adds a sentence to the English, and its Chinese source stays as it was.
"""

from collections.abc import Iterator

from twinpage.check.case import Case, accept_command
from twinpage.check.rule import Rule, Violation
from twinpage.messages.findings import command


@Rule("error", reads="verdicts")
def check(case: Case) -> Iterator[Violation]:
    """Report each block of a generated page that was edited, added or removed since it was recorded."""
    pair = case.pair
    if not pair.mode.owns_target:
        return
    undo = command("translate --force", pair.name)
    for verdict in case.verdicts:
        if verdict.state != "edited":
            continue
        if not verdict.target:
            message = f"the {verdict.kind} that stood here was removed by hand"
        elif not verdict.source:
            message = f"this {verdict.kind} was added by hand"
        else:
            message = f"this {verdict.kind} was edited by hand"
        help = f"keep the edit with `{accept_command(pair, verdict)}`, or discard it with `{undo}`"
        related, at = case.places(verdict)
        blocks = verdict.source + verdict.target
        yield Violation(f"{message}, in a generated page", at, related, blocks, help=help)
