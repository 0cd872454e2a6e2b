"""Checkpoints: what the tools have changed since each mark, and the steps that take it back."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from steadyhand.errors import Refusal
from steadyhand.fs.base import FileSystem
from steadyhand.fs.commit import Step, changes_anything, load_again, same
from steadyhand.fs.memory import Node


@dataclass(frozen=True)
class Span:
    """What a run of changes did to one path."""

    before: Node | None
    after: Node | None
    recreated: bool  # Another file has taken its place.
    interrupted: bool = False  # Someone else changed it between two of them.

    def then(self, later: "Span") -> "Span":
        interrupted = self.interrupted or later.interrupted or not same(self.after, later.before)
        recreated = self.recreated or later.recreated or self.after is None
        return Span(self.before, later.after, recreated, interrupted)

    @property
    def size(self) -> int:
        return sum(len(node.data) for node in (self.before, self.after) if node)


@dataclass
class Reversal:
    steps: list[Step] = field(default_factory=list)
    contested: list[str] = field(default_factory=list)  # Changed by someone else, and so left out.
    occupied: list[str] = field(default_factory=list)  # New folders that stay, as they hold others' files.


class History:
    """Records nothing before the first checkpoint. Past `most_bytes`, the oldest checkpoints expire."""

    def __init__(self, most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._guard = threading.Lock()
        self._periods: dict[str, dict[str, Span]] = {}  # From each mark to the next, oldest first.
        self._marks = 0
        self._bytes = 0

    def checkpoint(self) -> str:
        with self._guard:
            self._marks += 1
            mark = f"mark-{self._marks}"
            self._periods[mark] = {}
            return mark

    def record(self, steps: Iterable[Step]) -> list[str]:
        """Returns the marks that expired to make room."""
        with self._guard:
            if not self._periods:
                return []
            spans = self._periods[next(reversed(self._periods))]
            for step in steps:
                earlier, span = spans.get(step.path), Span(step.old, step.new, step.recreate)
                spans[step.path] = earlier.then(span) if earlier else span
                self._bytes += spans[step.path].size - (earlier.size if earlier else 0)
            expired = []
            while self._bytes > self._most_bytes:
                expired.append(next(iter(self._periods)))
                self._bytes -= sum(span.size for span in self._periods.pop(expired[-1]).values())
            return expired

    def since(self, mark: str | None) -> tuple[str, dict[str, Span]]:
        """The mark (by default the latest), and the paths that differ from what they were then."""
        with self._guard:
            marks = list(self._periods)
            mark = mark or (marks[-1] if marks else "")
            if mark not in marks:
                advice = f"Use one of: {', '.join(marks[-10:])}." if marks else "Make one before the changes."
                raise Refusal("unknown_checkpoint", f"there is no such checkpoint, or it expired. {advice}")
            spans: dict[str, Span] = {}
            for later in marks[marks.index(mark) :]:
                for path, span in self._periods[later].items():
                    spans[path] = spans[path].then(span) if path in spans else span
        return mark, {path: spans[path] for path in sorted(spans) if spans[path].before != spans[path].after}


def plan_reversal(fs: FileSystem, spans: dict[str, Span]) -> Reversal:
    """Removals come first, from the deepest up; then the rest, from the top down."""
    plan = Reversal()
    removals: dict[str, Step] = {}
    others: dict[str, Step] = {}
    for path, span in sorted(spans.items(), reverse=True):
        found = load_again(fs, path)
        step = Step(path, found, _wanted(span, found), recreate=span.recreated)
        if not changes_anything(step):
            continue
        if span.interrupted or not same(found, span.after):
            plan.contested.append(path)
        elif found and found.kind == "directory" and not same(found, step.new):
            if all(_is_gone(removals.get(fs.paths.join(path, name))) for name in fs.listdir(path)):
                removals[path] = step
            else:
                (plan.contested if step.new else plan.occupied).append(path)
        else:
            (others if step.new else removals)[path] = step
    for step in [*removals.values(), *others.values()]:
        folder = fs.paths.dirname(step.path)
        while step.new and folder not in others and not fs.lstat(folder):  # Someone else removed it.
            others[folder] = Step(folder, None, Node("directory"))
            folder = fs.paths.dirname(folder)
    plan.steps = [*removals.values(), *(others[path] for path in sorted(others))]
    return plan


def _is_gone(step: Step | None) -> bool:
    return step is not None and step.new is None


def _wanted(span: Span, found: Node | None) -> Node | None:
    """The entry as it was. A mode that the tools never changed stays as it is now."""
    before, after = span.before, span.after
    if before and after and found and before.kind == after.kind == found.kind and before.mode == after.mode:
        return replace(before, mode=found.mode)
    return before
