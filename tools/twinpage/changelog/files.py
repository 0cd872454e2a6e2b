"""A project's changelog files: where they are, what they hold, and which one takes new entries."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from twinpage.changelog.document import UNRELEASED, ChangelogDocument, parse
from twinpage.changelog.editing import insert_entries, start_changelog
from twinpage.changelog.entries import ChangelogEntry
from twinpage.changelog.tags import detect_tag_form, find_version_tags
from twinpage.changelog.versions import FIRST_VERSION, Version, next_version
from twinpage.markdown.encoding import FileFormat, decode_verbatim, encode
from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.project.project import Project
from twinpage.project.tree import Tree
from twinpage.runtime.regex import lazy_regex
from twinpage.store.changes import FileChange

_REMEMBERED_TREES = 4  # The gate asks about the same few again and again.
_SERIES = "{series}"
_DEFAULT_PATTERN = f"docs/changelogs/{_SERIES}.md"
_SINGLE_FILE = lazy_regex(
    r"""
    (?:docs/)? (?:changelog|changes|history)
    (?:\.en(?:[-_]us)?)?  # CHANGELOG.en-US.md
    \.md
    """,
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class WrittenEntry(ChangelogEntry):
    """An entry that stands in a file."""

    file: str
    line: int
    section: str
    """`Unreleased`, or a version as its heading spells it, without a `v`."""

    @property
    def released(self) -> bool:
        return self.section != UNRELEASED


@dataclass(frozen=True)
class ChangelogFile:
    """One file of a changelog, with what it takes to write it back in the same encoding."""

    path: str
    data: bytes | None
    """None while the file does not exist."""
    text: str
    """With each line's own ending, and without a BOM."""
    file_format: FileFormat

    @classmethod
    def decode(cls, path: str, data: bytes, encoding: str) -> "ChangelogFile":
        """Decode a file's bytes. Raise Unreadable if they are not in the encoding."""
        return cls(path, data, *decode_verbatim(data, encoding))

    @cached_property
    def document(self) -> ChangelogDocument:
        return parse(self.text)

    @property
    def entries(self) -> list[WrittenEntry]:
        """The entries under Unreleased and under each release. Other sections' lists are not entries."""
        entries = []
        for section in self.document.sections:
            if section.name == UNRELEASED or re.search(r"\d", section.name):
                for item in section.items:
                    line = item.start + 1
                    entries.append(
                        WrittenEntry(item.entry.group, item.entry.text, self.path, line, section.name)
                    )
        return entries

    @property
    def versions(self) -> list[Version]:
        """The versions that have a section."""
        return list(filter(None, (section.version for section in self.document.sections)))

    @property
    def unreleased(self) -> list[WrittenEntry]:
        return [entry for entry in self.entries if not entry.released]

    def plan_change(self, text: str) -> list[FileChange]:
        """Return the change that gives the file this text, or none if it has it."""
        if text == self.text:
            return []
        return [FileChange(self.path, self.data, self.encode(text))]

    def encode(self, text: str) -> bytes:
        """Encode a new text as the file is encoded."""
        try:
            return encode(text, self.file_format)
        except TwinpageError as error:
            raise TwinpageError(f"cannot write {self.path}: {error.message}", error.help) from None


