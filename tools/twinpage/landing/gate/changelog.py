"""The gate's step for the changelog: it must be readable, lose no release, and have the branch's entries."""

import shlex
from collections.abc import Iterable

from twinpage.changelog.draft import EntryDraft
from twinpage.changelog.entries import ChangelogEntry
from twinpage.changelog.files import Changelog, WrittenEntry
from twinpage.changelog.losses import find_lost_sections
from twinpage.landing.gate.merge import TrialMerge
from twinpage.landing.steps import GateStep
from twinpage.messages.errors import TwinpageError
from twinpage.messages.wording import listing
from twinpage.project.project import Project


def judge_readability(merge: TrialMerge) -> GateStep | None:
    """Block if the merged changelog cannot be read, and warn if only the base's cannot.

    Return None if both can be read.
    """
    if error := _find_read_error(merge.after):
        return GateStep("changelog", "blocked", error.message, (error.help,))
    for base in (merge.before, merge.base_as_configured):
        if base and (error := _find_read_error(base)):
            consequence = "so nothing shows what this branch changes in it"
            return GateStep("changelog", "warning", f"on {merge.branch.base}, {error.message}, {consequence}")
    return None


def judge_losses(merge: TrialMerge) -> GateStep | None:
    """Block a branch that removes a released section. Return None if it removes none.

    No reason for having no entry excuses that.
    """
    lost = find_lost_sections(merge.base_as_configured or merge.before, merge.after, merge.touched)
    if not lost:
        return None
    versions_by_file: dict[str, list[str]] = {}
    for section in lost:
        versions_by_file.setdefault(section.file, []).append(section.name)
    losses, helps = [], []
    for file, versions in versions_by_file.items():
        losses.append(f"{listing(versions)} from {file}")
        show_command = shlex.join(["git", "show", f"{merge.branch.base}:{file}"])
        helps.append(f"put back what {file} has lost: `{show_command}` has the text")
    if not Changelog(merge.after).files:
        helps.append("if the changelog has moved, name its new place with `changelog` in twinpage.toml")
    detail = f"the branch removes the released {'; '.join(losses)}"
    return GateStep("changelog", "blocked", detail, tuple(helps))


def judge_entries(merge: TrialMerge, draft: EntryDraft, no_changelog: str | None) -> GateStep:
    """Block a change that users will see, unless it has an entry or `no_changelog` gives a reason."""
    if draft.written:
        return _judge_written_entries(merge, draft, no_changelog)
    if reason := no_changelog or draft.reason:
        return GateStep("changelog", "passed", f"none, because {reason}")
    help = "add it with `twinpage changelog draft --write`, or pass --no-changelog REASON"
    detail = f"users will see this change, and {draft.file} has no entry for it. The draft:"
    return GateStep("changelog", "blocked", detail, (*_list_entries(draft), *draft.notes, help))


def _find_read_error(project: Project) -> TwinpageError | None:
    try:
        _ = Changelog(project).files
    except TwinpageError as error:
        return error
    return None


def _judge_written_entries(merge: TrialMerge, draft: EntryDraft, no_changelog: str | None) -> GateStep:
    """Judge whether the branch's own entries stand where the next release will find them."""
    entry_lines = _list_entries(draft)
    if late := _find_entry_in_old_release(merge, draft.entries):
        detail = f"the merge puts an entry in the released section {late.section}: {late.file}:{late.line}"
        help = f"merge {merge.branch.base} into this branch, and move it under Unreleased"
        return GateStep("changelog", "warning" if no_changelog else "blocked", detail, (*entry_lines, help))
    warnings = list(draft.notes)
    current_file = Changelog(merge.after).file_for(draft.entries).path
    has_unreleased = any(isinstance(entry, WrittenEntry) and not entry.released for entry in draft.entries)
    if has_unreleased and current_file != draft.file:
        warnings.append(f"the next release is cut from {current_file}: move the entry there")
    detail = f"written in {draft.file}"
    return GateStep("changelog", "warning" if warnings else "passed", detail, (*entry_lines, *warnings))


def _list_entries(draft: EntryDraft) -> list[str]:
    return [f"{entry.group}: {entry.text}" for entry in draft.entries]


def _find_entry_in_old_release(merge: TrialMerge, entries: Iterable[ChangelogEntry]) -> WrittenEntry | None:
    """Return the first entry that git merged, without a conflict, into a section released on the base."""
    base_sections: set[str] = set()
    for file in Changelog(merge.before).files:
        base_sections.update(section.name for section in file.document.sections)
    for entry in entries:
        if isinstance(entry, WrittenEntry) and entry.released and entry.section in base_sections:
            return entry
    return None
