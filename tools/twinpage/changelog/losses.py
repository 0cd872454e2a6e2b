"""Find the released sections that a change takes out of a project's changelog.

First the sections that have left a file are listed, and then each is looked for in the other files. A
changelog may have several *editions*: the main one, and one for each translation. Each must keep its own
copy of a section, in one of its files or in an *archive*, which is any other file named like a changelog.

    1.0.0 leaves                         and is now in       so it is
    CHANGELOG.md                         docs/history.md     archived, if it was not there before
    CHANGELOG.md                         CHANGELOG.zh.md     lost, if that edition had it all along
    CHANGELOG.md and CHANGELOG.zh.md     docs/history.md     lost, since one copy cannot stand for two
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Set
from typing import NamedTuple

from twinpage.changelog.document import Section
from twinpage.changelog.files import Changelog
from twinpage.changelog.versions import Version
from twinpage.messages.errors import TwinpageError
from twinpage.project.patterns import is_markdown
from twinpage.project.project import Project
from twinpage.runtime.regex import lazy_regex

_ARCHIVE = lazy_regex(r"(?i)change[-_]?log|changes|history|releases?(?![a-z])|news")
"""In the path of a file that old sections may be moved to."""
_RELEASE_NUMBER = lazy_regex(r"\[?(\d+[.-]\d[\w.+-]*)")
"""At the start of a released section's heading: `[1.2.0]`, or `2024-05-01`."""
_MAIN_EDITION = ""

_ReleaseId = Version | str
"""A version, or the date or other number that a project's headings have instead."""


class LostSection(NamedTuple):
    """A released section, and the file that it was in."""

    name: str
    file: str


def find_lost_sections(before: Project, after: Project, touched: Set[str]) -> list[LostSection]:
    """List the released sections that are gone or emptied in `after`, and did not move to another file."""
    if not any(map(is_markdown, touched)):
        return []
    old = Changelog(before)
    new = Changelog(after)
    old_editions = _map_editions(before, old)
    removed = _find_removed_sections(old, new, sorted(old_editions.keys() & touched))
    if not removed:
        return []
    new_editions = _map_editions(after, new)
    archives = [path for path in touched if is_markdown(path) and _ARCHIVE.search(path)]
    # Without a changelog that twinpage still finds, the file was not archived but renamed away.
    destinations = {*new_editions, *archives} if new.files else set()
    releases_after = {path: _read_releases(new, path) for path in destinations}
    releases_before = {path: _read_releases(old, path) for path in destinations}

    lost: list[LostSection] = []
    for release, sections in removed.items():
        missing_by_edition = {old_editions[section.file]: section for section in sections}
        other_files = destinations - {section.file for section in sections}
        holders = [path for path in other_files if release in releases_after[path]]
        archived_copies = 0
        for path in holders:
            edition = new_editions.get(path)
            if edition in missing_by_edition:  # It has only moved within its edition.
                del missing_by_edition[edition]
            elif release not in releases_before[path]:
                archived_copies += 1
        # An archive does not say its language, so a release that leaves two editions must arrive twice.
        if len(missing_by_edition) > archived_copies:
            lost += missing_by_edition.values()
    return lost


def _find_removed_sections(
    old: Changelog, new: Changelog, paths: list[str]
) -> dict[_ReleaseId, list[LostSection]]:
    """Find the sections that these files no longer hold, or hold only as an empty heading."""
    removed: dict[_ReleaseId, list[LostSection]] = defaultdict(list)
    for path in paths:
        kept = _read_releases(new, path)
        for release, section in _read_releases(old, path).items():
            if release in kept:
                is_removed = _has_text(section) and not _has_text(kept[release])
            elif kept:
                is_removed = not _is_superseded(section, kept, new, path)
            else:  # The file is gone, cannot be read, or has no release left.
                is_removed = True
            if is_removed:
                removed[release].append(LostSection(section.name, path))
    return removed


def _map_editions(project: Project, changelog: Changelog) -> dict[str, str]:
    """Map each file of the changelog to its edition: the main one, a language, or else its own path."""
    editions = {}
    for file in changelog.files:
        # CHANGELOG.zh-CN.md and CHANGELOG-1.x.md belong to CHANGELOG.md, whether or not they are paired.
        stem = posixpath.splitext(file.path)[0]
        for path in project.tree.paths:
            if path.startswith(stem) and re.fullmatch(r"[._-][^/]+\.md", path.removeprefix(stem)):
                editions[path] = path
        if page := project.pages.page_of(file.path):
            editions |= {path: language.code for path, language in page.languages.items()}
    return editions | {file.path: _MAIN_EDITION for file in changelog.files}


def _read_releases(changelog: Changelog, path: str) -> dict[_ReleaseId, Section]:
    """Read the released sections of a file. One that is missing or cannot be read has none."""
    try:
        file = changelog.read(path)
    except TwinpageError:
        return {}
    if file is None:
        return {}
    releases: dict[_ReleaseId, Section] = {}
    for section in file.document.sections:
        if number := _RELEASE_NUMBER.match(section.name):
            release = section.version or number[1]
            # Of two headings for one release, take the first that has text.
            if release not in releases or not _has_text(releases[release]):
                releases[release] = section
    return releases


def _has_text(section: Section) -> bool:
    return any(not group.is_empty for group in section.groups)


def _is_superseded(
    section: Section, kept: dict[_ReleaseId, Section], changelog: Changelog, path: str
) -> bool:
    """Tell whether a section may go, for one of two reasons.

    It is a pre-release such as 2.0.0-rc.1, and the file has 2.0.0. Or its release was called off before it
    was tagged, and all its entries are back under Unreleased.
    """
    version = section.version
    if version is None:
        return False
    if version.label and version.final in kept:
        return True
    file = changelog.read(path)
    unreleased = {entry.key for entry in file.unreleased} if file else set()
    is_unreleased_again = bool(section.items) and all(item.entry.key in unreleased for item in section.items)
    return is_unreleased_again and bool(changelog.tags) and version > max(changelog.tags)
