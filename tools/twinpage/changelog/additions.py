"""Find the entries that one state of a project has added to the changelog of another."""

from collections import Counter
from collections.abc import Callable, Hashable

from twinpage.changelog.files import Changelog, ChangelogFile, WrittenEntry
from twinpage.project.project import Project

# An entry that keeps this share of its opening characters is the same entry, with a typo mended.
_MIN_SIMILARITY = 0.85
_COMPARED_LENGTH = 1000

_EntryKey = Callable[[WrittenEntry], Hashable]


def find_added_entries(before: Project, after: Project) -> list[WrittenEntry]:
    """Return the entries that `after` has and `before` lacks.

    These add nothing: wrapping an entry anew, moving it as a release does, mending a typo in it, and
    rewording a released one.
    """
    old_files = Changelog(before).files
    new_files = Changelog(after).files
    old = _collect_entries(old_files, unless_in=new_files)
    new = _collect_entries(new_files, unless_in=old_files)
    old, new = _drop_shared(old, new, lambda entry: (entry.section, entry.key))  # those that stayed
    old, new = _drop_shared(old, new, lambda entry: entry.key)  # those that moved
    for removed in old:
        if not removed.released and (mended := _find_similar(removed, new)):
            new.remove(mended)
    removed_from_releases = [entry for entry in old if entry.released]
    return _subtract(new, removed_from_releases, lambda entry: (entry.section, entry.group))


def _collect_entries(files: list[ChangelogFile], unless_in: list[ChangelogFile]) -> list[WrittenEntry]:
    entries = []
    for file in files:
        if file not in unless_in:
            entries += file.entries
    return entries


def _drop_shared(
    old: list[WrittenEntry], new: list[WrittenEntry], key: _EntryKey
) -> tuple[list[WrittenEntry], list[WrittenEntry]]:
    return _subtract(old, new, key), _subtract(new, old, key)


def _subtract(entries: list[WrittenEntry], others: list[WrittenEntry], key: _EntryKey) -> list[WrittenEntry]:
    """Return what is left of `entries` when each of `others` strikes out one with the same key."""
    strikes = Counter(map(key, others))
    left = []
    for entry in entries:
        if strikes[key(entry)]:
            strikes[key(entry)] -= 1
        else:
            left.append(entry)
    return left


def _find_similar(entry: WrittenEntry, candidates: list[WrittenEntry]) -> WrittenEntry | None:
    from difflib import SequenceMatcher

    for candidate in candidates:
        matcher = SequenceMatcher(None, entry.text[:_COMPARED_LENGTH], candidate.text[:_COMPARED_LENGTH])
        if matcher.ratio() >= _MIN_SIMILARITY:
            return candidate
    return None
