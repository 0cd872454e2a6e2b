"""Planning moves and removals on an overlay, where each sees the result of the ones before."""

from io import BytesIO
from typing import BinaryIO
from unicodedata import normalize

from steadyhand.errors import Refusal
from steadyhand.fs.base import FileSystem, require_file
from steadyhand.fs.commit import load_node
from steadyhand.fs.errors import NotRegularFile
from steadyhand.fs.memory import FileNode
from steadyhand.fs.overlay import OverlayFileSystem
from steadyhand.fs.resolve import is_within


class Stage(OverlayFileSystem):
    """Takes real paths. As it holds what it removes in memory, it refuses a tree past either bound."""

    def __init__(self, lower: FileSystem, max_entries: int, max_bytes: int) -> None:
        super().__init__(lower)
        self._max_entries = max_entries
        self._max_bytes = max_bytes
        self.deleted: set[str] = set()  # The paths at which something was removed, and not only changed.

    def remove(self, path: str) -> None:
        super().remove(path)
        self.deleted.add(path)

    def origin(self, real_path: str) -> str | None:
        """Where an entry was before the moves planned here. None if it has taken the name of one of them."""
        for step in reversed(self._earlier):
            if step.source and is_within(real_path, step.path, self.paths):
                real_path = step.source + real_path[len(step.path) :]
            elif step.source and is_within(real_path, step.source, self.paths):
                return None
        return real_path

    def tree(self, top: str) -> list[str]:
        """A path and all that is below it, each folder before its entries. Links are not followed."""
        found, size = [top], 0
        for path in found:
            stat = self.lstat(path)
            if stat and stat.kind == "other":
                raise NotRegularFile(path)
            if stat and stat.kind == "directory":
                found += [self.paths.join(path, name) for name in self.listdir(path)]
            elif stat:
                size += stat.size
            if len(found) > self._max_entries or size > self._max_bytes:
                raise Refusal(
                    "too_large",
                    f"one change can hold {self._max_entries:,} entries and {self._max_bytes:,} bytes, "
                    "and this is more. Take it in parts, or use the shell, where it cannot be undone.",
                )
        return found

    def remove_tree(self, top: str) -> None:
        for path in reversed(self.tree(top)):
            self.remove(path)

    def move(self, source: str, destination: str) -> None:
        """The destination must be free."""
        if is_within(destination, source, self.paths):
            raise Refusal("invalid_path", "the destination is the source, or inside it. Choose another.")
        self.makedirs(self.paths.dirname(destination))
        self.rename(source, destination)

    def are_one_entry(self, a: str, b: str) -> bool:
        """Whether two paths are spellings of one, as on a disk that ignores case or Unicode composition."""
        if normalize("NFC", a).casefold() != normalize("NFC", b).casefold() or not self.lstat(b):
            return False
        return a == b or not (self._is_spelled_so(a) and self._is_spelled_so(b))

    def original(self, lower_path: str) -> FileNode | None:
        """Reads each entry once.

        A plan is made before its files are locked. If it saw two versions of one, it could pass the check
        of its bases with the second, and write what it made of the first.
        """
        if lower_path not in self._originals:
            self._originals[lower_path] = load_node(self.lower, lower_path)
        return self._originals[lower_path]

    def _open(self, real_path: str) -> BinaryIO:
        node = self._node(real_path)
        require_file(real_path, node.kind if node else None)
        return BytesIO(node.data if node else b"")

    def _is_spelled_so(self, path: str) -> bool:
        folder, name = self.paths.split(path)
        return not name or (name in self.listdir(folder) and self._is_spelled_so(folder))
