"""What `land` can do for a branch: merge the base in, add the entry, translate, and propose the mirror."""

import os
import shlex
from dataclasses import replace

from twinpage.changelog.files import add_entries
from twinpage.check.result import PairResult
from twinpage.git.write import commit_tree, fast_forward
from twinpage.landing.commit import OWN_SUBJECT, write_edited_tree
from twinpage.landing.gate import Gate, run_gate
from twinpage.landing.gate.pages import means_behind
from twinpage.landing.step_log import StepLog
from twinpage.landing.steps import Status
from twinpage.landing.translator import Translator
from twinpage.markdown.write.escape import literal
from twinpage.messages.errors import Refused, TwinpageError
from twinpage.messages.findings import command
from twinpage.messages.wording import count, listing
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.changes import FileChange, diff
from twinpage.store.journal import ChangeSet
from twinpage.translate.outcome import Translation

_MIRROR_BY_HAND = "mirror it by hand"


def prepare_fixes(
    log: StepLog, project: Project, gate: Gate, translator: Translator, no_changelog: str | None
) -> ChangeSet:
    """Return the edits that would unblock the gate: a changelog entry, and translations.

    Unless it is a dry run, the translations are on disk already. Nothing is committed.
    """
    head = gate.branch.head
    with log.during("changelog"):
        changelog_changes = _plan_changelog(project, gate)
    with log.during("translate"):
        page_changes = _translate_blocked_pairs(log, project, gate, translator)
    if page_changes and not changelog_changes:
        # A page's first translation is itself worth an entry.
        translated = run_gate_after(project, gate, ChangeSet(page_changes, head, OWN_SUBJECT), no_changelog)
        changelog_changes = _plan_changelog(project, translated)
    if gate.is_blocked_by("research") and not (page_changes or translator.dry_run):
        changelog_changes = []  # Nothing will be pushed, so the branch is left as it is.
    fixed = []
    if changelog_changes:
        fixed.append("the changelog")
    if page_changes:
        fixed.append("translations")
    return ChangeSet([*changelog_changes, *page_changes], head, f"{OWN_SUBJECT} {' and '.join(fixed)}")


def needs_base(project: Project, gate: Gate) -> bool:
    """Return whether the base must be merged in: to resolve a conflict, or before an entry can be added."""
    if gate.merge and gate.merge.resolved:
        return True
    if not gate.branch.is_behind:
        return False
    changelog_changes = _plan_changelog(project, gate)
    if not changelog_changes:
        return False
    with_entry = run_gate_after(project, gate, ChangeSet(changelog_changes, gate.branch.head, OWN_SUBJECT))
    merges_cleanly = with_entry.merge is not None and not with_entry.merge.resolved
    return not merges_cleanly or with_entry.is_blocked_by("changelog")


def merge_base_in(project: Project, gate: Gate, method: str) -> str:
    """Commit the merge that the gate judged, which keeps both sides' entries. Return the new head."""
    branch, merge = gate.branch, gate.merge
    assert merge
    if merge.resolved and method.startswith("rebase"):
        files = listing(merge.resolved)
        raise Refused(
            f"both sides change entries of {files}, and a rebase would meet that conflict again",
            f"rebase the branch on {branch.base}, keeping both; or pass --merge squash or --merge merge",
        )
    message = f"Merge branch '{branch.base_name}' into {branch.name}\n"
    head = commit_tree(project.repository, merge.tree, [branch.head, branch.base_commit], message)
    fast_forward(project.repository, head)
    return head


def list_author_tasks(project: Project, gate: Gate, base_url: str) -> list[str]:
    """Return the fixes that `land` would have pushed, as instructions for the branch's author."""
    tasks = []
    if needs_base(project, gate):
        pull_command = shlex.join(["git", "pull", "--no-rebase", f"{base_url}.git", gate.branch.base_name])
        tasks.append(f"run `{pull_command}`, keeping both sides' entries")
    if gate.draft and _lacks_entry(gate):
        for entry in gate.draft.entries:
            add_command = shlex.join(["twinpage", "changelog", "add", entry.group, entry.text])
            tasks.append(f"add an entry to {gate.draft.file}: {literal(add_command)}")
    if names := [pair.name for pair in _find_pairs_to_translate(gate)]:
        tasks.append(f"bring the translation up to date: `{command('translate', *names)}`")
    return tasks


def run_gate_after(project: Project, gate: Gate, edits: ChangeSet, no_changelog: str | None = None) -> Gate:
    """Return the gate as it would be after these edits. It judges a commit that no ref points to."""
    git = project.repository
    trial = commit_tree(git, write_edited_tree(git, edits), [edits.parent], edits.message, trial=True)
    return run_gate(project, replace(gate.branch, head=trial, tip=trial), no_changelog)


