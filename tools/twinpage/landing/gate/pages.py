"""Check the pairs that a merge can affect, and keep only the findings that the branch answers for."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from twinpage.check.baseline import check_changes
from twinpage.check.batch_options import BatchOptions
from twinpage.check.result import PairResult
from twinpage.check.rules import all_rules
from twinpage.landing.gate.accepted import find_pair_notes
from twinpage.landing.gate.changed_lines import point_at_changed_lines
from twinpage.landing.gate.linking import find_linking_pairs
from twinpage.landing.gate.merge import TrialMerge
from twinpage.landing.gate.oversight import ReviewNote
from twinpage.landing.gate.settings import combine_results, view_under_base_settings
from twinpage.messages.findings import RuleFinding
from twinpage.project.config import Config
from twinpage.project.pairs import Pair
from twinpage.sync.branch import BranchComparer, PairChange


class JudgedPages(NamedTuple):
    """What the gate found in the pairs that a merge can affect."""

    results: list[PairResult]
    """Findings that the base has too do not count."""
    notes: list[ReviewNote]
    """What the branch settled by hand in those pairs."""


def judge_pages(merge: TrialMerge) -> JudgedPages:
    """Check the affected pairs under the branch's settings, and again under the base's if those differ."""
    as_branch = _judge_affected_pairs(merge, merge.touches)
    base_view = view_under_base_settings(merge)
    if base_view is None:
        return as_branch
    as_base = _judge_affected_pairs(base_view, base_view.edits_pages)
    notes = list(dict.fromkeys(as_branch.notes + as_base.notes))
    return JudgedPages(combine_results(as_branch.results, as_base.results), notes)


def means_behind(finding: RuleFinding) -> bool:
    """Return whether the finding says that a translation lags behind its source."""
    return all_rules()[finding.rule].means_behind


def _judge_affected_pairs(merge: TrialMerge, is_touched: Callable[[Pair], bool]) -> JudgedPages:
    """Check the pairs that the branch touches, and those whose links it may have broken."""
    levels = merge.after.config.gate
    touched = set(filter(is_touched, merge.after.pairs))
    affected = touched.union(find_linking_pairs(merge))
    pairs = []
    for pair in merge.after.pairs:
        if pair in affected and levels.level(pair.kind) != "off":
            pairs.append(pair)
    comparer = BranchComparer(merge, pairs, is_recent=True)

    results = []
    for result in check_changes(comparer, BatchOptions()):
        change = comparer.change(result.pair)
        if _answers_for_whole_page(result, change):
            result = _count_older_lag_as_errors(result, merge.after.config)
        if levels.level(result.pair.kind) == "warning":
            warnings = tuple(replace(finding, severity="warning") for finding in result.findings)
            result = result._replace(findings=warnings)
        if result.findings or result.pair in touched:
            results.append(point_at_changed_lines(result, change))

    notes: list[ReviewNote] = []
    for pair in pairs:
        if pair in touched:
            notes += find_pair_notes(comparer, pair)
    return JudgedPages(results, notes)


def _answers_for_whole_page(result: PairResult, change: PairChange) -> bool:
    """Return whether the branch must bring the whole translation up to date, not only what it changed.

    Whoever edits the source of a generated page or a research note must, unless it is left for later.
    """
    pair = result.pair
    if pair.only_warns or not (pair.mode.owns_target or pair.kind == "research"):
        return False
    has_debt = any(finding.debt for finding in result.findings)
    is_left_for_later = pair.lag or change.after.is_postponed or has_debt
    return _is_source_edited(change) and not is_left_for_later


def _is_source_edited(change: PairChange) -> bool:
    new_source = change.after.source_page
    if new_source is None:
        return False
    old_source = change.before.source_page if change.before else None
    return old_source is None or old_source.data != new_source.data


def _count_older_lag_as_errors(result: PairResult, config: Config) -> PairResult:
    """Make errors of the findings which say that the translation was behind before the branch."""
    errors, older = [], []
    for finding in result.older:
        if means_behind(finding) and config.rules.get(finding.rule) != "warning":
            errors.append(replace(finding, severity="error", debt=False))
        else:
            older.append(finding)
    return result._replace(findings=(*errors, *result.findings), older=tuple(older))
