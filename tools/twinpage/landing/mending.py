"""What `land` can do for a branch by itself: add the changelog entry, translate, and propose the mirror."""

import os
import shlex
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace

from twinpage.changelog.files import add_entries
from twinpage.check.result import Result
from twinpage.errors import TwinpageError
from twinpage.findings import command
from twinpage.forge.model import Refused
from twinpage.landing.commit import Edits, announce, tree_with
from twinpage.landing.gate import Gate, run_gate
from twinpage.landing.outcome import Outcome
from twinpage.project.changes import Change, diff
from twinpage.project.pairs import Pair
from twinpage.project.project import Project
from twinpage.report.terminal import count, listing
from twinpage.translate.engines import EngineFlags
from twinpage.translate.engines.approval import Ask
from twinpage.translate.engines.choice import choose
from twinpage.translate.outcome import Options
from twinpage.translate.outcome import Outcome as Translated
from twinpage.translate.run import ProgressBar, translate

SUBJECT = "docs: sync"

_NOBODY = {f"GIT_{role}_{part}": "twinpage" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}


@dataclass(frozen=True)
class Translator:
    flags: EngineFlags
    ask: Ask | None = None
    progress_bar: ProgressBar = nullcontext
    dry_run: bool = False

    def __call__(self, project: Project, pairs: Sequence[Pair], head: str) -> Translated:
        """Translate on top of the commit `head`, so that the next run can commit what a kill leaves."""

        def before_writing(changes: Sequence[Change]) -> None:
            announce(project.repository, Edits(head, f"{SUBJECT} translations", changes))

        options = Options(dry_run=self.dry_run, before_writing=before_writing)
        return translate(project, pairs, self.flags, options, self.ask, self.progress_bar)

    def has_engine(self, project: Project) -> bool:
        return choose(self.flags, project.config.translate, os.environ) is not None


def mend(
    outcome: Outcome, project: Project, gate: Gate, translator: Translator, no_changelog: str | None
) -> Edits:
    """The edits that would unblock the gate. Unless it is a dry run, the translations are on disk already."""
    head = gate.branch.head
    with outcome.during("changelog"):
        entries = _changelog_changes(project, gate)
    with outcome.during("translate"):
        pages = _translations(outcome, project, gate, translator)
    if pages and not entries:
        with suppress(Refused):  # A page's first translation is itself worth an entry.
            entries = _changelog_changes(
                project, foresee(project, gate, Edits(head, SUBJECT, pages), no_changelog)
            )
    if _is_blocked(gate, "research") and not (pages or translator.dry_run):
        entries = []  # Nothing will be pushed, so the branch is left as it is.
    parts = ("the changelog", entries), ("translations", pages)
    return Edits(head, f"{SUBJECT} {' and '.join(name for name, some in parts if some)}", [*entries, *pages])


def foresee(project: Project, gate: Gate, edits: Edits, no_changelog: str | None = None) -> Gate:
    """The gate as it would be after these edits, judged on a commit that no ref points to."""
    git = project.repository
    tree = tree_with(git, edits)
    trial = git.run("commit-tree", tree, "-p", edits.parent, "-m", edits.message, env=_NOBODY)
    return run_gate(project, replace(gate.branch, head=trial, tip=trial), no_changelog)


def propose_mirror(outcome: Outcome, project: Project, gate: Gate, translator: Translator) -> None:
    """A mirrored pair is never written here, and trouble with the proposal blocks nothing."""
    pairs = [result.pair for result in gate.results if result.pair.mode == "mirrored" and _is_behind(result)]
    if not pairs:
        return
    sources = [pair.source for pair in pairs]
    by_hand = f"mirror it by hand and run `{command('accept', *sources)}`"
    try:  # With no engine it is a dry run, which leaves the work packet to the pages that block.
        made = replace(translator, dry_run=not translator.has_engine(project))(
            project, pairs, gate.branch.head
        )
    except TwinpageError as error:
        outcome.note("mirror", "warning", f"no proposal: {error.message}", error.help, by_hand)
        return
    paths = {path for pair in pairs for path in (pair.source, pair.target)}
    changes = [change for update in made.proposals for change in update.changes if change.path in paths]
    if changes:
        outcome.diff += diff(project.root, changes)
        detail = (
            f"a change to {listing([change.path for change in changes])} is proposed, and was not written"
        )
        take = f"take it with `{command('translate --apply', *sources)}`, or {by_hand}"
    else:
        detail = f"{listing(sources)} and its twin differ; neither was written"
        take = f"get a proposal with `{command('translate', *sources)}`, or {by_hand}"
    outcome.note("mirror", "warning", detail, *map(str, made.failures), take)


def _changelog_changes(project: Project, gate: Gate) -> list[Change]:
    if not (gate.draft and _is_blocked(gate, "changelog")) or gate.draft.written:
        return []
    branch, changes = gate.branch, add_entries(project, gate.draft.entries)
    if changes and branch.is_behind:
        trial = foresee(project, gate, Edits(branch.head, SUBJECT, changes))
        if _is_blocked(trial, "merge") or _is_blocked(trial, "changelog"):
            raise Refused(
                f"{branch.base} has changed its changelog, so an entry added here would not merge well",
                f"run `{shlex.join(['git', 'merge', branch.base])}`, then `twinpage land` again",
            )
    return changes


def _translations(outcome: Outcome, project: Project, gate: Gate, translator: Translator) -> list[Change]:
    pairs = [
        result.pair
        for result in gate.results
        if result.pair.mode != "mirrored" and _is_behind(result) and _is_blocked(gate, result.pair.kind)
    ]
    if not pairs:
        return []
    made = translator(project, pairs, gate.branch.head)
    waiting = count(len(made.waiting), "block")
    problems = tuple(dict.fromkeys(line for p in made.failures for line in (str(p), p.help) if line))
    if made.packet:
        packet = os.path.relpath(made.packet)
        fill = f'fill in each "translation", then run: {command("translate --import", packet)}'
        then = "commit what that writes, and run `twinpage land` again"
        outcome.note("translate", "blocked", f"wrote {waiting} to {packet}", *problems, fill, then)
    elif problems:
        outcome.note("translate", "blocked", "not every page could be translated", *problems)
    elif made.waiting:
        where = "the engine" if translator.has_engine(project) else "the work packet"
        outcome.note("translate", "warning", f"would send {waiting} to {where}")
    elif made.updates:
        pages = listing([update.pair.target for update in made.updates])
        verb = "would regenerate" if translator.dry_run else "regenerated"
        usage = f" ({made.usage})" if made.usage else ""
        outcome.note("translate", "passed", f"{verb} {pages}{usage}")
    return made.changes


def _is_behind(result: Result) -> bool:
    return any(finding.rule in ("missing", "stale") for finding in result.findings)


def _is_blocked(gate: Gate, name: str) -> bool:
    return any(step.name == name and step.status == "blocked" for step in gate.steps)
