"""The description of the standing pull request, which is where its translations are reviewed."""

import re
from collections import Counter
from collections.abc import Sequence

from twinpage.autosync.review_list import ReviewItem, Revision
from twinpage.git.branch import ChangedPath
from twinpage.markdown.blocks import Kind
from twinpage.markdown.write.escape import LONGEST_TEXT, bullet_list, code, join_within, prose
from twinpage.messages.wording import count
from twinpage.translate.outcome import Problem, Translation

# In characters.
_LIST_ROOM = 4_000
_HEADINGS_ROOM = 1_000
_LONGEST_CELL = 1_500
_LONGEST_DOUBT = 300

_MOST_DOUBTS = 3  # that are shown for one block
_HEADER = "| Where | Source | Translation |\n|---|---|---|\n"
_DOUBTFUL = "Doubtful: read these first"
_NEW = "New translations"
_REVIEWED = "Reviewed"
_REMOVED = "Removed"
_MORE = "\n… and {:,} more. The changed files have them all."
_INTRODUCTION = """\
The sources on {base} have changed, and `twinpage sync` has made the translations follow.

To mend a block, edit its page on this branch. The next run keeps your text and records it as reviewed. \
The other blocks stay marked as unreviewed until someone edits or accepts them. \
Each run rewrites this description."""


def describe_offer(
    base: str,
    items: Sequence[ReviewItem],
    files: Sequence[ChangedPath],
    translation: Translation,
    usage: Sequence[str],
) -> str:
    """Return the pull request's description. Doubtful blocks come first, and get their room first."""
    lists = {
        "Not in this pull request": bullet_list(_list_left_out(translation), _LIST_ROOM),
        "Other changes": bullet_list(_list_other_changes(files, items), _LIST_ROOM),
        "Sent to the engine": bullet_list([prose(line) for line in reversed(usage)], _LIST_ROOM),
    }
    ending = [f"## {title}\n\n{text}" for title, text in lists.items() if text]
    tables: dict[str, list[ReviewItem]] = {title: [] for title in (_DOUBTFUL, _NEW, _REVIEWED, _REMOVED)}
    for item in items:
        tables[_choose_table(item)].append(item)
    parts = [_INTRODUCTION.format(base=code(base))]
    for title, listed in tables.items():
        if listed:
            room = LONGEST_TEXT - _HEADINGS_ROOM - sum(map(len, parts + ending))
            rows = join_within(_format_rows(listed), room, "\n", _MORE)
            parts.append(f"## {title}\n\n{_HEADER}{rows}")
    return "\n\n".join(parts + ending) + "\n"


def _choose_table(item: ReviewItem) -> str:
    if item.doubts:
        return _DOUBTFUL
    if not item.translation.after:
        return _REMOVED
    return _REVIEWED if item.is_reviewed else _NEW


def _format_rows(items: Sequence[ReviewItem]) -> list[str]:
    """Return a table row for each item. A page is named once, in the first of its rows."""
    rows = []
    previous_path = None
    for item in items:
        where = f"line {item.line}" if item.path == previous_path else f"{code(item.path)} line {item.line}"
        doubts = [f"⚠️ {prose(doubt, _LONGEST_DOUBT)}" for doubt in item.doubts[:_MOST_DOUBTS]]
        translation = "<br>".join([_format_cell(item.translation, item.kind), *doubts])
        rows.append(_format_row([where, _format_cell(item.source, item.kind), translation]))
        previous_path = item.path
    return rows


def _format_row(cells: Sequence[str]) -> str:
    """Join the cells, and escape each bar in them: one would end its cell even inside a code span."""
    return "| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in cells) + " |"


def _format_cell(revision: Revision, kind: Kind) -> str:
    """Show the old text struck out above the new one. Of a listing, show only the lines that differ."""
    before, after = revision.before, revision.after
    if before == after:
        return prose(after, _LONGEST_CELL)
    if kind in (Kind.CODE, Kind.MATH, Kind.HTML):
        before = _join_lines_only_in(revision.before, revision.after)
        after = _join_lines_only_in(revision.after, revision.before)
    lines = [f"<del>{prose(before, _LONGEST_CELL)}</del>" if before else "", prose(after, _LONGEST_CELL)]
    return "<br>".join(line for line in lines if line)


def _join_lines_only_in(text: str, other: str) -> str:
    other_lines = set(other.split("\n"))
    return " ⏎ ".join(line for line in text.split("\n") if line not in other_lines)


def _list_left_out(translation: Translation) -> list[str]:
    """Return a line for each thing that the run could not do, or that a person must still do."""
    lines = []
    if translation.postponed:
        lines.append(f"The limit left {count(translation.postponed, 'more block')} for the next run.")
    lines += map(_format_problem, translation.failures)
    for path, blocks in Counter(segment.path for segment in translation.waiting).items():
        lines.append(f"{code(path)}: no engine is set up to translate {count(blocks, 'block')}")
    return lines + [_format_problem(warning) for warning in translation.warnings if warning.help]


def _format_problem(problem: Problem) -> str:
    return f"{code(problem.path)} line {problem.line}: {prose(problem.message)}"


def _list_other_changes(files: Sequence[ChangedPath], items: Sequence[ReviewItem]) -> list[str]:
    """Return a line for each file that moves or goes, or that changes without a row in the tables."""
    listed = {item.path for item in items}
    lines = []
    for change in files:
        if change.before and change.after and change.before != change.after:
            lines.append(f"{code(change.before)} moves to {code(change.after)}")
        elif change.before and not change.after:
            lines.append(f"{code(change.before)} is removed")
        elif change.after and change.after not in listed:
            lines.append(f"{code(change.after)} is {'changed' if change.before else 'added'}")
    return lines
