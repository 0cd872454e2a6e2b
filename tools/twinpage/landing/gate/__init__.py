"""The gate: whether a branch may land, judged on the result of its merge. It changes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

from twinpage.changelog.commits import Commit, read_commits
from twinpage.changelog.draft import EntryDraft, draft_entries
from twinpage.check.result import PairResult
from twinpage.git.branch import Branch
from twinpage.landing.gate.accepted import find_trailer_notes, list_for_review
from twinpage.landing.gate.branch import judge_merge, judge_preflight, judge_subjects, report_conflicts
from twinpage.landing.gate.changelog import judge_entries, judge_losses, judge_readability
from twinpage.landing.gate.merge import FailedMerge, TrialMerge, merge_in_memory
from twinpage.landing.gate.oversight import ReviewNote, find_oversight_notes
from twinpage.landing.gate.page_steps import PAGE_STEPS, build_page_step
from twinpage.landing.gate.pages import judge_pages
from twinpage.landing.gate.settings import apply_level, choose_stricter_levels
from twinpage.landing.gate.symlinks import judge_symlinks
from twinpage.landing.steps import GateStep, not_applicable
from twinpage.project.config.gate import GateSettings
from twinpage.project.project import Project


@dataclass(frozen=True)
class Gate:
    """What the gate found: its steps, and the facts behind them that `land` goes on to use."""

    branch: Branch
    commits: Sequence[Commit]
    steps: Sequence[GateStep]
    results: Sequence[PairResult] = ()
    """The results of the pairs that the branch touches."""
    merge: TrialMerge | None = None
    """None when the merge conflicts."""
    draft: EntryDraft | None = None
    """The branch's changelog entries. None when the merge conflicts or the changelog is damaged."""

    def is_blocked_by(self, step_name: str) -> bool:
        """Return whether the step of this name blocks."""
        return any(step.name == step_name and step.status == "blocked" for step in self.steps)


def run_gate(project: Project, branch: Branch, no_changelog: str | None = None) -> Gate:
    """Judge what the branch has committed, on the result of merging it into its base.

    `no_changelog` is the maintainer's reason for having no changelog entry.
    """
    git = project.repository
    commits = read_commits(git, branch)
    preflight = judge_preflight(git, branch)
    merge = merge_in_memory(project, branch, is_clean=preflight.status == "passed")
    if isinstance(merge, FailedMerge):
        steps = [preflight, report_conflicts(branch, merge)]
        for name in (*PAGE_STEPS, "accepted", "changelog"):
            steps.append(not_applicable(name, "needs a clean merge"))
        steps.append(apply_level(judge_subjects(commits), project.config.gate))
        return Gate(branch, commits, tuple(steps))

    levels = choose_stricter_levels(merge)
    results, pair_notes = judge_pages(merge)
    accepted_step = _judge_accepted(merge, [*find_trailer_notes(commits), *pair_notes], levels)
    changelog_step, entry_draft = _judge_changelog(merge, commits, no_changelog, levels)

    steps = [preflight, judge_merge(merge)]
    if symlink_step := judge_symlinks(merge):
        steps.append(apply_level(symlink_step, levels))
    for kind in PAGE_STEPS:
        steps.append(apply_level(build_page_step(kind, merge, results), levels))
    steps += [accepted_step, changelog_step, apply_level(judge_subjects(commits), levels)]
    return Gate(branch, commits, tuple(steps), results=results, merge=merge, draft=entry_draft)


def _judge_accepted(merge: TrialMerge, page_notes: Sequence[ReviewNote], levels: GateSettings) -> GateStep:
    """Return the step that lists what the branch settled by hand, in its pages or in the settings."""
    if not page_notes:
        # Use the branch's own level for this step. Under the base's "error", the very branch that lowers
        # the level would be blocked for changing a setting, and so nobody could ever lower it.
        levels = merge.after.config.gate
    oversight_notes = list(find_oversight_notes(merge))
    step = apply_level(list_for_review([*oversight_notes, *page_notes]), levels)
    if oversight_notes and step.status == "skipped":
        # These are shown even when the step is off, or one line could turn the gate off without a word.
        return list_for_review(oversight_notes)
    return step


def _judge_changelog(
    merge: TrialMerge, commits: Sequence[Commit], no_changelog: str | None, levels: GateSettings
) -> tuple[GateStep, EntryDraft | None]:
    """Return the changelog step and the draft. The draft is None if adding it could not mend the step."""
    if unreadable_step := judge_readability(merge):
        return apply_level(unreadable_step, levels), None
    entry_draft = draft_entries(merge.after, merge.branch, commits)
    if loss_step := judge_losses(merge):
        step = apply_level(loss_step, levels)
        return step, None if step.status == "blocked" else entry_draft
    return apply_level(judge_entries(merge, entry_draft, no_changelog), levels), entry_draft
