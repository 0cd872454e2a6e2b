"""The changelog's part in a release: what is waiting, the version for it, the cut, and the notes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from urllib.parse import quote

from twinpage.changelog.document import Section, parse
from twinpage.changelog.editing import (
    NewRelease,
    clear_unreleased,
    copy_body,
    copy_entry,
    find_used_definitions,
    insert_entries,
    insert_release,
)
from twinpage.changelog.files import Changelog, ChangelogFile, WrittenEntry
from twinpage.changelog.repeats import find_unreleased_sections, join_repeated_groups, list_group_names
from twinpage.changelog.versions import Version
from twinpage.messages.errors import Refused, TwinpageError
from twinpage.project.project import Project
from twinpage.store.changes import FileChange

_SERIES_NAME = r"\d+\.\d+\.x"


@dataclass(frozen=True, slots=True)
class PendingRelease:
    """What the changelog and the tags say about the next release."""

    entries: list[WrittenEntry]
    """What the release would ship."""
    stranded: list[WrittenEntry]
    """What stands under Unreleased in an older series or below a release, where none will pick it up."""
    latest: Version | None
    """The highest version that has a section, or a tag in this history."""
    proposed: Version
    """The version that the entries call for."""
    tags: Mapping[Version, str]
    tag_form: str
    """The form of the next tag, such as `v{version}`."""


def find_pending(project: Project, version: Version | None = None) -> PendingRelease:
    """Find what waits for the next release, or for the release of `version`."""
    changelog = Changelog(project)
    source = _choose_source(changelog, version)
    entries: list[WrittenEntry] = []
    stranded: list[WrittenEntry] = []
    if source:
        _require_readable_version(source)
        for older_file in changelog.files[: changelog.files.index(source)]:
            stranded += older_file.unreleased
        entries, below_a_release = _split_unreleased(source)
        stranded += below_a_release
    return PendingRelease(
        entries=entries,
        stranded=stranded,
        latest=changelog.latest,
        proposed=changelog.version_for(entries),
        tags=changelog.tags,
        tag_form=changelog.next_tag_form,
    )


def cut_changelog(
    project: Project, version: Version, tag: str, date: str, branch: str = ""
) -> list[FileChange]:
    """Return the changes that move what is under Unreleased to a section for `version`, in every language.

    The section goes in the file of the version's series. `branch` names the maintenance branch of a hotfix,
    which the comparison links then follow.
    """
    changelog = Changelog(project)
    source = _choose_source(changelog, version)
    target = changelog.file_of(version)
    if target.document.find_release(version):
        raise TwinpageError(f"{target.path} already has a section for {version}", "name a later version")
    if source is None or not (source.unreleased or _find_pre_releases(target, version)):
        raise TwinpageError(
            "there are no entries under Unreleased", "add one with `twinpage changelog add GROUP TEXT`"
        )
    previous_tag = changelog.tags.get(changelog.latest, "") if branch and changelog.latest else ""
    release = NewRelease(version, tag, date, quote(branch), previous_tag)
    group_names = list_group_names(source.document)
    changes = _cut_file(source, target, release, group_names)
    for translation in _read_translations(project, changelog, source):
        path = translation.path
        if source.path != target.path:
            path = re.sub(_SERIES_NAME, version.series, path)
        translated_target = changelog.read(path)
        if translated_target is None:
            translated_target = changelog.new_file(path, _copy_opening(translation, version))
        changes += _cut_file(translation, translated_target, release, group_names)
    return changes


def read_release_notes(project: Project, version: Version) -> str | None:
    """Return a version's Markdown, without its heading and with the link definitions that it uses."""
    for file in reversed(Changelog(project).files):
        if section := file.document.find_release(version):
            body = copy_body(file.document, section)
            definitions = find_used_definitions(file.document, body)
            return "\n".join([*body, "", *definitions.values()]).strip("\n")
    return None


def unreadable_version(path: str, text: str) -> Refused:
    """Build the refusal for a file whose version follows neither standard."""
    return Refused(
        f"{path} has the version {text!r}, which is not one by PEP 440 or SemVer",
        "write it like 1.2.0, 1.2.0rc1 or 1.2.0-rc.1",
    )


def _choose_source(changelog: Changelog, version: Version | None) -> ChangelogFile | None:
    """Return the file that a release takes its entries from: its own if any wait there, else the newest."""
    if version:
        own_file = changelog.file_of(version)
        if own_file.unreleased:
            return own_file
    return changelog.files[-1] if changelog.files else None


def _require_readable_version(file: ChangelogFile) -> None:
    """Refuse a file whose newest release looks like a version and is none, as the next must follow it."""
    names = [section.name for section in file.document.sections if section.name[:1].isdigit()]
    if names and re.match(r"\d+\.\d", names[0]) and Version.parse(names[0]) is None:
        raise unreadable_version(file.path, names[0])


def _split_unreleased(file: ChangelogFile) -> tuple[list[WrittenEntry], list[WrittenEntry]]:
    """Split the unreleased entries into those that a cut takes, and those below another section."""
    sections = find_unreleased_sections(file.document)
    end = sections[-1].end if sections else 0
    taken = [entry for entry in file.unreleased if entry.line <= end]
    return taken, file.unreleased[len(taken) :]


def _read_translations(
    project: Project, changelog: Changelog, file: ChangelogFile
) -> Iterator[ChangelogFile]:
    """Yield the versions of a changelog file in its other languages."""
    page = project.pages.page_of(file.path)
    if page is None:
        return
    for path in page.languages:
        translation = None if path == file.path else changelog.read(path)
        if translation is None:
            continue
        if translation.document.unreleased is None:
            raise Refused(
                f"{path} is a version of {file.path}, and has no Unreleased heading that twinpage knows",
                "give it one, such as `## [Unreleased]`",
            )
        yield translation


def _cut_file(
    source: ChangelogFile, target: ChangelogFile, release: NewRelease, group_names: list[str]
) -> list[FileChange]:
    """Move the unreleased entries of `source` to a new section of `target`, which may be the same file."""
    text = join_repeated_groups(source.text, group_names)
    # A final release also lists what its pre-releases brought, since most users skip those.
    from_pre_releases = []
    for section in reversed(_find_pre_releases(target, release.version)):
        for item in section.items:
            from_pre_releases.append(copy_entry(target.document, item, source.document.newline))
    document = parse(insert_entries(text, from_pre_releases))
    body = copy_body(document, document.unreleased) if document.unreleased else []
    definitions = find_used_definitions(document, body)
    cleared = clear_unreleased(text)
    if source.path == target.path:
        return target.plan_change(insert_release(cleared, release, body, definitions))
    released = insert_release(target.text, release, body, definitions)
    return source.plan_change(cleared) + target.plan_change(released)


def _find_pre_releases(file: ChangelogFile, version: Version) -> list[Section]:
    """Find the sections of the pre-releases that led to a final version, newest first."""
    sections = []
    for section in file.document.sections:
        if section.version and section.version.label and section.version.final == version:
            sections.append(section)
    return sections


def _copy_opening(file: ChangelogFile, version: Version) -> str:
    """Start a translation's file for a new series from the old one's opening, which is in its language."""
    section = file.document.unreleased
    opening = "".join(file.document.lines[: section.heading.stop]) if section else ""
    return re.sub(_SERIES_NAME, version.series, opening)
