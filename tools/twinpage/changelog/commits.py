"""A branch's commits, and what Conventional Commits makes of their messages."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from twinpage.project.branch import Branch
from twinpage.project.git import Git

_SUBJECT = re.compile(r"(?i)(?!wip\b)([a-z]+)(?:\(([^()]+)\))?(!)?: +(\S.*)")
_FOOTER = re.compile(r"(?:BREAKING CHANGE|[\w-]+)(?::(?: |$)| #)")


class Subject(NamedTuple):
    """A conventional subject: `type(scope)!: description`."""

    type: str
    scope: str | None
    breaking: bool
    description: str


class Edit(NamedTuple):
    """What a commit did to one file."""

    path: str
    old_path: str
    """The same as `path`, unless the file was renamed."""
    before: str | None
    after: str | None
    """Blob ids: None where the file does not exist."""


@dataclass(frozen=True)
class Commit:
    id: str
    subject: str
    body: str = ""
    edits: tuple[Edit, ...] = ()

    @cached_property
    def conventional(self) -> Subject | None:
        return parse_subject(self.subject)

    @property
    def breaking(self) -> bool:
        return bool(self.conventional and self.conventional.breaking) or bool(self.breaking_notes)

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
    fields = git.fields(
        *("log", "-z", "--reverse", "--topo-order", "--no-merges", "--encoding=UTF-8"),
        *("--format=%H%x00%s%x00%b", "--raw", "--root", "--no-abbrev", "-M"),
        *(f"{branch.base_commit}..{branch.head}", "--"),
    )
    found: list[tuple[str, str, str, list[Edit]]] = []
    rest = iter(fields)
    for field in rest:
        if field.lstrip().startswith(":"):
            _, _, before, after, status = field.split()
            old_path = next(rest)
            path = next(rest) if status.startswith("R") else old_path
            found[-1][3].append(Edit(path, old_path, _blob(before), _blob(after)))
        else:
            found.append((field.strip(), next(rest, ""), next(rest, "").strip(), []))
    return [Commit(id, subject, body, tuple(edits)) for id, subject, body, edits in found]


def _blob(id: str) -> str | None:
    return id if id.strip("0") else None
