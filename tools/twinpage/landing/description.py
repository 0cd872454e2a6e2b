"""A pull request's title and description, from its commits, its files and the gate's findings alone.

The maintainer's summary is live Markdown. Everything else that people wrote is escaped, so that a commit's
message can mention no one and break no section.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from twinpage.changelog.areas import area_of
from twinpage.changelog.commits import Commit
from twinpage.changelog.entries import BREAKING, ChangelogEntry
from twinpage.changelog.reverts import drop_cancelled_commits
from twinpage.changelog.wording import capitalize_first_word
from twinpage.git.history import FileStat
from twinpage.landing.gate import Gate
from twinpage.landing.gate.page_steps import PAGE_STEPS
from twinpage.markdown.write.escape import LONGEST_TEXT, bullet_list, code, prose
from twinpage.messages.wording import clip, count, one_line, printable
from twinpage.project.trailers import has_trailer
from twinpage.runtime.regex import lazy_regex

# Each part has its own room, in characters, so that none can push out another. Together they stay under
# GitHub's 65,536.
SUMMARY_ROOM = 30_000
_CLOSING_ROOM = 3_000
_CHANGELOG_ROOM = 8_000
_STATUS_ROOM = 8_000
_COMMITS_ROOM = 9_000
_FILES_ROOM = 6_000

# Within a part, one text is cut at these lengths.
_LONGEST_GROUP = 40
_LONGEST_NAME = 200  # a title, a subject or a path
_LONGEST_STATUS = 300
_LONGEST_PARAGRAPH = 1_000
_LONGEST_ENTRY = 1_200
_MOST_PARAGRAPHS = 5

_TYPES_BY_WEIGHT = ("feat", "fix", "perf", "refactor", "docs")

_BEGIN = "<!-- twinpage land: rewritten on each run, from here -->"
_END = "<!-- twinpage land: to here -->"
_LAST_MARKED_SECTION = lazy_regex(rf"(?sm)(?P<above>.*)^{_BEGIN}$(?:(?!^{_BEGIN}$).)*?^{_END}$(?P<below>.*)")
_CLOSING_KEYWORD = lazy_regex(
    r"""
    \b ( close[sd]? | fix(?:e[sd])? | resolve[sd]? ) :? [ \t]+
    ( (?: [\w.-]{1,100} / [\w.-]{1,100} )? \#\d{1,9}    # Fixes #12, or Fixes owner/name#12
    | https?://[\w.:/-]{1,200}/issues/\d{1,9}           # Fixes https://host/owner/name/issues/12
    ) \b
    """,
    re.IGNORECASE | re.ASCII | re.VERBOSE,
)
_TRAILER = lazy_regex(r"(?:[A-Za-z]+(?:-[A-Za-z]+)+|Changelog|Refs): ")
_ESCAPE_OR_CODE = lazy_regex(r"\\(?P<escaped>[!-/:-@\[-`{-~])|`[^`]*`")
_FENCE_OR_COMMENT = lazy_regex(r" {0,3}(?:(?P<fence>`{3,20}(?!.*`)|~{3,20})|<!--)")
_COMMENT_END = "-->"


def choose_title(commits: Sequence[Commit], stats: Sequence[FileStat]) -> str:
    """Return the subject of the most significant commit, in the Conventional Commits form."""
    if not commits:
        return "chore: merge"
    main_commit = _find_main_commit(commits, stats)
    if subject := main_commit.conventional:
        prefix = f"{subject.type}({subject.scope})" if subject.scope else subject.type
        text = subject.description
    else:
        prefix = "chore" if any(area_of(stat.path) == "product" for stat in stats) else "docs"
        text = main_commit.subject or "update"
    if main_commit.breaking:
        prefix += "!"
    return clip(one_line(f"{prefix}: {text}"), _LONGEST_NAME)


def build_description(gate: Gate, stats: Sequence[FileStat], summary: str | None = None) -> str:
    """Return the whole description of the user's own pull request.

    Without a `summary`, the most significant commit's message stands in its place.
    """
    opening = fit_markdown(summary, SUMMARY_ROOM) if summary else _summarize_commits(gate.commits, stats)
    subjects = [_describe_commit(commit) for commit in gate.commits]
    files = [_describe_file(stat) for stat in stats]
    sections = {
        "Summary": [opening, bullet_list(_list_closed_issues(gate.commits), _CLOSING_ROOM)],
        "Changelog": [_describe_changelog(gate)],
        "Translations": [_describe_translations(gate)],
        "Commits": [bullet_list(subjects, _COMMITS_ROOM)],
        "Files": [_describe_totals(stats), bullet_list(files, _FILES_ROOM)],
    }
    return _join_sections(sections)


def annotate_description(
    authors_text: str, gate: Gate, summary: str | None = None, author_tasks: Sequence[str] = ()
) -> str:
    """Return someone else's description with one marked section added, or rewritten if it is there.

    The section is left out if the forge has no room for it.
    """
    sections = {}
    if summary:
        sections["From the maintainer"] = [fit_markdown(summary, SUMMARY_ROOM)]
    if author_tasks:
        tasks = [prose(task, _LONGEST_ENTRY) for task in author_tasks]
        sections["Before this can merge"] = [bullet_list(tasks, _STATUS_ROOM)]
    sections["Changelog"] = [_describe_changelog(gate)]
    sections["Translations"] = [_describe_translations(gate)]

    authors_text = authors_text.replace("\r\n", "\n")
    if marked := _LAST_MARKED_SECTION.fullmatch(authors_text):
        above, below = marked["above"], marked["below"]
    else:
        parts = authors_text.rstrip(), _find_missing_closer(authors_text)
        above = "".join(f"{part}\n\n" for part in parts if part)
        below = ""
    annotated = f"{above}{_BEGIN}\n\n---\n\n{_join_sections(sections)}\n\n{_END}{below}"
    return annotated if len(annotated) <= LONGEST_TEXT else authors_text


def fit_markdown(text: str, room: int) -> str:
    """Cut `text` to about `room` characters, and close what would swallow the text that follows it."""
    text = "\n".join(printable(line.expandtabs(4)) for line in text.strip().splitlines())
    kept = text[:room]
    parts = [kept, _find_missing_closer(kept)]
    if kept != text:
        parts.append("… (cut short)")
    return "\n\n".join(filter(None, parts))


def _find_missing_closer(text: str) -> str:
    """Return what ends the fence or HTML comment that `text` leaves open, or "" if none is open."""
    closer = ""
    for line in text.split("\n"):
        if not closer and (opener := _FENCE_OR_COMMENT.match(line)):
            closer = opener["fence"] or _COMMENT_END
            line = line[opener.end() :]
        is_closed = closer in line if closer == _COMMENT_END else line.strip().startswith(closer)
        if is_closed:
            closer = ""
    return closer


def _join_sections(sections: Mapping[str, Sequence[str]]) -> str:
    """Join the sections that have something to say, each under its heading."""
    parts = []
    for heading, paragraphs in sections.items():
        if any(paragraphs):
            parts += [f"## {heading}", *filter(None, paragraphs)]
    return "\n\n".join(parts)


def _find_main_commit(commits: Sequence[Commit], stats: Sequence[FileStat]) -> Commit:
    """Return the most significant commit of those that the branch has not undone."""
    changed_paths = {stat.path for stat in stats} | {stat.old_path for stat in stats if stat.old_path}
    return min(drop_cancelled_commits(commits, changed_paths) or commits, key=_rank_commit)


def _rank_commit(commit: Commit) -> tuple[bool, int]:
    """Rank breaking changes first, and then by type. A subject that has no type counts as `docs`."""
    commit_type = commit.conventional.type if commit.conventional else "docs"
    if commit_type in _TYPES_BY_WEIGHT:
        return not commit.breaking, _TYPES_BY_WEIGHT.index(commit_type)
    return not commit.breaking, len(_TYPES_BY_WEIGHT)


def _summarize_commits(commits: Sequence[Commit], stats: Sequence[FileStat]) -> str:
    """Return the start of the most significant commit's message, without its trailers."""
    if not commits:
        return ""
    commit = _find_main_commit(commits, stats)
    subject = capitalize_first_word(commit.description)
    body = "\n".join(line for line in commit.body.splitlines() if not _is_trailer(line))
    paragraphs = [subject, *filter(str.strip, body.split("\n\n"))][:_MOST_PARAGRAPHS]
    return "\n\n".join(prose(paragraph, _LONGEST_PARAGRAPH) for paragraph in paragraphs)[:SUMMARY_ROOM]


