"""Checkpoints: what the tools have changed since each mark."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass

from steadyhand.errors import Refusal
from steadyhand.fs.commit import FileStep, has_same_content
from steadyhand.fs.memory import FileNode


@dataclass(frozen=True)
class PathChange:
    """What a run of changes did to one path."""

    before: FileNode | None
    after: FileNode | None
    recreated: bool  # Another file has taken its place.
    interrupted: bool = False  # Someone else changed it between two of them.

    def then(self, later: "PathChange") -> "PathChange":
        interrupted = self.interrupted or later.interrupted or not has_same_content(self.after, later.before)
        recreated = self.recreated or later.recreated or self.after is None
        return PathChange(self.before, later.after, recreated, interrupted)

    @property
    def size(self) -> int:
        return sum(len(node.data) for node in (self.before, self.after) if node)


class ChangeTimeline:
    """Renames, and the changes around them: `spans[n]` came just before `renames[n]`."""

    def __init__(self) -> None:
        self.spans: list[dict[str, PathChange]] = [{}]
        self.renames: list[FileStep] = []
        self.size = 0

    def add_span(self, path: str, span: PathChange) -> None:
        earlier = self.spans[-1].get(path)
        self.spans[-1][path] = earlier.then(span) if earlier else span
        self.size += self.spans[-1][path].size - (earlier.size if earlier else 0)

    def add_rename(self, step: FileStep) -> None:
        """A rename that takes the last one back cancels it, or each undo would double the next one's work."""
        last = self.renames[-1] if self.renames else None
        if last and (last.source, last.path) == (step.path, step.source) and not self.changed(-1):
            self.renames.pop()
            self.size -= sum(span.size for span in self.spans.pop().values())
        else:
            self.renames.append(step)
            self.spans.append({})

    def extend(self, later: "ChangeTimeline") -> None:
        for index, spans in enumerate(later.spans):
            if index:
                self.add_rename(later.renames[index - 1])
            for path, span in spans.items():
                self.add_span(path, span)

    def changed(self, index: int) -> dict[str, PathChange]:
        return {path: span for path, span in self.spans[index].items() if span.before != span.after}

    def steps(self) -> list[FileStep]:
        steps = []
        for index in range(len(self.spans)):
            steps += [FileStep(path, span.before, span.after) for path, span in self.changed(index).items()]
            steps += self.renames[index : index + 1]
        return steps


class CheckpointHistory:
    """Records nothing before the first checkpoint. Past `max_bytes`, the oldest checkpoints expire."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._periods: dict[str, ChangeTimeline] = {}  # From each mark to the next, oldest first.
        self._marks = 0

    def checkpoint(self) -> str:
        with self._lock:
            self._marks += 1
            mark = f"mark-{self._marks}"
            self._periods[mark] = ChangeTimeline()
            return mark

    def record(self, steps: Iterable[FileStep]) -> list[str]:
        """Returns the marks that expired to make room."""
        with self._lock:
            if not self._periods:
                return []
            latest = self._periods[next(reversed(self._periods))]
            for step in steps:
                if step.source:
                    latest.add_rename(step)
                else:
                    latest.add_span(step.path, PathChange(step.old, step.new, step.recreate))
            expired = []
            size = sum(period.size for period in self._periods.values())
            while size > self._max_bytes:
                expired.append(next(iter(self._periods)))
                size -= self._periods.pop(expired[-1]).size
            return expired

    def since(self, mark: str | None) -> tuple[str, ChangeTimeline]:
        """The mark (by default the latest), and all that has been done after it."""
        with self._lock:
            marks = list(self._periods)
            mark = mark or (marks[-1] if marks else "")
            if mark not in marks:
                advice = f"Use one of: {', '.join(marks[-10:])}." if marks else "Make one before the changes."
                raise Refusal("unknown_checkpoint", f"there is no such checkpoint, or it expired. {advice}")
            whole = ChangeTimeline()
            for later in marks[marks.index(mark) :]:
                whole.extend(self._periods[later])
        return mark, whole
