"""Versions, their tags, and which one comes next."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from twinpage.changelog.entries import Entry
from twinpage.project.git import Git

_VERSION = re.compile(r"v?([0-9]{1,9})\.([0-9]{1,9})\.([0-9]{1,9})")


class Version(NamedTuple):
    major: int
    minor: int
    patch: int

    @classmethod
    def parse(cls, text: str) -> "Version | None":
        """`1.2.3` or `v1.2.3`. A pre-release is not a version."""
        match = _VERSION.fullmatch(text)
        return cls(*map(int, match.groups())) if match else None

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}.{self.patch}"

    @property
    def tag(self) -> str:
        return f"v{self}"

    @property
    def series(self) -> str:
        return f"{self.major}.{self.minor}.x"


FIRST = Version(0, 1, 0)


def next_version(latest: Version | None, entries: Iterable[Entry]) -> Version:
    """The version that these entries call for, by Semantic Versioning."""
    if latest is None:
        return FIRST
    groups = {"Removed" if entry.breaking else entry.group for entry in entries}
    if "Removed" in groups and latest.major:
        return Version(latest.major + 1, 0, 0)
    if groups <= {"Fixed", "Security"}:
        return latest._replace(patch=latest.patch + 1)
    return Version(latest.major, latest.minor + 1, 0)


def version_tags(git: Git, merged: str | None = None) -> dict[Version, str]:
    """The tags that are versions, oldest first: all, or those in the history of the commit `merged`."""
    only = [f"--merged={merged}"] if merged else []
    names = git.run("for-each-ref", "--format=%(refname:strip=2)", *only, "refs/tags").split()
    return dict(sorted((version, name) for name in names if (version := Version.parse(name))))
