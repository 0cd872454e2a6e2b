"""What `land` can do for a branch: merge the base in, add the entry, translate, and propose the mirror."""

import os
import shlex
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace

from twinpage.changelog.files import add_entries
from twinpage.check.result import PairResult
from twinpage.engines import EngineFlags
from twinpage.engines.approval import Ask
from twinpage.engines.choice import choose_engine
from twinpage.git.branch import Branch
from twinpage.git.write import commit_tree, fast_forward
from twinpage.landing.commit import journal_edits, write_edited_tree
from twinpage.landing.gate import Gate, run_gate
from twinpage.landing.gate.merge import resolved_merge
from twinpage.landing.gate.pages import means_behind
from twinpage.landing.step_log import StepLog
from twinpage.landing.steps import Status
from twinpage.markdown.write.escape import literal
from twinpage.messages.errors import Refused, TwinpageError
from twinpage.messages.findings import command
from twinpage.messages.wording import count, listing
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.store.changes import FileChange, diff
from twinpage.store.journal import ChangeSet
from twinpage.translate.outcome import Options, Translation
from twinpage.translate.packet.reading import read_answers
from twinpage.translate.run import ProgressBar, import_packet, translate

SUBJECT = "docs: sync"


@dataclass(frozen=True)
class Translator:
    flags: EngineFlags
    ask: Ask | None = None
    progress_bar: ProgressBar = nullcontext
    dry_run: bool = False
    engine_home: Callable[[], Project] | None = None
    """Set for a temporary work tree. The engine runs elsewhere, and `land` imports the packet itself."""

    def __call__(self, project: Project, pairs: Sequence[Pair], head: str) -> Translation:
        """Translate on top of the commit `head`, so that the next run can commit what a kill leaves."""

        def before_writing(changes: Sequence[FileChange]) -> None:
            journal_edits(project, ChangeSet(changes, head, f"{SUBJECT} translations"))

        options = Options(dry_run=self.dry_run, skip_debt=True, before_writing=before_writing)
        made = translate(project, pairs, self.flags, options, self.ask, self.progress_bar, self.engine_home)
        if not (
            self.engine_home and made.packet and read_answers(made.packet.read_bytes(), made.packet.name)
        ):
            return made
        rest = import_packet(project.reopened(), pairs, made.packet.read_bytes(), str(made.packet), options)
        rest.updates[:0] = made.updates
        return rest

    def has_engine(self, project: Project) -> bool:
        return choose_engine(self.flags, project.config.translate, os.environ) is not None


def autofix(
    log: StepLog, project: Project, gate: Gate, translator: Translator, no_changelog: str | None
) -> ChangeSet:
    """The edits that would unblock the gate. Unless it is a dry run, the translations are on disk already."""
    head = gate.branch.head
    with log.during("changelog"):
        entries = _changelog_changes(project, gate)
    with log.during("translate"):
        pages = _translations(log, project, gate, translator)
    if pages and not entries:
        # A page's first translation is itself worth an entry.
        entries = _changelog_changes(
            project, gate_after(project, gate, ChangeSet(pages, head, SUBJECT), no_changelog)
        )
    if _is_blocked(gate, "research") and not (pages or translator.dry_run):
        entries = []  # Nothing will be pushed, so the branch is left as it is.
    parts = ("the changelog", entries), ("translations", pages)
    return ChangeSet(
        [*entries, *pages], head, f"{SUBJECT} {' and '.join(name for name, some in parts if some)}"
    )


def needs_base(project: Project, gate: Gate) -> bool:
    """Whether the base must be merged in: to resolve a conflict, or for an entry that is to be added."""
    branch = gate.branch
    if gate.merge and gate.merge.resolved:
        return True
    if not (branch.is_behind and (changes := _changelog_changes(project, gate))):
        return False
    trial = gate_after(project, gate, ChangeSet(changes, branch.head, SUBJECT))
    return not trial.merge or bool(trial.merge.resolved) or _is_blocked(trial, "changelog")


def merge_base_in(project: Project, branch: Branch, method: str) -> str:
    """Commit the merge that the gate judged, which keeps both sides' entries. Return the new head."""
    git = project.repository
    tree, _, resolved = resolved_merge(project, branch)
    if resolved and method.startswith("rebase"):
        raise Refused(
            f"both sides change entries of {listing(resolved)}, and a rebase would meet that conflict again",
            f"rebase the branch on {branch.base}, keeping both; or pass --merge squash or --merge merge",
        )
    message = f"Merge branch '{branch.base_name}' into {branch.name}\n"
    head = commit_tree(git, tree, [branch.head, branch.base_commit], message)
    fast_forward(git, head)
    return head


