"""Plan what `accept` writes: the record of a pair as it stands, with any new waivers."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import NamedTuple

from twinpage.check.inspection import inspect
from twinpage.check.rules import all_rules
from twinpage.messages.errors import TwinpageError
from twinpage.messages.findings import RuleFinding, command
from twinpage.project.pairs import record_path
from twinpage.project.project import Project
from twinpage.store.changes import FileChange
from twinpage.sync.comparison import Comparison
from twinpage.sync.matching import match_record
from twinpage.sync.record import Record, RecordEntry, write_record
from twinpage.sync.recording import as_debt, record_accepting, record_as_accepted, record_verdicts
from twinpage.sync.verdicts import STALE, Verdict, fingerprints


class Acceptance(NamedTuple):
    changes: list[FileChange]
    untranslated: int
    """How many stale blocks were accepted although their translation did not change."""
    waived: Counter[str]
    remaining: tuple[RuleFinding, ...]
    files: Mapping[str, bytes] = MappingProxyType({})
    """The two pages and their new record, if that accepts every block."""
    postponed: int = 0
    """How many blocks were recorded as debt."""


def plan_acceptance(
    project: Project,
    comparison: Comparison,
    waive: Collection[str] = (),
    only: Sequence[Verdict] | None = None,
    finding: RuleFinding | None = None,
    is_unread: bool = False,
) -> Acceptance:
    """Accept the whole pair, or `only` these of its groups. With `finding`, no other one is waived.

    `is_unread` says that nobody named the groups, so one that is in sync and gets no waiver stays unreviewed.
    """
    pair, source, target = comparison.pair, comparison.source, comparison.target
    replaces_damaged_record = only is None and comparison.stored is not None
    if source is None or target is None or (comparison.problem and not replaces_damaged_record):
        raise _cannot_accept(comparison)

    touched = None if only is None else frozenset(block for verdict in only for block in verdict.blocks)

    def findings(record: Record) -> tuple[RuleFinding, ...]:
        verdicts = tuple(match_record(record, source.blocks, target.blocks, pair.languages))
        after = replace(comparison, record=record, verdicts=verdicts, origin="record", problem=None)
        found = inspect(project, after).findings
        return found + _slow_findings(project, replace(after, touched=touched), found, waive)

    chosen = comparison.verdicts if only is None else only
    names = {block.fingerprint for verdict in chosen for block in verdict.blocks}

    def is_waived(found: RuleFinding) -> bool:
        if finding:
            return found.rule in waive and (found.at, found.blocks) == (finding.at, finding.blocks)
        return found.rule in waive and (only is None or not names.isdisjoint(found.blocks))

    record = (
        record_as_accepted(pair, source, target, comparison.record)
        if only is None
        else _partly(comparison, only)
    )
    remaining = findings(record)
    waived = list(filter(is_waived, remaining))
    if is_unread and only is not None:
        excused = {name for each in waived for name in each.blocks}
        settled = [v for v in only if v.state != "synced" or not excused.isdisjoint(fingerprints(v.blocks))]
        record = _partly(comparison, settled)
    if waived:
        record = _with_waivers(record, waived)
        remaining = findings(record)
    stale = sum(verdict.state in STALE for verdict in chosen)
    plan = Acceptance(comparison.record_changes(record), stale, Counter(f.rule for f in waived), remaining)
    if only is None and comparison.source_page and comparison.target_page:
        pages = {pair.source: comparison.source_page.data, pair.target: comparison.target_page.data}
        return plan._replace(files=pages | {record_path(pair.target): write_record(record)})
    return plan


def plan_postponement(comparison: Comparison, only: Sequence[Verdict] | None = None) -> Acceptance:
    """Record the pair's stale groups as debt, or `only` those among these. A missing page is all debt."""
    if comparison.problem or comparison.source is None:
        raise _cannot_accept(comparison)
    if comparison.is_postponed and comparison.stored:
        return Acceptance([], 0, Counter(), ())
    chosen = {
        block for verdict in (comparison.verdicts if only is None else only) for block in verdict.blocks
    }
    verdicts, postponed = [], 0
    for verdict, lasting in zip(comparison.verdicts, _lasting(comparison), strict=True):
        if comparison.is_behind(verdict) and not verdict.debt and not chosen.isdisjoint(verdict.blocks):
            lasting, postponed = as_debt(verdict), postponed + 1
        verdicts.append(lasting)
    changes = comparison.record_changes(record_verdicts(verdicts)) if postponed else []
    return Acceptance(changes, 0, Counter(), (), postponed=postponed)


