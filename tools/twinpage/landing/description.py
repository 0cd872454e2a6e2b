"""A pull request's title and description, from its commits, its files and the gate's findings alone."""

import re
from collections.abc import Iterable, Mapping, Sequence

from twinpage.changelog.areas import area_of
from twinpage.changelog.commits import Commit
from twinpage.changelog.entries import BREAKING, ChangelogEntry
from twinpage.changelog.reverts import drop_cancelled_commits
from twinpage.git.history import FileStat
from twinpage.landing.gate import Gate
from twinpage.landing.gate.pages import KINDS
from twinpage.markdown.write.escape import LONGEST_TEXT, bullet_list, code, prose
from twinpage.messages.wording import clip, count, one_line, printable
from twinpage.project.trailers import has_trailer
from twinpage.runtime.regex import lazy_regex

# Each part has its own room, so that none can push out another. Together they stay under GitHub's 65,536.
SUMMARY_ROOM = 30_000
_CLOSING_ROOM, _CHANGELOG_ROOM, _STATUS_ROOM, _COMMITS_ROOM, _FILES_ROOM = 3_000, 8_000, 8_000, 9_000, 6_000

_BEGIN, _END = "<!-- twinpage land: rewritten on each run, from here -->", "<!-- twinpage land: to here -->"
_MARKED = lazy_regex(rf"(?sm)(.*)^{_BEGIN}$(?:(?!^{_BEGIN}$).)*?^{_END}$(.*)")
_CO_AUTHOR = lazy_regex(r"(?im)^co-authored-by: *(.+>)[ \t]*$")
_WEIGHTS = ("feat", "fix", "perf", "refactor", "docs")
_CLOSING = lazy_regex(
    r"\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?):?[ \t]+"
    r"((?:[\w.-]{1,100}/[\w.-]{1,100})?#\d{1,9}|https?://[\w.:/-]{1,200}/issues/\d{1,9})\b",
    re.IGNORECASE | re.ASCII,
)
_PLAIN_WORD = lazy_regex(r"^[a-z]+(?:-[a-z]+)*(?=[ ,:]|$)")
"""Not `macOS` or `read_file`, which keep their case."""
_TRAILER = lazy_regex(r"(?:[A-Za-z]+(?:-[A-Za-z]+)+|Changelog|Refs): ")
_ESCAPE_OR_CODE = lazy_regex(r"\\([!-/:-@\[-`{-~])|`[^`]*`")
_OPENER = lazy_regex(r" {0,3}(?:(`{3,20}(?!.*`)|~{3,20})|<!--)")


def title_for(commits: Sequence[Commit], stats: Sequence[FileStat]) -> str:
    """The subject of the most significant commit, as a Conventional Commit."""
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
    """`summary` is its author's own Markdown. Everything else that people wrote is escaped."""
    sections = {
        "Summary": [
            fit_markdown(summary, SUMMARY_ROOM) if summary else _summary(gate.commits, stats),
            bullet_list(_closings(gate.commits), _CLOSING_ROOM),
        ],
        "Changelog": [_changelog(gate)],
        "Translations": [bullet_list(_translations(gate), _STATUS_ROOM)],
        "Commits": [
            bullet_list([f"{code(c.id[:7])} {prose(c.subject, 200)}" for c in gate.commits], _COMMITS_ROOM)
        ],
        "Files": [_totals(stats), bullet_list(list(map(_file, stats)), _FILES_ROOM)],
    }
    return _joined(sections)


