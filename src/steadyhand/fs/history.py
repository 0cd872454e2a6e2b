"""Checkpoints: what the tools have changed since each mark."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass

from steadyhand.errors import Refusal
from steadyhand.fs.steps import FileNode, FileStep, has_same_content


@dataclass(frozen=True)
class PathChange:
    """What a run of changes did to one path."""

    before: FileNode | None
    after: FileNode | None
    recreated: bool  # Another file has taken its place.
    interrupted: bool = False  # Someone else changed it between two of the changes.

    def combine_with(self, later: "PathChange") -> "PathChange":
        """Combine this change with the next one to the same path."""
        interrupted = self.interrupted or later.interrupted or not has_same_content(self.after, later.before)
        recreated = self.recreated or later.recreated or self.after is None
        return PathChange(self.before, later.after, recreated, interrupted)

    @property
    def size(self) -> int:
        return sum(len(node.data) for node in (self.before, self.after) if node)


class ChangeTimeline:
    """A series of changes, as renames and the segments between them.

    `segments[n]` has the change to each path that came just before `renames[n]`. The last segment follows the
    last rename. `size` counts the bytes of content that are held.
    """

    def __init__(self) -> None:
        self.segments: list[dict[str, PathChange]] = [{}]
        self.renames: list[FileStep] = []
        self.size = 0

    def add_change(self, path: str, change: PathChange) -> None:
        """Add a change to the last segment, combined with any earlier one to the same path."""
        earlier = self.segments[-1].get(path)
        self.segments[-1][path] = earlier.combine_with(change) if earlier else change
        self.size += self.segments[-1][path].size - (earlier.size if earlier else 0)

    def add_rename(self, step: FileStep) -> None:
        """Add a rename, which begins a new segment."""
        # A rename that takes the last one back cancels it, or each undo would double the next one's work.
        last = self.renames[-1] if self.renames else None
        reverses_last = last is not None and (last.source, last.path) == (step.path, step.source)
        if reverses_last and not self.find_changes(-1):
            self.renames.pop()
            self.size -= sum(change.size for change in self.segments.pop().values())
        else:
            self.renames.append(step)
            self.segments.append({})

    def extend(self, later: "ChangeTimeline") -> None:
        """Append all the changes of a later timeline."""
        for index, segment in enumerate(later.segments):
            if index:
                self.add_rename(later.renames[index - 1])
            for path, change in segment.items():
                self.add_change(path, change)

    def find_changes(self, index: int) -> dict[str, PathChange]:
        """Return the changes in one segment, without those that came to nothing."""
        segment = self.segments[index]
        return {path: change for path, change in segment.items() if change.before != change.after}

    def steps(self) -> list[FileStep]:
        """Return the timeline as steps, in order."""
        steps = []
        for index in range(len(self.segments)):
            for path, change in self.find_changes(index).items():
                steps.append(FileStep(path, change.before, change.after))
            if index < len(self.renames):
                steps.append(self.renames[index])
        return steps


class CheckpointHistory:
    """The checkpoints of one Toolbox, and the changes since each.

    Nothing is recorded before the first checkpoint. Past `max_bytes`, the oldest checkpoints expire.
    """

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._periods: dict[str, ChangeTimeline] = {}  # From each mark to the next, oldest first.
        self._mark_count = 0

    def checkpoint(self) -> str:
        """Make a checkpoint, and return its mark."""
        with self._lock:
            self._mark_count += 1
            mark = f"mark-{self._mark_count}"
            self._periods[mark] = ChangeTimeline()
            return mark

    def record(self, steps: Iterable[FileStep]) -> list[str]:
        """Record steps that were carried out, and return the marks that expired to make room."""
        with self._lock:
            if not self._periods:
                return []
            latest = self._periods[next(reversed(self._periods))]
            for step in steps:
                if step.source:
                    latest.add_rename(step)
                else:
                    latest.add_change(step.path, PathChange(step.old, step.new, step.recreate))
            expired = []
            size = sum(period.size for period in self._periods.values())
            while size > self._max_bytes:
                expired.append(next(iter(self._periods)))
                size -= self._periods.pop(expired[-1]).size
            return expired

    def collect_since(self, mark: str | None) -> tuple[str, ChangeTimeline]:
        """Return the mark (by default the latest) and all that has been done after it."""
        with self._lock:
            marks = list(self._periods)
            if not mark:
                mark = marks[-1] if marks else ""
            if mark not in marks:
                advice = f"Use one of: {', '.join(marks[-10:])}." if marks else "Make one before the changes."
                raise Refusal("unknown_checkpoint", f"there is no such checkpoint, or it expired. {advice}")
            whole = ChangeTimeline()
            for later in marks[marks.index(mark) :]:
                whole.extend(self._periods[later])
        return mark, whole
