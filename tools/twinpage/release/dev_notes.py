"""The development notes in a release: the date in the version's heading, and the links to them."""

import re
from collections.abc import Sequence
from datetime import date

from twinpage.changelog.versions import Version
from twinpage.forge.model import Forge
from twinpage.landing.step_log import StepLog
from twinpage.landing.steps import not_applicable
from twinpage.markdown.blocks import Block, Kind
from twinpage.markdown.encoding import decode_verbatim, encode
from twinpage.messages.wording import listing
from twinpage.project.pairs import Page
from twinpage.project.project import Project
from twinpage.runtime.regex import lazy_regex
from twinpage.store.changes import FileChange

_DATE_PLACEHOLDER = lazy_regex(r"YYYY(?P<separator>[./-])MM\1DD")
_LINE_START = lazy_regex(r"(?<=\n)|(?<=\r)(?!\n)")
_VERSION_GOES_ON = r"\.?\d|-?(?:a|b|rc|alpha|beta|dev)\.?\d"  # 1.3.0 is not in 1.3.0.1 or 1.3.0rc1
_MAX_LINKED_NOTES = 5


def find_dev_notes(project: Project) -> list[Page]:
    """List the pages that are development notes, each once."""
    sources = [pair.source for pair in project.pairs if pair.kind == "dev-notes"]
    pages = filter(None, map(project.pages.page_of, sources))
    return list(dict.fromkeys(pages))


def date_dev_notes(
    log: StepLog, project: Project, notes: Sequence[Page], version: Version, today: date
) -> list[FileChange]:
    """Return the changes that fill in the date of each heading that names the version, in every language."""
    changes = []
    for note in notes:
        for path in note.languages:
            headings = list(filter(_is_undated, _find_version_headings(project, path, version)))
            if headings and (before := project.tree.read(path)):
                after = _fill_in_dates(before, project.encoding_of(path), headings, today)
                changes.append(FileChange(path, before, after))

    undated = _describe_undated_headings(project, notes)
    if changes:
        paths = [change.path for change in changes]
        log.note("dev-notes", "passed", f"the date of {version} goes in {listing(paths)}")
    elif undated and not version.label:
        detail = f"no undated heading names {version}, but these are undated"
        log.note("dev-notes", "warning", detail, *undated)
    else:
        log.put(not_applicable("dev-notes", f"no heading of {version} waits for its date"))
    return changes


def link_dev_notes(
    project: Project, forge: Forge, notes: Sequence[Page], version: Version, tag: str
) -> list[str]:
    """Link each note that has a heading for this version, or else those of its series, a line for each."""
    relevant = [note for note in notes if _find_version_headings(project, note.source, version)]
    if not relevant:
        relevant = [note for note in notes if f"/{version.series}." in f"/{note.source}"]
    lines = []
    for note in relevant[:_MAX_LINKED_NOTES]:
        links = []
        for path, language in note.languages.items():
            if path in project.tree.paths:
                links.append(f"[{language.name}]({forge.file_url(tag, path)})")
        lines.append(f"Development notes: {' · '.join(links)}")
    return lines


def _find_headings(project: Project, path: str) -> list[Block]:
    document = project.pages.document(path)
    if document is None:
        return []
    return [block for block in document.blocks if block.kind is Kind.HEADING]


def _find_version_headings(project: Project, path: str, version: Version) -> list[Block]:
    mention = re.compile(rf"(?<![\d.]){re.escape(str(version))}(?!{_VERSION_GOES_ON})")
    return [heading for heading in _find_headings(project, path) if mention.search(heading.source)]


def _is_undated(heading: Block) -> bool:
    return bool(_DATE_PLACEHOLDER.search(heading.source))


def _describe_undated_headings(project: Project, notes: Sequence[Page]) -> list[str]:
    lines = []
    for note in notes:
        for heading in filter(_is_undated, _find_headings(project, note.source)):
            lines.append(f"{note.source}:{heading.line} {heading.source}")
    return lines


def _fill_in_dates(data: bytes, encoding: str, headings: list[Block], day: date) -> bytes:
    def format_day(placeholder: re.Match[str]) -> str:
        return day.isoformat().replace("-", placeholder["separator"])

    text, file_format = decode_verbatim(data, encoding)
    lines = _LINE_START.split(text)
    for heading in headings:
        for index in range(heading.line - 1, heading.end_line):
            lines[index] = _DATE_PLACEHOLDER.sub(format_day, lines[index])
    return encode("".join(lines), file_format)
