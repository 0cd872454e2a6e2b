"""A pull request's title and description, from its commits, its files and the gate's findings alone."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from twinpage.changelog.areas import area_of
from twinpage.changelog.cancelling import surviving
from twinpage.changelog.commits import Commit
from twinpage.changelog.entries import BREAKING, Entry
from twinpage.landing.gate import Gate
from twinpage.landing.gate.pages import KINDS
from twinpage.landing.inert import code, prose
from twinpage.project.git import Git
from twinpage.report.terminal import clip, count, one_line, printable

# Each part has its own room, so that none can push out another. Together they stay under GitHub's 65,536.
SUMMARY_ROOM = 30_000
_CLOSING_ROOM, _CHANGELOG_ROOM, _STATUS_ROOM, _COMMITS_ROOM, _FILES_ROOM = 3_000, 8_000, 8_000, 9_000, 6_000

_WEIGHTS = ("feat", "fix", "perf", "refactor", "docs")
_CLOSING = re.compile(
    r"\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+"
    r"((?:[\w.-]{1,100}/[\w.-]{1,100})?#\d{1,9}|https?://[\w.:/-]{1,200}/issues/\d{1,9})\b",
    re.IGNORECASE | re.ASCII,
)
_PLAIN_WORD = re.compile(r"^[a-z]+(?:-[a-z]+)*(?=[ ,:]|$)")
"""Not `macOS` or `read_file`, which keep their case."""
_TRAILER = re.compile(r"(?:[A-Za-z]+(?:-[A-Za-z]+)+|Changelog|Refs): ")
_ESCAPE_OR_CODE = re.compile(r"\\([!-/:-@\[-`{-~])|`[^`]*`")
_OPENER = re.compile(r" {0,3}(?:(`{3,20}(?!.*`)|~{3,20})|<!--)")


class FileStat(NamedTuple):
    path: str
    old_path: str | None
    lines: tuple[int, int] | None
    """Added and removed; None for a binary file."""


def read_stats(git: Git, before: str, after: str) -> list[FileStat]:
    """From git, since a forge stops listing files and commits at some number."""
    fields = iter(git.fields("diff-tree", "-r", "-z", "--numstat", "-M", before, after))
    stats = []
    for field in fields:
        added, removed, path = field.split("\t", 2)
        old_path, path = (None, path) if path else (next(fields), next(fields))
        stats.append(FileStat(path, old_path, None if added == "-" else (int(added), int(removed))))
    return stats


def title_for(commits: Sequence[Commit], stats: Sequence[FileStat]) -> str:
    """The subject of the weightiest commit, as a Conventional Commit."""
    if not commits:
        return "chore: merge"
    lead = _lead(commits, stats)
    if subject := lead.conventional:
        kind, text = subject.type + (f"({subject.scope})" if subject.scope else ""), subject.description
    else:
        kind = "chore" if any(area_of(stat.path) == "product" for stat in stats) else "docs"
        text = lead.subject or "update"
    return clip(one_line(f"{kind}{'!' if lead.breaking else ''}: {text}"), 200)


def describe(gate: Gate, stats: Sequence[FileStat], summary: str | None = None) -> str:
    """`summary` is its author's own Markdown. Everything else that people wrote is made inert."""
    sections = {
        "Summary": [
            fit_markdown(summary, SUMMARY_ROOM) if summary else _summary(gate.commits, stats),
            _bullets(_closings(gate.commits), _CLOSING_ROOM),
        ],
        "Changelog": [_changelog(gate)],
        "Translations": [_bullets(_translations(gate), _STATUS_ROOM)],
        "Commits": [
            _bullets([f"{code(c.id[:7])} {prose(c.subject, 200)}" for c in gate.commits], _COMMITS_ROOM)
        ],
        "Files": [_totals(stats), _bullets(list(map(_file, stats)), _FILES_ROOM)],
    }
    parts = (part for name, body in sections.items() for part in (f"## {name}", *body))
    return "\n\n".join(filter(None, parts))


