"""The gate's steps about the branch itself: its work tree, its merge and its commits' subjects."""

from collections.abc import Sequence

from twinpage.changelog.commits import Commit
from twinpage.git.branch import Branch, count_unpushed_commits
from twinpage.git.repository import Git
from twinpage.landing.gate.merge import FailedMerge, TrialMerge
from twinpage.landing.steps import GateStep, not_applicable
from twinpage.messages.wording import count, listing

_REVERT_SUBJECTS = ('Revert "', 'Reapply "')
"""`git revert` words these subjects itself, so they need not be Conventional Commits."""


def judge_preflight(git: Git, branch: Branch) -> GateStep:
    """Block unless the branch adds commits to its base and the work tree is clean."""
    problems, helps = [], []
    if branch.name == branch.base_name:
        problems.append(f"{branch.name} is the base branch")
        helps.append("start a branch: git switch -c NAME")
    elif branch.head == branch.fork:
        problems.append(f"there is no commit that {branch.base} lacks")
        helps.append("commit your work on this branch")
    if dirty_files := git.dirty_files():
        problems.append(f"the work tree is not clean: {listing(dirty_files)}")
        helps.append("commit, stash or remove these files")
    if problems:
        return GateStep("preflight", "blocked", "; ".join(problems), tuple(helps))
    return GateStep("preflight", "passed", f"on {branch.name or branch.head[:12]}, with a clean work tree")


def report_conflicts(branch: Branch, merge: FailedMerge) -> GateStep:
    """Return the blocked step for a merge that conflicts."""
    detail = f"conflicts with {branch.base} in {listing(merge.conflicts)}"
    help = f"merge {branch.base} into this branch, and resolve them"
    return GateStep("merge", "blocked", detail, (help,))


def judge_merge(merge: TrialMerge) -> GateStep:
    """Pass a clean merge. Warn if it needed resolving, or if the local base has unpushed commits."""
    branch = merge.branch
    git = merge.after.repository
    warnings = []
    if merge.resolved:
        files = listing(merge.resolved)
        detail = f"this branch and {branch.base} both change entries of {files}; judged with both kept"
        warnings.append("`twinpage land` resolves that")
    elif branch.is_behind:
        detail = f"merges cleanly into {branch.base}, which has moved on; the merged files were judged"
    else:
        detail = f"merges cleanly into {branch.base}"
    if unpushed := count_unpushed_commits(git, branch):
        remote_base = f"{git.remote}/{branch.base}"
        warnings.append(
            f"{branch.base} has {count(unpushed, 'commit')} that {remote_base} lacks. "
            f"A pull request would hold them, and they were not judged: pass --base {remote_base}"
        )
    return GateStep("merge", "warning" if warnings else "passed", detail, tuple(warnings))


def judge_subjects(commits: Sequence[Commit]) -> GateStep:
    """Warn of each subject that is not in the Conventional Commits form."""
    if not commits:
        return not_applicable("commits", "no commits")
    unconventional = []
    for commit in commits:
        if not (commit.conventional or commit.subject.startswith(_REVERT_SUBJECTS)):
            unconventional.append(f"{commit.id[:7]} {commit.subject}")
    subjects = count(len(commits), "subject")
    if not unconventional:
        return GateStep("commits", "passed", f"Conventional Commits: {subjects}")
    detail = f"{len(unconventional):,} of {subjects} not in the Conventional Commits form `type: text`"
    return GateStep("commits", "warning", detail, tuple(unconventional))