def annotate(theirs: str, gate: Gate, summary: str | None = None, tasks: Sequence[str] = ()) -> str:
    """Someone else's description, as it is but for one marked section. `tasks` are for its author."""
    sections = {
        "From the maintainer": [fit_markdown(summary, SUMMARY_ROOM)] if summary else [],
        "Before this can merge": [bullet_list([prose(task, 1200) for task in tasks], _STATUS_ROOM)]
        if tasks
        else [],
        "Changelog": [_changelog(gate)],
        "Translations": [bullet_list(_translations(gate), _STATUS_ROOM)],
    }
    theirs = theirs.replace("\r\n", "\n")
    if marked := _MARKED.fullmatch(theirs):
        above, below = marked[1], marked[2]
    else:
        above, below = "".join(f"{part}\n\n" for part in (theirs.rstrip(), _closer(theirs)) if part), ""
    section = _joined(sections)
    text = f"{above}{_BEGIN}\n\n---\n\n{section}\n\n{_END}{below}"
    return text if len(text) <= LONGEST_TEXT else theirs


def squash_message(commits: Sequence[Commit]) -> str:
    """What the commits said, for the one that replaces them. Co-authors are credited apart, at the end."""
    bodies = [_CO_AUTHOR.sub("", commit.body).strip() for commit in commits]
    if len(commits) == 1:
        return bodies[0]
    return "\n\n".join(f"* {c.subject}\n\n{body}".strip() for c, body in zip(commits, bodies, strict=True))


def co_authors(commits: Iterable[Commit], authors: Iterable[str]) -> tuple[str, ...]:
    """These authors and those whom the commits' trailers name, once for each address."""
    named = (person for commit in commits for person in _CO_AUTHOR.findall(commit.body))
    return tuple({person.rpartition("<")[2].lower(): person for person in (*authors, *named)}.values())


def fit_markdown(text: str, room: int) -> str:
    """Cut `text` to about `room` characters, and close what would swallow the text that follows it."""
    text = "\n".join(printable(line.expandtabs(4)) for line in text.strip().splitlines())
    kept = text[:room]
    return "\n\n".join(filter(None, (kept, _closer(kept), "… (cut short)" if kept != text else "")))


def _closer(text: str) -> str:
    """What ends the fence or comment that `text` leaves open, if any."""
    closer = ""
    for line in text.split("\n"):
        if not closer and (opener := _OPENER.match(line)):
            closer, line = opener[1] or "-->", line[opener.end() :]
        if closer and ("-->" in line if closer == "-->" else line.strip().startswith(closer)):
            closer = ""
    return closer


def _joined(sections: Mapping[str, Sequence[str]]) -> str:
    """The sections that have something to say."""
    parts = (part for name, body in sections.items() if any(body) for part in (f"## {name}", *body))
    return "\n\n".join(filter(None, parts))


def _lead(commits: Sequence[Commit], stats: Sequence[FileStat]) -> Commit:
    def rank(commit: Commit) -> tuple[bool, int]:
        if commit.conventional is None:
            return not commit.breaking, _WEIGHTS.index("docs")
        kind = commit.conventional.type
        return not commit.breaking, _WEIGHTS.index(kind) if kind in _WEIGHTS else len(_WEIGHTS)

    changed = {path for stat in stats for path in (stat.path, stat.old_path) if path}
    return min(drop_cancelled_commits(commits, changed) or commits, key=rank)


def _summary(commits: Sequence[Commit], stats: Sequence[FileStat]) -> str:
    if not commits:
        return ""
    lead = _lead(commits, stats)
    text = lead.conventional.description if lead.conventional else lead.subject
    text = _PLAIN_WORD.sub(lambda word: word[0].capitalize(), text)
    lines = [
        line
        for line in lead.body.splitlines()
        if not (_TRAILER.match(line) or _CLOSING.fullmatch(line) or has_trailer(line))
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
        entries = bullet_list(list(map(_entry, gate.draft.entries)), _CHANGELOG_ROOM)
        return f"In {code(gate.draft.file[-200:])}:\n\n{entries}"
    step = next(step for step in gate.steps if step.name == "changelog")
    if step.status == "skipped":
        return ""
    drafted = gate.draft.entries if gate.draft and step.status != "passed" else ()
    return (
        f"{prose(step.detail, 1000)}\n\n{bullet_list(list(map(_entry, drafted)), _CHANGELOG_ROOM)}".rstrip()
    )


def _entry(entry: ChangelogEntry) -> str:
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
