"""Plan what `accept` writes: the record of a pair as it stands, with any new waivers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from types import MappingProxyType
from typing import NamedTuple

from twinpage.check.inspection import inspect
from twinpage.check.rules import all_rules
from twinpage.markdown.blocks import Block
from twinpage.messages.errors import TwinpageError
from twinpage.messages.findings import RuleFinding, command
from twinpage.project.pairs import record_path
from twinpage.project.project import Project
from twinpage.store.changes import FileChange
from twinpage.sync.comparison import Comparison
from twinpage.sync.matching import match_record
from twinpage.sync.record import Record, write_record
from twinpage.sync.recording import as_debt, record_accepting, record_as_accepted, record_verdicts
from twinpage.sync.verdicts import STALE, Verdict, fingerprints


class Acceptance(NamedTuple):
    """What `accept` will write for one pair, and what it will say about that."""

    changes: list[FileChange]
    untranslated: int
    """How many stale blocks were accepted although their translation did not change."""
    waived: Counter[str]
    """How many findings of each rule were waived."""
    remaining: tuple[RuleFinding, ...]
    """The findings that the pair still has under its new record."""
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
    """Plan to accept the whole pair, or `only` these of its groups, and to waive the rules in `waive` there.

    With `finding`, only that finding is waived. `is_unread` says that `--base` picked the groups, so nobody
    need have read them. One that is in sync and gets no waiver then stays unreviewed.
    """
    source, target = comparison.source, comparison.target
    replaces_damaged_record = only is None and comparison.stored is not None
    if source is None or target is None or (comparison.problem and not replaces_damaged_record):
        raise _cannot_accept(comparison)

    if only is None:
        record = record_as_accepted(comparison.pair, source, target, comparison.record)
    else:
        record = _record_accepting_only(comparison, only)
    remaining = _check_under_record(project, comparison, record, waive, only)
    waived = _select_waived(remaining, waive, only, finding)
    if is_unread and only is not None:
        record = _record_accepting_only(comparison, _select_unsynced_or_waived(only, waived))
    if waived:
        record = _add_waivers(record, waived)
        remaining = _check_under_record(project, comparison, record, waive, only)

    accepted = comparison.verdicts if only is None else only
    return Acceptance(
        changes=comparison.record_changes(record),
        untranslated=sum(verdict.state in STALE for verdict in accepted),
        waived=Counter(waived_finding.rule for waived_finding in waived),
        remaining=remaining,
        files=_collect_files(comparison, record) if only is None else {},
    )


def plan_postponement(comparison: Comparison, only: Sequence[Verdict] | None = None) -> Acceptance:
    """Plan to record the pair's stale groups as debt, or `only` those among these.

    A missing page is all debt.
    """
    if comparison.problem or comparison.source is None:
        raise _cannot_accept(comparison)
    if comparison.is_postponed and comparison.stored:
        return Acceptance(changes=[], untranslated=0, waived=Counter(), remaining=())
    chosen = _blocks_of(comparison.verdicts if only is None else only)
    verdicts = []
    postponed = 0
    for verdict, lasting in zip(comparison.verdicts, _verdicts_to_keep(comparison), strict=True):
        if comparison.is_behind(verdict) and not verdict.debt and not chosen.isdisjoint(verdict.blocks):
            verdicts.append(as_debt(verdict))
            postponed += 1
        else:
            verdicts.append(lasting)
    changes = comparison.record_changes(record_verdicts(verdicts)) if postponed else []
    return Acceptance(changes, untranslated=0, waived=Counter(), remaining=(), postponed=postponed)


def find_groups_at(comparison: Comparison, path: str, line: int) -> list[Verdict]:
    """Return the groups that a line of either file names: the one that holds it, or one that belongs there.

    Those that are out of sync are preferred.
    """
    if comparison.problem or not (comparison.source and comparison.target):
        raise _cannot_accept(comparison)
    is_source = path == comparison.pair.source
    document = comparison.source if is_source else comparison.target
    last_line = document.text.count("\n") + 1
    holding, absent = [], []
    for verdict in comparison.verdicts:
        blocks = verdict.source if is_source else verdict.target
        start = verdict.source_line if is_source else verdict.target_line
        if any(block.line <= line <= block.end_line for block in blocks):
            holding.append(verdict)
        elif not blocks and min(start, last_line) == line and verdict.state != "synced":
            absent.append(verdict)
    out_of_sync = [verdict for verdict in holding if verdict.state != "synced"]
    for groups in (out_of_sync, absent, holding):
        if groups:
            return groups
    raise TwinpageError(
        f"{path} has no block on line {line}; nothing was written",
        f"`{command('check', comparison.pair.name)}` gives the line of each finding",
    )


def find_groups_of(comparison: Comparison, finding: RuleFinding) -> list[Verdict]:
    """Return the groups that a finding is about. Its lines tell equal blocks apart."""
    lines = {place.path: place.line for place in (finding.at, finding.related) if place}
    source_line = lines.get(comparison.pair.source)
    target_line = lines.get(comparison.pair.target)
    concerned = set(finding.blocks)
    with_same_text, on_same_line = [], []
    for verdict in comparison.verdicts:
        if not concerned.isdisjoint(fingerprints(verdict.blocks)):
            with_same_text.append(verdict)
            if verdict.source_line == source_line or verdict.target_line == target_line:
                on_same_line.append(verdict)
    return on_same_line or with_same_text


def _check_under_record(
    project: Project,
    comparison: Comparison,
    record: Record,
    waive: Collection[str],
    only: Sequence[Verdict] | None,
) -> tuple[RuleFinding, ...]:
    """Return the findings that the pair would have with this record."""
    assert comparison.source and comparison.target
    languages = comparison.pair.languages
    verdicts = match_record(record, comparison.source.blocks, comparison.target.blocks, languages)
    after = replace(comparison, record=record, verdicts=tuple(verdicts), origin="record", problem=None)
    findings = inspect(project, after).findings

    # A batch rule may load a model, so it runs only to be waived, and then also where it is off.
    batch_rules = [name for name in waive if all_rules()[name].batch]
    if not batch_rules:
        return findings
    from twinpage.check.batches import run_batch_rules_on_pair

    config = replace(project.config, rules={**project.config.rules, **dict.fromkeys(batch_rules, "warning")})
    project = replace(project, config=config, known_pairs=project.pairs)
    after = replace(after, touched=None if only is None else _blocks_of(only))
    batch_findings, _ = run_batch_rules_on_pair(project, after, findings, required=True)
    return findings + batch_findings


def _select_waived(
    findings: Sequence[RuleFinding],
    rules: Collection[str],
    only: Sequence[Verdict] | None,
    named: RuleFinding | None,
) -> list[RuleFinding]:
    """Return the findings of these rules: just the `named` one, or those on `only` these groups, or all."""
    candidates = [finding for finding in findings if finding.rule in rules]
    if named:
        return [finding for finding in candidates if (finding.at, finding.blocks) == (named.at, named.blocks)]
    if only is None:
        return candidates
    chosen = {block.fingerprint for block in _blocks_of(only)}
    return [finding for finding in candidates if not chosen.isdisjoint(finding.blocks)]


def _select_unsynced_or_waived(groups: Sequence[Verdict], waived: Sequence[RuleFinding]) -> list[Verdict]:
    excused: set[str] = set()
    for finding in waived:
        excused.update(finding.blocks)
    selected = []
    for verdict in groups:
        if verdict.state != "synced" or not excused.isdisjoint(fingerprints(verdict.blocks)):
            selected.append(verdict)
    return selected


def _blocks_of(verdicts: Sequence[Verdict]) -> frozenset[Block]:
    return frozenset(chain.from_iterable(verdict.blocks for verdict in verdicts))


def _record_accepting_only(comparison: Comparison, chosen: Sequence[Verdict]) -> Record:
    blocks = _blocks_of(chosen)
    return record_accepting(
        _verdicts_to_keep(comparison), lambda verdict: not blocks.isdisjoint(verdict.blocks)
    )


def _verdicts_to_keep(comparison: Comparison) -> Sequence[Verdict]:
    """Return what a new record may say of the groups that nobody has named."""
    if comparison.origin == "none":  # nothing vouches for them
        return [verdict._replace(state="unrecorded", entry=None) for verdict in comparison.verdicts]
    return comparison.lasting_verdicts


def _add_waivers(record: Record, findings: list[RuleFinding]) -> Record:
    """Put each finding's rule on the entries of its blocks. One about the whole page goes on the first."""
    rules_by_block: dict[str, set[str]] = defaultdict(set)
    for finding in findings:
        for fingerprint in finding.blocks:
            rules_by_block[fingerprint].add(finding.rule)
    entries = []
    for position, entry in enumerate(record):
        waived = set(entry.waived)
        for fingerprint in entry.source + entry.target:
            waived |= rules_by_block[fingerprint]
        if position == 0:
            waived.update(finding.rule for finding in findings if not finding.blocks)
        entries.append(entry._replace(waived=frozenset(waived)))
    return tuple(entries)


def _collect_files(comparison: Comparison, record: Record) -> dict[str, bytes]:
    assert comparison.source_page and comparison.target_page
    pair = comparison.pair
    return {
        pair.source: comparison.source_page.data,
        pair.target: comparison.target_page.data,
        record_path(pair.target): write_record(record),
    }


def _cannot_accept(comparison: Comparison) -> TwinpageError:
    pair = comparison.pair
    if comparison.problem:
        path, error = comparison.problem
        return TwinpageError(f"{path} {error.message}; nothing was written", error.help)
    if comparison.source:
        message = f"{pair.source} has no translation to accept; nothing was written"
        return TwinpageError(message, command("translate", pair.name))
    return TwinpageError(f"{pair.target} has no source; nothing was written", f"restore {pair.source} first")
