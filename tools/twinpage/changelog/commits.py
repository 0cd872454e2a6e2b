"""A branch's commits, and what Conventional Commits makes of their messages."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from twinpage.git.branch import Branch
from twinpage.git.history import FileEdit, commits_between
from twinpage.git.repository import Git
from twinpage.runtime.regex import lazy_regex

_SUBJECT = lazy_regex(r"(?i)(?!wip\b)([a-z]+)(?:\(([^()]+)\))?(!)?: +(\S.*)")
_FOOTER = lazy_regex(r"(?:BREAKING CHANGE|[\w-]+)(?::(?: |$)| #)")


class Subject(NamedTuple):
    """A conventional subject: `type(scope)!: description`."""

    type: str
    scope: str | None
    breaking: bool
    description: str


@dataclass(frozen=True)
class Commit:
    id: str
    subject: str
    body: str = ""
    edits: tuple[FileEdit, ...] = ()

    @cached_property
    def conventional(self) -> Subject | None:
        return parse_subject(self.subject)

    @property
    def breaking(self) -> bool:
        subjects = filter(None, (self.conventional, *self.squashed))
        return any(subject.breaking for subject in subjects) or bool(self.breaking_notes)

    @cached_property
    def squashed(self) -> list[Subject]:
        """The conventional subjects that a forge lists in the body of a squash merge."""
        return list(filter(None, map(parse_subject, re.findall(r"(?m)^\* (.*\S)", self.body))))

    @property
    def breaking_notes(self) -> list[str]:
        return self._footers("BREAKING[ -]CHANGES?:", wraps=True)

    @property
    def changelog_trailers(self) -> list[str]:
        return [value for value in self._footers("(?i)changelog:", wraps=False) if value]

    def _footers(self, token: str, wraps: bool) -> list[str]:
        """A value runs on over indented lines, and if it `wraps`, up to a blank line or the next footer."""
        values: list[list[str]] = []
        is_open = False
        for line in self.body.splitlines():
            if start := re.match(token, line):
                values.append([line[start.end() :]])
                is_open = True
            elif is_open and line.strip() and (line[0].isspace() or (wraps and not _FOOTER.match(line))):
                values[-1].append(line)
            else:
                is_open = False
        return [" ".join(" ".join(lines).split()) for lines in values]


def parse_subject(subject: str) -> Subject | None:
    """None when the subject is not conventional."""
    match = _SUBJECT.fullmatch(subject)
    return Subject(match[1].lower(), match[2], bool(match[3]), match[4]) if match else None


def read_commits(git: Git, branch: Branch) -> list[Commit]:
    """The commits that the base lacks, oldest first, without merges."""
    entries = commits_between(git, branch.base_commit, branch.head)
    return [Commit(id, subject, body, tuple(edits)) for id, subject, body, edits in entries]