def find_groups_at(comparison: Comparison, path: str, line: int) -> list[Verdict]:
    """The groups that a line of either file names: the one that holds it, or one that belongs there."""
    pair, document = (
        comparison.pair,
        comparison.source if path == comparison.pair.source else comparison.target,
    )
    if comparison.problem or document is None or not (comparison.source and comparison.target):
        raise _cannot_accept(comparison)
    last = document.text.count("\n") + 1
    holding, absent = [], []
    for verdict in comparison.verdicts:
        blocks, start = (
            (verdict.source, verdict.source_line)
            if path == pair.source
            else (verdict.target, verdict.target_line)
        )
        if any(block.line <= line <= block.end_line for block in blocks):
            holding.append(verdict)
        elif not blocks and min(start, last) == line and verdict.state != "synced":
            absent.append(verdict)
    if found := [verdict for verdict in holding if verdict.state != "synced"] or absent or holding:
        return found
    raise TwinpageError(
        f"{path} has no block on line {line}; nothing was written",
        f"`{command('check', pair.name)}` gives the line of each finding",
    )


def find_groups_of(comparison: Comparison, finding: RuleFinding) -> list[Verdict]:
    """The groups that a finding is about. Its lines tell equal blocks apart."""
    names, pair = set(finding.blocks), comparison.pair
    about = [v for v in comparison.verdicts if not names.isdisjoint(fingerprints(v.blocks))]
    lines = {at.path: at.line for at in (finding.at, finding.related) if at}
    starts = lines.get(pair.source), lines.get(pair.target)
    return [v for v in about if v.source_line == starts[0] or v.target_line == starts[1]] or about


def _slow_findings(
    project: Project, comparison: Comparison, others: Sequence[RuleFinding], rules: Collection[str]
) -> tuple[RuleFinding, ...]:
    """A batch rule may load a model, so it runs only to be waived: then also where it is off."""
    if not (on := [name for name in rules if all_rules()[name].batch]):
        return ()
    from twinpage.check.batches import run_batch_rules_on_pair

    config = replace(project.config, rules={**project.config.rules, **dict.fromkeys(on, "warning")})
    project = replace(project, config=config, known_pairs=project.pairs)
    return run_batch_rules_on_pair(project, comparison, others, required=True)[0]


def _partly(comparison: Comparison, chosen: Sequence[Verdict]) -> Record:
    blocks = {block for verdict in chosen for block in verdict.blocks}
    return record_accepting(_lasting(comparison), lambda verdict: not blocks.isdisjoint(verdict.blocks))


def _lasting(comparison: Comparison) -> Sequence[Verdict]:
    """What a new record may say of the groups that nobody has named."""
    if comparison.origin == "none":  # nothing vouches for them
        return [verdict._replace(state="unrecorded", entry=None) for verdict in comparison.verdicts]
    return comparison.lasting_verdicts


def _with_waivers(record: Record, findings: list[RuleFinding]) -> Record:
    rules: dict[str, set[str]] = {}
    for finding in findings:
        for fingerprint in finding.blocks:
            rules.setdefault(fingerprint, set()).add(finding.rule)
    whole_page = {finding.rule for finding in findings if not finding.blocks}  # kept on the first entry

    def waiving(position: int, entry: RecordEntry) -> RecordEntry:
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
        return TwinpageError(message, command("translate", pair.name))
    return TwinpageError(f"{pair.target} has no source; nothing was written", f"restore {pair.source} first")
