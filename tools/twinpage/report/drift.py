"""What `twinpage diff` shows: each change to a source, beside the translation that it left behind."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

from click import style

from twinpage.messages.wording import one_line, printable
from twinpage.runtime.regex import lazy_regex

_TITLES = {"edited": "changed in the {target}", "unrecorded": "changed on both sides"}
_WORDS = lazy_regex(r"[A-Za-z0-9_]+|.", re.DOTALL)
_MOST_WORDS = 2000  # past this, finding the changed words is slow and no help


_WHOLE_PAIR = {
    "unreadable": "{0.problem}",
    "missing": "{0.source}: not translated yet",
    "orphan": "{0.target}: has no source",
    "unverified": "{0.source}: no record and no history, so nothing to compare with",
}


@dataclass(frozen=True)
class SideDiff:
    line: int
    before: str | None
    """The Markdown that was recorded. None if this clone's history does not have it."""
    now: str


@dataclass(frozen=True)
class BlockDiff:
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
    source: str
    target: str
    language: str
    """The English name of the target's language."""
    state: str
    problem: str | None
    """Why a file cannot be read."""
    changes: tuple[BlockDiff, ...]


def format_drift(pair: PairDiff) -> Iterator[str]:
    """One paragraph for each change, or one for a pair that cannot be compared."""
    if pair.state in _WHOLE_PAIR:
        yield one_line(_WHOLE_PAIR[pair.state].format(pair))
    for change in pair.changes:
        title = _TITLES.get(change.state, change.state).format(target=pair.language)
        sides = (*_side("-->", pair.source, change.source), *_side(":::", pair.target, change.target))
        yield "\n".join((style(f"{change.kind} {title}: {change.explanation}", bold=True), *sides))


def _side(arrow: str, path: str, side: SideDiff) -> Iterator[str]:
    yield f"  {style(arrow, fg='blue')} {one_line(path)}:{side.line}"
    now = printable(side.now)
    if side.before == side.now:
        yield from _marked(" ", now or "(nothing)", None)
        return
    if side.before is None:
        before = "(the earlier text is not in this clone's history)"
    else:
        before, now = _emphasised(printable(side.before), now)
    yield from _marked("-", before, "red")
    yield from _marked("+", now, "green")


def _marked(sign: str, text: str, colour: str | None) -> Iterator[str]:
    return (style(f"    {sign} {line}", fg=colour) for line in text.split("\n") if text)


def _emphasised(before: str, after: str) -> tuple[str, str]:
    """Both texts, with the words that differ in reverse video."""
    old, new = _WORDS.findall(before), _WORDS.findall(after)
    if old and new and len(old) + len(new) <= _MOST_WORDS:
        for change, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            if change != "equal":
                old[i:j], new[k:m] = map(_reversed, old[i:j]), map(_reversed, new[k:m])
    return "".join(old), "".join(new)


def _reversed(word: str) -> str:
    return (
        word
        if word == "\n"
        else style(word, reverse=True, reset=False) + style("", reverse=False, reset=False)
    )
