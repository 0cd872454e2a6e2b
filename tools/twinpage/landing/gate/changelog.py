"""The gate's step for the changelog."""

import shlex
from collections.abc import Iterable

from twinpage.changelog.draft import EntryDraft
from twinpage.changelog.entries import ChangelogEntry
from twinpage.changelog.files import Changelog, WrittenEntry
from twinpage.changelog.losses import find_lost_sections
from twinpage.landing.gate.merge import TrialMerge
from twinpage.landing.steps import GateStep, Status
from twinpage.messages.errors import TwinpageError
from twinpage.messages.wording import listing
from twinpage.project.project import Project


def unreadable_step(merge: TrialMerge) -> GateStep | None:
    """Block if the merged changelog cannot be read. A branch that mends the base's only gets a warning."""
    if error := _why_unreadable(merge.after):
        return GateStep("changelog", "blocked", error.message, (error.help,))
    for base in (merge.before, merge.as_configured):
        if base and (error := _why_unreadable(base)):
            detail = (
                f"on {merge.branch.base}, {error.message}, so nothing shows what this branch changes in it"
            )
            return GateStep("changelog", "warning", detail)
    return None


def _why_unreadable(project: Project) -> TwinpageError | None:
    try:
        _ = Changelog(project).files
    except TwinpageError as error:
        return error
    return None


def loss_step(merge: TrialMerge) -> GateStep | None:
    """Block a branch that removes a released section. No reason for having no entry excuses that."""
    lost = find_lost_sections(merge.as_configured or merge.before, merge.after, merge.touched)
    if not lost:
        return None
    names: dict[str, list[str]] = {}
    for section in lost:
        names.setdefault(section.file, []).append(section.name)
    losses, helps = [], []
    for file, versions in names.items():
        losses.append(f"{listing(versions)} from {file}")
        show = shlex.join(["git", "show", f"{merge.branch.base}:{file}"])
        helps.append(f"put back what {file} has lost: `{show}` has the text")
    if not Changelog(merge.after).files:
        helps.append("if the changelog has moved, name its new place with `changelog` in twinpage.toml")
    return GateStep(
        "changelog", "blocked", f"the branch removes the released {'; '.join(losses)}", tuple(helps)
    )


def changelog_step(merge: TrialMerge, draft: EntryDraft, excuse: str | None) -> GateStep:
    entries = tuple(f"{entry.group}: {entry.text}" for entry in draft.entries)
    if draft.written:
        return _written_step(merge, draft, entries, excuse)
    if reason := excuse or draft.reason:
        return GateStep("changelog", "passed", f"none, because {reason}")
    help = "add it with `twinpage changelog draft --write`, or pass --no-changelog REASON"
    detail = f"users will see this change, and {draft.file} has no entry for it. The draft:"
    return GateStep("changelog", "blocked", detail, (*entries, *draft.notes, help))


def _written_step(
    merge: TrialMerge, draft: EntryDraft, entries: tuple[str, ...], excuse: str | None
) -> GateStep:
    status: Status = "warning" if draft.notes else "passed"
    if late := _too_late(merge, draft.entries):
        first = late[0]
        detail = f"the merge puts an entry in the released section {first.section}: {first.file}:{first.line}"
        help = f"merge {merge.branch.base} into this branch, and move it under Unreleased"
        return GateStep("changelog", "warning" if excuse else "blocked", detail, (*entries, help))
    notes = draft.notes
    current = Changelog(merge.after).file_for(draft.entries).path
    waiting = any(isinstance(entry, WrittenEntry) and not entry.released for entry in draft.entries)
    if waiting and current != draft.file:
        status, notes = "warning", (*notes, f"the next release is cut from {current}: move the entry there")
    return GateStep("changelog", status, f"written in {draft.file}", (*entries, *notes))


def _too_late(merge: TrialMerge, entries: Iterable[ChangelogEntry]) -> list[WrittenEntry]:
    """The entries that git merged, without a conflict, into a section that the base has released."""
    cut = {section.name for file in Changelog(merge.before).files for section in file.document.sections}
    return [
        entry
        for entry in entries
        if isinstance(entry, WrittenEntry) and entry.released and entry.section in cut
    ]
