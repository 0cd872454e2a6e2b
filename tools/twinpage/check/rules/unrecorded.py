"""Finds a block whose two sides both changed, with nothing to show that they match.

Compare the two, and run `twinpage accept` if they match. Where people translate, the rule only warns, and
only if the clone lacks the commits since the record.

## Why it is bad

That is what translating by hand looks like, but also what two unrelated edits look like.

## Example

A pull request rewrites a paragraph of a generated pair in both languages, and not its record.
"""

from collections.abc import Iterator

from twinpage.check.case import Case, accept_command
from twinpage.check.evidence import STRONG, WEAK, FindingKind
from twinpage.check.rule import Rule, Violation
from twinpage.messages.findings import command
from twinpage.project.pairs import record_path


class UnrecordedKinds(FindingKind):
    """The kinds of finding, each with its evidence and its sentence for the reference."""

    PAGE = STRONG, "A new generated page has no record."
    BLOCK = WEAK, "Both sides of a block changed since they were recorded."


@Rule("error", reads="verdicts", kinds=UnrecordedKinds)
def check(case: Case) -> Iterator[Violation]:
    """Report a new generated page without a record, and each block whose two sides changed since theirs."""
    pair = case.pair
    if case.lacks_first_record:
        message = "this generated page is new and has no record, so nothing shows that it matches its source"
        accept = command("accept", pair.name)
        help = f"commit {record_path(pair.target)}; if there is none, compare the two and run `{accept}`"
        yield Violation(
            message,
            at=case.in_target(1),
            related=case.in_source(1),
            subject="page",
            help=help,
            kind=UnrecordedKinds.PAGE,
        )
    for verdict in case.verdicts:
        if verdict.state != "unrecorded":
            continue
        message = f"both sides of this {verdict.kind} changed since they were recorded"
        if not pair.mode.owns_target:
            message += ", in commits that this clone lacks"
        help = f"compare the two first; if they match, run `{accept_command(pair, verdict)}`"
        related, at = case.places(verdict)
        yield Violation(message, at, related, verdict.blocks, help=help, kind=UnrecordedKinds.BLOCK)
