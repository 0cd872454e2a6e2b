"""A branch's commits, and what Conventional Commits makes of their messages."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from twinpage.git.branch import Branch
from twinpage.git.history import FileEdit, commits_between
from twinpage.git.repository import Git
from twinpage.runtime.regex import lazy_regex

_SUBJECT = lazy_regex(
    r"""
    (?!wip\b) (?P<type>[a-z]+)    # feat
    (?:\((?P<scope>[^()]+)\))?    # (cli)
    (?P<breaking>!)?
    :\ + (?P<description>\S.*)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_FOOTER = lazy_regex(r"(?:BREAKING CHANGE|[\w-]+)(?::(?: |$)| #)")


class Subject(NamedTuple):
    """A conventional subject: `type(scope)!: description`."""

    type: str
    scope: str | None
    breaking: bool
    description: str

    def __str__(self) -> str:
        scope = f"({self.scope})" if self.scope else ""
        mark = "!" if self.breaking else ""
        return f"{self.type}{scope}{mark}: {self.description}"


@dataclass(frozen=True)
class Commit:
    """A commit's message and the files that it changed."""

    id: str
    subject: str
    body: str = ""
    edits: tuple[FileEdit, ...] = ()

    @cached_property
    def conventional(self) -> Subject | None:
        """The subject's parts, or None if it is not conventional."""
        return parse_subject(self.subject)

    @property
    def description(self) -> str:
        """The subject without its type and scope."""
        return self.conventional.description if self.conventional else self.subject

    @property
    def breaking(self) -> bool:
        """Whether its subject, a squashed subject or a footer marks it as breaking."""
        subjects = filter(None, (self.conventional, *self.squashed))
        return any(subject.breaking for subject in subjects) or bool(self.breaking_notes)

    @cached_property
    def squashed(self) -> list[Subject]:
        """The conventional subjects that a forge lists in the body of a squash merge."""
        return list(filter(None, map(parse_subject, re.findall(r"(?m)^\* (.*\S)", self.body))))

    @property
    def breaking_notes(self) -> list[str]:
        """The text of each `BREAKING CHANGE:` footer."""
        return self._read_footers("BREAKING[ -]CHANGES?:", wraps=True)

    @property
    def changelog_trailers(self) -> list[str]:
        """The text of each `Changelog:` trailer that has any."""
        return [value for value in self._read_footers("(?i)changelog:", wraps=False) if value]

    def _read_footers(self, token: str, wraps: bool) -> list[str]:
        """Return the value of each footer that starts with the pattern `token`.

        A value runs on over indented lines, and if it `wraps`, up to a blank line or the next footer.
        """
        values: list[list[str]] = []
        is_open = False
        for line in self.body.splitlines():
            if start := re.match(token, line):
                values.append([line[start.end() :]])
                is_open = True
            elif is_open and _continues_footer(line, wraps):
                values[-1].append(line)
            else:
                is_open = False
        return [" ".join(" ".join(lines).split()) for lines in values]


def parse_subject(subject: str) -> Subject | None:
    """Split a conventional subject into its parts. Return None for any other."""
    match = _SUBJECT.fullmatch(subject)
    if match is None:
        return None
    return Subject(match["type"].lower(), match["scope"], bool(match["breaking"]), match["description"])


def read_commits(git: Git, branch: Branch) -> list[Commit]:
    """Read the commits that the base lacks, oldest first, without merges."""
    entries = commits_between(git, branch.base_commit, branch.head)
    return [Commit(entry.id, entry.subject, entry.body, tuple(entry.edits)) for entry in entries]


def _continues_footer(line: str, wraps: bool) -> bool:
    if not line.strip():
        return False
    return line[0].isspace() or (wraps and not _FOOTER.match(line))
