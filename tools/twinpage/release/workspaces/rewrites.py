"""What a release rewrites in manifests and lock files, gathered before any text is touched."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from twinpage.changelog.versions import Version
from twinpage.messages.errors import Refused
from twinpage.release.documents import Documents, Keys, text_at
from twinpage.release.workspaces.clauses import Notation
from twinpage.release.workspaces.ranges import move_range

Released = Mapping[str, Version]
"""The manifest of each package that gets the new version, with the version that it had."""


@dataclass
class Rewrites:
    """The strings to replace for the release of `version`."""

    documents: Documents
    version: Version
    values: dict[str, dict[Keys, str]] = field(default_factory=lambda: defaultdict(dict))
    """For each file, the new strings by their place."""
    stale_locks: dict[str, str] = field(default_factory=dict)
    """The lock files that only their own tool can bring into step, each with the command for that."""

    def put(self, path: str, keys: Keys, new: str) -> None:
        """Replace the string at this place, if there is one."""
        if text_at(self.documents.load(path), *keys) not in (None, new):
            self.values[path][keys] = new

    def move_range(self, path: str, name: str, text: str, old: Version, notation: Notation) -> str:
        """Return the range `text` moved to the new version, or refuse the release if it cannot be moved.

        `path` is the file that has the requirement, and `name` the package that it is for.
        """
        result = move_range(text, old, self.version, notation)
        if result is None:
            raise Refused(
                f"{path} requires {name} {text.strip()}, which {self.version} would not meet",
                f"change that requirement so that it admits {self.version} too, or names {old} alone",
            )
        return result
