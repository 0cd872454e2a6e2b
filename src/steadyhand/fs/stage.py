"""Planning moves and removals on an overlay, where each sees the result of the ones before."""

from io import BytesIO
from typing import BinaryIO
from unicodedata import normalize

from steadyhand.errors import Refusal
from steadyhand.fs.base import FileSystem, require_file
from steadyhand.fs.errors import NotRegularFile
from steadyhand.fs.overlay import OverlayFileSystem
from steadyhand.fs.resolve import is_within
from steadyhand.fs.steps import FileNode, load_node


class Stage(OverlayFileSystem):
    """An overlay on which a tool plans a change to several files. Its methods take real paths.

    It holds what it removes in memory, so it refuses a tree past `max_entries` or `max_bytes`.
    """

    def __init__(self, lower: FileSystem, max_entries: int, max_bytes: int) -> None:
        super().__init__(lower)
        self._max_entries = max_entries
        self._max_bytes = max_bytes
        self.deleted: set[str] = set()  # The paths at which something was removed, and not only changed.

    def remove(self, path: str) -> None:
        """Remove an entry, and note its path in `deleted`."""
        super().remove(path)
        self.deleted.add(path)

    def find_origin(self, real_path: str) -> str | None:
        """Return where an entry was before the moves planned here.

        Return None for a new entry that has taken the name of one that was moved away.
        """
        for step in reversed(self._steps_to_last_rename):
            if step.source and is_within(real_path, step.path, self.paths):
                real_path = step.source + real_path[len(step.path) :]
            elif step.source and is_within(real_path, step.source, self.paths):
                return None
        return real_path

    def list_tree(self, top: str) -> list[str]:
        """List a path and all that is below it, each folder before its entries. Links are not followed."""
        paths = [top]
        size = 0
        for path in paths:
            stat = self.lstat(path)
            if stat and stat.kind == "other":
                raise NotRegularFile(path)
            if stat and stat.kind == "directory":
                paths += [self.paths.join(path, name) for name in self.listdir(path)]
            elif stat:
                size += stat.size
            if len(paths) > self._max_entries or size > self._max_bytes:
                raise Refusal(
                    "too_large",
                    f"one change can hold {self._max_entries:,} entries and {self._max_bytes:,} bytes, "
                    "and this is more. Take it in parts, or use the shell, where it cannot be undone.",
                )
        return paths

    def remove_tree(self, top: str) -> None:
        """Remove a path and all that is below it."""
        for path in reversed(self.list_tree(top)):
            self.remove(path)

    def move(self, source: str, destination: str) -> None:
        """Move an entry to a free path, and make the missing folders above that."""
        if is_within(destination, source, self.paths):
            raise Refusal("invalid_path", "the destination is the source, or inside it. Choose another.")
        self.makedirs(self.paths.dirname(destination))
        self.rename(source, destination)

    def are_one_entry(self, first: str, second: str) -> bool:
        """Return whether two paths spell one entry, as on a disk that ignores case or composition."""
        look_alike = normalize("NFC", first).casefold() == normalize("NFC", second).casefold()
        if not look_alike or not self.lstat(second):
            return False
        return first == second or not (self._is_listed_exactly(first) and self._is_listed_exactly(second))

    def read_lower(self, lower_path: str) -> FileNode | None:
        """Read an entry of the lower layer, but only once.

        A plan is made before its files are locked. If it read one twice, it could base its change on the
        first version, while the commit finds the second unchanged and so lets that be overwritten.
        """
        if lower_path not in self._lower_nodes:
            self._lower_nodes[lower_path] = load_node(self.lower, lower_path)
        return self._lower_nodes[lower_path]

    def _open(self, real_path: str) -> BinaryIO:
        node = self._node(real_path)
        require_file(real_path, node.kind if node else None)
        return BytesIO(node.data if node else b"")

    def _is_listed_exactly(self, path: str) -> bool:
        """Return whether every name in the path is spelt as its folder lists it."""
        folder, name = self.paths.split(path)
        return not name or (name in self.listdir(folder) and self._is_listed_exactly(folder))
