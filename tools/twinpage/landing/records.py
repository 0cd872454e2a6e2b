"""The records that `land` commits: debt that is left for later, and verdicts that the merge would hide."""

from collections.abc import Sequence
from dataclasses import replace

from twinpage.check.acceptance import plan_postponement
from twinpage.landing.autofix import SUBJECT, gate_after
from twinpage.landing.gate import Gate
from twinpage.project.branch_work import work_since
from twinpage.project.guards import verify_committable
from twinpage.project.project import Project
from twinpage.project.trailers import has_trailer
from twinpage.store.changes import FileChange
from twinpage.store.journal import ChangeSet
from twinpage.sync.branch import BranchComparer, PairChange
from twinpage.sync.reasons import Reason
from twinpage.sync.recording import record_verdicts


def record_edits(project: Project, gate: Gate, method: str, later: bool) -> ChangeSet:
    """With `later`, whatever the branch has left behind becomes debt."""
    loses_trailers = method != "merge" and any(
        has_trailer(commit.subject, commit.body) for commit in gate.commits
    )
    changes: list[FileChange] = []
    if later or loses_trailers or any(result.pair.lag and result.findings for result in gate.results):
        comparer = BranchComparer.of_touched(work_since(project, gate.branch.base_commit), project.pairs)
        for pair in comparer.pairs:
            changes += _record(comparer.change(pair), later, loses_trailers)
        verify_committable(project, [change.path for change in changes])
    return ChangeSet(changes, gate.branch.head, f"{SUBJECT} records")


def as_if_recorded(project: Project, gate: Gate, edits: ChangeSet, no_changelog: str | None) -> Gate:
    """Return what the gate would say of the branch with these edits, which are not made."""
    if not edits.changes:
        return gate
    return replace(gate_after(project, gate, edits, no_changelog), branch=gate.branch, commits=gate.commits)


def _record(change: PairChange, later: bool, loses_trailers: bool) -> Sequence[FileChange]:
    after = change.after
    if after.problem:
        return ()
    debts = change.left_behind if later else []
    if after.pair.lag:  # once merged, a block of which both sides changed would pass for translated
        debts = [each for each in change.left_behind if not (after.touched or set()).isdisjoint(each.target)]
    if debts and (changes := plan_postponement(after, debts).changes):
        return changes
    has_copy_edits = any(each.on_branch and each.reason is Reason.TRAILER for each in after.verdicts)
    if loses_trailers and has_copy_edits and after.stored:
        return after.record_changes(record_verdicts(after.lasting_verdicts))
    return ()
