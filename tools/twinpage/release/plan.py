"""Planning a release: the version, the edits and the notes. Nothing is changed here."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

from twinpage.changelog.release import PendingRelease, cut_changelog, find_pending, read_release_notes
from twinpage.changelog.tags import later_release
from twinpage.changelog.versions import Version
from twinpage.check.result import findings_of, tally_by_rule
from twinpage.check.rules import all_rules
from twinpage.check.run import check_pairs
from twinpage.forge.model import Forge
from twinpage.landing.commit import write_edited_tree
from twinpage.landing.description import fit_markdown
from twinpage.landing.step_log import StepLog
from twinpage.landing.steps import not_applicable
from twinpage.messages.findings import RuleFinding, command
from twinpage.messages.wording import clip, count, listing
from twinpage.project.guards import verify_patterns
from twinpage.project.pairs import Page
from twinpage.project.project import Project
from twinpage.release.base import ReleaseBranch
from twinpage.release.bump import bump
from twinpage.release.documents import Documents
from twinpage.release.manifests import version_files
from twinpage.release.pages import date_notes, is_undated, record_changes, version_headings
from twinpage.release.version import ReleaseRequest, choose_version
from twinpage.store.changes import FileChange
from twinpage.store.journal import ChangeSet

SUBJECT = "chore(release): "

_NOTES_ROOM = 60_000


@dataclass(frozen=True)
class Plan:
    """All that a confirmation covers, and all that a later run needs in order to finish."""

    version: str
    base: str
    parent: str
    tree: str
    notes: str
    verify: tuple[str, ...]
    tag: str
    prepare: tuple[str, ...] = ()
    forge_release: str = "publish"
    method: str = ""
    """How the release's pull request is merged. Empty where the base takes a push."""
    stale_locks: tuple[str, ...] = ()
    """The lock files that `prepare` must update."""

    @property
    def is_pre_release(self) -> bool:
        return bool((version := Version.parse(self.version)) and version.label)

    def later_release(self, tags: Iterable[str]) -> str | None:
        """The tag of a final release above this one. With one, this is not the forge's latest release."""
        version = Version.parse(self.version)
        return later_release(tags, self.tag, version) if version else None

    @property
    def confirmed_words(self) -> tuple[str, ...]:
        """What the token stands for. The usual choices add nothing, so a stored release keeps its token."""
        choices = self.tag, self.prepare, self.forge_release, self.method
        unusual = () if choices == (f"v{self.version}", (), "publish", "") else (repr(choices),)
        return (self.version, self.base, self.parent, self.tree, self.notes, *self.verify, *unusual)


def plan_release(
    log: StepLog, project: Project, forge: Forge, base: ReleaseBranch, request: ReleaseRequest, today: date
) -> tuple[Plan, ChangeSet]:
    git, settings = project.repository, project.config.release
    _check_sync(log, project)
    with log.during("version"):
        waiting = find_pending(project, request.version)
        is_pre_release = request.pre or (request.version and request.version.label)
        _note_changelog(log, waiting, is_final=not is_pre_release)
        log.stop_if_blocked("changelog")
        documents = Documents(project.tree)
        files = version_files(project, documents, waiting.latest)
        version = choose_version(log, project.tree, waiting, files, request)
        bumped, stale_locks = bump(log, project, documents, files, version)
    tag = waiting.tag_form.replace("{version}", str(version))
    notes = list(
        dict.fromkeys(
            page
            for pair in project.pairs
            if pair.kind == "dev-notes"
            if (page := project.pages.page_of(pair.source))
        )
    )
    with log.during("changelog"):
        changes = [
            *cut_changelog(
                project, version, tag, today.isoformat(), base.name if base.is_maintenance else ""
            ),
            *_date_notes(log, project, notes, version, today),
            *bumped,
        ]
    edits = ChangeSet([*changes, *record_changes(project, changes)], git.head(), SUBJECT + tag)
    tree = write_edited_tree(git, edits)
    section = fit_markdown(read_release_notes(project.at(tree, "HEAD"), version) or "", _NOTES_ROOM)
    text = "\n\n".join([section, *_links(project, forge, notes, version, tag)])
    verify, prepare = (
        tuple(word.replace("{version}", str(version)).replace("{tag}", tag) for word in settings.words(name))
        for name in ("verify", "prepare")
    )
    plan = Plan(
        version=str(version),
        base=base.name,
        parent=edits.parent,
        tree=tree,
        notes=text,
        verify=verify,
        tag=tag,
        prepare=prepare,
        forge_release=settings.forge_release,
        stale_locks=stale_locks,
    )
    return plan, edits


