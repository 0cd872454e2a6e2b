"""What the model knows of each file: which version it last read or wrote, and which parts it was shown."""

import threading
from dataclasses import dataclass, replace

from steadyhand.fs import FileSystem, Stat
from steadyhand.fs.commit import Step
from steadyhand.text.encoding import as_shown
from steadyhand.text.ranges import Range, through_change, without

MOST_FILES = 100_000

# The bytes themselves, their digest, or the size and time of a file too large to read whole.
_Version = bytes | int | tuple[int, int]


@dataclass(frozen=True)
class Sight:
    version: _Version
    unshown: tuple[Range, ...] = ()  # In the file's text as UTF-8.
    was_read: bool = False  # If not, it was only changed, so no one can mistake a page for all of it.
    holds_change: bool = False  # Someone else's change may lie in what is unshown.


class Seen:
    """The latest file is kept as it is, since comparing bytes is much quicker than hashing them."""

    def __init__(self, fs: FileSystem, largest_kept: int) -> None:
        self._fs = fs
        self._largest_kept = largest_kept
        self._guard = threading.RLock()
        self._files: dict[str, Sight] = {}

    def get(self, real: str) -> Sight | None:
        with self._guard:
            return self._files.get(real)

    def is_stale(self, real: str, data: bytes) -> bool:
        """Whether the file, which now holds `data`, has been seen with other content."""
        sight = self.get(real)
        return sight is not None and not self._holds(real, sight, data)

    def is_all_shown(self, real: str, data: bytes) -> bool:
        sight = self.get(real)
        return sight is not None and not sight.unshown and self._holds(real, sight, data)

    def note_read(self, real: str, content: bytes | Stat, size: int, shown: Range | None) -> None:
        """`size` is that of the whole text. `shown` is None for a page that cannot be shown as it is."""
        with self._guard:
            sight, version = self._files.get(real), self._version(content)
            if sight is None or not self._holds(real, sight, content):
                sight = Sight(version, ((0, size),), holds_change=sight is not None)
            unshown = without(sight.unshown, shown or (0, 0))
            # Reading on must be able to show the change. If it cannot, the file could never be deleted.
            readable = shown is not None and isinstance(content, bytes)
            self._put(real, Sight(version, unshown, True, sight.holds_change and readable and bool(unshown)))

    def note_written(self, real: str, data: bytes) -> None:
        """The caller gave all of this content."""
        self._put(real, Sight(self._version(data)))

    def follow(self, step: Step, encoding: str | None, given: bool) -> None:
        """Note a change of our own. `given` says that its new text came from the caller, not from the past.

        A file that was stale stays so: the other change in it is still unseen.
        """
        with self._guard:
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
                self._put(
                    step.path, self._after(self._files.get(step.path), old, step.new.data, encoding, given)
                )

    def _after(
        self, sight: Sight | None, old: bytes | None, new: bytes, encoding: str | None, given: bool
    ) -> Sight:
        version = self._version(new)
        if given and (old is None or (sight and not sight.unshown)):
            return Sight(version)
        text = as_shown(new, encoding)
        everything = ((0, len(text)),) if text else ()
        if old is None or sight is None or not (sight.was_read and sight.unshown):
            return Sight(version, everything)
        unshown = through_change(sight.unshown, as_shown(old, encoding), text) if given else everything
        return replace(sight, version=version, unshown=unshown)

    def _version(self, content: bytes | Stat) -> _Version:
        if isinstance(content, Stat):
            return content.size, content.modified
        return content if len(content) <= self._largest_kept else hash(content)

    def _holds(self, real: str, sight: Sight, content: bytes | Stat) -> bool:
        if isinstance(sight.version, tuple):
            stat = content if isinstance(content, Stat) else self._fs.lstat(real)
            return stat is not None and sight.version == self._version(stat)
        if isinstance(content, Stat):
            return False
        return sight.version == (content if isinstance(sight.version, bytes) else hash(content))

    def _put(self, real: str, sight: Sight) -> None:
        with self._guard:
            self._files.pop(real, None)
            for path, latest in reversed(self._files.items()):
                if isinstance(latest.version, bytes):
                    self._files[path] = replace(latest, version=hash(latest.version))
                break
            self._files[real] = sight
            if len(self._files) > MOST_FILES:
                del self._files[next(iter(self._files))]