def _is_trailer(line: str) -> bool:
    return bool(_TRAILER.match(line) or _CLOSING_KEYWORD.fullmatch(line) or has_trailer(line))


def _list_closed_issues(commits: Iterable[Commit]) -> list[str]:
    """Return a line such as "Fixes #12" for each issue that a commit closes."""
    lines_by_issue: dict[str, str] = {}
    for commit in commits:
        for keyword, issue in _CLOSING_KEYWORD.findall(f"{commit.subject}\n{commit.body}"):
            lines_by_issue.setdefault(issue, f"{keyword.capitalize()} {issue}")
    return list(lines_by_issue.values())


def _describe_changelog(gate: Gate) -> str:
    if gate.draft and gate.draft.written:
        return f"In {code(gate.draft.file[-_LONGEST_NAME:])}:\n\n{_list_entries(gate.draft.entries)}"
    step = next(step for step in gate.steps if step.name == "changelog")
    if step.status == "skipped":
        return ""
    drafted = gate.draft.entries if gate.draft and step.status != "passed" else ()
    return f"{prose(step.detail, _LONGEST_PARAGRAPH)}\n\n{_list_entries(drafted)}".rstrip()


def _list_entries(entries: Iterable[ChangelogEntry]) -> str:
    return bullet_list([_describe_entry(entry) for entry in entries], _CHANGELOG_ROOM)