def _check_sync(log: StepLog, project: Project) -> None:
    """Every pair counts, as much as `[gate]` says. Errors of wording only warn: the gate has shown them."""
    verify_patterns(project)
    levels = project.config.gate
    results = check_pairs(project, [pair for pair in project.pairs if levels.level(pair.kind) != "off"])
    errors = [finding for finding in findings_of(results) if finding.severity == "error"]
    debts = [finding for finding in findings_of(results) if finding.debt]
    log.results = results
    log.shown = [
        result._replace(findings=tuple(filter(_blocks, result.findings)))
        for result in results
        if levels.level(result.pair.kind) != "warning"
    ]
    if behind := findings_of(log.shown):
        paths = listing(list(dict.fromkeys(finding.at.path for finding in behind)))
        help = "mend these and land that first; a page that is to stay untranslated goes under `exclude`"
        later = f"to let them follow later, commit what `{command('accept --later', '.')}` records"
        log.note("sync", "blocked", f"out of sync ({tally_by_rule(behind)}): {paths}", help, later)
    elif errors:
        log.note(
            "sync", "warning", f"nothing blocks, but `twinpage check` finds errors ({tally_by_rule(errors)})"
        )
    else:
        owed = f", and debt that may follow later ({tally_by_rule(debts)})" if debts else ""
        log.note("sync", "passed", f"no errors in {count(len(results), 'pair')}{owed}")


def _blocks(finding: RuleFinding) -> bool:
    return finding.severity == "error" and all_rules()[finding.rule].reads != "texts"


def _note_changelog(log: StepLog, waiting: PendingRelease, is_final: bool) -> None:
    if waiting.entries:
        groups = Counter(entry.group or "ungrouped" for entry in waiting.entries)
        tally = ", ".join(f"{number} {group}" for group, number in groups.items())
        log.note("changelog", "passed", f"under Unreleased in {waiting.entries[0].file}: {tally}")
    elif is_final and waiting.latest and waiting.latest.label:
        log.note("changelog", "passed", f"the entries of the pre-releases up to {waiting.latest}")
    else:
        help = "add one with `twinpage changelog add GROUP TEXT`"
        log.note("changelog", "blocked", "there are no entries under Unreleased", help)
    if waiting.stranded:
        files = listing(list(dict.fromkeys(entry.file for entry in waiting.stranded)))
        lines = [f"{entry.file}:{entry.line} {clip(entry.text, 60)}" for entry in waiting.stranded]
        detail = f"no release picks up what is stranded under Unreleased in {files}"
        log.note("stranded", "warning", detail, *lines, "move each to the version that shipped it")


def _date_notes(
    log: StepLog, project: Project, notes: Sequence[Page], version: Version, today: date
) -> list[FileChange]:
    changes = date_notes(project, (path for note in notes for path in note.languages), str(version), today)
    undated = [
        f"{note.source}:{block.line} {block.source}"
        for note in notes
        if (document := project.pages.document(note.source))
        for block in filter(is_undated, document.blocks)
    ]
    if changes:
        log.note("dev-notes", "passed", f"the date of {version} goes in {listing([c.path for c in changes])}")
    elif undated and not version.label:
        log.note(
            "dev-notes", "warning", f"no undated heading names {version}, but these are undated", *undated
        )
    else:
        log.put(not_applicable("dev-notes", f"no heading of {version} waits for its date"))
    return changes


def _links(project: Project, forge: Forge, notes: Sequence[Page], version: Version, tag: str) -> list[str]:
    """To the notes that have a heading for this version, or else to those of its series."""
    named = [note for note in notes if version_headings(project.pages.document(note.source), str(version))]
    lines = []
    for note in named or [note for note in notes if f"/{version.series}." in f"/{note.source}"]:
        versions = (
            (path, language) for path, language in note.languages.items() if path in project.tree.paths
        )
        links = (f"[{language.name}]({forge.file_url(tag, path)})" for path, language in versions)
        lines.append(f"Development notes: {' · '.join(links)}")
    return lines[:5]
