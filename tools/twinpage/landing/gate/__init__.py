"""The gate: whether a branch may land, judged on the result of its merge. It changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from twinpage.changelog.commits import Commit, read_commits
from twinpage.changelog.draft import EntryDraft, draft_entries
from twinpage.check.result import PairResult
from twinpage.git.branch import Branch, count_unpushed_commits
from twinpage.git.repository import Git
from twinpage.landing.gate.accepted import accepted_step, trailer_notes
from twinpage.landing.gate.changelog import changelog_step, loss_step, unreadable_step
from twinpage.landing.gate.merge import TrialMerge, merge_in_memory
from twinpage.landing.gate.oversight import Note, oversight_notes
from twinpage.landing.gate.pages import KINDS, judge_pages, pages_step
from twinpage.landing.gate.settings import stricter_levels
from twinpage.landing.gate.symlinks import symlink_steps
from twinpage.landing.steps import GateStep, not_applicable
from twinpage.messages.wording import count, listing
from twinpage.project.config.gate import GateSettings
from twinpage.project.project import Project


@dataclass(frozen=True)
class Gate:
    branch: Branch
    commits: Sequence[Commit]
    steps: Sequence[GateStep]
    results: Sequence[PairResult] = ()
    """Of the pairs that the branch touches."""
    merge: TrialMerge | None = None
    draft: EntryDraft | None = None
    """These two are None when the merge conflicts. So is the draft if the changelog is damaged."""


def run_gate(project: Project, branch: Branch, no_changelog: str | None = None) -> Gate:
    """Only what is committed is judged. `no_changelog` is the maintainer's reason for having no entry."""
    git = project.repository
    commits = read_commits(git, branch)
    first = preflight(git, branch)
    merge = merge_in_memory(project, branch, is_clean=first.status == "passed")
    if isinstance(merge, list):
        help = f"merge {branch.base} into this branch, and resolve them"
        conflict = GateStep("merge", "blocked", f"conflicts with {branch.base} in {listing(merge)}", (help,))
        unjudged = (not_applicable(name, "needs a clean merge") for name in (*KINDS, "accepted", "changelog"))
        last = _weighed(_subjects_step(commits), project.config.gate)
        return Gate(branch, commits, (first, conflict, *unjudged, last))

    settings = stricter_levels(merge)
    results, settled = judge_pages(merge)
    accepted = _judge_say(merge, [*trailer_notes(commits), *settled], settings)
    changelog, entries = _judge_changelog(merge, no_changelog, settings)
    steps = (
        first,
        _merge_step(merge),
        *(_weighed(step, settings) for step in symlink_steps(merge)),
        *(_weighed(pages_step(kind, merge, results), settings) for kind in KINDS),
        accepted,
        changelog,
        _weighed(_subjects_step(commits), settings),
    )
    return Gate(branch, commits, steps, results, merge, entries)


def _judge_say(merge: TrialMerge, settled: Sequence[Note], settings: GateSettings) -> GateStep:
    """A branch that changes only settings is weighed by its own, or no step could ever be made softer."""
    oversight = list(oversight_notes(merge))
    step = _weighed(accepted_step([*oversight, *settled]), settings if settled else merge.after.config.gate)
    if oversight and step.status == "skipped":  # or one line could turn the gate off without a word
        return accepted_step(oversight)
    return step


def _judge_changelog(
    merge: TrialMerge, excuse: str | None, settings: GateSettings
) -> tuple[GateStep, EntryDraft | None]:
    """Return the step, and the draft unless `land` could not mend the step by adding it."""
    if unreadable := unreadable_step(merge):
        return _weighed(unreadable, settings), None
    entries = draft_entries(merge.after, merge.branch)
    if loss := loss_step(merge):
        step = _weighed(loss, settings)
        return step, None if step.status == "blocked" else entries
    return _weighed(changelog_step(merge, entries, excuse), settings), entries


def _weighed(step: GateStep, settings: GateSettings) -> GateStep:
    level = settings.level(step.name)
    if level == "off":
        return not_applicable(step.name, "turned off under [gate]")
    if level == "warning" and step.status == "blocked":
        return step._replace(status="warning")
    if level == "error" and step.status == "warning" and GateSettings().level(step.name) != "error":
        return step._replace(status="blocked")
    return step


def _merge_step(merge: TrialMerge) -> GateStep:
    branch, git = merge.branch, merge.after.repository
    behind = ", which has moved on; the merged files were judged" if branch.is_behind else ""
    detail, notes = f"merges cleanly into {branch.base}{behind}", []
    if merge.resolved:
        files = listing(merge.resolved)
        detail = f"this branch and {branch.base} both change entries of {files}; judged with both kept"
        notes.append("`twinpage land` resolves that")
    if unpushed := count_unpushed_commits(git, branch):
        remote = f"{git.remote}/{branch.base}"
        notes.append(
            f"{branch.base} has {count(unpushed, 'commit')} that {remote} lacks. A pull request would hold "
            f"them, and they were not judged: pass --base {remote}"
        )
    return GateStep("merge", "warning" if notes else "passed", detail, tuple(notes))


def preflight(git: Git, branch: Branch) -> GateStep:
    problems = []
    if branch.name == branch.base_name:
        problems.append((f"{branch.name} is the base branch", "start a branch: git switch -c NAME"))
    elif branch.head == branch.fork:
        problems.append((f"there is no commit that {branch.base} lacks", "commit your work on this branch"))
    if dirty := git.dirty_files():
        problems.append(
            (f"the work tree is not clean: {listing(dirty)}", "commit, stash or remove these files")
        )
    if problems:
        details, helps = zip(*problems, strict=True)
        return GateStep("preflight", "blocked", "; ".join(details), helps)
    return GateStep("preflight", "passed", f"on {branch.name or branch.head[:12]}, with a clean work tree")


def _subjects_step(commits: Sequence[Commit]) -> GateStep:
    if not commits:
        return not_applicable("commits", "no commits")
    # `git revert` words its own subject.
    odd = [c for c in commits if not (c.conventional or c.subject.startswith(('Revert "', 'Reapply "')))]
    if not odd:
        return GateStep("commits", "passed", f"Conventional Commits: {count(len(commits), 'subject')}")
    detail = (
        f"{len(odd):,} of {count(len(commits), 'subject')} not in the Conventional Commits form `type: text`"
    )
    return GateStep(
        "commits", "warning", detail, tuple(f"{commit.id[:7]} {commit.subject}" for commit in odd)
    )
