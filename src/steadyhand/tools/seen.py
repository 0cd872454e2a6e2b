"""What the model knows of each file: which version it last read or wrote, and which parts it was shown.

The guards ask this before a change discards anything. Say that the model reads the first page of a long file.
The rest is then `unshown`, so `write` refuses to overwrite the file, and `delete` keeps it in the trash. If
another program changes the file, it no longer has the version that was seen: it is *stale* until it is read
again.
"""

import threading
from dataclasses import dataclass, replace
from typing import NamedTuple

from steadyhand.fs import FileSystem, Stat
from steadyhand.fs.steps import FileStep
from steadyhand.text.encoding import to_displayed
from steadyhand.text.ranges import Range, map_through_change, subtract_range

MAX_FILES = 100_000


class _SizeAndTime(NamedTuple):
    """Tells the versions of a file apart when it is too large to read whole."""

    size: int
    modified: int


_Digest = int
_FileVersion = bytes | _Digest | _SizeAndTime


@dataclass(frozen=True)
class SeenFile:
    """What the model knows of one file."""

    version: _FileVersion
    unshown: tuple[Range, ...] = ()  # The parts that it has not seen, in the file's text as UTF-8.
    # False for a file that was only written or edited. The model cannot have taken one page for all of it.
    was_read: bool = False
    # Someone else changed the file, and the model has read only a part of it since.
    may_hide_change: bool = False

    @property
    def was_read_in_part(self) -> bool:
        return self.was_read and bool(self.unshown)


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

        `content` is the file's bytes, or its `Stat` if it is too large to read whole. `shown` is None for a
        page that does not show its bytes exactly, as when a line was cut.
        """
        with self._lock:
            seen_file = self._files.get(real_path)
            version = self._make_version(content)
            if seen_file is None or not self._is_same_version(real_path, seen_file, content):
                has_changed = seen_file is not None
                seen_file = SeenFile(version, unshown=((0, size),), may_hide_change=has_changed)
            unshown = subtract_range(seen_file.unshown, shown or (0, 0))
            # Reading the rest lifts the guard. If that cannot be done, the file could never be deleted.
            can_be_read_in_full = shown is not None and isinstance(content, bytes)
            may_hide_change = seen_file.may_hide_change and can_be_read_in_full and bool(unshown)
            self._put(real_path, SeenFile(version, unshown, was_read=True, may_hide_change=may_hide_change))

    def note_written(self, real_path: str, data: bytes) -> None:
        """Note that the caller gave all of a file's content."""
        self._put(real_path, SeenFile(self._make_version(data)))

    def note_step(self, step: FileStep, encoding: str | None, from_caller: bool) -> None:
        """Note a change that a tool has made.

        `from_caller` is true if the model gave the new text, and false if an undo or the trash did.
        """
        with self._lock:
            if step.source:
                self._follow_rename(step)
                return
            if step.new is None or step.new.kind != "file":
                self._files.pop(step.path, None)
                return
            old = step.old.data if step.old else None
            if old is not None and self.is_stale(step.path, old):
                return  # It stays stale, since the other program's change in it is still unseen.
            before = self._files.get(step.path)
            self._put(step.path, self._follow_change(before, old, step.new.data, encoding, from_caller))

    def _follow_rename(self, step: FileStep) -> None:
        for source, destination, _ in step.moves:
            self._files.pop(destination, None)
            if source in self._files:
                self._put(destination, self._files.pop(source))

    def _follow_change(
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
            return SeenFile(version, unshown=())
        text = to_displayed(new, encoding)
        whole_text = ((0, len(text)),) if text else ()
        if old is None or seen_file is None or not seen_file.was_read_in_part:
            return SeenFile(version, unshown=whole_text)
        if not from_caller:  # The page that the model read may have been taken back.
            return replace(seen_file, version=version, unshown=whole_text)
        # An edit moves the parts that were not shown.
        unshown = map_through_change(seen_file.unshown, to_displayed(old, encoding), text)
        return replace(seen_file, version=version, unshown=unshown)

    def _make_version(self, content: bytes | Stat) -> _FileVersion:
        if isinstance(content, Stat):
            return _SizeAndTime(content.size, content.modified)
        return content if len(content) <= self._largest_kept else hash(content)

    def _is_same_version(self, real_path: str, seen_file: SeenFile, content: bytes | Stat) -> bool:
        """Return whether `content` is the version of the file that was seen."""
        if isinstance(seen_file.version, _SizeAndTime):
            stat = content if isinstance(content, Stat) else self._fs.lstat(real_path)
            return stat is not None and seen_file.version == self._make_version(stat)
        if isinstance(content, Stat):
            return False
        if isinstance(seen_file.version, bytes):
            return seen_file.version == content
        return seen_file.version == hash(content)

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
