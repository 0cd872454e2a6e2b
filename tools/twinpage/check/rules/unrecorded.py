"""Both sides of a block changed, and the record does not say that they match.

That is what translating by hand looks like, but also what two unrelated edits look like. In a generated or
mirrored pair someone has to compare them once, and `twinpage accept` records that they did. In a `translated`
pair the commits since the record vouch for them, so this only warns: where the clone lacks those commits, and
at the gate, where a source changed again after its translation. The gate also reports a new generated page
that comes without its record.

Example: a pull request rewrites a paragraph of a generated pair in both languages, and not its record.
"""

from collections.abc import Iterator

from twinpage.check.case import Case, accept_command
from twinpage.check.rule import Rule, Violation
from twinpage.findings import Severity, command
from twinpage.project.project import record_path


@Rule("error", reads="verdicts")
def check(case: Case) -> Iterator[Violation]:
    pair = case.pair
    if case.is_unverified and case.touched is not None:
        message = "this generated page is new and has no record, so nothing shows that it matches its source"
        accept = command("accept", pair.name)
        help = f"commit {record_path(pair.target)}; if there is none, compare the two and run `{accept}`"
        yield Violation(message, case.in_target(1), case.in_source(1), subject="page", help=help)
    severity: Severity | None = None if pair.mode.needs_accept else "warning"
    for verdict in case.verdicts:
        if verdict.state != "unrecorded":
            continue
        message = f"both sides of this {verdict.kind} changed since they were recorded"
        if verdict.entry:
            source, target = (language.name for language in pair.languages)
            message = f"the {source} of this {verdict.kind} changed again after its {target} did"
        elif not pair.mode.needs_accept:
            message += ", in commits that this clone lacks"
        help = f"compare the two first; if they match, run `{accept_command(pair, verdict)}`"
        related, at = case.places(verdict)
        yield Violation(message, at, related, verdict.blocks, help=help, severity=severity)
