"""Judge a branch as it would be after the commits that `land` adds, without making them."""

from dataclasses import replace

from twinpage.landing.autofix import needs_base, prepare_fixes, run_gate_after
from twinpage.landing.gate import Gate
from twinpage.landing.gate.page_steps import PAGE_STEPS
from twinpage.landing.records import plan_record_edits
from twinpage.landing.request import LandRequest
from twinpage.landing.step_log import StepLog
from twinpage.landing.translator import Translator
from twinpage.messages.wording import listing
from twinpage.project.project import Project
from twinpage.store.changes import diff
from twinpage.store.journal import ChangeSet


def judge_as_left_for_later(log: StepLog, project: Project, gate: Gate, request: LandRequest) -> None:
    """Replace the log's steps for pages with what they would say once `--later` had recorded the debt."""
    if gate.merge is None:
        return
    records = plan_record_edits(project, gate, "merge", later=True)
    gate = _judge_with_records(project, gate, records, request)
    log.put(*(step for step in gate.steps if step.name in (*PAGE_STEPS, "accepted")))
    log.results = gate.results


def plan_fixes(
    log: StepLog, project: Project, gate: Gate, request: LandRequest, translator: Translator
) -> Gate:
    """Log what a real run would commit, and return the gate as it would then be."""
    log.stop_if_blocked("preflight", "merge")
    with log.during("update"):
        if needs_base(project, gate):
            log.note("update", "skipped", f"would merge {gate.branch.base} in, keeping both sides' entries")
    records = plan_record_edits(project, gate, request.method or project.config.merge, later=request.later)
    gate = _judge_with_records(project, gate, records, request)
    fixes = prepare_fixes(log, project, gate, translator, request.no_changelog)
    changes_by_path = {change.path: change for change in (*records.changes, *fixes.changes)}
    if changes_by_path:
        edits = replace(fixes, changes=list(changes_by_path.values()))
        gate = run_gate_after(project, gate, edits, request.no_changelog)
        log.put(*gate.steps)
        log.results = gate.results
        log.diff = diff(project.root, edits.changes)
        log.note("commit", "skipped", f"would commit {listing(list(changes_by_path))}")
    log.stop_if_blocked("research")
    return gate


def _judge_with_records(project: Project, gate: Gate, records: ChangeSet, request: LandRequest) -> Gate:
    """Return the gate for the same branch and commits, as if these records were among its files."""
    if not records.changes:
        return gate
    with_records = run_gate_after(project, gate, records, request.no_changelog)
    return replace(with_records, branch=gate.branch, commits=gate.commits)
