"""The records that `land` commits: debt that is left for later, and verdicts that the merge would hide."""

from collections.abc import Sequence

from twinpage.check.acceptance import plan_postponement
from twinpage.landing.commit import OWN_SUBJECT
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
from twinpage.sync.verdicts import Verdict


def plan_record_edits(project: Project, gate: Gate, method: str, *, later: bool) -> ChangeSet:
    """Return the edits to records that keep the branch's verdicts true once it is merged by `method`.

    With `later`, whatever the branch has left untranslated is recorded as debt.
    """
    # A trailer that excuses a change works only while its commit is in the history. A squash or a rebase
    # may lose it, so its effect is written into the record first.
    has_trailers = any(has_trailer(commit.subject, commit.body) for commit in gate.commits)
    loses_trailers = has_trailers and method != "merge"
    has_lagging_pairs = any(result.pair.lag and result.findings for result in gate.results)
    changes: list[FileChange] = []
    if later or loses_trailers or has_lagging_pairs:
        comparer = BranchComparer.of_touched(work_since(project, gate.branch.base_commit), project.pairs)
        for pair in comparer.pairs:
            changes += _plan_pair(comparer.change(pair), later=later, loses_trailers=loses_trailers)
        verify_committable(project, [change.path for change in changes])
    return ChangeSet(changes, gate.branch.head, f"{OWN_SUBJECT} records")


def _plan_pair(change: PairChange, *, later: bool, loses_trailers: bool) -> Sequence[FileChange]:
    after = change.after
    if after.problem:
        return ()
    debts = _find_debt_to_record(change, later=later)
    if debts and (changes := plan_postponement(after, debts).changes):
        return changes
    has_copy_edits = any(verdict.on_branch and verdict.reason is Reason.TRAILER for verdict in after.verdicts)
    if loses_trailers and has_copy_edits and after.stored:
        return after.record_changes(record_verdicts(after.lasting_verdicts))
    return ()


def _find_debt_to_record(change: PairChange, *, later: bool) -> list[Verdict]:
    if change.after.pair.lag:
        # Such a pair's debt needs no record, since history shows it. The exception is a block of which the
        # branch changed both sides: once that is merged, it would pass for translated.
        touched = change.after.touched or frozenset()
        return [verdict for verdict in change.left_behind if not touched.isdisjoint(verdict.target)]
    return change.left_behind if later else []
