"""Translate a git tree in a work tree of its own, so that the user's checkout is left alone."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from twinpage.autosync.place import BRANCH, SyncPlace
from twinpage.git.guarded import GuardedGit
from twinpage.git.write import commit_tree, staged_tree, worktree_in, write_tree
from twinpage.project.pairs import record_path
from twinpage.project.project import Project
from twinpage.project.tree import WorkTree
from twinpage.sync.comparison import Comparer
from twinpage.sync.recording import record_verdicts
from twinpage.translate.outcome import Options, Translation

Translate = Callable[[Project, Options], Translation]
"""Translates a project's pages on disk."""


def translate_tree(
    place: SyncPlace, state_directory: Path, tree: str, translate: Translate, options: Options
) -> tuple[str, Translation]:
    """Translate the tree's pages and bring its records up to date. Return the new tree, and what was done."""
    with _check_out(place, state_directory, tree) as project:
        translation = translate(project, options)
        written = [change.path for change in translation.changes]
        translated_tree = staged_tree(project.repository, written)
        records = _refresh_records(project, skipped=set(written))
        return write_tree(place.git, translated_tree, records), translation


@contextmanager
def _check_out(place: SyncPlace, state_directory: Path, tree: str) -> Iterator[Project]:
    """Check the tree out in a temporary work tree, as one commit on top of the base."""
    commit = place.base
    if tree != place.git.resolve(commit, "tree"):
        commit = commit_tree(place.git, tree, [place.base], f"Merge {BRANCH}\n", trial=True)
    git = GuardedGit(place.git.directory / "worktrees" / "sync", state_directory)
    with worktree_in(place.git, git.root, commit):
        yield Project(git.root, git, WorkTree(git.root, git), place.config, base=place.base)


def _refresh_records(project: Project, skipped: Collection[str]) -> dict[str, bytes | None]:
    """Return new records, by path, for the pairs that people have brought into sync without recording it."""
    comparer = Comparer(project)
    records = {}
    for pair in project.pairs:
        path = record_path(pair.target)
        if pair.mode.owns_target or path in skipped or path not in project.tree.paths:
            continue
        snapshots = project.timeline.snapshots(pair)
        if not snapshots or snapshots[-1].is_recorded:
            continue
        comparison = comparer.compare(pair)
        if comparison.state == "synced" and comparison.used_history:
            for change in comparison.record_changes(record_verdicts(comparison.lasting_verdicts)):
                records[change.path] = change.after
    return records
