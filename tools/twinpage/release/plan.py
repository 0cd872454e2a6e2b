"""Planning a release: the version, the edits and the notes. Nothing is changed here."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from twinpage.changelog.release import PendingRelease, cut_changelog, find_pending, read_release_notes
from twinpage.changelog.tags import find_later_release
from twinpage.changelog.versions import Version
from twinpage.check.result import findings_of, tally_by_rule
from twinpage.check.rules import all_rules
from twinpage.check.run import check_pairs
from twinpage.forge.model import Forge
from twinpage.landing.commit import write_edited_tree
from twinpage.landing.description import fit_markdown
from twinpage.landing.step_log import StepLog
from twinpage.messages.findings import RuleFinding, command
from twinpage.messages.wording import clip, count, listing
from twinpage.project.guards import verify_patterns
from twinpage.project.project import Project
from twinpage.release.base import ReleaseBranch
from twinpage.release.bump import bump_version
from twinpage.release.dev_notes import date_dev_notes, find_dev_notes, link_dev_notes
from twinpage.release.documents import Documents
from twinpage.release.manifests import find_version_files
from twinpage.release.records import record_edits
from twinpage.release.request import ReleaseRequest
from twinpage.release.version import choose_version
from twinpage.store.journal import ChangeSet

SUBJECT_PREFIX = "chore(release): "

_MAX_NOTES_LENGTH = 60_000  # characters; forges limit the size of a release's text
_STRANDED_TEXT_LENGTH = 60


@dataclass(frozen=True)
class Plan:
    """All that a confirmation covers, and all that a later run needs in order to finish."""

    version: str
    base: str
    parent: str
    """The commit that the release commit goes on top of."""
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
        version = Version.parse(self.version)
        return version is not None and bool(version.label)

    def find_later_release(self, tags: Iterable[str]) -> str | None:
        """Find the tag of a final release above this one. With one, this is not the forge's latest."""
        version = Version.parse(self.version)
        return find_later_release(tags, self.tag, version) if version else None

    @property
    def confirmed_words(self) -> tuple[str, ...]:
        """The values that the confirmation token is made from.

        The later options count only where they are not at their defaults. So a release that an older
        twinpage stored without them still has the token that it had then.
        """
        words = (self.version, self.base, self.parent, self.tree, self.notes, *self.verify)
        choices = (self.tag, self.prepare, self.forge_release, self.method)
        default_choices = (f"v{self.version}", (), "publish", "")
        return words if choices == default_choices else (*words, repr(choices))


def plan_release(
    log: StepLog, project: Project, forge: Forge, base: ReleaseBranch, request: ReleaseRequest, today: date
) -> tuple[Plan, ChangeSet]:
    """Work out the plan and the edits of the release commit, and note each step's verdict in the log."""
    git = project.repository
    _check_sync(log, project)
    with log.during("version"):
        pending = find_pending(project, request.version)
        is_pre_release = request.pre or (request.version and request.version.label)
        _check_changelog(log, pending, is_final=not is_pre_release)
        log.stop_if_blocked("changelog")
        documents = Documents(project.tree)
        files = find_version_files(project, documents, pending.latest)
        version = choose_version(log, project.tree, pending, files, request)
        version_changes, stale_locks = bump_version(log, project, documents, files, version)

    tag = pending.tag_form.replace("{version}", str(version))
    dev_notes = find_dev_notes(project)
    with log.during("changelog"):
        maintenance_branch = base.name if base.is_maintenance else ""
        changes = cut_changelog(project, version, tag, today.isoformat(), maintenance_branch)
        changes += date_dev_notes(log, project, dev_notes, version, today)
    changes += version_changes
    changes += record_edits(project, changes)
    edits = ChangeSet(changes, git.head(), SUBJECT_PREFIX + tag)
    tree = write_edited_tree(git, edits)

    section = read_release_notes(project.at(tree, "HEAD"), version) or ""
    links = link_dev_notes(project, forge, dev_notes, version, tag)
    settings = project.config.release
    plan = Plan(
        version=str(version),
        base=base.name,
        parent=edits.parent,
        tree=tree,
        notes="\n\n".join([fit_markdown(section, _MAX_NOTES_LENGTH), *links]),
        verify=_fill_in_command(settings.words("verify"), version, tag),
        tag=tag,
        prepare=_fill_in_command(settings.words("prepare"), version, tag),
        forge_release=settings.forge_release,
        stale_locks=stale_locks,
    )
    return plan, edits


def _fill_in_command(words: Iterable[str], version: Version, tag: str) -> tuple[str, ...]:
    return tuple(word.replace("{version}", str(version)).replace("{tag}", tag) for word in words)


def _check_sync(log: StepLog, project: Project) -> None:
    """Check every pair, as strictly as `[gate]` says. Errors of wording only warn: the gate showed them."""
    verify_patterns(project)
    gate = project.config.gate
    results = check_pairs(project, [pair for pair in project.pairs if gate.level(pair.kind) != "off"])
    log.results = results
    blocking_results = []
    for result in results:
        if gate.level(result.pair.kind) != "warning":
            blocking_results.append(result._replace(findings=tuple(filter(_is_sync_error, result.findings))))
    log.shown = blocking_results

    blocking = findings_of(blocking_results)
    errors = [finding for finding in findings_of(results) if finding.severity == "error"]
    debts = [finding for finding in findings_of(results) if finding.debt]
    if blocking:
        paths = listing(list(dict.fromkeys(finding.at.path for finding in blocking)))
        help = "mend these and land that first; a page that is to stay untranslated goes under `exclude`"
        later = f"to let them follow later, commit what `{command('accept --later', '.')}` records"
        log.note("sync", "blocked", f"out of sync ({tally_by_rule(blocking)}): {paths}", help, later)
    elif errors:
        detail = f"nothing blocks, but `twinpage check` finds errors ({tally_by_rule(errors)})"
        log.note("sync", "warning", detail)
    else:
        owed = f", and debt that may follow later ({tally_by_rule(debts)})" if debts else ""
        log.note("sync", "passed", f"no errors in {count(len(results), 'pair')}{owed}")


def _is_sync_error(finding: RuleFinding) -> bool:
    """Tell whether a finding is an error, from a rule that judges more than the wording."""
    return finding.severity == "error" and all_rules()[finding.rule].reads != "texts"


def _check_changelog(log: StepLog, pending: PendingRelease, is_final: bool) -> None:
    """Block a release that has nothing to ship, and warn of entries that no release will pick up."""
    if pending.entries:
        groups = Counter(entry.group or "ungrouped" for entry in pending.entries)
        tally = ", ".join(f"{number} {group}" for group, number in groups.items())
        log.note("changelog", "passed", f"under Unreleased in {pending.entries[0].file}: {tally}")
    elif is_final and pending.latest and pending.latest.label:
        log.note("changelog", "passed", f"the entries of the pre-releases up to {pending.latest}")
    else:
        help = "add one with `twinpage changelog add GROUP TEXT`"
        log.note("changelog", "blocked", "there are no entries under Unreleased", help)

    if pending.stranded:
        files = listing(list(dict.fromkeys(entry.file for entry in pending.stranded)))
        lines = []
        for entry in pending.stranded:
            lines.append(f"{entry.file}:{entry.line} {clip(entry.text, _STRANDED_TEXT_LENGTH)}")
        detail = f"no release picks up what is stranded under Unreleased in {files}"
        log.note("stranded", "warning", detail, *lines, "move each to the version that shipped it")