def propose_mirror(log: StepLog, project: Project, gate: Gate, translator: Translator) -> None:
    """Show the engine's proposal for each mirrored pair of which one side is behind.

    A mirrored pair is never written here, and trouble with the proposal blocks nothing.
    """
    pairs = [result.pair for result in gate.results if result.pair.mode.either_leads and _is_behind(result)]
    if not pairs:
        return
    try:
        # With no engine it is a dry run, which leaves the work packet to the pages that block.
        proposer = replace(translator, dry_run=not translator.has_engine(project))
        translation = proposer.translate(project, pairs, gate.branch.head)
    except TwinpageError as error:
        log.note("mirror", "warning", f"no proposal: {error.message}", error.help, _MIRROR_BY_HAND)
        return
    names = [pair.name for pair in pairs]
    if changes := _list_proposed_changes(translation, pairs):
        log.diff += diff(project.root, changes)
        paths = listing([change.path for change in changes])
        detail = f"a change to {paths} is proposed, and was not written"
        help = f"take it with `{command('translate --apply', *names)}`, or {_MIRROR_BY_HAND}"
    else:
        detail = f"{listing(names)} and its twin differ; neither was written"
        help = f"get a proposal with `{command('translate', *names)}`, or {_MIRROR_BY_HAND}"
    log.note("mirror", "warning", detail, *map(str, translation.failures), help)


def _list_proposed_changes(translation: Translation, pairs: list[Pair]) -> list[FileChange]:
    """Return the proposed changes to the pages of these pairs, without those to their records."""
    pages = {pair.source for pair in pairs} | {pair.target for pair in pairs}
    changes = []
    for proposal in translation.proposals:
        changes += [change for change in proposal.changes if change.path in pages]
    return changes


def _lacks_entry(gate: Gate) -> bool:
    return gate.draft is not None and not gate.draft.written and gate.is_blocked_by("changelog")


def _plan_changelog(project: Project, gate: Gate) -> list[FileChange]:
    if gate.draft and _lacks_entry(gate):
        return add_entries(project, gate.draft.entries)
    return []


def _translate_blocked_pairs(
    log: StepLog, project: Project, gate: Gate, translator: Translator
) -> list[FileChange]:
    """Translate the pairs that block because they are behind, and log how that went."""
    pairs = _find_pairs_to_translate(gate)
    if not pairs:
        return []
    translation = translator.translate(project, pairs, gate.branch.head)
    waiting_blocks = count(len(translation.waiting), "block")
    failures = _describe_failures(translation)
    if translation.packet:
        packet = os.path.relpath(translation.packet)
        helps = _explain_packet(packet, translator)
        log.note("translate", "blocked", f"wrote {waiting_blocks} to {packet}", *failures, *helps)
    elif failures:
        log.note("translate", "blocked", "not every page could be translated", *failures)
    elif translation.waiting:
        receiver = "the engine" if translator.has_engine(project) else "the work packet"
        log.note("translate", "warning", f"would send {waiting_blocks} to {receiver}")
    elif translation.updates:
        pages = listing([update.pair.target for update in translation.updates])
        verb = "would regenerate" if translator.dry_run else "regenerated"
        usage = f" ({translation.usage})" if translation.usage else ""
        status: Status = "warning" if translation.warnings else "passed"
        log.note("translate", status, f"{verb} {pages}{usage}", *map(str, translation.warnings))
    return translation.changes


def _describe_failures(translation: Translation) -> list[str]:
    """Return a line for each failure and for its help, with no line twice."""
    lines = []
    for failure in translation.failures:
        lines.append(str(failure))
        if failure.help:
            lines.append(failure.help)
    return list(dict.fromkeys(lines))


def _explain_packet(packet: str, translator: Translator) -> list[str]:
    if translator.engine_home:
        return ['fill in each "translation", then run the same command again']
    return [
        f'fill in each "translation", then run: {command("translate --import", packet)}',
        "commit what that writes, and run `twinpage land` again",
    ]


def _find_pairs_to_translate(gate: Gate) -> list[Pair]:
    pairs = []
    for result in gate.results:
        pair = result.pair
        if not pair.mode.either_leads and _is_behind(result) and gate.is_blocked_by(pair.kind):
            pairs.append(pair)
    return pairs


def _is_behind(result: PairResult) -> bool:
    """Return whether the translation lags behind its source in a way that is not allowed as debt."""
    return any(means_behind(finding) and not finding.debt for finding in result.findings)
