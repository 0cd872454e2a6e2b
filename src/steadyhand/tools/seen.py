"""What the model knows of each file: which version it last read or wrote, and which parts it was shown."""

import threading
from dataclasses import dataclass, replace

from steadyhand.fs import FileSystem, Stat
from steadyhand.fs.steps import FileStep
from steadyhand.text.encoding import to_displayed
from steadyhand.text.ranges import Range, map_through_change, subtract_range

MAX_FILES = 100_000

# The bytes themselves, their digest, or the size and time of a file too large to read whole.
_FileVersion = bytes | int | tuple[int, int]


@dataclass(frozen=True)
class SeenFile:
    """What the model knows of one file."""

    version: _FileVersion
    unshown: tuple[Range, ...] = ()  # The parts that it has not seen, in the file's text as UTF-8.
    was_read: bool = False  # If not, it was only changed, so no one can mistake a page for all of it.
    holds_change: bool = False  # Someone else's change may lie in what is unshown.


class SeenFiles:
    """A `SeenFile` for each file that was read or changed, by its real path.

    The latest file is kept as its bytes, since comparing those is much quicker than hashing them. The others
    are kept as digests.
    """

    def __init__(self, fs: FileSystem, largest_kept: int) -> None:
        self._fs = fs
        self._largest_kept = largest_kept
        self._lock = threading.RLock()
        self._files: dict[str, SeenFile] = {}

    def get(self, real_path: str) -> SeenFile | None:
        """Return what is known of a file, or None if it was never read or changed here."""
        with self._lock:
            return self._files.get(real_path)

    def is_stale(self, real_path: str, data: bytes) -> bool:
        """Return whether the file, which now holds `data`, has been seen with other content."""
        seen_file = self.get(real_path)
        return seen_file is not None and not self._is_same_version(real_path, seen_file, data)

    def is_all_shown(self, real_path: str, data: bytes) -> bool:
        """Return whether the model has seen all of `data`, which the file now holds."""
        seen_file = self.get(real_path)
        return (
            seen_file is not None
            and not seen_file.unshown
            and self._is_same_version(real_path, seen_file, data)
        )

    def note_read(self, real_path: str, content: bytes | Stat, size: int, shown: Range | None) -> None:
        """Note that the range `shown` was read of a text of `size` bytes.

        `shown` is None for a page that cannot be shown as it is.
        """
        with self._lock:
            seen_file = self._files.get(real_path)
            version = self._make_version(content)
            if seen_file is None or not self._is_same_version(real_path, seen_file, content):
                seen_file = SeenFile(version, ((0, size),), holds_change=seen_file is not None)
            unshown = subtract_range(seen_file.unshown, shown or (0, 0))
            # Reading on must be able to show the change. If it cannot, the file could never be deleted.
            readable = shown is not None and isinstance(content, bytes)
            holds_change = seen_file.holds_change and readable and bool(unshown)
            self._put(real_path, SeenFile(version, unshown, was_read=True, holds_change=holds_change))

    def note_written(self, real_path: str, data: bytes) -> None:
        """Note that the caller gave all of a file's content."""
        self._put(real_path, SeenFile(self._make_version(data)))

    def note_step(self, step: FileStep, encoding: str | None, from_caller: bool) -> None:
        """Note a change of our own. `from_caller` is false if its new text came from the past, as in an undo.

        A file that was stale stays so: the other change in it is still unseen.
        """
        with self._lock:
            for source, path, _ in step.moves:
                self._files.pop(path, None)
                if source in self._files:
                    self._put(path, self._files.pop(source))
            if step.source:
                return
            if step.new is None or step.new.kind != "file":
                self._files.pop(step.path, None)
            elif step.old is None or not self.is_stale(step.path, step.old.data):
                old = step.old.data if step.old else None
                before = self._files.get(step.path)
                self._put(step.path, self._apply_change(before, old, step.new.data, encoding, from_caller))

    def _apply_change(
        self,
        seen_file: SeenFile | None,
        old: bytes | None,
        new: bytes,
        encoding: str | None,
        from_caller: bool,
    ) -> SeenFile:
        """Return what the model knows of a file once its content has gone from `old` to `new`."""
        version = self._make_version(new)
        knew_all = old is None or (seen_file is not None and not seen_file.unshown)
        if from_caller and knew_all:
            return SeenFile(version)
        text = to_displayed(new, encoding)
        everything = ((0, len(text)),) if text else ()
        if old is None or seen_file is None or not (seen_file.was_read and seen_file.unshown):
            return SeenFile(version, everything)
        if not from_caller:
            return replace(seen_file, version=version, unshown=everything)
        unshown = map_through_change(seen_file.unshown, to_displayed(old, encoding), text)
        return replace(seen_file, version=version, unshown=unshown)

    def _make_version(self, content: bytes | Stat) -> _FileVersion:
        if isinstance(content, Stat):
            return content.size, content.modified
        return content if len(content) <= self._largest_kept else hash(content)

    def _is_same_version(self, real_path: str, seen_file: SeenFile, content: bytes | Stat) -> bool:
        """Return whether `content` is the version of the file that was seen."""
        if isinstance(seen_file.version, tuple):
            stat = content if isinstance(content, Stat) else self._fs.lstat(real_path)
            return stat is not None and seen_file.version == self._make_version(stat)
        if isinstance(content, Stat):
            return False
        return seen_file.version == (content if isinstance(seen_file.version, bytes) else hash(content))

    def _put(self, real_path: str, seen_file: SeenFile) -> None:
        """Store a file as the latest, and reduce the one that was the latest to a digest."""
        with self._lock:
            self._files.pop(real_path, None)
            if self._files:
                path, latest = next(reversed(self._files.items()))
                if isinstance(latest.version, bytes):
                    self._files[path] = replace(latest, version=hash(latest.version))
            self._files[real_path] = seen_file
            if len(self._files) > MAX_FILES:
                del self._files[next(iter(self._files))]
