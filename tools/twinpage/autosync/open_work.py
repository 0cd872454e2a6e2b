"""What the standing branch has changed since it left the base, and what became of those files on the base."""

from dataclasses import dataclass
from functools import cached_property

from twinpage.autosync.commits import BranchLog, read_log
from twinpage.autosync.place import SyncPlace
from twinpage.git.branch import changed_files, new_names, touched_paths
from twinpage.git.history import file_history
from twinpage.project.pairs import Pair, is_record, record_target
from twinpage.project.project import Project
from twinpage.sync.comparison import Comparer, Comparison


@dataclass(frozen=True)
class OpenWork:
    """The work on the standing branch that is not merged yet. Each fact is read when it is first needed."""

    place: SyncPlace
    fork: str
    """The commit from which the work starts."""
    tip: str
    """The branch's last commit."""

    @cached_property
    def log(self) -> BranchLog:
        """The branch's own commits."""
        return read_log(self.place.git, self.tip, self.fork, self.place.base)

    @cached_property
    def at_fork(self) -> Project:
        """The files from which the work started."""
        return self.place.project_at(self.fork)

    @cached_property
    def on_branch(self) -> Project:
        """The files as the branch has them."""
        return self.place.project_at(self.tip)

    @cached_property
    def on_base(self) -> Project:
        """The files as today's base has them."""
        return self.place.project_at(self.place.base)

    @cached_property
    def fork_comparer(self) -> Comparer:
        """Judges the pairs of `at_fork`."""
        return Comparer(self.at_fork)

    @cached_property
    def base_comparer(self) -> Comparer:
        """Judges the pairs of `on_base`."""
        return Comparer(self.on_base)

    @cached_property
    def changed_paths(self) -> set[str]:
        """The files that the branch has changed. A page stands for its record too."""
        paths = touched_paths(changed_files(self.place.git, self.fork, self.tip))
        return {get_page_path(path) for path in paths if not self._has_landed(path)}

    @cached_property
    def comparisons(self) -> dict[Pair, Comparison]:
        """The pairs that the branch has changed, as they stand there."""
        comparer = Comparer(self.on_branch)
        comparisons = {}
        for pair in self.on_branch.pairs:
            if pair.source in self.changed_paths or pair.target in self.changed_paths:
                comparisons[pair] = comparer.compare(pair)
        return comparisons

    def get_path_on_base(self, path: str) -> str:
        """Return the path that one of the branch's files has on the base, which may have renamed it."""
        return self._renamed_on_base.get(path, path)

    def is_deleted_on_base(self, path: str) -> bool:
        """Return whether the base has deleted this file since the branch left it."""
        return self.get_path_on_base(path) not in self.on_base.tree.paths and path in self.at_fork.tree.paths

    def _has_landed(self, path: str) -> bool:
        """Return whether the base took the branch's version, as a squash does. It may have moved on since."""
        blob = self.place.git.blob_at(self.tip, path)
        return blob is not None and (path, blob) in self._versions_on_base

    @cached_property
    def _versions_on_base(self) -> set[tuple[str, str | None]]:
        """Each path and blob that a commit of the base has written since the fork."""
        versions: set[tuple[str, str | None]] = set()
        for commit in file_history(self.place.git, f"{self.fork}..{self.place.base}", ()):
            versions.update((edit.path, edit.after) for edit in commit.edits)
        return versions

    @cached_property
    def _renamed_on_base(self) -> dict[str, str]:
        return new_names(changed_files(self.place.git, self.fork, self.place.base))


def find_open_work(place: SyncPlace) -> OpenWork | None:
    """Return the branch's unmerged work, or None if there is no branch or all of it is merged."""
    if place.fork and place.tip:
        return OpenWork(place, place.fork, place.tip)
    return None


def get_page_path(path: str) -> str:
    """Return the page that a record is for, and any other path as it is."""
    return record_target(path) if is_record(path) else path
