"""The changelog's part in a release: what is waiting, the version for it, the cut, and the notes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote

from twinpage.changelog.document import UNRELEASED, Section, parse
from twinpage.changelog.editing import (
    NewRelease,
    as_written,
    body_of,
    definitions_for,
    insert_entries,
    with_release,
    without_unreleased,
)
from twinpage.changelog.files import Changelog, ChangelogFile, WrittenEntry
from twinpage.changelog.repeats import group_names, unreleased_sections, without_repeats
from twinpage.changelog.versions import Version
from twinpage.messages.errors import Refused, TwinpageError
from twinpage.project.project import Project
from twinpage.store.changes import FileChange


@dataclass(frozen=True, slots=True)
class PendingRelease:
    entries: list[WrittenEntry]
    """What the release would ship."""
    stranded: list[WrittenEntry]
    """What stands under Unreleased in an older series or below a release, where none will pick it up."""
    latest: Version | None
    """The highest version that has a section, or a tag in this history."""
    proposed: Version
    tags: Mapping[Version, str]
    tag_form: str


def find_pending(project: Project, version: Version | None = None) -> PendingRelease:
    """What waits for the next release, or for the release of `version`."""
    changelog = Changelog(project)
    source = _source(changelog, version)
    older = changelog.files[: changelog.files.index(source)] if source else []
    entries, buried = _waiting(source) if source else ([], [])
    newest = next((s.name for s in (source.document.sections if source else ()) if s.name[:1].isdigit()), "")
    if source and re.match(r"\d+\.\d", newest) and Version.parse(newest) is None:
        raise unreadable_version(source.path, newest)
    stranded = [entry for file in older for entry in file.unreleased]
    return PendingRelease(
        entries,
        [*stranded, *buried],
        changelog.latest,
        changelog.version_for(entries),
        changelog.tags,
        changelog.own_tag_form,
    )


def _waiting(file: ChangelogFile) -> tuple[list[WrittenEntry], list[WrittenEntry]]:
    """Split the unreleased entries into those that a cut takes, and those below another section."""
    sections = unreleased_sections(file.document)
    end = sections[-1].end if sections else 0
    taken = [entry for entry in file.unreleased if entry.line <= end]
    return taken, file.unreleased[len(taken) :]


def unreadable_version(path: str, text: object) -> Refused:
    return Refused(
        f"{path} has the version {text!r}, which is not one by PEP 440 or SemVer",
        "write it like 1.2.0, 1.2.0rc1 or 1.2.0-rc.1",
    )


def cut_changelog(
    project: Project, version: Version, tag: str, date: str, branch: str = ""
) -> list[FileChange]:
    """Move what is under Unreleased to a section for `version` in its series' file, in every language.

    `branch` names the maintenance branch of a hotfix, which the comparison links then follow.
    """
    changelog = Changelog(project)
    source, target = _source(changelog, version), changelog.file_of(version)
    if target.document.release(version):
        raise TwinpageError(f"{target.path} already has a section for {version}", "name a later version")
    if source is None or not (source.unreleased or _pre_releases(target, version)):
        raise TwinpageError(
            "there are no entries under Unreleased", "add one with `twinpage changelog add GROUP TEXT`"
        )
    previous_tag = changelog.tags.get(changelog.latest, "") if branch and changelog.latest else ""
    release = NewRelease(version, tag, date, quote(branch), previous_tag)
    groups = group_names(source.document)
    changes = _cut_file(source, target, release, groups)
    page = project.pages.page_of(source.path)
    for path in page.languages if page else ():
        if path == source.path or (twin := changelog.read(path)) is None:
            continue
        if twin.document.section(UNRELEASED) is None:
            raise Refused(
                f"{path} is a version of {source.path}, and has no Unreleased heading that twinpage knows",
                "give it one, such as `## [Unreleased]`",
            )
        series = re.sub(r"\d+\.\d+\.x", version.series, path) if source.path != target.path else path
        opened = changelog.read(series) or changelog.new_file(series, _opened_like(twin, version))
        changes += _cut_file(twin, opened, release, groups)
    return changes


def _cut_file(
    source: ChangelogFile, target: ChangelogFile, release: NewRelease, groups: list[str]
) -> list[FileChange]:
    """A final release also lists what its pre-releases brought, since most users skip those."""
    text = without_repeats(source.text, groups)
    carried = []
    for earlier in reversed(_pre_releases(target, release.version)):
        carried += [as_written(target.document, item, source.document.newline) for item in earlier.items]
    document = parse(insert_entries(text, carried))
    section = document.section(UNRELEASED)
    body = body_of(document, section) if section else []
    links = definitions_for(document, body)
    emptied = without_unreleased(text)
    if source.path == target.path:
        return target.changed_to(with_release(emptied, release, body, links))
    return source.changed_to(emptied) + target.changed_to(with_release(target.text, release, body, links))


def _pre_releases(file: ChangelogFile, version: Version) -> list[Section]:
    """The sections of the pre-releases that led to a final version, newest first."""
    return [
        section
        for section in file.document.sections
        if section.version and section.version.label and section.version.final == version
    ]


def _opened_like(file: ChangelogFile, version: Version) -> str:
    """A new series' file for a translation: the old one's opening, in its own language."""
    section = file.document.section(UNRELEASED)
    opening = "".join(file.document.lines[: section.heading.stop if section else 0])
    return re.sub(r"\d+\.\d+\.x", version.series, opening)


def read_release_notes(project: Project, version: Version) -> str | None:
    """A version's Markdown, without its heading and with the link definitions that it uses."""
    for file in reversed(Changelog(project).files):
        if section := file.document.release(version):
            body = body_of(file.document, section)
            return "\n".join([*body, "", *definitions_for(file.document, body).values()]).strip("\n")
    return None


def _source(changelog: Changelog, version: Version | None) -> ChangelogFile | None:
    """The newest series, unless the version's own has entries waiting."""
    if version and (own := changelog.file_of(version)).unreleased:
        return own
    return changelog.files[-1] if changelog.files else None
