"""Make the tree that a run offers: the base, what people did on the branch, and the translations.

A page that only `sync` wrote is made again from the base, with the branch's answers. So it follows whatever
the base did meanwhile, even a revert. A page that holds a reviewer's work is merged instead.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from twinpage.autosync.carrying import Carrier, page_of
from twinpage.autosync.commits import BranchLog
from twinpage.autosync.memory import EarlierTranslations
from twinpage.autosync.place import BRANCH, SyncPlace
from twinpage.git.branch import ChangedPath, changed_files
from twinpage.git.guarded import GuardedGit
from twinpage.git.write import commit_tree, staged_tree, worktree_in, write_tree
from twinpage.project.pairs import Pair, is_record, record_path
from twinpage.project.project import Project
from twinpage.project.tree import WorkTree
from twinpage.sync.comparison import Comparer
from twinpage.sync.recording import record_verdicts
from twinpage.translate.outcome import Options, Problem, Translation

Translate = Callable[[Project, Options], Translation]


@dataclass(frozen=True)
class Offer:
    tree: str
    changes: Sequence[ChangedPath]
    """How it differs from the base."""
    carried: str
    """The tree before anything was translated: the base with people's work."""
    translation: Translation
    log: BranchLog
    peoples_paths: frozenset[str] = frozenset()
    """The files of `tree` that hold people's work from the branch."""

    @property
    def pages(self) -> list[ChangedPath]:
        """The changes, records aside."""
        return [change for change in self.changes if not is_record(change.path)]


def make_offer(
    place: SyncPlace, directory: Path, translate: Translate, options: Options, direct: bool
) -> Offer:
    """`directory` takes the run's state. With `direct`, the branch only lends its answers."""
    git, base = place.git, str(place.git.resolve(place.base, "tree"))
    carrier = Carrier(place, place.fork, place.tip) if place.fork and place.tip else None
    if carrier:
        earlier = EarlierTranslations(carrier.branch.pages, carrier.comparisons.values())
        options = replace(options, earlier=earlier)
    if direct or carrier is None:
        tree, made = _translated(place, directory, base, translate, options)
        return Offer(tree, changed_files(git, base, tree), base, made, BranchLog())

    peoples = carrier.changed & set(map(page_of, carrier.log.peoples_paths))
    # Only pages go where the engine runs, so that a script or a setting on the branch has no say in it.
    pages = {path for path in peoples if carrier.branch.pages.pairs_of(path)}
    pages |= {pair.target for path in pages for pair in carrier.branch.pages.pairs_of(path)} & carrier.changed
    carried = carrier.onto(base, pages)
    tree, made = _translated(place, directory, carried, translate, options)
    written = {page_of(change.path) for change in made.changes}
    unwritten = {
        path for path in carrier.changed - peoples - pages if carrier.name_on_base(path) not in written
    }
    tree = carrier.onto(tree, (peoples - pages) | _still_wanted(place, carrier, unwritten))
    for path in sorted(peoples.intersection(carrier.left_behind)):
        message = f"{place.base_name} has deleted this file, so the edits on {BRANCH} went with it"
        made.warnings.append(
            Problem(path, 1, message, f"`git show {carrier.branch.tip[:12]}:{path}` has the text")
        )
    holding = _holding(set(map(carrier.name_on_base, peoples)), made)
    return Offer(tree, changed_files(git, base, tree), carried, made, carrier.log, holding)


def _translated(
    place: SyncPlace, directory: Path, tree: str, translate: Translate, options: Options
) -> tuple[str, Translation]:
    with _checked_out(place, directory, tree) as project:
        made = translate(project, options)
        paths = [change.path for change in made.changes]
        tree = staged_tree(project.repository, paths)
        return write_tree(place.git, tree, _caught_up_records(project, paths)), made


@contextmanager
def _checked_out(place: SyncPlace, directory: Path, tree: str) -> Iterator[Project]:
    """The tree in a work tree of its own, as one commit on top of the base."""
    commit = place.base
    if tree != place.git.resolve(commit, "tree"):
        commit = commit_tree(place.git, tree, [place.base], f"Merge {BRANCH}\n", trial=True)
    git = GuardedGit(place.git.directory / "worktrees" / "sync", directory)
    with worktree_in(place.git, git.root, commit):
        yield Project(git.root, git, WorkTree(git.root, git), place.config, base=place.base)


def _caught_up_records(project: Project, written: Sequence[str]) -> dict[str, bytes | None]:
    """Return the records that people's commits have overtaken, as history now has them."""
    comparer, skipped = Comparer(project), set(written)
    records = {}
    for pair in project.pairs:
        path = record_path(pair.target)
        if pair.mode.owns_target or path in skipped or path not in project.tree.paths:
            continue
        if (versions := project.timeline.snapshots(pair)) and not versions[-1].is_recorded:
            comparison = comparer.compare(pair)
            if comparison.state == "synced" and comparison.used_history:
                for change in comparison.record_changes(record_verdicts(comparison.lasting_verdicts)):
                    records[change.path] = change.after
    return records


def _still_wanted(place: SyncPlace, carrier: Carrier, paths: set[str]) -> set[str]:
    """Return those of the branch's pages that the base is still behind in, though this run passed them by."""
    base = place.project_at(place.base)
    comparer = Comparer(base)

    def is_behind(pair: Pair) -> bool:
        return comparer.compare(pair).state != "synced"

    return {path for path in paths if any(map(is_behind, base.pages.pairs_of(carrier.name_on_base(path))))}


def _holding(peoples: set[str], made: Translation) -> frozenset[str]:
    """If one of their pages moved or lost a section, their text may now be in any page that was written."""
    for update in made.updates:
        if update.former in peoples or (
            update.pair.target in peoples and (update.removed or update.is_removal)
        ):
            return frozenset(peoples | {each.pair.target for each in made.updates})
    return frozenset(peoples)
