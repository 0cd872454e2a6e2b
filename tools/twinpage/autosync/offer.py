"""Make the offer: the files that one run proposes for the base.

It is today's base, with what people did on the standing branch, and with the translations on top.
A page that only `sync` wrote is translated again from the base, reusing the branch's text where the source is
the same. So it follows whatever the base did meanwhile, even a revert. A page that a reviewer has edited
cannot be made again, and is merged with the base's version instead.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from twinpage.autosync.carrying import carry_over
from twinpage.autosync.commits import BranchLog
from twinpage.autosync.memory import collect_earlier_translations
from twinpage.autosync.open_work import OpenWork, find_open_work, get_page_path
from twinpage.autosync.place import BRANCH, SyncPlace
from twinpage.autosync.translating import Translate, translate_tree
from twinpage.git.branch import ChangedPath, changed_files
from twinpage.project.pairs import is_record
from twinpage.translate.outcome import Options, Problem, Translation


@dataclass(frozen=True)
class Offer:
    """The files that a run proposes for the base, and how they came about."""

    tree: str
    changes: Sequence[ChangedPath]
    """How it differs from the base."""
    untranslated_tree: str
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
    place: SyncPlace, state_directory: Path, translate: Translate, options: Options, direct: bool
) -> Offer:
    """Translate what the base is behind in, keeping what people did on the branch.

    With `direct`, the offer will be committed straight to the base. The branch's translations are then
    reused where they fit, but nothing else is taken from it.
    """
    base_tree = str(place.git.resolve(place.base, "tree"))
    work = find_open_work(place)
    if work:
        earlier = collect_earlier_translations(work.on_branch.pages, work.comparisons.values())
        options = replace(options, earlier=earlier)

    def translate_files(tree: str) -> tuple[str, Translation]:
        return translate_tree(place, state_directory, tree, translate, options)

    if work and not direct:
        return _build_on_open_work(work, base_tree, translate_files)
    tree, translation = translate_files(base_tree)
    return Offer(
        tree=tree,
        changes=changed_files(place.git, base_tree, tree),
        untranslated_tree=base_tree,
        translation=translation,
        log=BranchLog(),
    )


def _build_on_open_work(
    work: OpenWork, base_tree: str, translate_files: Callable[[str], tuple[str, Translation]]
) -> Offer:
    """Make the offer when the branch has unmerged work, which must not be lost."""
    # Sort the branch's changed files: people's pages, people's other files, and what only `sync` wrote.
    peoples_files = work.changed_paths.intersection(map(get_page_path, work.log.peoples_paths))
    peoples_pages = _select_pages_with_targets(work, peoples_files)
    peoples_other_files = peoples_files - peoples_pages
    machine_pages = work.changed_paths - peoples_pages - peoples_other_files

    # People's pages are carried over first, so that the translation builds on them.
    untranslated_tree = carry_over(work, base_tree, peoples_pages)
    translated_tree, translation = translate_files(untranslated_tree)

    # Their other files come only now, so that a script or a setting on the branch cannot affect the engine.
    still_needed = _select_still_needed(work, machine_pages, translation)
    tree = carry_over(work, translated_tree, peoples_other_files | still_needed)

    translation.warnings.extend(_warn_of_lost_edits(work, peoples_files))
    return Offer(
        tree=tree,
        changes=changed_files(work.place.git, base_tree, tree),
        untranslated_tree=untranslated_tree,
        translation=translation,
        log=work.log,
        peoples_paths=_trace_peoples_work(work, peoples_files, translation),
    )


def _select_pages_with_targets(work: OpenWork, paths: Iterable[str]) -> set[str]:
    """Return the paired pages among these files, and those of their targets that the branch has changed."""
    pages = set()
    for path in paths:
        for pair in work.on_branch.pages.pairs_of(path):
            pages.add(path)
            if pair.target in work.changed_paths:
                pages.add(pair.target)
    return pages


def _select_still_needed(work: OpenWork, machine_pages: Iterable[str], translation: Translation) -> set[str]:
    """Return the pages of earlier runs that this run did not write again, though the base is behind in them.

    That happens when this run is limited to other languages, for example.
    """
    written = {get_page_path(change.path) for change in translation.changes}
    needed = set()
    for path in machine_pages:
        path_on_base = work.get_path_on_base(path)
        if path_on_base in written:
            continue
        pairs = work.on_base.pages.pairs_of(path_on_base)
        if any(work.base_comparer.compare(pair).state != "synced" for pair in pairs):
            needed.add(path)
    return needed


def _warn_of_lost_edits(work: OpenWork, peoples_files: Iterable[str]) -> list[Problem]:
    """Return a warning for each file that people edited on the branch and that the base has deleted."""
    message = f"{work.place.base_name} has deleted this file, so the edits on {BRANCH} went with it"
    warnings = []
    for path in sorted(peoples_files):
        if work.is_deleted_on_base(path) and path in work.on_branch.tree.paths:
            warnings.append(Problem(path, 1, message, f"`git show {work.tip[:12]}:{path}` has the text"))
    return warnings


def _trace_peoples_work(
    work: OpenWork, peoples_files: Iterable[str], translation: Translation
) -> frozenset[str]:
    """Return the files that may hold people's work now that the translation is done.

    If one of their pages has moved or lost a section, their text may be in any page that was written.
    """
    paths = frozenset(map(work.get_path_on_base, peoples_files))
    for update in translation.updates:
        has_moved = update.former in paths
        has_lost_text = update.pair.target in paths and (update.removed or update.is_removal)
        if has_moved or has_lost_text:
            return paths.union(written.pair.target for written in translation.updates)
    return paths
