"""The gate: whether a branch may land, judged on the result of its merge. It changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from twinpage.changelog.commits import Commit, read_commits
from twinpage.changelog.draft import Draft, draft
from twinpage.check.result import Result
from twinpage.landing.gate.accepted import accepted_step
from twinpage.landing.gate.changelog import changelog_step
from twinpage.landing.gate.merge import Conflict, Merge, merge_in_memory
from twinpage.landing.gate.pages import KINDS, changed_results, pages_step
from twinpage.project.branch import Branch
from twinpage.project.git import Git
from twinpage.project.project import Project
from twinpage.report.steps import Step
from twinpage.report.terminal import count, listing


@dataclass(frozen=True)
class Gate:
    branch: Branch
    commits: Sequence[Commit]
    steps: Sequence[Step]
    results: Sequence[Result] = ()
    """Of the pairs that the branch touches."""
    merge: Merge | None = None
    draft: Draft | None = None
    """These two are None when the merge conflicts."""


def run_gate(project: Project, branch: Branch, no_changelog: str | None = None) -> Gate:
    """Only what is committed is judged. `no_changelog` is the maintainer's reason for having no entry."""
    git = project.repository
    commits = read_commits(git, branch)
    first, last = preflight(git, branch), _subjects_step(commits)
    merge = merge_in_memory(project, branch)
    if isinstance(merge, Conflict):
        help = f"merge {branch.base} into this branch, and resolve them"
        conflict = Step(
            "merge", "blocked", f"conflicts with {branch.base} in {listing(merge.paths)}", (help,)
        )
        unjudged = (
            Step(name, "skipped", "needs a clean merge") for name in (*KINDS, "accepted", "changelog")
        )
        return Gate(branch, commits, (first, conflict, *unjudged, last))

    results = changed_results(merge)
    entries = draft(merge.after, branch)
    behind = ", which has moved on; the merged files were judged" if branch.is_behind else ""
    steps = (
        first,
        Step("merge", "passed", f"merges cleanly into {branch.base}{behind}"),
        *(pages_step(kind, merge, results) for kind in KINDS),
        accepted_step(merge, [result.pair for result in results]),
        changelog_step(merge, entries, no_changelog),
        last,
    )
    return Gate(branch, commits, steps, results, merge, entries)


def preflight(git: Git, branch: Branch) -> Step:
    problems = []
    if branch.name == branch.base_name:
        problems.append((f"{branch.name} is the base branch", "start a branch: git switch -c NAME"))
    elif branch.head == branch.fork:
        problems.append((f"there is no commit that {branch.base} lacks", "commit your work on this branch"))
    status = git.fields("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    if dirty := [entry[3:] for entry in status]:
        problems.append(
            (f"the work tree is not clean: {listing(dirty)}", "commit, stash or remove these files")
        )
    if problems:
        details, helps = zip(*problems, strict=True)
        return Step("preflight", "blocked", "; ".join(details), helps)
    return Step("preflight", "passed", f"on {branch.name or branch.head[:12]}, with a clean work tree")


def _subjects_step(commits: Sequence[Commit]) -> Step:
    if not commits:
        return Step("commits", "skipped", "no commits")
    # `git revert` words its own subject.
    odd = [c for c in commits if not (c.conventional or c.subject.startswith(('Revert "', 'Reapply "')))]
    if not odd:
        return Step("commits", "passed", f"Conventional Commits: {count(len(commits), 'subject')}")
    detail = (
        f"{len(odd):,} of {count(len(commits), 'subject')} not in the Conventional Commits form `type: text`"
    )
    return Step("commits", "warning", detail, tuple(f"{commit.id[:7]} {commit.subject}" for commit in odd))
