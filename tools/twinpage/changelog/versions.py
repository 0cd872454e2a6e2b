"""Versions, by PEP 440 and by Semantic Versioning, and which one comes next."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache, total_ordering

from twinpage.changelog.entries import ChangelogEntry
from twinpage.runtime.regex import lazy_regex

_SEMVER_PRE = lazy_regex(r"v?(\d{1,9})\.(\d{1,9})\.(\d{1,9})-([A-Za-z]+)(?:[.-]?(\d{1,9}))?(?:\+[\w.-]+)?")
_IN_PYTHON = {"dev": ".dev", "alpha": "a", "beta": "b", "rc": "rc"}
"""The labels that PEP 440 has, in its order."""
_LABELS = {"a": "alpha", "b": "beta", "c": "rc"}
_LONGEST = 100


@total_ordering
@dataclass(frozen=True)
class Version:
    """Two spellings of one version are equal: `2.1` and `2.1.0`, or `2.0.0rc1` and `2.0.0-rc.1`."""

    major: int
    minor: int
    patch: int
    label: str = ""
    """Of a pre-release: `dev`, `alpha`, `beta`, `rc`, or any other word that SemVer allows."""
    number: int = 0
    suffix: tuple[int, ...] = ()
    """What follows in `1.2.3.4` or `1.2.3.post1`. twinpage reads these, and never proposes one."""
    text: str = field(default="", compare=False)
    """How it is spelt, if not as SemVer would."""

    @staticmethod
    @lru_cache(1024)
    def parse(text: str) -> "Version | None":
        """None for what neither standard allows, and for an epoch."""
        from packaging import version

        if len(text) > _LONGEST:
            return None
        spelt = text.removeprefix("v")
        try:
            read = version.Version(text)
        except version.InvalidVersion:
            found = _SEMVER_PRE.fullmatch(text)
            if not found:
                return None
            major, minor, patch, label, number = found.groups()
            return Version(
                int(major), int(minor), int(patch), normalize_label(label), int(number or 0), (), spelt
            )
        if read.epoch or (re.search(r"-\d+$", text) and not read.pre):  # SemVer's `1.0.0-1` is before 1.0.0
            return None
        label, number = read.pre or (
            ("", 0) if read.dev is None or read.is_postrelease else ("dev", read.dev)
        )
        suffix = (*read.release[3:], *([read.post] if read.post is not None else []))
        return Version(read.major, read.minor, read.micro, normalize_label(label), number, suffix, spelt)

    def __str__(self) -> str:
        return self.text or self.semver

    def __lt__(self, other: "Version") -> bool:
        return self._order < other._order

    @property
    def semver(self) -> str:
        if self.suffix:
            return self.text
        return f"{self.major}.{self.minor}.{self.patch}" + (
            f"-{self.label}.{self.number}" if self.label else ""
        )

    @property
    def pep440(self) -> str | None:
        """None for a label that Python's packages cannot have."""
        if not self.label:
            return str(self)
        return f"{self.final}{_IN_PYTHON[self.label]}{self.number}" if self.label in _IN_PYTHON else None

    @property
    def final(self) -> "Version":
        """The release that a pre-release leads to."""
        return Version(self.major, self.minor, self.patch)

    @property
    def series(self) -> str:
        return f"{self.major}.{self.minor}.x"

    @property
    def _order(self) -> tuple[int, int, int, bool, bool, str, int, tuple[int, ...]]:
        stage = not self.label, self.label != "dev", self.label, self.number
        return (self.major, self.minor, self.patch, *stage, self.suffix)


FIRST = Version(0, 1, 0)


def normalize_label(word: str) -> str:
    return _LABELS.get(word.lower(), word.lower())


def next_version(latest: Version | None, entries: Iterable[ChangelogEntry]) -> Version:
    """The version that these entries call for, by Semantic Versioning.

    After a pre-release that is its final release, unless the entries call for more than that one allows.
    """
    if latest is None:
        return FIRST
    groups = {"Removed" if entry.breaking else entry.group for entry in entries}
    major, minor, patch = latest.major, latest.minor, latest.patch
    if "Removed" in groups and major:
        return latest.final if latest.label and not (minor or patch) else Version(major + 1, 0, 0)
    if groups <= {"Fixed", "Security"}:
        return latest.final if latest.label else Version(major, minor, patch + 1)
    return latest.final if latest.label and not patch else Version(major, minor + 1, 0)


def next_pre_release(final: Version, label: str, released: Version | None, stated: Version | None) -> Version:
    """The first with this label after the last release, or the one that the project's files already state."""
    wanted = replace(final.final, label=normalize_label(label), number=1)
    numbers = (
        version.number + is_used
        for version, is_used in ((released, True), (stated, False))
        if version and (version.final, version.label) == (wanted.final, wanted.label)
    )
    return replace(wanted, number=max(numbers, default=1))
