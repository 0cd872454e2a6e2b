"""A project's changelog files: where they are, what they hold, and which one takes new entries."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from twinpage.changelog.document import UNRELEASED, ChangelogDocument, parse
from twinpage.changelog.editing import insert_entries, new_changelog
from twinpage.changelog.entries import ChangelogEntry
from twinpage.changelog.tags import detect_tag_form, find_version_tags
from twinpage.changelog.versions import FIRST, Version, next_version
from twinpage.markdown.encoding import FileFormat, decode_verbatim, encode
from twinpage.messages.errors import TwinpageError, Unreadable
from twinpage.project.project import Project
from twinpage.runtime.regex import lazy_regex
from twinpage.store.changes import FileChange

_RESPELT, _COMPARED = 0.85, 1000
"""An entry that keeps this share of its first so many characters is the same entry."""
_SERIES = "{series}"
_PER_SERIES = f"docs/changelogs/{_SERIES}.md"
_SINGLE = lazy_regex(r"(?i)(?:docs/)?(?:changelog|changes|history)(?:\.en(?:[-_]us)?)?\.md")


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
    path: str
    data: bytes | None
    """None while the file does not exist."""
    text: str
    """With each line's own ending, and without a BOM."""
    form: FileFormat

    @classmethod
    def of(cls, path: str, data: bytes, encoding: str) -> "ChangelogFile":
        return cls(path, data, *decode_verbatim(data, encoding))

    @cached_property
    def document(self) -> ChangelogDocument:
        return parse(self.text)

    @property
    def entries(self) -> list[WrittenEntry]:
        return [
            WrittenEntry(item.entry.group, item.entry.text, self.path, item.start + 1, section.name)
            for section in self.document.sections
            if section.name == UNRELEASED or re.search(r"\d", section.name)
            for item in section.items
        ]

    @property
    def unreleased(self) -> list[WrittenEntry]:
        return [entry for entry in self.entries if not entry.released]

    def changed_to(self, text: str) -> list[FileChange]:
        if text == self.text:
            return []
        return [FileChange(self.path, self.data, self.encoded(text))]

    def encoded(self, text: str) -> bytes:
        try:
            return encode(text, self.form)
        except TwinpageError as error:
            raise TwinpageError(f"cannot write {self.path}: {error.message}", error.help) from None


