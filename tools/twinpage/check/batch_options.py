"""The options of the batch rules. They stand apart from `batches.py`, which a cached check never loads."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from twinpage.git.branch import ChangedPath
from twinpage.meaning.access import ModelAccess
from twinpage.project.project import Project


@dataclass(frozen=True)
class BatchOptions:
    """How to run the batch rules that are on, such as `meaning`."""

    before: Project | None = None
    """The project at a commit. If given, only what has changed since then is judged."""
    changes: Sequence[ChangedPath] = ()
    """The files that have changed since `before`, which tell a renamed page from a new one."""
    required: bool = False
    """Whether a rule that cannot run is an error. Otherwise the results carry a note."""
    access: ModelAccess = field(default_factory=ModelAccess)
