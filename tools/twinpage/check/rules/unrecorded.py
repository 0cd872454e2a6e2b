"""Both sides of a block changed, and the record does not say that they match.

That is what translating by hand looks like, but also what two unrelated edits look like. Someone has to
compare them once, and `twinpage accept` records that they did.

Example: a pull request rewrites a paragraph in both languages, and leaves `.twinpage/` alone.
"""

from collections.abc import Iterator

from twinpage.check.case import Case
from twinpage.findings import Finding, Severity, command

SEVERITY: Severity = "error"


def check(case: Case) -> Iterator[Finding]:
    for verdict in case.verdicts:
        if verdict.state == "unrecorded":
            message = f"both sides of this {verdict.kind} changed since they were recorded"
            help = f"compare the two first; if they match, run `{command('accept', case.pair.source)}`"
            related, at = case.places(verdict)
            blocks = verdict.source + verdict.target
            yield case.finding("unrecorded", SEVERITY, message, at, related, blocks, help=help)
