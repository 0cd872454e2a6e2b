"""Planning a release: the version, the edits and the notes. Nothing is changed here."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

from twinpage.changelog.release import Pending, cut, pending, section_text
from twinpage.changelog.versions import Version, version_tags
from twinpage.check.result import findings_of
from twinpage.check.rules import FIDELITY_RULES
from twinpage.check.run import check_pairs
from twinpage.findings import Finding
from twinpage.forge.model import Forge, Refused
from twinpage.landing.commit import Edits, tree_with
from twinpage.landing.description import fit_markdown
from twinpage.landing.outcome import Outcome
from twinpage.landing.stamps import (
    PYPROJECT,
    date_note,
    is_undated,
    static_version,
    version_headings,
    with_version,
)
from twinpage.project.changes import Change
from twinpage.project.project import Project
from twinpage.report.summary import by_rule
from twinpage.report.terminal import clip, count, listing
from twinpage.sync.comparison import Comparison, compare_pairs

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

    @property
    def tag(self) -> str:
        return f"v{self.version}"


def plan_release(
    outcome: Outcome, project: Project, forge: Forge, base: str, asked: Version | None, today: date
) -> tuple[Plan, Edits]:
    git = project.repository
    _check_sync(outcome, project)
    waiting = pending(project, asked)
    _note_changelog(outcome, waiting)
    outcome.stop_if_blocked("changelog")
    with outcome.during("version"):
        version = _choose_version(outcome, project, waiting, asked)
    notes = compare_pairs(project, [pair for pair in project.pairs if pair.kind == "dev-notes"])
    changes = [
        *cut(project, version, today.isoformat()),
        *_date_notes(outcome, project, notes, str(version), today),
        *_bump(outcome, project, str(version)),
    ]
    edits = Edits(git.run("rev-parse", "HEAD"), SUBJECT + version.tag, changes)
    tree = tree_with(git, edits)
    section = fit_markdown(section_text(project.at(tree, "HEAD"), version) or "", _NOTES_ROOM)
    text = "\n\n".join([section, *_links(forge, notes, version)])
    words = project.config.release.verify_words()
    verify = tuple(word.replace("{version}", str(version)).replace("{tag}", version.tag) for word in words)
    return Plan(str(version), base, edits.parent, tree, text, verify), edits


def _check_sync(outcome: Outcome, project: Project) -> None:
    """Every pair counts here. Other errors were each some pull request's to answer for, and only warn."""
    project.verify_patterns()
    results = check_pairs(project, project.pairs)
    errors = [finding for finding in findings_of(results) if finding.severity == "error"]
    outcome.results = results
    outcome.shown = [r._replace(findings=tuple(filter(_blocks, r.findings))) for r in results]
    if behind := findings_of(outcome.shown):
        paths = listing(list(dict.fromkeys(finding.at.path for finding in behind)))
        help = "mend these and land that first; a page that is to stay untranslated goes under `exclude`"
        outcome.note("sync", "blocked", f"out of sync ({by_rule(behind)}): {paths}", help)
    elif errors:
        outcome.note(
            "sync", "warning", f"no sync errors, but `twinpage check` finds others ({by_rule(errors)})"
        )
    else:
        outcome.note("sync", "passed", f"no errors in {count(len(results), 'pair')}")


def _blocks(finding: Finding) -> bool:
    return finding.severity == "error" and finding.rule not in FIDELITY_RULES


def _note_changelog(outcome: Outcome, waiting: Pending) -> None:
    if waiting.entries:
        groups = Counter(entry.group or "ungrouped" for entry in waiting.entries)
        tally = ", ".join(f"{number} {group}" for group, number in groups.items())
        outcome.note("changelog", "passed", f"under Unreleased in {waiting.entries[0].file}: {tally}")
    else:
        help = "add one with `twinpage changelog add GROUP TEXT`"
        outcome.note("changelog", "blocked", "there are no entries under Unreleased", help)
    if waiting.stranded:
        files = listing(list(dict.fromkeys(entry.file for entry in waiting.stranded)))
        lines = [f"{entry.file}:{entry.line} {clip(entry.text, 60)}" for entry in waiting.stranded]
        detail = f"no release picks up what is stranded under Unreleased in {files}"
        outcome.note("stranded", "warning", detail, *lines, "move each to the version that shipped it")


def _choose_version(outcome: Outcome, project: Project, waiting: Pending, asked: Version | None) -> Version:
    stated = Version.parse(static_version(project.tree.read(PYPROJECT) or b"") or "")
    # A package that states a later version than the changelog calls for must not go backwards.
    proposed = max(waiting.proposed, stated or waiting.proposed)
    version = asked or proposed
    if waiting.latest and version <= waiting.latest:
        raise Refused(
            f"{version} is not later than the last release, {waiting.latest}", f"{proposed} is proposed"
        )
    if tag := version_tags(project.repository).get(version):
        raise Refused(f"the tag {tag} exists already", "name a later version: twinpage release VERSION")
    after = f"after {waiting.latest}" if waiting.latest else "the first release"
    if version < proposed:
        outcome.note("version", "warning", f"{version}, {after}; the changes call for {proposed}")
    else:
        outcome.note("version", "passed", f"{version}, {after}")
    return version


def _date_notes(
    outcome: Outcome, project: Project, notes: list[Comparison], version: str, today: date
) -> list[Change]:
    changes = [change for note in notes for change in date_note(project, note, version, today)]
    undated = [
        f"{note.pair.source}:{block.line} {block.source}"
        for note in notes
        for block in (note.source.blocks if note.source else ())
        if is_undated(block)
    ]
    if changes:
        outcome.note(
            "dev-notes", "passed", f"the date of {version} goes in {listing([c.path for c in changes])}"
        )
    elif undated:
        outcome.note(
            "dev-notes", "warning", f"no undated heading names {version}, but these are undated", *undated
        )
    else:
        outcome.note("dev-notes", "skipped", f"no heading of {version} waits for its date")
    return changes


def _bump(outcome: Outcome, project: Project, version: str) -> list[Change]:
    before = project.tree.read(PYPROJECT) or b""
    old, after = static_version(before), with_version(before, version)
    if after == before:
        outcome.note(
            "pyproject", "skipped", f"{PYPROJECT} says {old}" if old else "there is no static version"
        )
        return []
    outcome.note("pyproject", "passed", f"{PYPROJECT} goes from {old} to {version}")
    return [Change(PYPROJECT, before, after)]


def _links(forge: Forge, notes: list[Comparison], version: Version) -> list[str]:
    """To the notes that have a heading for this version, or else to those of its series."""
    named = [note for note in notes if version_headings(note.source, str(version))]
    lines = []
    for note in named or [note for note in notes if f"/{version.series}." in f"/{note.pair.source}"]:
        pair = note.pair
        sides = (
            (pair.source, pair.source_language, note.source),
            (pair.target, pair.target_language, note.target),
        )
        links = [
            f"[{language.name}]({forge.file_url(version.tag, path)})"
            for path, language, page in sides
            if page
        ]
        lines.append(f"Development notes: {' · '.join(links)}")
    return lines[:5]
