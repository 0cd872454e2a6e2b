"""The description of the standing pull request, which is where its translations are reviewed."""

import re
from collections import Counter
from collections.abc import Sequence

from twinpage.autosync.review_list import ReviewItem, Revision
from twinpage.git.branch import ChangedPath
from twinpage.markdown.blocks import Kind
from twinpage.markdown.write.escape import LONGEST_TEXT, bullet_list, code, join_within, prose
from twinpage.messages.wording import count
from twinpage.translate.outcome import Translation

_LIST_ROOM = 4_000
_LONGEST_CELL = 1_500
_HEADER = "| Where | Source | Translation |\n|---|---|---|\n"
_DOUBTFUL, _NEW = "Doubtful: read these first", "New translations"
_REVIEWED, _REMOVED = "Reviewed", "Removed"
_MORE = "\n… and {:,} more. The changed files have them all."
_INTRODUCTION = """\
The sources on {base} have changed, and `twinpage sync` has made the translations follow.

To mend a block, edit its page on this branch. The next run keeps your text and records it as reviewed. \
The other blocks stay marked as unreviewed until someone edits or accepts them. \
Each run rewrites this description."""


def describe(
    base: str,
    items: Sequence[ReviewItem],
    files: Sequence[ChangedPath],
    made: Translation,
    usage: Sequence[str],
) -> str:
    """Return the description. Doubtful blocks come first, and get their room first."""
    lists = {
        "Not in this pull request": bullet_list(_left_out(made), _LIST_ROOM),
        "Other changes": bullet_list(_other_changes(files, items), _LIST_ROOM),
        "Sent to the engine": bullet_list([prose(line) for line in reversed(usage)], _LIST_ROOM),
    }
    ending = [f"## {title}\n\n{text}" for title, text in lists.items() if text]
    tables: dict[str, list[ReviewItem]] = {title: [] for title in (_DOUBTFUL, _NEW, _REVIEWED, _REMOVED)}
    for item in items:
        tables[_table_of(item)].append(item)
    parts = [_INTRODUCTION.format(base=code(base))]
    for title, listed in tables.items():
        if listed:
            headings_room = 1_000
            room = LONGEST_TEXT - headings_room - sum(map(len, parts + ending))
            rows = join_within(_rows(listed), room, "\n", _MORE)
            parts.append(f"## {title}\n\n{_HEADER}{rows}")
    return "\n\n".join(parts + ending) + "\n"


def _table_of(item: ReviewItem) -> str:
    if item.doubts:
        return _DOUBTFUL
    if not item.translation.after:
        return _REMOVED
    return _REVIEWED if item.is_reviewed else _NEW


def _rows(items: Sequence[ReviewItem]) -> list[str]:
    """A page is named once, in the first of its rows."""
    rows, page = [], None
    for item in items:
        where = f"line {item.line}" if item.path == page else f"{code(item.path)} line {item.line}"
        doubts = [f"⚠️ {prose(doubt, 300)}" for doubt in item.doubts[:3]]
        translation = "<br>".join([_cell(item.translation, item.kind), *doubts])
        rows.append(_row([where, _cell(item.source, item.kind), translation]))
        page = item.path
    return rows


def _row(cells: Sequence[str]) -> str:
    """A bar would end its cell even inside a code span."""
    return "| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in cells) + " |"


def _cell(revision: Revision, kind: Kind) -> str:
    before, after = revision.before, revision.after
    if before == after:
        return prose(after, _LONGEST_CELL)
    if kind in (Kind.CODE, Kind.MATH, Kind.HTML):
        before, after = _lines_only_in(before, after), _lines_only_in(after, before)
    lines = [f"<del>{prose(before, _LONGEST_CELL)}</del>" if before else "", prose(after, _LONGEST_CELL)]
    return "<br>".join(line for line in lines if line)


def _lines_only_in(text: str, other: str) -> str:
    others = set(other.split("\n"))
    return " ⏎ ".join(line for line in text.split("\n") if line not in others)


def _left_out(made: Translation) -> list[str]:
    lines = [f"{code(each.path)} line {each.line}: {prose(each.message)}" for each in made.failures]
    for path, blocks in Counter(segment.path for segment in made.waiting).items():
        lines.append(f"{code(path)}: no engine is set up to translate {count(blocks, 'block')}")
    if made.postponed:
        lines.insert(0, f"The limit left {count(made.postponed, 'more block')} for the next run.")
    advice = [each for each in made.warnings if each.help]
    return lines + [f"{code(each.path)} line {each.line}: {prose(each.message)}" for each in advice]


def _other_changes(files: Sequence[ChangedPath], items: Sequence[ReviewItem]) -> list[str]:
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
