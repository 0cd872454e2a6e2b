"""Plan what `accept` writes: the record of a pair as it stands, with any new waivers."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from twinpage.check.inspection import inspect
from twinpage.errors import TwinpageError
from twinpage.findings import Finding, command
from twinpage.project.changes import Change
from twinpage.project.project import Project
from twinpage.sync.comparison import Comparison
from twinpage.sync.record import Entry, Record
from twinpage.sync.recording import accepted
from twinpage.sync.verdicts import STALE, judge


class Acceptance(NamedTuple):
    changes: list[Change]
    untranslated: int
    """How many stale blocks were accepted although their translation did not change."""
    waived: Counter[str]
    remaining: tuple[Finding, ...]


def plan_acceptance(project: Project, comparison: Comparison, waive: Collection[str] = ()) -> Acceptance:
    pair, source, target = comparison.pair, comparison.source, comparison.target
    if source is None or target is None:
        raise _cannot_accept(comparison)

    def findings(record: Record) -> tuple[Finding, ...]:
        verdicts = tuple(judge(record, source.blocks, target.blocks, pair.languages))
        after = replace(comparison, record=record, verdicts=verdicts, origin="record", problem=None)
        return inspect(project, after).findings

    record = accepted(pair, source, target, comparison.record)
    remaining = findings(record)
    if waived := [finding for finding in remaining if finding.rule in waive]:
        record = _with_waivers(record, waived)
        remaining = findings(record)
    stale = sum(verdict.state in STALE for verdict in comparison.verdicts)
    return Acceptance(comparison.record_changes(record), stale, Counter(f.rule for f in waived), remaining)


def _with_waivers(record: Record, findings: list[Finding]) -> Record:
    rules: dict[str, set[str]] = {}
    for finding in findings:
        for fingerprint in finding.blocks:
            rules.setdefault(fingerprint, set()).add(finding.rule)
    whole_page = {finding.rule for finding in findings if not finding.blocks}  # kept on the first entry

    def waiving(position: int, entry: Entry) -> Entry:
        names = (rules.get(fingerprint, ()) for fingerprint in entry.source + entry.target)
        return entry._replace(waived=entry.waived.union(*names, () if position else whole_page))

    return tuple(waiving(position, entry) for position, entry in enumerate(record))


def _cannot_accept(comparison: Comparison) -> TwinpageError:
    pair = comparison.pair
    if comparison.problem:
        path, error = comparison.problem
        return TwinpageError(f"{path} {error.message}; nothing was written", error.help)
    if comparison.source:
        message = f"{pair.source} has no translation to accept; nothing was written"
        return TwinpageError(message, command("translate", pair.source))
    return TwinpageError(f"{pair.target} has no source; nothing was written", f"restore {pair.source} first")