def left_to_the_author(project: Project, gate: Gate, place: str) -> list[str]:
    """The mends that `land` would have pushed, as instructions. `place` is the base's repository."""
    tasks = []
    if needs_base(project, gate):
        pull = shlex.join(["git", "pull", "--no-rebase", f"{place}.git", gate.branch.base_name])
        tasks.append(f"run `{pull}`, keeping both sides' entries")
    if gate.draft and not gate.draft.written and _is_blocked(gate, "changelog"):
        adds = (shlex.join(["twinpage", "changelog", "add", e.group, e.text]) for e in gate.draft.entries)
        tasks += [f"add an entry to {gate.draft.file}: {literal(add)}" for add in adds]
    if names := [pair.name for pair in _to_translate(gate)]:
        tasks.append(f"bring the translation up to date: `{command('translate', *names)}`")
    return tasks


def gate_after(project: Project, gate: Gate, edits: ChangeSet, no_changelog: str | None = None) -> Gate:
    """The gate as it would be after these edits, judged on a commit that no ref points to."""
    git = project.repository
    trial = commit_tree(git, write_edited_tree(git, edits), [edits.parent], edits.message, trial=True)
    return run_gate(project, replace(gate.branch, head=trial, tip=trial), no_changelog)


def propose_mirror(log: StepLog, project: Project, gate: Gate, translator: Translator) -> None:
    """A mirrored pair is never written here, and trouble with the proposal blocks nothing."""
    pairs = [result.pair for result in gate.results if result.pair.mode.either_leads and _is_behind(result)]
    if not pairs:
        return
    names = [pair.name for pair in pairs]
    by_hand = "mirror it by hand"
    try:  # With no engine it is a dry run, which leaves the work packet to the pages that block.
        made = replace(translator, dry_run=not translator.has_engine(project))(
            project, pairs, gate.branch.head
        )
    except TwinpageError as error:
        log.note("mirror", "warning", f"no proposal: {error.message}", error.help, by_hand)
        return
    paths = {path for pair in pairs for path in (pair.source, pair.target)}
    changes = [change for update in made.proposals for change in update.changes if change.path in paths]
    if changes:
        log.diff += diff(project.root, changes)
        detail = (
            f"a change to {listing([change.path for change in changes])} is proposed, and was not written"
        )
        take = f"take it with `{command('translate --apply', *names)}`, or {by_hand}"
    else:
        detail = f"{listing(names)} and its twin differ; neither was written"
        take = f"get a proposal with `{command('translate', *names)}`, or {by_hand}"
    log.note("mirror", "warning", detail, *map(str, made.failures), take)


def _changelog_changes(project: Project, gate: Gate) -> list[FileChange]:
    if not (gate.draft and _is_blocked(gate, "changelog")) or gate.draft.written:
        return []
    return add_entries(project, gate.draft.entries)


def _translations(log: StepLog, project: Project, gate: Gate, translator: Translator) -> list[FileChange]:
    pairs = _to_translate(gate)
    if not pairs:
        return []
    made = translator(project, pairs, gate.branch.head)
    waiting = count(len(made.waiting), "block")
    problems = tuple(dict.fromkeys(line for p in made.failures for line in (str(p), p.help) if line))
    if made.packet:
        packet = os.path.relpath(made.packet)
        helps = [
            f'fill in each "translation", then run: {command("translate --import", packet)}',
            "commit what that writes, and run `twinpage land` again",
        ]
        if translator.engine_home:
            helps = ['fill in each "translation", then run the same command again']
        log.note("translate", "blocked", f"wrote {waiting} to {packet}", *problems, *helps)
    elif problems:
        log.note("translate", "blocked", "not every page could be translated", *problems)
    elif made.waiting:
        where = "the engine" if translator.has_engine(project) else "the work packet"
        log.note("translate", "warning", f"would send {waiting} to {where}")
    elif made.updates:
        pages = listing([update.pair.target for update in made.updates])
        verb = "would regenerate" if translator.dry_run else "regenerated"
        usage = f" ({made.usage})" if made.usage else ""
        status: Status = "warning" if made.warnings else "passed"
        log.note("translate", status, f"{verb} {pages}{usage}", *map(str, made.warnings))
    return made.changes


def _to_translate(gate: Gate) -> list[Pair]:
    return [
        result.pair
        for result in gate.results
        if not result.pair.mode.either_leads and _is_behind(result) and _is_blocked(gate, result.pair.kind)
    ]


def _is_behind(result: PairResult) -> bool:
    return any(means_behind(finding) and not finding.debt for finding in result.findings)


def _is_blocked(gate: Gate, name: str) -> bool:
    return any(step.name == name and step.status == "blocked" for step in gate.steps)
