"""The changelog's part in a release: what is waiting, the version for it, the cut, and the notes."""

from dataclasses import dataclass

from twinpage.changelog.document import UNRELEASED
from twinpage.changelog.editing import body_of, definitions_for, with_release, without_unreleased
from twinpage.changelog.files import Changelog, ChangelogFile, PlacedEntry
from twinpage.changelog.versions import Version
from twinpage.errors import TwinpageError
from twinpage.project.changes import Change
from twinpage.project.project import Project


@dataclass(frozen=True, slots=True)
class Pending:
    entries: list[PlacedEntry]
    """What the release would ship."""
    stranded: list[PlacedEntry]
    """What stands under Unreleased in an older series, where no release will pick it up."""
    latest: Version | None
    """The highest version that has a section, or a tag in this history."""
    proposed: Version


def pending(project: Project, version: Version | None = None) -> Pending:
    """What waits for the next release, or for the release of `version`."""
    changelog = Changelog(project)
    source = _source(changelog, version)
    older = changelog.files[: changelog.files.index(source)] if source else []
    entries = source.unreleased if source else []
    stranded = [entry for file in older for entry in file.unreleased]
    return Pending(entries, stranded, changelog.latest, changelog.version_for(entries))


def cut(project: Project, version: Version, date: str) -> list[Change]:
    """Move what is under Unreleased to a section for `version`, dated YYYY-MM-DD, in its series' file."""
    changelog = Changelog(project)
    source, target = _source(changelog, version), changelog.file_of(version)
    if target.document.section(str(version)):
        raise TwinpageError(f"{target.path} already has a section for {version}", "name a later version")
    section = source.document.section(UNRELEASED) if source else None
    if source is None or section is None or not section.items:
        raise TwinpageError(
            "there are no entries under Unreleased", "add one with `twinpage changelog add GROUP TEXT`"
        )
    body = body_of(source.document, section)
    links = definitions_for(source.document, body)
    emptied = without_unreleased(source.text)
    if source.path == target.path:
        return target.changed_to(with_release(emptied, version, date, body, links))
    return source.changed_to(emptied) + target.changed_to(
        with_release(target.text, version, date, body, links)
    )


def section_text(project: Project, version: Version) -> str | None:
    """A version's Markdown, without its heading and with the link definitions that it uses."""
    for file in reversed(Changelog(project).files):
        if section := file.document.section(str(version)):
            body = body_of(file.document, section)
            return "\n".join([*body, "", *definitions_for(file.document, body).values()]).strip("\n")
    return None


def _source(changelog: Changelog, version: Version | None) -> ChangelogFile | None:
    """The newest series, unless the version's own has entries waiting."""
    if version and (own := changelog.file_of(version)).unreleased:
        return own
    return changelog.files[-1] if changelog.files else None
