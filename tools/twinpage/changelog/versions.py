"""Versions, by PEP 440 and by Semantic Versioning, and which one comes next."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache, total_ordering

from twinpage.changelog.entries import ChangelogEntry
from twinpage.runtime.regex import lazy_regex

_SEMVER_PRE_RELEASE = lazy_regex(
    r"""
    v? (\d{1,9}) \. (\d{1,9}) \. (\d{1,9})  # 1.2.0
    - ([A-Za-z]+) (?:[.-]?(\d{1,9}))?       # -canary.3
    (?:\+[\w.-]+)?                          # +build.5
    """,
    re.VERBOSE,
)
_PEP440_LABELS = {"dev": ".dev", "alpha": "a", "beta": "b", "rc": "rc"}
"""The labels that PEP 440 has, and how it spells each."""
_SHORT_LABELS = {"a": "alpha", "b": "beta", "c": "rc"}
_MAX_LENGTH = 100


@total_ordering
@dataclass(frozen=True)
class Version:
    """A version number. Two spellings of one are equal: `2.1` and `2.1.0`, or `2.0.0rc1` and `2.0.0-rc.1`."""

    major: int
    minor: int
    patch: int
    label: str = ""
    """Of a pre-release: `dev`, `alpha`, `beta`, `rc`, or any other word that SemVer allows."""
    number: int = 0
    """Of a pre-release: the 1 of `rc1`."""
    suffix: tuple[int, ...] = ()
    """What follows in `1.2.3.4` or `1.2.3.post1`. twinpage reads these, and never proposes one."""
    text: str = field(default="", compare=False)
    """How it is spelt, if not as SemVer would."""

    @staticmethod
    @lru_cache(1024)
    def parse(text: str) -> "Version | None":
        """Read a version. Return None for what neither standard allows, and for an epoch."""
        from packaging import version

        if len(text) > _MAX_LENGTH:
            return None
        try:
            parsed = version.Version(text)
        except version.InvalidVersion:
            return _parse_semver_pre_release(text)
        # `1.0.0-1` comes before 1.0.0 in SemVer, and after it in PEP 440.
        is_ambiguous = re.search(r"-\d+$", text) and not parsed.pre
        if parsed.epoch or is_ambiguous:
            return None
        label, number = "", 0
        if parsed.pre:
            label, number = parsed.pre
        elif parsed.dev is not None and not parsed.is_postrelease:
            label, number = "dev", parsed.dev
        suffix = parsed.release[3:]
        if parsed.post is not None:
            suffix += (parsed.post,)
        return Version(
            major=parsed.major,
            minor=parsed.minor,
            patch=parsed.micro,
            label=normalize_label(label),
            number=number,
            suffix=suffix,
            text=text.removeprefix("v"),
        )

    def __str__(self) -> str:
        return self.text or self.semver

    def __lt__(self, other: "Version") -> bool:
        return self._sort_key < other._sort_key

    @property
    def semver(self) -> str:
        """Its spelling for Node and Rust: `2.0.0-rc.1`."""
        if self.suffix:
            return self.text
        numbers = f"{self.major}.{self.minor}.{self.patch}"
        return f"{numbers}-{self.label}.{self.number}" if self.label else numbers

    @property
    def pep440(self) -> str | None:
        """Its spelling for Python: `2.0.0rc1`. None for a label that Python's packages cannot have."""
        if not self.label:
            return str(self)
        if self.label not in _PEP440_LABELS:
            return None
        return f"{self.final}{_PEP440_LABELS[self.label]}{self.number}"

    @property
    def final(self) -> "Version":
        """The release that a pre-release leads to."""
        return Version(self.major, self.minor, self.patch)

    @property
    def series(self) -> str:
        """The name of its series, such as `1.2.x`."""
        return f"{self.major}.{self.minor}.x"

    @property
    def _sort_key(self) -> tuple[int, int, int, bool, bool, str, int, tuple[int, ...]]:
        # `dev` comes first, then the other labels by the alphabet, and the final release last.
        stage = not self.label, self.label != "dev", self.label, self.number
        return (self.major, self.minor, self.patch, *stage, self.suffix)


FIRST_VERSION = Version(0, 1, 0)


def normalize_label(word: str) -> str:
    """Return the one name of a pre-release's label: `a` and `Alpha` are `alpha`."""
    return _SHORT_LABELS.get(word.lower(), word.lower())


def next_version(latest: Version | None, entries: Iterable[ChangelogEntry]) -> Version:
    """Return the version that these entries call for, by Semantic Versioning.

    After a pre-release that is its final release, unless the entries call for more than that one allows.
    """
    if latest is None:
        return FIRST_VERSION
    groups = set()
    for entry in entries:
        groups.add("Removed" if entry.breaking else entry.group)
    # A pre-release has taken its step already: 2.0.0rc1 has room for a breaking change, and 1.3.0rc1 has not.
    if "Removed" in groups and latest.major > 0:
        bumped = Version(latest.major + 1, 0, 0)
        final_is_enough = latest.minor == 0 and latest.patch == 0
    elif groups <= {"Fixed", "Security"}:
        bumped = Version(latest.major, latest.minor, latest.patch + 1)
        final_is_enough = True
    else:
        bumped = Version(latest.major, latest.minor + 1, 0)
        final_is_enough = latest.patch == 0
    return latest.final if latest.label and final_is_enough else bumped


def next_pre_release(
    version: Version, label: str, last_release: Version | None, version_in_files: Version | None
) -> Version:
    """Return the next pre-release of `version` with this label.

    It follows the last release, or is the one that the project's files already state, whichever is higher.
    """
    pre_release = replace(version.final, label=normalize_label(label))
    numbers = []
    if last_release and _differ_only_in_number(last_release, pre_release):
        numbers.append(last_release.number + 1)
    if version_in_files and _differ_only_in_number(version_in_files, pre_release):
        numbers.append(version_in_files.number)
    return replace(pre_release, number=max(numbers, default=1))


def _differ_only_in_number(first: Version, second: Version) -> bool:
    return first.final == second.final and first.label == second.label


def _parse_semver_pre_release(text: str) -> Version | None:
    match = _SEMVER_PRE_RELEASE.fullmatch(text)
    if match is None:
        return None
    major, minor, patch, label, number = match.groups()
    return Version(
        major=int(major),
        minor=int(minor),
        patch=int(patch),
        label=normalize_label(label),
        number=int(number or 0),
        text=text.removeprefix("v"),
    )