def fit_markdown(text: str, room: int) -> str:
    """Cut `text` to about `room` characters, and close what would swallow the text that follows it."""
    text = "\n".join(printable(line.expandtabs(4)) for line in text.strip().splitlines())
    kept, closer = text[:room], ""
    for line in kept.split("\n"):
        if not closer and (opener := _OPENER.match(line)):
            closer, line = opener[1] or "-->", line[opener.end() :]
        if closer and ("-->" in line if closer == "-->" else line.strip().startswith(closer)):
            closer = ""
    return "\n\n".join(filter(None, (kept, closer, "… (cut short)" if kept != text else "")))


def same_text(ours: str, stored: str) -> bool:
    """Forges may trim a description, and give it other line endings."""
    return ours.strip() == stored.replace("\r\n", "\n").strip()


def _lead(commits: Sequence[Commit], stats: Sequence[FileStat]) -> Commit:
    def rank(commit: Commit) -> tuple[bool, int]:
        if commit.conventional is None:
            return not commit.breaking, _WEIGHTS.index("docs")
        kind = commit.conventional.type
        return not commit.breaking, _WEIGHTS.index(kind) if kind in _WEIGHTS else len(_WEIGHTS)

    changed = {path for stat in stats for path in (stat.path, stat.old_path) if path}
    return min(surviving(commits, changed) or commits, key=rank)


def _summary(commits: Sequence[Commit], stats: Sequence[FileStat]) -> str:
    if not commits:
        return ""
    lead = _lead(commits, stats)
    text = lead.conventional.description if lead.conventional else lead.subject
    text = _PLAIN_WORD.sub(lambda word: word[0].capitalize(), text)
    lines = [
        line for line in lead.body.splitlines() if not (_TRAILER.match(line) or _CLOSING.fullmatch(line))
    ]
    paragraphs = [text, *filter(str.strip, "\n".join(lines).split("\n\n"))][:5]
    return "\n\n".join(prose(paragraph, 1000) for paragraph in paragraphs)[:SUMMARY_ROOM]


def _closings(commits: Iterable[Commit]) -> list[str]:
    found: dict[str, str] = {}
    for commit in commits:
        for keyword, issue in _CLOSING.findall(f"{commit.subject}\n{commit.body}"):
            found.setdefault(issue, f"{keyword.capitalize()} {issue}")
    return list(found.values())


def _changelog(gate: Gate) -> str:
    if gate.draft and gate.draft.written:
        entries = _bullets(list(map(_entry, gate.draft.entries)), _CHANGELOG_ROOM)
        return f"In {code(gate.draft.file[-200:])}:\n\n{entries}"
    return next(prose(step.detail, 1000) for step in gate.steps if step.name == "changelog")


def _entry(entry: Entry) -> str:
    group = f"**{prose(entry.group, 40)}:** " if entry.group else ""
    mark = f"{BREAKING} " if entry.text.startswith(BREAKING) else ""
    text = _ESCAPE_OR_CODE.sub(lambda match: match[1] or match[0], entry.text.removeprefix(BREAKING))
    return group + mark + prose(text, 1200)


def _translations(gate: Gate) -> list[str]:
    steps = [step for step in gate.steps if step.name in KINDS and step.status != "skipped"]
    steps += [step for step in gate.steps if step.name == "accepted" and step.status != "passed"]
    lines = [f"**{step.name}** ({step.status}): {prose(step.detail, 300)}" for step in steps]
    notes = [prose(note, 300) for step in steps for note in step.notes]
    return [*lines, *notes] or ["No paired page changed."]


def _totals(stats: Sequence[FileStat]) -> str:
    added, removed = (sum(stat.lines[side] for stat in stats if stat.lines) for side in (0, 1))
    return f"{count(len(stats), 'file')}, +{added:,} −{removed:,}"


def _file(stat: FileStat) -> str:
    moved = f"{code(stat.old_path)} → " if stat.old_path else ""
    size = "+{:,} −{:,}".format(*stat.lines) if stat.lines else "binary"
    return f"{moved}{code(stat.path)} ({size})"


def _bullets(items: Sequence[str], room: int) -> str:
    lines: list[str] = []
    for item in items:
        room -= len(item) + 3
        if room < 0:
            lines.append(f"- … and {len(items) - len(lines):,} more")
            break
        lines.append(f"- {item}")
    return "\n".join(lines)
