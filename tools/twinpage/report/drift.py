"""What `twinpage diff` shows: each change to a source, beside the translation that it left behind."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from click import style

from twinpage.messages.wording import one_line, printable
from twinpage.report.text import format_place_line
from twinpage.runtime.regex import lazy_regex

_TITLES = {"edited": "changed in the {target}", "unrecorded": "changed on both sides"}
_WHOLE_PAIR_LINES = {
    "unreadable": "{pair.problem}",
    "missing": "{pair.source}: not translated yet",
    "orphan": "{pair.target}: has no source",
    "unverified": "{pair.source}: no record and no history, so nothing to compare with",
}
_WORD_OR_CHARACTER = lazy_regex(r"[A-Za-z0-9_]+|.", re.DOTALL)
_MOST_WORDS = 2000  # Past this, finding the changed words is slow and no help.


@dataclass(frozen=True)
class SideDiff:
    """The source's or the translation's side of a block that is out of step."""

    line: int
    before: str | None
    """The Markdown that was recorded. None if this clone's history does not have it."""
    now: str


@dataclass(frozen=True)
class BlockDiff:
    """A block that is out of step, with what became of each side."""

    state: str
    kind: str
    source: SideDiff
    target: SideDiff
    reason: str
    """Why it is out of step, as in `status`."""
    explanation: str
    """The same in words."""


@dataclass(frozen=True)
class PairDiff:
    """A pair, with each of its blocks that is out of step."""

    source: str
    target: str
    language: str
    """The English name of the target's language."""
    state: str
    problem: str | None
    """Why a file cannot be read."""
    changes: tuple[BlockDiff, ...]


def format_drift(pair: PairDiff) -> Iterator[str]:
    """Yield a paragraph for each change, or one line for a pair that cannot be compared."""
    if pair.state in _WHOLE_PAIR_LINES:
        yield one_line(_WHOLE_PAIR_LINES[pair.state].format(pair=pair))
    for change in pair.changes:
        title = _TITLES.get(change.state, change.state).format(target=pair.language)
        lines = [
            style(f"{change.kind} {title}: {change.explanation}", bold=True),
            format_place_line("-->", pair.source, change.source.line),
            *_format_side(change.source),
            format_place_line(":::", pair.target, change.target.line),
            *_format_side(change.target),
        ]
        yield "\n".join(lines)


def _format_side(side: SideDiff) -> list[str]:
    """Return one side's text: once if it has not changed, and else as removed and added lines."""
    now = printable(side.now)
    if side.before == side.now:
        return _prefix_lines(" ", now or "(nothing)", colour=None)
    if side.before is None:
        before = "(the earlier text is not in this clone's history)"
    else:
        before, now = _highlight_differences(printable(side.before), now)
    return _prefix_lines("-", before, colour="red") + _prefix_lines("+", now, colour="green")


def _prefix_lines(sign: str, text: str, colour: str | None) -> list[str]:
    if not text:
        return []
    return [style(f"    {sign} {line}", fg=colour) for line in text.split("\n")]


def _highlight_differences(before: str, after: str) -> tuple[str, str]:
    """Return both texts, with the words that differ in reverse video."""
    old_words = _WORD_OR_CHARACTER.findall(before)
    new_words = _WORD_OR_CHARACTER.findall(after)
    if not (old_words and new_words) or len(old_words) + len(new_words) > _MOST_WORDS:
        return before, after
    matcher = SequenceMatcher(None, old_words, new_words, autojunk=False)
    for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if tag != "equal":
            old_words[old_start:old_end] = map(_highlight, old_words[old_start:old_end])
            new_words[new_start:new_end] = map(_highlight, new_words[new_start:new_end])
    return "".join(old_words), "".join(new_words)


def _highlight(word: str) -> str:
    """Put a word in reverse video, without ending the colour of its line."""
    if word == "\n":
        return word
    return style(word, reverse=True, reset=False) + style("", reverse=False, reset=False)