class Changelog:
    """A project's changelog: one file, or one file for each series such as 1.2.x."""

    def __init__(self, project: Project) -> None:
        self._project = project

    @cached_property
    def files(self) -> list[ChangelogFile]:
        """The files that exist, oldest series first."""
        paths = self._series_paths.values() if _SERIES in self._pattern else [self._pattern]
        return list(filter(None, map(self.read, paths)))

    @property
    def recent_files(self) -> list[ChangelogFile]:
        """The newest file and the one before it, which has the last release if the newest is just opened."""
        return self.files[-2:]

    @cached_property
    def latest_section(self) -> Version | None:
        """The highest version that has a section."""
        for file in reversed(self.files):
            if versions := file.versions:
                return max(versions)
        return None

    @cached_property
    def latest(self) -> Version | None:
        """The highest version that has a section, or a tag in this history."""
        git = self._project.git
        # Asking which tags are merged walks the history, so do it only when the answer matters.
        has_higher_tag = self.tags and (self.latest_section is None or max(self.tags) > self.latest_section)
        if not (git and has_higher_tag and git.resolve(self._project.tip)):
            return self.latest_section
        versions = [self.latest_section] if self.latest_section else []
        versions += find_version_tags(git.tags(self._project.tip), self.tag_form)
        return max(versions, default=None)

    @cached_property
    def tags(self) -> dict[Version, str]:
        """Every version that has a tag, in this history or another."""
        return find_version_tags(self._tag_names, self.tag_form)

    @cached_property
    def tag_form(self) -> str:
        """The configured form of a tag, or else the one that the existing tags have."""
        return self._choose_tag_form(self._tag_names)

    @cached_property
    def next_tag_form(self) -> str:
        """The form of the next tag. A maintenance branch keeps its own when later releases have another."""
        tags_in_history = self._project.repository.tags(self._project.tip)
        if find_version_tags(tags_in_history, self.tag_form):
            return self._choose_tag_form(tags_in_history)
        return self.tag_form

    def version_for(self, entries: Iterable[ChangelogEntry]) -> Version:
        """Return the version that would ship these entries. A series with a file but no release is next."""
        newest_series = max(self._series_paths, default=None)
        if self.latest is None:
            return newest_series or FIRST_VERSION
        return max(next_version(self.latest, entries), newest_series or self.latest.final)

    def file_for(self, entries: Iterable[ChangelogEntry]) -> ChangelogFile:
        """Return the file that takes these entries. A series that is opened takes all until its release."""
        if _SERIES not in self._pattern:
            return self.file_of(FIRST_VERSION)  # Any version gives the one file.
        newest_series = max(self._series_paths, default=None)
        if newest_series and (self.latest is None or newest_series > self.latest):
            return self.file_of(newest_series)
        return self.file_of(self.version_for(entries))

    def file_of(self, version: Version) -> ChangelogFile:
        """Return the file where this version belongs, which may not exist yet."""
        path = self._pattern.replace(_SERIES, version.series)
        for file in self.files:
            if file.path == path:
                return file
        if existing := self.read(path):
            return existing
        series = version.series if _SERIES in self._pattern else None
        previous = self.files[-1].document if self.files else None
        return self.new_file(path, start_changelog(series, previous))

    def new_file(self, path: str, text: str) -> ChangelogFile:
        """Return a file that does not exist yet, in the encoding that it will be read in."""
        return ChangelogFile(path, None, text, FileFormat(self._project.encoding_of(path)))

    def read(self, path: str) -> ChangelogFile | None:
        """Read any file of the project as a changelog. Return None if it does not exist."""
        try:
            data = self._project.tree.read(path)
            return None if data is None else ChangelogFile.decode(path, data, self._project.encoding_of(path))
        except Unreadable as error:
            raise TwinpageError(f"{path} {error.message}", error.help) from None

    @cached_property
    def _pattern(self) -> str:
        """The changelog's path, which may have `{series}` in it."""
        return self._project.config.changelog or _detect_pattern(self._project.tree)

    @cached_property
    def _series_paths(self) -> Mapping[Version, str]:
        return _find_series_paths(self._pattern, self._project.tree)

    @cached_property
    def _tag_names(self) -> list[str]:
        return self._project.git.tags() if self._project.git else []

    def _choose_tag_form(self, tags: Iterable[str]) -> str:
        known_versions: set[Version] = set()
        for file in self.recent_files:
            known_versions.update(file.versions)
        return self._project.config.release.tag or detect_tag_form(tags, known_versions)


def add_entries(project: Project, entries: Sequence[ChangelogEntry]) -> list[FileChange]:
    """Return the change that puts these entries under Unreleased, or none if they are there already."""
    changelog = Changelog(project)
    waiting: set[str] = set()
    for file in changelog.recent_files:
        waiting.update(entry.key for entry in file.unreleased)
    entries = [entry for entry in entries if entry.key not in waiting]
    if not entries:
        return []
    file = changelog.file_for(entries)
    if re.search(r"(?m)^<{7} ", file.text):
        raise TwinpageError(f"{file.path} holds conflict markers", "resolve the conflict, then try again")
    return file.plan_change(insert_entries(file.text, entries))


@lru_cache(_REMEMBERED_TREES)
def _detect_pattern(tree: Tree) -> str:
    """Choose the changelog of a project that names none. A file at the root wins over one in `docs/`."""
    if _find_series_paths(_DEFAULT_PATTERN, tree):
        return _DEFAULT_PATTERN
    single_files = filter(_SINGLE_FILE.fullmatch, tree.paths)
    return min(single_files, key=lambda path: ("/" in path, path.lower()), default=_DEFAULT_PATTERN)


@lru_cache(_REMEMBERED_TREES)
def _find_series_paths(pattern: str, tree: Tree) -> Mapping[Version, str]:
    """Map the first version of each series to its file, oldest first."""
    if _SERIES not in pattern:
        return {}
    series_path = re.compile(re.escape(pattern).replace(re.escape(_SERIES), r"([0-9]{1,9})\.([0-9]{1,9})\.x"))
    series = []
    for path in tree.paths:
        if match := series_path.fullmatch(path):
            series.append((Version(major=int(match[1]), minor=int(match[2]), patch=0), path))
    return dict(sorted(series))