class Changelog:
    """One file, or one for each series."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._pattern = project.config.changelog or _detect(project.tree.paths)
        self._series = _series_files(self._pattern, project.tree.paths)

    @cached_property
    def files(self) -> list[ChangelogFile]:
        """The files that exist, oldest series first."""
        paths = self._series.values() if _SERIES in self._pattern else [self._pattern]
        return [file for path in paths if (file := self.read(path))]

    @cached_property
    def latest_cut(self) -> Version | None:
        """The highest version that has a section."""
        for file in reversed(self.files):
            if versions := [version for section in file.document.sections if (version := section.version)]:
                return max(versions)
        return None

    @cached_property
    def latest(self) -> Version | None:
        """The highest version that has a section, or a tag in this history."""
        git, cut = self._project.git, [self.latest_cut] if self.latest_cut else []
        # Asking which tags are merged walks the history, so do it only when the answer matters.
        if git and [*self.tags][-1:] > cut and git.resolve(self._project.tip):
            return max([*cut, *find_version_tags(git.tags(self._project.tip), self.tag_form)], default=None)
        return self.latest_cut

    @cached_property
    def tag_form(self) -> str:
        """The configured form of a tag, or else the one that the existing tags have."""
        return self._form_of(self._tag_names)

    @cached_property
    def own_tag_form(self) -> str:
        """The form of the next tag. A maintenance branch keeps its own when later releases have another."""
        own = self._project.repository.tags(self._project.tip)
        return self._form_of(own) if find_version_tags(own, self.tag_form) else self.tag_form

    def _form_of(self, tags: Iterable[str]) -> str:
        sections = (section for file in self.files[-2:] for section in file.document.sections)
        known = {version for section in sections if (version := section.version)}
        return self._project.config.release.tag or detect_tag_form(tags, known)

    @cached_property
    def tags(self) -> dict[Version, str]:
        """Every version that has a tag, in this history or another."""
        return find_version_tags(self._tag_names, self.tag_form)

    @cached_property
    def _tag_names(self) -> list[str]:
        return self._project.git.tags() if self._project.git else []

    def version_for(self, entries: Iterable[ChangelogEntry]) -> Version:
        """The version that would ship these entries. A series that has a file but no release comes next."""
        opened = max(self._series, default=None)
        if self.latest is None:
            return opened or FIRST
        return max(next_version(self.latest, entries), opened or self.latest.final)

    def file_for(self, entries: Iterable[ChangelogEntry]) -> ChangelogFile:
        """The file that takes these entries. Once a series is opened, it takes all until its release."""
        if _SERIES not in self._pattern:
            return self.file_of(FIRST)
        opened = max(self._series, default=None)
        is_open = opened and (self.latest is None or opened > self.latest)
        return self.file_of(opened if opened and is_open else self.version_for(entries))

    def file_of(self, version: Version) -> ChangelogFile:
        """The file where this version belongs, which may not exist yet."""
        path = self._pattern.replace(_SERIES, version.series)
        if existing := next((file for file in self.files if file.path == path), None) or self.read(path):
            return existing
        series = version.series if _SERIES in self._pattern else None
        return self.new_file(path, new_changelog(series, self.files[-1].document if self.files else None))

    def new_file(self, path: str, text: str) -> ChangelogFile:
        """Return a file that does not exist yet, in the encoding that it will be read in."""
        return ChangelogFile(path, None, text, FileFormat(self._project.encoding_of(path)))

    def read(self, path: str) -> ChangelogFile | None:
        try:
            data = self._project.tree.read(path)
            return None if data is None else ChangelogFile.of(path, data, self._project.encoding_of(path))
        except Unreadable as error:
            raise TwinpageError(f"{path} {error.message}", error.help) from None


def add_entries(project: Project, entries: Sequence[ChangelogEntry]) -> list[FileChange]:
    """The change that puts these entries under Unreleased: none, when they are there already."""
    changelog = Changelog(project)
    waiting = {entry.key for file in changelog.files[-2:] for entry in file.unreleased}
    entries = [entry for entry in entries if entry.key not in waiting]
    if not entries:
        return []
    file = changelog.file_for(entries)
    if re.search(r"(?m)^<{7} ", file.text):
        raise TwinpageError(f"{file.path} holds conflict markers", "resolve the conflict, then try again")
    return file.changed_to(insert_entries(file.text, entries))


def find_added_entries(before: Project, after: Project) -> list[WrittenEntry]:
    """The entries that `after` has and `before` lacks.

    Wrapping an entry anew, moving it (as a release does) mending a typo in it and rewording a released one
    add nothing.
    """
    old_files, new_files = Changelog(before).files, Changelog(after).files
    old = [entry for file in old_files if file not in new_files for entry in file.entries]
    new = [entry for file in new_files if file not in old_files for entry in file.entries]
    old, new = _unmatched(old, new, lambda entry: (entry.section, entry.key))
    old, new = _unmatched(old, new, lambda entry: entry.key)
    for gone in (entry for entry in old if not entry.released):
        if respelt := next((entry for entry in new if _is_respelling(gone.text, entry.text)), None):
            new.remove(respelt)
    released = [entry for entry in old if entry.released]
    return _unmatched(released, new, lambda entry: (entry.section, entry.group))[1]


def _is_respelling(old: str, new: str) -> bool:
    from difflib import SequenceMatcher

    return SequenceMatcher(None, old[:_COMPARED], new[:_COMPARED]).ratio() >= _RESPELT


def _unmatched(
    old: list[WrittenEntry], new: list[WrittenEntry], key: Callable[[WrittenEntry], Hashable]
) -> tuple[list[WrittenEntry], list[WrittenEntry]]:
    """What is left of each side when entries with equal keys are struck out, one for one."""

    def surplus(entries: list[WrittenEntry], others: list[WrittenEntry]) -> list[WrittenEntry]:
        available = Counter(map(key, others))
        left = []
        for entry in entries:
            available[key(entry)] -= 1
            if available[key(entry)] < 0:
                left.append(entry)
        return left

    return surplus(old, new), surplus(new, old)


def _detect(paths: Set[str]) -> str:
    if _series_files(_PER_SERIES, paths):
        return _PER_SERIES
    singles = filter(_SINGLE.fullmatch, paths)
    return min(singles, key=lambda path: ("/" in path, path.lower()), default=_PER_SERIES)


def _series_files(pattern: str, paths: Iterable[str]) -> dict[Version, str]:
    """The files that exist, oldest first, each by the first version of its series."""
    if _SERIES not in pattern:
        return {}
    name = re.compile(re.escape(pattern).replace(re.escape(_SERIES), r"([0-9]{1,9})\.([0-9]{1,9})\.x"))
    matches = filter(None, map(name.fullmatch, paths))
    return dict(sorted((Version(int(match[1]), int(match[2]), 0), match[0]) for match in matches))