def _describe_entry(entry: ChangelogEntry) -> str:
    group = f"**{prose(entry.group, _LONGEST_GROUP)}:** " if entry.group else ""
    breaking = f"{BREAKING} " if entry.text.startswith(BREAKING) else ""
    # The entry is Markdown already. Its escapes are undone, since `prose` adds its own.
    text = _ESCAPE_OR_CODE.sub(lambda match: match["escaped"] or match[0], entry.text.removeprefix(BREAKING))
    return group + breaking + prose(text, _LONGEST_ENTRY)


def _describe_translations(gate: Gate) -> str:
    """Return a list of the steps for pages, and then of their notes."""
    steps = [step for step in gate.steps if step.name in PAGE_STEPS and step.status != "skipped"]
    steps += [step for step in gate.steps if step.name == "accepted" and step.status != "passed"]
    lines = [f"**{step.name}** ({step.status}): {prose(step.detail, _LONGEST_STATUS)}" for step in steps]
    for step in steps:
        lines += [prose(note, _LONGEST_STATUS) for note in step.notes]
    return bullet_list(lines or ["No paired page changed."], _STATUS_ROOM)


def _describe_commit(commit: Commit) -> str:
    return f"{code(commit.id[:7])} {prose(commit.subject, _LONGEST_NAME)}"


def _describe_totals(stats: Sequence[FileStat]) -> str:
    line_counts = [stat.lines for stat in stats if stat.lines]
    total_added = sum(added for added, _ in line_counts)
    total_removed = sum(removed for _, removed in line_counts)
    return f"{count(len(stats), 'file')}, +{total_added:,} −{total_removed:,}"


def _describe_file(stat: FileStat) -> str:
    name = f"{code(stat.old_path)} → {code(stat.path)}" if stat.old_path else code(stat.path)
    if stat.lines is None:
        return f"{name} (binary)"
    added, removed = stat.lines
    return f"{name} (+{added:,} −{removed:,})"
